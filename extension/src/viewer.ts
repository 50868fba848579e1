import type { Channel } from "./channel";
import { h } from "./dom";
import { usages } from "./panes/table";
import { type Part, Shell } from "./shell";

interface Signal {
  connect(slot: () => void): void;
  disconnect(slot: () => void): void;
}

/** As much of anywidget's model as the viewers use. Only JupyterLab's manager has a `kernel`. */
export interface Model {
  send(message: object): void;
  on(event: string, callback: (message: unknown) => void): void;
  off(event: string, callback: (message: unknown) => void): void;
  widget_manager?: {
    kernel?: { status: string; isDisposed: boolean; statusChanged: Signal; disposed: Signal };
  };
}

/** Fills the shell's body. `withUsages` puts the drawer of usages below a part. */
export type Build = (shell: Shell, withUsages: (part: Part) => HTMLElement) => HTMLElement;

/** Fill the element with a viewer. Gives a function that removes it. */
export function mountViewer(build: Build, element: HTMLElement, channel: Channel): () => void {
  const host = element.appendChild(h("div", { class: "jarlab-viewer", style: "height:100%" }));
  const shell = new Shell(host, channel);
  shell.body.append(build(shell, (part) => h("div", { class: "stack" }, part.element, usages(shell, part))));
  shell.act("frame", "attach");
  return () => shell.dispose();
}

export function widget(build: Build) {
  return {
    render: ({ model, el }: { model: Model; el: HTMLElement }) => mountViewer(build, el, channelOf(model)),
  };
}

/** The widget of a part that is shown alone. */
export function alone(part: (shell: Shell) => Part) {
  return widget((shell, withUsages) => withUsages(part(shell)));
}

export function channelOf(model: Model): Channel {
  const kernel = model.widget_manager?.kernel;
  return {
    send: (message) => model.send(message),
    listen(onMessage, onGone) {
      const check = () => {
        if (kernel?.isDisposed || /restarting|terminating|dead/.test(kernel?.status ?? "")) onGone();
      };
      model.on("msg:custom", onMessage);
      model.on("comm:close", onGone);
      kernel?.statusChanged.connect(check);
      kernel?.disposed.connect(check);
      return () => {
        model.off("msg:custom", onMessage);
        model.off("comm:close", onGone);
        kernel?.statusChanged.disconnect(check);
        kernel?.disposed.disconnect(check);
      };
    },
  };
}
