import { code } from "../panes/code";
import { alone } from "../viewer";

export default alone(code);
