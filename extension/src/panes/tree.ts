import { h, onKeys } from "../dom";
import type { Drawing } from "../link";
import { LongList } from "../list";
import type { Part, Shell } from "../shell";
import sheet from "../styles/tree.css";

interface Row {
  kind: "package" | "symbol" | "folder" | "entry";
  name: string;
  label: string;
  detail: string;
  icon: string;
  depth: number;
  open: boolean | null;
  selected: boolean;
}

type Tree = Drawing<Row> & { query: string; summary: string };

function render(row: Row): HTMLElement {
  return h(
    "div",
    {
      role: "treeitem",
      title: row.name,
      style: `padding-left:${4 + 14 * row.depth}px`,
      "aria-level": row.depth + 1,
      "aria-expanded": row.open,
      "aria-selected": row.selected,
    },
    h("span", { class: "twist" }),
    h("span", { class: `icon is-${row.icon}`, "aria-hidden": true }),
    h("span", { class: "label" }, row.label, h("span", { class: "detail" }, row.detail)),
  );
}

/** `onOpen` is called when Enter has opened something. */
export function tree(shell: Shell, onOpen = () => {}): Part & { search(): void } {
  shell.style(sheet);
  const list = new LongList(shell, "tree", { role: "tree", label: "Packages", rowHeight: 22, render });
  const label = 'Search names, files, "strings"';
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: false });
  const summary = h("div", { class: "foot", role: "status" });
  let shownQuery = "";
  let afterSearch: (() => void) | null = null;

  const toggle = ({ kind, name }: Row) => shell.act("tree", "toggle", { kind, name });
  const open = (row: Row) => {
    if (row.kind === "symbol") return shell.act("frame", "select", { symbol: row.name });
    return row.kind === "entry" ? shell.act("frame", "go", { entry: row.name }) : toggle(row);
  };
  const withRow = (use: (row: Row) => unknown) => () => {
    const row = list.row();
    return row && use(row);
  };
  const enter = withRow((row) => {
    open(row);
    if (row.kind === "symbol" || row.kind === "entry") onOpen();
  });
  const toParent = (row: Row) => {
    let index = list.cursor;
    while ((list.row(index)?.depth ?? -1) >= row.depth) index--;
    if (row.depth) list.moveTo(index);
  };
  const search = () => {
    input.focus();
    input.select();
  };
  const ask = () => shell.act("tree", "search", { query: input.value });

  input.addEventListener("focus", () => shell.act("tree", "prepare"));
  input.addEventListener("input", ask);
  onKeys(input, {
    ArrowDown: () => list.element.focus(),
    // Enter may come before the hits of the last letter.
    Enter: () => {
      if (shownQuery === input.value.trim()) enter();
      else afterSearch = enter;
    },
    Escape: () => {
      input.value = "";
      ask();
      list.element.focus();
    },
  });
  list.element.addEventListener("click", (event) => {
    const index = list.indexOf(event);
    if (index === undefined) return;
    list.moveTo(index);
    const onTwist = (event.target as Element).matches(".twist");
    withRow((row) => (row.open !== null && (onTwist || event.detail === 2) ? toggle(row) : open(row)))();
  });
  onKeys(list.element, {
    Enter: enter,
    " ": withRow(open),
    ArrowRight: withRow((row) => (row.open === false ? toggle(row) : list.moveTo(list.cursor + 1))),
    ArrowLeft: withRow((row) => (row.open ? toggle(row) : toParent(row))),
    "/": search,
  });
  shell.symbolKeys(list.element, () => (list.row()?.kind === "symbol" ? list.row()?.name : null));

  const draw = (drawing: Tree) => {
    if (!summary.textContent) input.value ||= drawing.query;
    shownQuery = drawing.query;
    summary.textContent = drawing.summary;
    list.element.classList.toggle("flat", Boolean(drawing.query));
    list.show(drawing);
    if (shownQuery === input.value.trim()) {
      afterSearch?.();
      afterSearch = null;
    }
  };
  const element = shell.pane("tree", draw, h("div", { class: "bar" }, input), list.element, summary);
  return { element, search, focus: () => list.element.focus() };
}
