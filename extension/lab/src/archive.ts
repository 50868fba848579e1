/** An archive as a JupyterLab document: the explorer, on a kernel of its own. */
import type { ISessionContext } from "@jupyterlab/apputils";
import { PathExt } from "@jupyterlab/coreutils";
import {
  ABCWidgetFactory,
  DocumentModel,
  type DocumentRegistry,
  DocumentWidget,
  TextModelFactory,
} from "@jupyterlab/docregistry";
import type { Contents, Kernel } from "@jupyterlab/services";
import { Widget } from "@lumino/widgets";
import type { Channel } from "../../src/channel";
import { h } from "../../src/dom";
import { mount } from "../../src/widgets/explorer";
import { literal, run } from "./kernel";

export const MODEL = "jarlab-archive";
const COMM_TARGET = "jarlab.explorer";

class ArchiveModel extends DocumentModel {
  override get defaultKernelName(): string {
    return "python3";
  }

  override get defaultKernelLanguage(): string {
    return "python";
  }

  /** Every way to save comes through here, and would put an empty file in the archive's place. */
  override toString(): string {
    throw new Error("The explorer never writes the archive. Continue in a notebook, and use ws.export_jar.");
  }
}

export class ArchiveModelFactory extends TextModelFactory {
  override get name(): string {
    return MODEL;
  }

  /** No format, so the browser does not download the file. */
  override get fileFormat(): Contents.FileFormat {
    return null;
  }

  override createNew(): DocumentModel {
    const model = new ArchiveModel();
    model.readOnly = true;
    return model;
  }
}

export class Explorer extends Widget {
  private unmount?: () => void;

  constructor(private readonly context: DocumentRegistry.Context) {
    super();
    this.addClass("jarlab-Explorer");
    this.node.tabIndex = -1;
    this.say(`Opening ${PathExt.basename(context.path)}…`);
    void this.open().catch((error) => this.say(error.message, "alert"));
  }

  /** The sources of the cells that bring a notebook to where this explorer is. */
  async asCells(): Promise<string[]> {
    return JSON.parse(await run(this.kernel, "import jarlab.viewers.opener as _o; _o.print_cells(ws)"));
  }

  /** Otherwise the notebook would warn of unsaved edits, the very ones that it is about to make. */
  async savedAs([script = ""]: string[]): Promise<void> {
    await run(this.kernel, `import jarlab.viewers.opener as _o; _o.mark_saved(ws, ${literal(script)})`);
  }

  override dispose(): void {
    this.unmount?.();
    super.dispose();
  }

  protected override onActivateRequest(): void {
    if (!this.node.contains(document.activeElement)) this.focus();
  }

  /** The search box, once there is one. */
  private focus(): void {
    const viewer = this.node.querySelector(".jarlab-viewer")?.shadowRoot;
    (viewer?.querySelector<HTMLElement>(".explorer input") ?? this.node).focus();
  }

  private get kernel(): Kernel.IKernelConnection {
    const kernel = this.context.sessionContext.session?.kernel;
    if (!kernel)
      throw new Error("The explorer needs a Python kernel. Close this tab and open the file again.");
    return kernel;
  }

  private async open(): Promise<void> {
    const { sessionContext } = this.context;
    await sessionContext.ready;
    // A kernel starts in its document's folder.
    const path = literal(`./${PathExt.basename(this.context.localPath)}`);
    await run(this.kernel, `import jarlab.viewers.opener as _o; ws = _o.offer(${path})`);
    const comm = this.kernel.createComm(COMM_TARGET);
    await comm.open().done;
    if (this.isDisposed) return;
    const element = h("div");
    this.node.replaceChildren(element);
    this.unmount = mount(element, channelOver(comm, sessionContext));
    if (document.activeElement === this.node) this.focus();
  }

  private say(text: string, role = "status"): void {
    this.node.replaceChildren(h("p", { role }, text));
  }
}

export type ArchiveDocument = DocumentWidget<Explorer>;

export class ExplorerFactory extends ABCWidgetFactory<ArchiveDocument> {
  protected createNewWidget(context: DocumentRegistry.Context): ArchiveDocument {
    // JupyterLab keeps a copy of each file that it opens, against bad saves. This one is never saved.
    context.listCheckpoints = async () => [];
    context.createCheckpoint = async () => ({ id: "", last_modified: "" });
    return new DocumentWidget({ context, content: new Explorer(context) });
  }
}

function channelOver(comm: Kernel.IComm, session: ISessionContext): Channel {
  return {
    send: (message) => void comm.send(message as Parameters<typeof comm.send>[0]),
    listen(onMessage, onGone) {
      const watch = (_: unknown, status: Kernel.Status) => {
        if (["restarting", "autorestarting", "dead"].includes(status)) onGone();
      };
      comm.onMsg = (message) => onMessage(message.content.data);
      comm.onClose = onGone;
      session.statusChanged.connect(watch);
      session.kernelChanged.connect(onGone);
      return () => {
        comm.onMsg = comm.onClose = () => {};
        session.statusChanged.disconnect(watch);
        session.kernelChanged.disconnect(onGone);
      };
    },
  };
}
