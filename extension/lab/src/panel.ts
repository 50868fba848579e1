/** The side panel: each kernel's workspaces and agents, and how to connect one. */
import type { JupyterFrontEnd } from "@jupyterlab/application";
import { PathExt } from "@jupyterlab/coreutils";
import { Poll } from "@lumino/polling";
import { Widget } from "@lumino/widgets";
import { h } from "../../src/dom";
import { type Mode, ModeSwitch } from "../../src/modes";
import { Connect } from "./connect";
import { panelIcon } from "./icon";
import { literal, run } from "./kernel";
import { restrict, type Shared, survey } from "./server";

const NONE = "No workspace is open. Double-click an archive, or call jarlab.open in a notebook.";

export class SidePanel extends Widget {
  private readonly notice = h("p", { class: "jarlab-faint", role: "status" });
  private readonly list = h("div");
  private readonly cards = new Map<string, Card>();
  private readonly connect: Connect;
  private readonly poll = new Poll({
    factory: () => this.refresh(),
    frequency: { interval: 1500, backoff: true, max: 15000 },
    standby: () => !this.isVisible || "when-hidden",
  });

  constructor(private readonly app: JupyterFrontEnd) {
    super();
    this.id = "jarlab-panel";
    this.title.icon = panelIcon;
    this.title.caption = "jarlab: workspaces and agents";
    this.addClass("jarlab-Panel");
    this.connect = new Connect(app.serviceManager.serverSettings);
    this.node.append(h("h2", {}, "Workspaces"), this.notice, this.list, this.connect.element);
  }

  override dispose(): void {
    this.poll.dispose();
    super.dispose();
  }

  protected override onAfterShow(): void {
    void this.poll.refresh();
  }

  private async refresh(): Promise<void> {
    try {
      const { kernels, stdio } = await survey(this.app.serviceManager.serverSettings);
      this.connect.show(stdio);
      this.notice.textContent = kernels.length ? "" : NONE;
      this.showCards(kernels);
    } catch (error) {
      this.notice.textContent = `jarlab's server extension does not answer: ${(error as Error).message}`;
      this.showCards([]);
      throw error;
    }
  }

  private showCards(kernels: Shared[]): void {
    for (const [id, card] of this.cards) {
      if (kernels.some((kernel) => kernel.id === id)) continue;
      card.element.remove();
      this.cards.delete(id);
    }
    const sessions = [...this.app.serviceManager.sessions.running()];
    for (const kernel of kernels) {
      let card = this.cards.get(kernel.id);
      if (!card) {
        card = new Card(
          (mode) => this.setMode(kernel.id, mode),
          (path) => void this.app.commands.execute("docmanager:open", { path }),
        );
        this.cards.set(kernel.id, card);
        this.list.append(card.element);
      }
      const session = sessions.find((each) => each.kernel?.id === kernel.id && each.type !== "console");
      card.show(kernel, session?.path);
    }
  }

  /** Every choice is also queued in the kernel, so the last one wins over any that still waits there. */
  private async setMode(id: string, mode: Mode): Promise<void> {
    const { kernels, serverSettings } = this.app.serviceManager;
    const inForce = mode !== "edit" && (await restrict(serverSettings, id, mode)).mode === mode;
    const model = await kernels.findById(id);
    if (!model) throw new Error("The kernel is gone.");
    const kernel = kernels.connectTo({ model, handleComms: false });
    const code = `__import__("jarlab").agents.mode = ${literal(mode)}`;
    const queued = run(kernel, code).finally(() => kernel.dispose());
    if (!inForce) await queued;
    await this.refresh();
  }
}

/** One kernel. Its controls last between refreshes, so they keep the keyboard's focus. */
class Card {
  readonly element: HTMLElement;
  private readonly title = h("button", { type: "button", class: "jarlab-title" });
  private readonly facts = h("ul");
  private readonly notice = h("p", { class: "jarlab-faint", role: "status" });
  private readonly modes: ModeSwitch;
  private shown = "";

  constructor(setMode: (mode: Mode) => Promise<void>, open: (path: string) => void) {
    this.modes = new ModeSwitch(async (mode) => {
      this.notice.textContent = "Waiting for the kernel…";
      this.notice.textContent = await setMode(mode).then(
        () => "",
        (error) => error.message,
      );
    });
    this.title.onclick = () => open(this.title.title);
    this.element = h("section", {}, this.title, this.facts, this.modes.element, this.notice);
  }

  show(kernel: Shared, path: string | undefined): void {
    const state = JSON.stringify([kernel, path]);
    if (state === this.shown) return;
    this.shown = state;
    const { id, mode, agents = [], workspaces = [] } = kernel;
    this.modes.show(mode);
    this.title.textContent = path ? PathExt.basename(path) : `Kernel ${id.slice(0, 8)}`;
    this.title.title = path ?? "";
    this.title.disabled = !path;
    const faint = (text: string) => h("span", { class: "jarlab-faint" }, text);
    const idle = mode ? "No agent is connected" : "Too busy to answer";
    this.facts.replaceChildren(
      ...workspaces.map(({ workspaceId, name, current }) =>
        h(
          "li",
          { title: workspaceId },
          h("span", {}, name),
          current && workspaces.length > 1 && faint("current"),
        ),
      ),
      ...agents.map((name) => h("li", { class: "jarlab-agent" }, h("span", {}, name), faint("agent"))),
      ...(agents.length ? [] : [h("li", {}, faint(idle))]),
    );
  }
}
