/** How a viewer's front end reaches its half in the kernel: an anywidget model, or a plain Jupyter comm. */
export interface Channel {
  /** Send JSON to the kernel. Throws if the kernel is gone. */
  send(message: object): void;
  /** Gives a function that stops both callbacks. */
  listen(onMessage: (message: unknown) => void, onGone: () => void): () => void;
}
