import { onKeys } from "./dom";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] } as const;

function centre(element: Element): [number, number] {
  const box = element.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** A cursor over the `.spot` elements of a picture, which the arrow keys move and `data-key` keeps across drawings. */
export class SpatialCursor {
  private key: string | undefined;

  constructor(
    private area: HTMLElement,
    onMove: (spot: Element) => void = () => {},
  ) {
    for (const [name, [dx, dy]] of Object.entries(DIRECTIONS)) {
      onKeys(area, {
        [name]: () => {
          const next = this.nearest(dx, dy);
          if (!next) return;
          this.moveTo(next);
          onMove(next);
        },
      });
    }
    onKeys(area, { Enter: () => this.spot?.dispatchEvent(new MouseEvent("click", { bubbles: true })) });
    area.addEventListener("click", (event) => this.moveTo((event.target as Element).closest(".spot")), true);
  }

  get spot(): HTMLElement | null {
    return this.area.querySelector(".spot.cursor");
  }

  /** After a new drawing. */
  restore(): void {
    const spots = [...this.area.querySelectorAll<HTMLElement>(".spot")];
    const selected = spots.findLast((spot) => spot.classList.contains("selected"));
    this.moveTo(spots.find((spot) => spot.dataset.key === this.key) ?? selected ?? spots[0]);
  }

  private moveTo(spot?: Element | null): void {
    if (!spot) return;
    this.spot?.classList.remove("cursor");
    spot.classList.add("cursor");
    this.key = (spot as HTMLElement).dataset.key;
  }

  private nearest(dx: number, dy: number): Element | undefined {
    if (!this.spot) return undefined;
    const [x, y] = centre(this.spot);
    const ahead = [...this.area.querySelectorAll(".spot")].flatMap((spot) => {
      const [u, v] = centre(spot);
      const [along, across] = [(u - x) * dx + (v - y) * dy, Math.abs((u - x) * dy + (v - y) * dx)];
      return along > 1 ? [{ spot, cost: along + 2 * across }] : [];
    });
    return ahead.sort((one, other) => one.cost - other.cost)[0]?.spot;
  }
}
