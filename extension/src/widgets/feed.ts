/** The live list of agents' calls, newest first. */

import type { Channel } from "../channel";
import { button, h } from "../dom";
import feedStyle from "../feed.css";
import { withoutPackages } from "../ids";
import { type Mode, ModeSwitch } from "../modes";
import modesStyle from "../modes.css";
import { askNotebook, INSERT_CELL, RESTRICT_AGENTS } from "../notebook";
import { channelOf, type Model } from "../viewer";

interface Call {
  id: number;
  time: string;
  agent: string;
  tool: string;
  arguments: [string, string][];
  status: keyof typeof MARKS;
  seconds: number | null;
  outcome: string;
  edit: "standing" | "reverted" | null;
}

type Update = { mode: Mode; agents: string[]; oldest: number | null; calls: Call[] };
type Reply = { view: string; problem?: string; cell?: string };

const PATIENCE_MS = 1500;
const MARKS = { running: "…", done: "✓", failed: "✕", refused: "⊘", cancelled: "–" };

class Feed {
  readonly element: HTMLElement;
  readonly dispose: () => void;
  private readonly view = Math.random().toString(36).slice(2);
  private readonly rows = new Map<number, HTMLLIElement>();
  private readonly modes = new ModeSwitch((mode) => {
    this.send({ mode });
    if (mode !== "edit") askNotebook(this.element, RESTRICT_AGENTS, mode);
  });
  private readonly connected = h("span", { class: "connected" });
  private readonly notice = h("p", { class: "notice", role: "status" });
  private readonly empty = h("p", { class: "empty" }, "Each call by an agent will be listed here.");
  private readonly list = h("ol", { "aria-label": "Calls by agents, newest first" });
  private readonly earlier = button("Show earlier calls", () => this.send({ before: this.earliest }));
  private patience?: number;

  constructor(private readonly channel: Channel) {
    this.earlier.hidden = true;
    this.element = h(
      "section",
      { class: "feed", "aria-label": "Agent feed" },
      h("header", {}, h("strong", {}, "Agents"), this.connected, this.modes.element),
      this.notice,
      h("div", { class: "calls" }, this.empty, this.list, this.earlier),
    );
    this.dispose = channel.listen(
      (untyped) => {
        const message = untyped as Update | Reply;
        if ("view" in message) this.answered(message);
        else this.update(message);
      },
      () => this.gone(),
    );
    this.send({ before: null });
  }

  private get earliest(): number {
    return Math.min(...this.rows.keys());
  }

  private send(message: object): void {
    this.notice.textContent = "";
    clearTimeout(this.patience);
    this.patience = setTimeout(() => {
      this.notice.textContent = "Waiting for the kernel. Is a cell running?";
    }, PATIENCE_MS);
    try {
      this.channel.send({ view: this.view, ...message });
    } catch {
      this.gone();
    }
  }

  private gone(): void {
    clearTimeout(this.patience);
    this.element.classList.add("gone");
    this.connected.textContent = "";
    this.modes.show(undefined);
    this.notice.textContent = "This feed's kernel is gone. Run the cell again.";
  }

  private answered({ view, problem, cell }: Reply): void {
    if (view !== this.view) return;
    clearTimeout(this.patience);
    this.notice.textContent = problem ?? "";
    if (cell === undefined || askNotebook(this.element, INSERT_CELL, cell)) return;
    this.notice.replaceChildren(
      "Inserting a cell takes jarlab's JupyterLab extension. Copy this into a new cell:",
      h("pre", {}, cell),
    );
  }

  private update({ mode, agents, oldest, calls }: Update): void {
    this.modes.show(mode);
    this.connected.textContent = agents.join(", ") || "None connected";
    for (const call of calls) this.place(call);
    for (const [id, row] of this.rows) {
      if (oldest !== null && id >= oldest) continue;
      row.remove();
      this.rows.delete(id);
    }
    this.empty.hidden = this.rows.size > 0;
    this.earlier.hidden = oldest === null || this.earliest <= oldest;
  }

  private place(call: Call): void {
    const row = this.row(call);
    const old = this.rows.get(call.id);
    this.rows.set(call.id, row);
    if (!old) {
      const older = [...this.list.children].find((each) => (each as HTMLLIElement).value < call.id);
      this.list.insertBefore(row, older ?? null);
      return;
    }
    const hadFocus = old.matches(":focus-within");
    row.querySelector("details")?.toggleAttribute("open", old.querySelector("[open]") !== null);
    old.replaceWith(row);
    if (hadFocus) row.querySelector("summary")?.focus();
  }

  private row(call: Call): HTMLLIElement {
    const { id, status, edit, tool } = call;
    const facts = [["agent", call.agent], ...call.arguments, ["outcome", call.outcome || status]];
    const summary = h(
      "summary",
      {},
      h("span", { class: "mark", role: "img", "aria-label": status }, MARKS[status]),
      h("time", { datetime: call.time }, new Date(call.time).toLocaleTimeString([], { hourCycle: "h23" })),
      h("span", { class: "agent" }, call.agent),
      h("span", { class: "tool" }, tool),
      h("span", { class: "gist" }, call.arguments.map(([, value]) => gist(value)).join(", ")),
      h("span", { class: "note" }, edit === "reverted" ? edit : status === "done" ? took(call) : status),
    );
    const table = h("dl", {}, ...facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
    return h(
      "li",
      { value: id, class: `${status} ${edit ?? ""}` },
      h("details", {}, summary, table),
      h(
        "span",
        { class: "actions" },
        edit === "standing" && button("Revert", () => this.send({ call: id, action: "revert" })),
        button("Insert cell", () => this.send({ call: id, action: "cell" })),
      ),
    );
  }
}

/** A method's package and descriptor would fill the line. The open entry has them. */
function gist(argument: string): string {
  return withoutPackages(argument).replace(/\([\w/;$[]*\)[\w/;$[]+$/, "(…)");
}

function took({ seconds }: Call): string {
  const value = seconds ?? 0;
  return value < 1 ? `${Math.max(1, Math.round(value * 1000))} ms` : `${value.toFixed(1)} s`;
}

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  const feed = new Feed(channelOf(model));
  const host = h("div");
  // Jupyter's own shortcuts would take Enter and Space from the buttons.
  host.dataset.lmSuppressShortcuts = "true";
  host.attachShadow({ mode: "open" }).append(h("style", {}, modesStyle + feedStyle), feed.element);
  el.append(host);
  return feed.dispose;
}

export default { render };
