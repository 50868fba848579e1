import { tree } from "../panes/tree";
import { alone } from "../viewer";

export default alone(tree);
