import { diff } from "../panes/diff";
import { alone } from "../viewer";

export default alone(diff);
