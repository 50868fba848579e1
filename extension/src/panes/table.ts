import { button, h, hasFocus, onKeys } from "../dom";
import { initials } from "../ids";
import type { Part, Shell } from "../shell";
import sheet from "../styles/table.css";

/** A link's id is empty where it is the text itself. */
type Cell = [text: string | null, link?: string];

interface Table {
  title: string | null;
  choices: string[];
  load: number;
  columns: { name: string; kind: string; filter: string }[];
  order: { column: number; descending: boolean } | null;
  cells: Cell[][];
  page: number;
  pages: number;
  summary: string;
  problem: string | null;
}

const HINTS: Record<string, string> = { number: "5, >5, <=5 or !=5", boolean: "true or false" };

const linkOf = (cell?: Cell) => (cell?.[1] === undefined ? undefined : cell[1] || (cell[0] ?? undefined));

function cellElement(cell: Cell, kind = ""): HTMLElement {
  const [text] = cell;
  if (text === null) return h("td", { class: `null is-${kind}` }, "–");
  if (!linkOf(cell)) return h("td", { class: `is-${kind}`, title: text }, text);
  // The package is the least telling part. The tooltip has it in full.
  const [, head = "", tail = text] = /^((?:[a-z_][^.]*\.)*)([^.]+(?:\.[^.]*[(:].*)?)$/s.exec(text) ?? [];
  return h(
    "td",
    { title: text },
    h("a", { role: "link" }, h("span", { class: "package" }, initials(head)), tail),
  );
}

export function table(shell: Shell, pane = "table", ...tools: HTMLElement[]): Part {
  shell.style(sheet);
  let shown: Table | undefined;
  let cursor = { row: 0, column: 0 };
  const act = (action: string, args: object) => shell.act(pane, action, args);
  const turn = (by: number) => shown && act("turn", { page: shown.page + by });
  const picker = h("select", { "aria-label": "Table" });
  const title = h("strong", { class: "title" });
  const summary = h("span", { class: "detail", role: "status" });
  const page = h("input", { class: "page", inputmode: "numeric", "aria-label": "Page" });
  const pages = h("span", { class: "detail" });
  const previous = button("‹", () => turn(-1), "Previous page (PageUp)");
  const next = button("›", () => turn(1), "Next page (PageDown)");
  const pager = h("span", { class: "pager" }, previous, page, pages, next);
  const copy = button("Copy as code", async () =>
    shell.copy(await shell.act<string>(pane, "code"), "the code"),
  );
  const [head, body] = [h("thead"), h("tbody")];
  const problem = h("div", { class: "notices" });
  const grid = h(
    "div",
    { class: "grid", tabindex: 0, role: "group", "aria-label": "Rows" },
    h("table", {}, head, body),
  );

  const moveTo = (row: number, column: number) => {
    const within = (at: number, length = 0) => Math.max(Math.min(at, length - 1), 0);
    cursor = { row: within(row, shown?.cells.length), column: within(column, shown?.columns.length) };
    body.querySelector(".cursor")?.classList.remove("cursor");
    const cell = body.rows[cursor.row]?.cells[cursor.column];
    cell?.classList.add("cursor");
    return cell;
  };
  const move = (rows: number, columns: number) => () =>
    moveTo(cursor.row + rows, cursor.column + columns)?.scrollIntoView({
      block: "nearest",
      inline: "nearest",
    });
  const current = () => {
    const row = shown?.cells[cursor.row];
    return linkOf(row?.[cursor.column]) ?? row?.map(linkOf).find(Boolean);
  };
  const follow = () => {
    const symbol = current();
    const uses = shown?.columns.findIndex(({ name }) => ["uses", "callee", "field"].includes(name)) ?? -1;
    const used = linkOf(shown?.cells[cursor.row]?.[uses]);
    if (symbol) shell.act("frame", "go", { symbol, use_of: used === symbol ? null : used });
  };

  const heading = ({ name, kind, filter }: Table["columns"][number], column: number) => {
    const title = HINTS[kind] ?? "Part of the text, or =all of it";
    const input = h("input", { placeholder: "Filter", "aria-label": `Filter ${name}`, title, value: filter });
    input.addEventListener("input", () => act("filter", { column, text: input.value }));
    onKeys(input, { ArrowDown: () => grid.focus(), Enter: () => grid.focus(), Escape: () => grid.focus() });
    return h(
      "th",
      { class: `is-${kind}` },
      button(name, () => act("sort", { column })),
      input,
    );
  };
  const draw = (drawing: Table) => {
    const before = shown;
    shown = drawing.title === null ? undefined : drawing;
    if (pane === "usages") element.hidden = !shown;
    if (!shown) return;
    const isNew = before?.load !== drawing.load;
    // The headings stay, since the user may be typing in them.
    if (isNew) head.replaceChildren(h("tr", {}, ...drawing.columns.map(heading)));
    head.querySelectorAll("th").forEach((th, column) => {
      const direction = drawing.order?.descending ? "descending" : "ascending";
      th.ariaSort = drawing.order?.column === column ? direction : null;
    });
    const named = drawing.choices.includes(drawing.title ?? "");
    picker.hidden = !drawing.choices.length;
    picker.replaceChildren(
      ...[...(named ? [] : ["query"]), ...drawing.choices].map((name) => h("option", {}, name)),
    );
    picker.value = named ? (drawing.title ?? "") : "query";
    title.textContent = title.title = named ? "" : (drawing.title ?? "");
    summary.textContent = drawing.summary;
    pager.hidden = drawing.pages === 1;
    page.value = String(drawing.page + 1);
    pages.textContent = `of ${drawing.pages.toLocaleString("en")}`;
    previous.ariaDisabled = String(drawing.page === 0);
    next.ariaDisabled = String(drawing.page === drawing.pages - 1);
    problem.replaceChildren(...(drawing.problem ? [h("div", { role: "alert" }, drawing.problem)] : []));
    const cells = (row: Cell[]) =>
      row.map((cell, column) => cellElement(cell, drawing.columns[column]?.kind));
    body.replaceChildren(...drawing.cells.map((row) => h("tr", {}, ...cells(row))));
    if (isNew || before?.page !== drawing.page) {
      grid.scrollTop = 0;
      cursor = { row: 0, column: isNew ? 0 : cursor.column };
    }
    moveTo(cursor.row, cursor.column);
  };

  picker.addEventListener("change", () => act("pick", { name: picker.value }));
  page.addEventListener("change", () => act("turn", { page: (Number.parseInt(page.value, 10) || 1) - 1 }));
  body.addEventListener("click", (event) => {
    const cell = (event.target as Element).closest("td");
    if (!cell) return;
    moveTo((cell.parentElement as HTMLTableRowElement).sectionRowIndex, cell.cellIndex);
    if ((event.target as Element).closest("a")) follow();
  });
  onKeys(grid, {
    ArrowDown: move(1, 0),
    ArrowUp: move(-1, 0),
    ArrowLeft: move(0, -1),
    ArrowRight: move(0, 1),
    PageDown: () => turn(1),
    PageUp: () => turn(-1),
    Enter: follow,
    d: follow,
    s: () => act("sort", { column: cursor.column }),
    f: () => head.querySelectorAll("input")[cursor.column]?.focus(),
  });
  shell.symbolKeys(grid, current);
  const bar = h(
    "div",
    { class: "bar" },
    picker,
    title,
    summary,
    h("span", { class: "gap" }),
    pager,
    copy,
    ...tools,
  );
  const element = shell.pane(pane, draw, bar, problem, grid);
  return { element, focus: () => grid.focus() };
}

/** The drawer that X opens. Closing it hands the focus back. */
export function usages(shell: Shell, above: Part): HTMLElement {
  const close = () => {
    if (hasFocus(drawer.element)) above.focus();
    drawer.element.hidden = true;
    shell.act("usages", "clear");
  };
  const drawer = table(shell, "usages", button("×", close, "Close the usages (Esc)"));
  drawer.element.hidden = true;
  onKeys(drawer.element, { Escape: close });
  shell.showUsages = (symbol) => {
    drawer.element.hidden = false;
    drawer.focus();
    shell.act("usages", "list_usages", { symbol });
  };
  return drawer.element;
}
