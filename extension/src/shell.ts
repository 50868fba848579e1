import type { Channel } from "./channel";
import { button, h, onKeys } from "./dom";
import { ownName, withoutConstructor, withoutPackages } from "./ids";
import { Link, type PaneMessage } from "./link";
import { Prompt } from "./prompt";
import base from "./styles/base.css";

interface Said {
  author: string;
  text: string;
}

export interface Frame {
  tab: string | null;
  note: Said | null;
  name?: string;
  selection?: string | null;
  edit?: Said | null;
  canRedo?: boolean;
}

interface Renamed {
  notices?: string[];
  objection?: string;
}

export interface Part {
  element: HTMLElement;
  focus(): void;
}

const HELP = `Keys: D declaration · X usages · N rename · ; comment · Esc back · Shift+Esc forward · U undo · \
Shift+U redo · / search · F find in code · V next view · T tree · 1–5 tabs · Alt+Esc leave the viewer`;

/** What all viewers have around their panes, and the keys that work on a symbol wherever it stands. */
export class Shell {
  readonly prompt = new Prompt();
  readonly link: Link;
  readonly root: HTMLElement;
  readonly body = h("div", { class: "body" });
  frame: Frame = { tab: null, note: null };
  onFrame: (frame: Frame) => void = () => {};
  showUsages: (symbol: string) => void = () => {};

  private panes = new Map<string, (message: PaneMessage) => void>();
  private note = h("div", { class: "banner note", role: "status", hidden: "" });
  private alert = h("div", { class: "banner problem", role: "alert", hidden: "" });
  private waiting = h(
    "div",
    { class: "banner", role: "status", hidden: "" },
    "Waiting for the kernel. Is a cell running?",
  );
  private selection = h("span", { class: "selection" });
  private edit = h("span", { class: "edit", role: "status" });
  private undo = button("Undo", () => this.step("undo"), "Undo the last edit (U)");
  private redo = button("Redo", () => this.step("redo"), "Redo (Shift+U)");
  private status = h("div", { class: "status", hidden: "" }, this.selection, this.edit, this.undo, this.redo);
  private undoNotice: Node | null = null;
  private shadow: ShadowRoot;
  private sheets = new Set<string>();
  private observers: ResizeObserver[] = [];

