import { treemap } from "../panes/treemap";
import { alone } from "../viewer";

export default alone(treemap);
