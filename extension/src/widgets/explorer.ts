import type { Channel } from "../channel";
import { button, h, hasFocus, onKeys } from "../dom";
import { code } from "../panes/code";
import { diff } from "../panes/diff";
import { graph } from "../panes/graph";
import { table } from "../panes/table";
import { tree } from "../panes/tree";
import { treemap } from "../panes/treemap";
import type { Part } from "../shell";
import sheet from "../styles/explorer.css";
import { type Build, mountViewer, widget } from "../viewer";

export type { Channel };

const TABS = { code: "Code", graph: "Graphs", table: "Tables", treemap: "Sizes", diff: "Changes" };
type Tab = keyof typeof TABS;

function divider(side: HTMLElement): HTMLElement {
  const element = h("div", {
    class: "divider",
    role: "separator",
    tabindex: 0,
    "aria-label": "Width of the tree",
  });
  const widen = (by: number) => side.style.setProperty("--width", `${side.offsetWidth + by}px`);
  element.addEventListener("pointerdown", (event) => element.setPointerCapture(event.pointerId));
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) widen(event.clientX - side.getBoundingClientRect().right);
  });
  onKeys(element, { ArrowLeft: () => widen(-20), ArrowRight: () => widen(20) });
  return element;
}

const explorer: Build = (shell, withUsages) => {
  shell.style(sheet);
  const parts: Record<Tab, Part> = {
    code: code(shell),
    graph: graph(shell),
    table: table(shell),
    treemap: treemap(shell),
    diff: diff(shell),
  };
  const names = Object.keys(TABS) as Tab[];
  let active: Tab = "code";
  const focus = () => parts[active].focus();
  const bring = (tab: Tab) => {
    const hadFocus = tab !== active && hasFocus(parts[active].element);
    active = tab;
    names.forEach((name, at) => {
      parts[name].element.hidden = name !== tab;
      tabs[at]?.setAttribute("aria-selected", String(name === tab));
    });
    if (hadFocus) focus();
  };
  // The kernel knows which tab is in front, and draws only that one.
  const choose = (tab: Tab) => {
    bring(tab);
    focus();
    shell.act("frame", "switch", { tab });
  };
  const tabs = names.map((name, at) => {
    const tab = button(TABS[name], () => choose(name), `${TABS[name]} (${at + 1})`);
    tab.role = "tab";
    return tab;
  });
  shell.onFrame = (frame) => bring(frame.tab as Tab);
  bring(active);

  const side = tree(shell, focus);
  const strip = h("div", { class: "tabs", role: "tablist" }, ...tabs);
  const main = h("div", { class: "stack" }, strip, ...names.map((name) => parts[name].element));
  onKeys(shell.root, {
    "/": side.search,
    t: side.focus,
    Escape: () => shell.act("code", "back"),
    ...Object.fromEntries(names.map((name, at) => [at + 1, () => choose(name)])),
  });
  return h(
    "div",
    { class: "explorer" },
    side.element,
    divider(side.element),
    withUsages({ element: main, focus }),
  );
};

/** For a front end that is no ipywidget, such as the tab that the file browser opens. */
export function mount(element: HTMLElement, channel: Channel): () => void {
  return mountViewer(explorer, element, channel);
}

export default widget(explorer);
