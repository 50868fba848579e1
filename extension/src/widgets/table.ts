import { table } from "../panes/table";
import { alone } from "../viewer";

export default alone(table);
