/** The event by which a viewer asks the JupyterLab extension for a new cell. Its detail is the source. */
export const INSERT_CELL = "jarlab:insert-cell";

/** Gives false where nothing took the cell, as in VS Code. */
export function insertCell(from: Element, source: string): boolean {
  const options = { detail: source, bubbles: true, composed: true, cancelable: true };
  return !from.dispatchEvent(new CustomEvent(INSERT_CELL, options));
}
