import { graph } from "../panes/graph";
import { alone } from "../viewer";

export default alone(graph);
