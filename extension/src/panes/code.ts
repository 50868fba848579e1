import { button, Choice, h, onKeys } from "../dom";
import type { Drawing } from "../link";
import { LongList } from "../list";
import type { Part, Shell } from "../shell";
import sheet from "../styles/code.css";
import { highlighted, type Token } from "../tokens";

interface Code extends Drawing<Token[]> {
  title: string | null;
  context?: string;
  origin?: string;
  forms: Record<string, string>;
  form?: string;
  notices: string[];
  mark?: string | null;
  back: boolean;
  forward: boolean;
}

const KEYS = {
  "/": "Search",
  D: "Go to declaration",
  X: "List usages",
  N: "Rename",
  ";": "Comment",
  Esc: "Go back",
};

/** The cursor is a line, and one of the symbols or variables on it. */
export function code(shell: Shell): Part {
  shell.style(sheet);
  let place = { line: 0, symbol: 0 };
  let jump = -1;
  let sought = "";
  // In decompiled text, a name that is no symbol is a variable.
  let hasVariables = false;

  const symbolsOf = (tokens: Token[] = []) =>
    tokens.filter((token) => token[2] || (hasVariables && token[1] === "name"));
  const spansOf = (row: Element) => [
    ...row.querySelectorAll<HTMLElement>(hasVariables ? ".symbol, .name" : ".symbol"),
  ];
  const symbolAt = () => (place.line === list.cursor ? place.symbol : firstChoice(list.row()));
  const firstChoice = (tokens?: Token[]) =>
    Math.max(
      symbolsOf(tokens).findIndex((token) => token[3]),
      0,
    );
  const current = () => symbolsOf(list.row())[symbolAt()];
  const list: LongList<Token[]> = new LongList(shell, "code", {
    role: "listbox",
    label: "Code",
    rowHeight: 19,
    roomBelow: 0.4,
    render: (tokens, line) =>
      h(
        "div",
        { role: "option" },
        h("span", { class: "gutter", "data-line": line + 1 }),
        highlighted(tokens),
      ),
    onCursor(row) {
      const [token, chosen] = [current(), spansOf(row)[symbolAt()]];
      for (const span of spansOf(list.element)) {
        const isSame = token?.[2] ? span.dataset.symbol === token[2] : span.textContent === token?.[0];
        span.classList.toggle("same", isSame && Boolean(span.dataset.symbol) === Boolean(token?.[2]));
        span.classList.toggle("current", span === chosen);
      }
    },
  });

  // While another text is on its way, this one's lines and symbols are not what the user means.
  const isStale = (): boolean => element.ariaBusy === "true";
  const follow = () => {
    if (isStale()) return undefined;
    const [, , symbol, declared] = current() ?? [];
    return shell.act("code", symbol && !declared ? "follow" : "point", { symbol, line: list.cursor });
  };
  const step = (by: number) => {
    const last = symbolsOf(list.row()).length - 1;
    place = { line: list.cursor, symbol: Math.max(Math.min(symbolAt() + by, last), 0) };
    list.moveTo(list.cursor);
    list.element.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  const findNext = async () => {
    if (isStale()) throw new Error("The text is not there yet.");
    const line = await shell.link.ask<number>("code", "find", { text: sought, after: list.cursor });
    if (line < 0) throw new Error(`No line holds ${sought}.`);
    list.moveTo(line);
  };
  const find = () =>
    shell.prompt.open("Find", sought, (text) => {
      sought = text;
      return findNext();
    });

  list.element.addEventListener("click", (event) => {
    const line = list.indexOf(event);
    if (line === undefined || String(getSelection())) return;
    const target = event.target as HTMLElement;
    const symbol = spansOf(target.closest(".row") ?? target).indexOf(target);
    place = { line, symbol };
    list.moveTo(line);
    follow();
  });
  const forms = new Choice((form) => shell.act("code", "switch", { form }));
  const back = button("←", () => shell.act("code", "back"), "Back (Esc)");
  const forward = button("→", () => shell.act("code", "forward"), "Forward (Shift+Esc)");
  const title = h("span", { class: "title" });
  const copy = button(
    "Copy",
    async () => isStale() || shell.copy(await shell.act<string>("code", "whole_text"), "the text"),
  );
  const bar = h("div", { class: "bar" }, back, forward, title, forms.element, copy);
  const notices = h("div", { class: "notices" });
  const origin = h("div", { class: "foot" });
  const keys = Object.entries(KEYS).flatMap(([key, text]) => [
    h("dt", {}, h("kbd", {}, key)),
    h("dd", {}, text),
  ]);
  const welcome = h(
    "div",
    { class: "welcome", hidden: "" },
    h("p", {}, "Pick a class to read it."),
    h("dl", {}, ...keys),
  );

  const draw = (drawing: Code) => {
    hasVariables = drawing.form === "source";
    welcome.hidden = drawing.title !== null;
    copy.hidden = !drawing.total;
    back.ariaDisabled = String(!drawing.back);
    forward.ariaDisabled = String(!drawing.forward);
    title.replaceChildren(h("strong", {}, drawing.title), h("span", { class: "detail" }, drawing.context));
    forms.show(drawing.forms, drawing.form);
    notices.replaceChildren(...drawing.notices.map((notice) => h("div", {}, notice)));
    const note = drawing.form === "attached" ? ". To follow symbols, use the decompiled text." : "";
    origin.textContent = origin.title = drawing.origin ? drawing.origin + note : "";
    if (drawing.jump !== jump) {
      const tokens = drawing.rows[drawing.focus - drawing.start];
      const marked = symbolsOf(tokens).findIndex((token) => token[2] === drawing.mark);
      place = { line: drawing.focus, symbol: marked < 0 ? firstChoice(tokens) : marked };
      jump = drawing.jump;
    }
    list.element.style.setProperty("--digits", String(String(drawing.total).length));
    list.show(drawing);
  };
  const element = shell.pane("code", draw, bar, notices, welcome, list.element, origin);
  const rename = () => {
    const [name, , symbol] = (!isStale() && current()) || [];
    if (name && !symbol) {
      const method = shell.link.ask<string>("code", "method_at", { line: list.cursor });
      // The prompt reports a failure, when it comes to need the method.
      method.catch(() => {});
      shell.rename(method, name);
    } else if (symbol ?? shell.frame.selection) shell.rename(symbol ?? shell.frame.selection ?? "");
  };
  onKeys(list.element, {
    ArrowRight: () => step(1),
    ArrowLeft: () => step(-1),
    Enter: follow,
    d: follow,
    n: rename,
  });
  onKeys(element, {
    Escape: () => back.click(),
    "Alt+ArrowLeft": () => back.click(),
    "Shift+Escape": () => forward.click(),
    "Alt+ArrowRight": () => forward.click(),
    f: find,
    "Ctrl+f": find,
    F3: () => findNext().catch((error) => shell.say(error.message)),
    v: () => forms.next(),
  });
  shell.symbolKeys(element, () => (!isStale() && current()?.[2]) || shell.frame.selection);
  return { element, focus: () => list.element.focus() };
}
