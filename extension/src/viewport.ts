import { h, onKeys, svg } from "./dom";

const LEGIBLE = 0.75;

/** A picture that can be dragged and zoomed. The wheel alone is left to the notebook. */
export class Viewport {
  readonly picture = svg("g");
  readonly element: HTMLElement;
  private view = { x: 0, y: 0, scale: 1 };

  constructor(label: string) {
    const attributes = { class: "canvas", tabindex: 0, role: "application", "aria-label": label };
    const element = h("div", attributes, svg("svg", {}, this.picture));
    this.element = element;
    element.addEventListener("pointermove", (event) => {
      if (event.buttons === 1) this.pan(event.movementX, event.movementY);
    });
    element.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const box = element.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 400), event.clientX - box.x, event.clientY - box.y);
    });
    const closer = () => this.zoom(1.25);
    onKeys(element, { "+": closer, "=": closer, "-": () => this.zoom(0.8), "0": () => this.fit(0) });
  }

  /** Show all of it, unless that takes a scale below `smallest`: then centre `spot`. */
  fit(smallest = LEGIBLE, spot?: Element | null): void {
    const box = this.picture.getBBox();
    const { clientWidth: width, clientHeight: height } = this.element;
    const whole = Math.min((width - 24) / box.width, (height - 24) / box.height, 1);
    const scale = Math.max(whole, smallest, 0.02);
    const [x, y] = [
      width / 2 - (box.x + box.width / 2) * scale,
      height / 2 - (box.y + box.height / 2) * scale,
    ];
    this.view = { x, y, scale };
    this.pan(0, 0);
    if (spot && scale > whole) {
      const [own, area] = [spot.getBoundingClientRect(), this.element.getBoundingClientRect()];
      const within = (wanted: number, slack: number) =>
        slack > 0 ? Math.max(Math.min(wanted, slack), -slack) : 0;
      this.pan(
        within(area.x + width / 2 - own.x - own.width / 2, (box.width * scale - width) / 2 + 12),
        within(area.y + height / 2 - own.y - own.height / 2, (box.height * scale - height) / 2 + 12),
      );
    }
  }

  reveal(spot: Element): void {
    const [own, area] = [spot.getBoundingClientRect(), this.element.getBoundingClientRect()];
    this.pan(
      Math.max(area.left + 12 - own.left, Math.min(area.right - 12 - own.right, 0)),
      Math.max(area.top + 12 - own.top, Math.min(area.bottom - 12 - own.bottom, 0)),
    );
  }

  zoom(by: number, x = this.element.clientWidth / 2, y = this.element.clientHeight / 2): void {
    const factor = Math.max(Math.min(this.view.scale * by, 3), 0.05) / this.view.scale;
    this.view.scale *= factor;
    this.pan((x - this.view.x) * (1 - factor), (y - this.view.y) * (1 - factor));
  }

  private pan(dx: number, dy: number): void {
    this.view.x += dx;
    this.view.y += dy;
    this.picture.setAttribute(
      "transform",
      `translate(${this.view.x} ${this.view.y}) scale(${this.view.scale})`,
    );
  }
}
