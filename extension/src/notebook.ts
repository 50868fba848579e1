/** The events by which the feed asks the JupyterLab extension for what a widget cannot do. */

/** Its detail is the source. */
export const INSERT_CELL = "jarlab:insert-cell";
/** Its detail is the mode. A widget's own message would wait for the running cell. */
export const RESTRICT_AGENTS = "jarlab:restrict-agents";

/** Gives false where nothing heard it, as in VS Code. */
export function askNotebook(from: Element, event: string, detail: string): boolean {
  const options = { detail, bubbles: true, composed: true, cancelable: true };
  return !from.dispatchEvent(new CustomEvent(event, options));
}
