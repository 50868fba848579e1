import { button, h, onKeys, svg } from "../dom";
import { exportButtons } from "../export";
import type { Part, Shell } from "../shell";
import { SpatialCursor } from "../spatial";
import sheet from "../styles/pictures.css";

interface Tile {
  kind: "package" | "symbol";
  name: string;
  label: string;
  size: string;
  box: [x: number, y: number, width: number, height: number];
  colour: string;
  selected: boolean;
  split?: boolean;
}

interface Treemap {
  tiles: Tile[];
  trail: string[];
  width: number;
  height: number;
  summary: string;
}

function fitted(text: string, width: number): string {
  const most = Math.floor((width - 8) / 7.5);
  return text.length <= most ? text : most > 2 ? `${text.slice(0, most - 1)}…` : "";
}

export function treemap(shell: Shell): Part {
  shell.style(sheet);
  const picture = svg("g");
  const canvas = svg("svg", { preserveAspectRatio: "none" }, picture);
  const area = h(
    "div",
    { class: "canvas", tabindex: 0, role: "application", "aria-label": "Treemap" },
    canvas,
  );
  const cursor = new SpatialCursor(area);
  const trail = h("span", { class: "trail" });
  const summary = h("span", { class: "detail" });
  const zoom = (name: string) => shell.act("treemap", "zoom", { package: name });
  let above: string | undefined;

  const shape = (tile: Tile) => {
    const [x, y, width, height] = tile.box;
    const isClass = tile.kind === "symbol";
    const element = svg(
      "g",
      {
        class: `spot tile${tile.selected ? " selected" : ""}${tile.split ? " split" : ""}`,
        "data-key": `${tile.label} ${tile.name}`,
        "data-symbol": isClass ? tile.name : null,
      },
      svg("title", {}, `${tile.name}\n${tile.size}`),
      svg("rect", {
        x: x + 1,
        y: y + 1,
        width: Math.max(width - 2, 0),
        height: Math.max(height - 2, 0),
        rx: 2,
        fill: tile.colour,
      }),
      height > 20 &&
        svg(
          "text",
          { x: x + 6, y: y + 15 },
          fitted(tile.split ? `${tile.label} · ${tile.size}` : tile.label, width),
        ),
      !tile.split &&
        height > 36 &&
        width > 60 &&
        svg("text", { class: "context", x: x + 6, y: y + 30 }, tile.size),
    );
    element.addEventListener("click", () =>
      isClass ? shell.act("frame", "select", { symbol: tile.name }) : zoom(tile.name),
    );
    return element;
  };
  const draw = (drawing: Treemap) => {
    canvas.setAttribute("viewBox", `0 0 ${drawing.width} ${drawing.height}`);
    picture.replaceChildren(...drawing.tiles.map(shape));
    const steps = drawing.trail.map((name, at) => {
      const before = drawing.trail[at - 1];
      return button((before ? name.slice(before.length + 1) : name) || "All", () => {
        area.focus();
        zoom(name);
      });
    });
    trail.replaceChildren(...steps);
    above = drawing.trail.at(-2);
    summary.textContent = drawing.summary;
    cursor.restore();
  };
  const tools = exportButtons(picture, shell.root, "treemap");
  const bar = h("div", { class: "bar" }, trail, summary, h("span", { class: "gap" }), ...tools);
  const element = shell.pane("treemap", draw, bar, area);
  onKeys(element, { Escape: () => above !== undefined && zoom(above) });
  shell.symbolKeys(area, () => cursor.spot?.dataset.symbol);
  shell.onResize(area, () => {
    if (area.clientWidth)
      shell.act("treemap", "resize", { width: area.clientWidth, height: area.clientHeight });
  });
  return { element, focus: () => area.focus() };
}
