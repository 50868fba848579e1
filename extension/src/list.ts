import { h, onKeys } from "./dom";
import type { Drawing, Rows } from "./link";
import type { Shell } from "./shell";

const MARGIN = 6;
const READ_BEHIND = 20;

interface Options<Row> {
  role: string;
  label: string;
  rowHeight: number;
  /** After a jump, at least this share of the list's height lies below the row. */
  roomBelow?: number;
  render(row: Row, index: number): HTMLElement;
  /** The cursor's row has changed, or was drawn anew. */
  onCursor?(element: HTMLElement): void;
}

/** A list of any length. Only the rows in sight are in the page, and the kernel sends them as they are needed. */
export class LongList<Row> {
  readonly element: HTMLElement;
  cursor = 0;
  private window = h("div", { class: "window", role: "presentation" });
  private extent = h("div", { class: "extent", role: "presentation" }, this.window);
  private rows = new Map<number, Row>();
  private drawn = new Map<number, HTMLElement>();
  private drawing = { version: -1, total: 0, jump: -1 };
  private asking = false;
  private wanted: number | null = null;

  constructor(
    private shell: Shell,
    private pane: string,
    private options: Options<Row>,
  ) {
    const { role, label, rowHeight } = options;
    const style = `--row:${rowHeight}px`;
    this.element = h("div", { class: "list", tabindex: 0, role, "aria-label": label, style }, this.extent);
    this.element.addEventListener("scroll", () => this.paint());
    let height = 0;
    shell.onResize(this.element, () => {
      // A drawer that opens must not cover the row that it was opened for.
      const below = this.cursor * rowHeight - this.element.scrollTop;
      if (below >= 0 && below < height && this.element.clientHeight < height) this.wanted ??= this.cursor;
      height = this.element.clientHeight;
      this.paint();
    });
    const page = () => Math.floor(this.element.clientHeight / rowHeight) - 1;
    onKeys(this.element, {
      ArrowDown: () => this.moveTo(this.cursor + 1),
      ArrowUp: () => this.moveTo(this.cursor - 1),
      PageDown: () => this.moveTo(this.cursor + page()),
      PageUp: () => this.moveTo(this.cursor - page()),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(this.drawing.total),
    });
  }

  row(index = this.cursor): Row | undefined {
    return this.rows.get(index);
  }

  /** The row in which an event happened. */
  indexOf(event: Event): number | undefined {
    return [...this.drawn].find(([, element]) => element.contains(event.target as Node))?.[0];
  }

  show(drawing: Drawing<Row>): void {
    if (drawing.jump !== this.drawing.jump) this.wanted = this.cursor = drawing.focus;
    this.drawing = drawing;
    this.cursor = Math.max(Math.min(this.cursor, drawing.total - 1), 0);
    this.rows.clear();
    this.drawn.clear();
    this.window.replaceChildren();
    this.extent.style.height = `${drawing.total * this.options.rowHeight}px`;
    this.take(drawing);
  }

  moveTo(index: number): void {
    const { rowHeight } = this.options;
    this.cursor = Math.max(Math.min(index, this.drawing.total - 1), 0);
    const lowest = (this.cursor + 1) * rowHeight - this.element.clientHeight;
    this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, lowest), this.cursor * rowHeight);
    this.paint();
  }

  private take({ version, start, rows }: Rows<Row>): void {
    if (version === this.drawing.version) {
      for (const [at, row] of rows.entries()) this.rows.set(start + at, row);
    }
    this.paint();
  }

  private paint(): void {
    const { element } = this;
    const { rowHeight, roomBelow = 0 } = this.options;
    if (!element.clientHeight) return;
    if (this.wanted !== null) {
      const below = this.wanted * rowHeight - element.scrollTop;
      if (below < 0 || below > element.clientHeight * (1 - roomBelow) - rowHeight / 2) {
        element.scrollTop = (this.wanted - Math.floor(element.clientHeight / rowHeight / 4)) * rowHeight;
      }
      element.scrollLeft = 0;
      this.wanted = null;
    }
    const first = Math.max(Math.floor(element.scrollTop / rowHeight) - MARGIN, 0);
    const end = Math.min(
      first + Math.ceil(element.clientHeight / rowHeight) + 2 * MARGIN,
      this.drawing.total,
    );
    // Rows that stay are not touched, so that a text selection survives scrolling.
    for (const [index, row] of this.drawn) {
      if (index < first || index >= end || (row.classList.contains("missing") && this.rows.has(index))) {
        row.remove();
        this.drawn.delete(index);
      }
    }
    let missing: number | undefined;
    for (let index = end - 1; index >= first; index--) {
      const row = this.rows.get(index);
      if (row === undefined) missing = index;
      if (!this.drawn.has(index)) {
        const made = row === undefined ? h("div", { class: "missing" }) : this.options.render(row, index);
        made.classList.add("row");
        made.id = `${this.pane}-${index}`;
        this.drawn.set(index, this.window.insertBefore(made, this.drawn.get(index + 1) ?? null));
      }
      this.drawn.get(index)?.classList.toggle("cursor", index === this.cursor);
    }
    this.window.style.top = `${first * rowHeight}px`;
    element.setAttribute("aria-activedescendant", `${this.pane}-${this.cursor}`);
    const current = this.drawn.get(this.cursor);
    if (current) this.options.onCursor?.(current);
    if (missing !== undefined) this.fetch(missing - READ_BEHIND);
  }

  private async fetch(start: number): Promise<void> {
    if (this.asking) return;
    this.asking = true;
    const { version } = this.drawing;
    const rows = await this.shell.link.ask<Rows<Row> | null>(this.pane, "rows", { start }).catch(() => null);
    this.asking = false;
    if (rows && (rows.version === version || version !== this.drawing.version)) this.take(rows);
  }
}
