/** The side panel: each kernel's workspaces and agents, and how to connect one. */
import type { JupyterFrontEnd } from "@jupyterlab/application";
import { PathExt, URLExt } from "@jupyterlab/coreutils";
import { ServerConnection } from "@jupyterlab/services";
import { Poll } from "@lumino/polling";
import { Widget } from "@lumino/widgets";
import { h } from "../../src/dom";
import { type Mode, ModeSwitch } from "../../src/modes";
import type { Stdio } from "./clients";
import { Connect } from "./connect";
import { panelIcon } from "./icon";
import { literal, run } from "./kernel";

interface Shared {
  id: string;
  /** These three are missing where the kernel is too busy to answer. */
  mode?: Mode;
  agents?: string[];
  workspaces?: { workspaceId: string; name: string; current: boolean }[];
}

const STRICTNESS: Mode[] = ["edit", "read-only", "paused"];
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
      const { kernels, stdio } = await this.request<{ kernels: Shared[]; stdio: Stdio }>({});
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
          (from, to) => this.setMode(kernel.id, from, to),
          (path) => void this.app.commands.execute("docmanager:open", { path }),
        );
        this.cards.set(kernel.id, card);
        this.list.append(card.element);
      }
      const session = sessions.find((each) => each.kernel?.id === kernel.id && each.type !== "console");
      card.show(kernel, session?.path);
    }
  }

  /** A restriction takes the link, which answers while a cell runs. Only code in the kernel can lift one. */
  private async setMode(id: string, from: Mode | undefined, mode: Mode): Promise<void> {
    if (STRICTNESS.indexOf(mode) > STRICTNESS.indexOf(from ?? "edit")) {
      await this.request({ method: "POST", body: JSON.stringify({ kernel: id, mode }) });
    } else {
      const { kernels } = this.app.serviceManager;
      const model = await kernels.findById(id);
      if (!model) throw new Error("The kernel is gone.");
      const kernel = kernels.connectTo({ model, handleComms: false });
      await run(kernel, `__import__("jarlab").agents.mode = ${literal(mode)}`).finally(() =>
        kernel.dispose(),
      );
    }
    await this.refresh();
  }

  private async request<Answer>(options: RequestInit): Promise<Answer> {
    const settings = this.app.serviceManager.serverSettings;
    const url = URLExt.join(settings.baseUrl, "jarlab/kernels");
    const response = await ServerConnection.makeRequest(url, options, settings);
    if (!response.ok) throw await ServerConnection.ResponseError.create(response);
    return response.json();
  }
}

/** One kernel. Its controls last between refreshes, so they keep the keyboard's focus. */
class Card {
  readonly element: HTMLElement;
  private readonly title = h("button", { type: "button", class: "jarlab-title" });
  private readonly facts = h("ul");
  private readonly notice = h("p", { class: "jarlab-faint", role: "status" });
  private readonly modes: ModeSwitch;
  private mode?: Mode;
  private shown = "";

  constructor(setMode: (from: Mode | undefined, to: Mode) => Promise<void>, open: (path: string) => void) {
    this.modes = new ModeSwitch(async (mode) => {
      this.notice.textContent = "Waiting for the kernel…";
      this.notice.textContent = await setMode(this.mode, mode).then(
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
    this.mode = mode;
    this.modes.show(mode);
    this.title.textContent = path ? PathExt.basename(path) : `Kernel ${id.slice(0, 8)}`;
    this.title.title = path ?? "";
    this.title.disabled = !path;
    const faint = (text: string) => h("span", { class: "jarlab-faint" }, text);
    const idle = mode ? "No agent has called yet" : "Too busy to answer";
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