  constructor(
    private host: HTMLElement,
    channel: Channel,
  ) {
    const parts = [this.note, this.body, this.alert, this.waiting, this.prompt.element, this.status];
    this.root = h("div", { class: "jarlab" }, ...parts);
    this.shadow = host.attachShadow({ mode: "open" });
    this.shadow.append(this.root);
    this.style(base);
    this.status.append(button("?", () => this.say(HELP, false), "Keys"));
    // In a notebook's command mode, X would cut the cell and D, D delete it.
    const suppress = (on: boolean) => host.toggleAttribute("data-lm-suppress-shortcuts", on);
    suppress(true);
    const isSave = (event: KeyboardEvent) => (event.ctrlKey || event.metaKey) && event.key === "s";
    host.addEventListener("keydown", (event) => suppress(!isSave(event)), true);
    host.addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || event.stopPropagation());
    onKeys(this.root, {
      u: () => this.step("undo"),
      "Ctrl+z": () => this.step("undo"),
      "Shift+u": () => this.step("redo"),
      "Ctrl+Shift+z": () => this.step("redo"),
      "?": () => this.say(HELP, false),
      "Alt+Escape": () => host.parentElement?.closest<HTMLElement>(".jp-Cell, [tabindex]")?.focus(),
    });
    this.link = new Link(channel, {
      onPane: (message) => this.panes.get(message.pane)?.(message),
      onGone: (reason) => this.end(reason),
      onWaiting: (waiting) => {
        this.waiting.hidden = !waiting;
      },
    });
    this.panes.set("frame", ({ drawing, error }) => {
      if (error) this.say(error);
      if (drawing) this.draw(drawing as Frame);
    });
  }

  style(sheet: string): void {
    if (!this.sheets.has(sheet)) this.shadow.append(h("style", {}, sheet));
    this.sheets.add(sheet);
  }

  /** The element of a pane. While the kernel draws it anew, it fades and says what it waits for. */
  pane<D>(name: string, draw: (drawing: D) => void, ...children: Node[]): HTMLElement {
    const busy = h("div", { class: "busy" }, "Loading…");
    const failure = h("div", { class: "failure problem", role: "alert", hidden: "" });
    const element = h("section", { class: `pane ${name}`, "aria-busy": true }, ...children, failure, busy);
    this.panes.set(name, (message) => {
      element.ariaBusy = String(Boolean(message.busy));
      busy.textContent = message.busy ? `${message.busy}…` : "";
      if (message.busy) return;
      failure.hidden = !message.error;
      failure.textContent = message.error ?? "";
      if (message.drawing) draw(message.drawing as D);
    });
    return element;
  }

  /** A refusal is shown, and gives undefined. */
  async act<Result = null>(pane: string, action: string, args: object = {}): Promise<Result | undefined> {
    this.alert.hidden = true;
    try {
      return await this.link.ask<Result>(pane, action, args);
    } catch (error) {
      this.say((error as Error).message);
      return undefined;
    }
  }

  symbolKeys(element: HTMLElement | SVGElement, current: () => string | null | undefined): void {
    const on = (use: (symbol: string) => unknown) => () => {
      const symbol = current();
      return symbol ? use(symbol) : this.say("Put the cursor on a class, a method or a field first.", false);
    };
    onKeys(element, {
      d: on((symbol) => this.act("frame", "go", { symbol })),
      x: on((symbol) => this.showUsages(symbol)),
      n: on((symbol) => this.rename(symbol)),
      ";": on((symbol) => this.comment(symbol)),
    });
  }

  /** With `variable`, the symbol is the method that has it. */
  rename(symbol: string | Promise<string>, variable?: string): void {
    const name = variable ?? ownName(String(symbol));
    let overruled: string | undefined;
    this.prompt.open(`Rename ${name} to`, name, async (text) => {
      const subject = variable ? await symbol : withoutConstructor(await symbol);
      const args = { symbol: subject, name: text, variable, force: text === overruled };
      const { notices, objection } = await this.link.ask<Renamed>("frame", "rename", args);
      overruled = text;
      if (objection) throw new Error(`${objection} Press Enter again to rename all the same.`);
      if (notices?.length) this.say(notices.join("\n"), false);
    });
  }

  async copy(text: string | undefined, what: string): Promise<void> {
    if (text === undefined) return;
    try {
      await navigator.clipboard.writeText(text);
      this.say(`Copied ${what}.`, false);
    } catch {
      this.say(`The browser refused the clipboard. Copy it from here:\n${text}`, false);
    }
  }

  say(text: string, isProblem = true): void {
    const dismiss = () => {
      this.alert.hidden = true;
    };
    this.alert.classList.toggle("problem", isProblem);
    this.alert.replaceChildren(h("span", {}, text), button("×", dismiss, "Dismiss"));
    this.alert.hidden = false;
  }

  onResize(element: Element, resized: () => void): void {
    const observer = new ResizeObserver(resized);
    observer.observe(element);
    this.observers.push(observer);
  }

  dispose(): void {
    for (const observer of this.observers) observer.disconnect();
    this.link.close();
    this.host.remove();
  }

  private comment(symbol: string): void {
    // The field has one line, so a line break shows as a sign that turns back into one.
    const old = this.act<string>("frame", "comment_on", { symbol }).then((text) =>
      text?.replaceAll("\n", "↵"),
    );
    this.prompt.open(`Comment on ${ownName(symbol)}`, old, (text) =>
      this.link.ask("frame", "comment", { symbol, text: text.replaceAll("↵", "\n") }),
    );
  }

  private async step(action: "undo" | "redo"): Promise<void> {
    const summary = await this.act<string>("frame", action);
    if (summary) this.say(summary, false);
    this.undoNotice = summary && action === "undo" ? this.alert.firstChild : null;
  }

  private draw(frame: Frame): void {
    // Once someone has edited on, what the last undo did is old news.
    if (this.frame.canRedo && !frame.canRedo && this.undoNotice?.isConnected) this.alert.hidden = true;
    this.frame = frame;
    const { note, edit } = frame;
    this.note.hidden = !note;
    this.note.replaceChildren(
      h("span", {}, note?.author && h("strong", {}, `${note.author}: `), note?.text),
      button("×", () => this.act("frame", "dismiss"), "Dismiss"),
    );
    this.status.hidden = !frame.name;
    this.selection.textContent = this.selection.title = frame.selection ?? frame.name ?? "";
    this.edit.title = edit?.text ?? "";
    this.edit.textContent = edit ? `${edit.author}: ${withoutPackages(edit.text)}` : "";
    this.undo.hidden = !edit;
    this.redo.hidden = !frame.canRedo;
    this.onFrame(frame);
  }

  private end(reason: string): void {
    if (this.root.classList.contains("gone")) return;
    this.root.classList.add("gone");
    for (const child of this.root.children) (child as HTMLElement).inert = true;
    this.root.prepend(h("div", { class: "banner problem", role: "alert" }, reason));
  }
}
