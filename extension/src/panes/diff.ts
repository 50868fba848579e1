import { button, Choice, h, onKeys } from "../dom";
import type { Drawing } from "../link";
import { LongList } from "../list";
import type { Part, Shell } from "../shell";
import sheet from "../styles/code.css";
import { highlighted, type Token } from "../tokens";

interface Row {
  halves: ([line: number, tokens: Token[]] | null)[];
  changed: boolean;
  folded: number;
}

interface Diff extends Drawing<Row> {
  titles: string[];
  summary: string;
  forms: Record<string, string>;
  form: string;
  unfolded: boolean;
}

function render({ halves, changed, folded }: Row): HTMLElement {
  if (folded)
    return h("div", { role: "option", class: "folded" }, `${folded.toLocaleString("en")} equal lines`);
  const cells = halves.map((half, side) => {
    if (!half) return h("div", { class: "half absent" });
    const gutter = h("span", { class: "gutter", "data-line": half[0] });
    const line = highlighted(half[1]);
    const other = halves[1 - side]?.[1].map(([text]) => text);
    for (const span of changed && other ? line.children : []) {
      span.classList.toggle("differs", !other?.includes(span.textContent ?? ""));
    }
    const text = h("span", { class: "clip" }, line);
    return h("div", { class: `half${changed ? [" removed", " added"][side] : ""}` }, gutter, text);
  });
  return h("div", { role: "option" }, ...cells);
}

export function diff(shell: Shell): Part {
  shell.style(sheet);
  const list = new LongList(shell, "diff", { role: "listbox", label: "Differences", rowHeight: 19, render });
  const forms = new Choice((form) => shell.act("diff", "switch", { form }));
  const summary = h("span", { class: "title", role: "status" });
  const titles = h("div", { class: "titles" });
  const unfold = button("All lines", () =>
    shell.act("diff", "unfold", { unfolded: unfold.ariaPressed !== "true" }),
  );
  let shift = 0;
  // Both halves move sideways together.
  const slide = (by: number) => {
    shift = Math.max(shift + by, 0);
    list.element.style.setProperty("--shift", `${-shift}px`);
  };

  const draw = (drawing: Diff) => {
    forms.show(drawing.forms, drawing.form);
    summary.textContent = drawing.summary;
    unfold.ariaPressed = String(drawing.unfolded);
    titles.replaceChildren(...drawing.titles.map((title) => h("span", { title }, title)));
    list.show(drawing);
  };
  list.element.addEventListener("wheel", (event) => slide(event.deltaX), { passive: true });
  list.element.addEventListener("click", (event) => {
    const target = event.target as HTMLElement;
    const { symbol } = target.dataset;
    if (target.matches(".folded")) unfold.click();
    else if (symbol && shell.frame.name && target.closest(".half:last-child"))
      shell.act("frame", "go", { symbol });
  });
  const bar = h(
    "div",
    { class: "bar" },
    summary,
    button("←", () => slide(-160), "Scroll left"),
    button("→", () => slide(160), "Scroll right"),
    forms.element,
    unfold,
  );
  const element = shell.pane("diff", draw, bar, titles, list.element);
  onKeys(element, {
    ArrowRight: () => slide(80),
    ArrowLeft: () => slide(-80),
    Enter: () => unfold.click(),
    v: () => forms.next(),
  });
  return { element, focus: () => list.element.focus() };
}
