import { Graph, layout, type Point } from "@dagrejs/dagre";
import { button, Choice, h, onKeys, svg } from "../dom";
import { exportButtons } from "../export";
import { initials } from "../ids";
import type { Part, Shell } from "../shell";
import { SpatialCursor } from "../spatial";
import sheet from "../styles/pictures.css";
import { Viewport } from "../viewport";

interface GraphNode {
  id: string;
  kind: string;
  label: string;
  context: string;
  listed: boolean;
  selected: boolean;
  /** For the stand-in for neighbours that are not drawn: on which side of the node `id` they are. */
  side?: number;
}

type Edge = [source: number, target: number, title: string, dashed: boolean];

interface Drawn {
  kind: string;
  directed: boolean;
  nodes: GraphNode[];
  edges: Edge[];
  more: { node: string; side: number; count: number }[];
  notice: string;
  jump: number;
}

const KINDS = { calls: "Calls", inheritance: "Inheritance", packages: "Packages" };

const isSymbol = (node: GraphNode) => ["class", "method", "field"].includes(node.kind);

function withStandIns({ nodes, edges, more }: Drawn): [GraphNode[], Edge[]] {
  const blank = { kind: "more", context: "", listed: true, selected: false };
  const standIns = more.map(({ node, side, count }) => ({
    ...blank,
    id: node,
    side,
    label: `${count} more`,
  }));
  const links = more.map(({ node, side }, at): Edge => {
    const [own, standIn] = [nodes.findIndex(({ id }) => id === node), nodes.length + at];
    return side ? [own, standIn, "", true] : [standIn, own, "", true];
  });
  const brief = nodes.map((node) => ({ ...node, context: initials(node.context) }));
  return [brief.concat(standIns), edges.concat(links)];
}

/** Through the points, leaving and arriving along the direction of the layers. */
function curve(points: Point[], upright: boolean): string {
  const steps = points.map(({ x, y }, at) => {
    const last = points[at - 1];
    if (!last) return `M${x} ${y}`;
    const [mx, my] = [(last.x + x) / 2, (last.y + y) / 2];
    return upright ? `C${last.x} ${my} ${x} ${my} ${x} ${y}` : `C${mx} ${last.y} ${mx} ${y} ${x} ${y}`;
  });
  return steps.join("");
}

function shapes(drawing: Drawn, font: string, grow: (node: GraphNode) => void): SVGElement[] {
  const [nodes, edges] = withStandIns(drawing);
  const ruler = h("canvas").getContext("2d") as CanvasRenderingContext2D;
  const measure = (text: string, size: number) => {
    ruler.font = `${size}px ${font}`;
    return ruler.measureText(text).width;
  };
  const rankdir = drawing.kind === "inheritance" ? "BT" : drawing.kind === "packages" ? "TB" : "LR";
  const upright = rankdir !== "LR";
  const graph = new Graph().setGraph({
    rankdir,
    nodesep: 12,
    edgesep: 6,
    ranksep: upright ? 30 : 48,
  });
  nodes.forEach(({ label, context }, at) => {
    const width = Math.max(measure(label, 13), measure(context, 11)) + 24;
    graph.setNode(String(at), { width, height: context ? 40 : 26 });
  });
  for (const [source, target] of edges)
    if (source !== target) graph.setEdge(String(source), String(target), {});
  layout(graph);
  // With one width for a whole column, no edge passes behind a wider neighbour.
  const places = graph.nodes().map((name) => graph.node(name));
  for (const place of upright ? [] : places) {
    place.width = Math.max(...places.filter(({ x }) => x === place.x).map(({ width }) => width));
  }

  const lines = edges.map(([source, target, title, dashed]) => {
    const [from, to] = [graph.node(String(source)), graph.node(String(target))];
    const sign = Math.sign(upright ? to.y - from.y : to.x - from.x);
    const port = (box: typeof from, side: number) =>
      upright
        ? { x: box.x, y: box.y + (side * box.height) / 2 }
        : { x: box.x + (side * box.width) / 2, y: box.y };
    // dagre bends an edge between layers too; only its bends within layers keep it clear of nodes.
    const bends = graph.edge(String(source), String(target))?.points.slice(1, -1) ?? [];
    const points = [port(from, sign), ...(bends.length > 1 ? bends : []), port(to, -sign)];
    const loop = `M${from.x + from.width / 2} ${from.y - 8}c24 -12 24 28 0 16`;
    const near = nodes[source]?.selected || nodes[target]?.selected;
    const attributes = {
      class: `edge${dashed ? " dashed" : ""}${near ? " near" : ""}`,
      d: source === target ? loop : curve(points, upright),
      "marker-end": drawing.directed ? "url(#arrow)" : null,
    };
    return svg("path", attributes, svg("title", {}, title));
  });
  const boxes = nodes.map((node, at) => {
    const { x, y, width, height } = graph.node(String(at));
    const element = svg(
      "g",
      {
        class: `spot node is-${node.kind}${node.selected ? " selected" : ""}${node.listed ? "" : " outside"}`,
        transform: `translate(${x} ${y})`,
        "data-key": `${node.side ?? ""} ${node.id}`,
        "data-symbol": isSymbol(node) ? node.id : null,
      },
      svg("title", {}, node.id),
      svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: node.kind === "more" ? 13 : 5 }),
      svg("text", { class: "context", y: -4 }, node.context),
      svg("text", { class: "label", y: node.context ? 12 : 4.5 }, node.label),
    );
    element.addEventListener("click", () => grow(node));
    return element;
  });
  const size = { markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse" };
  const head = svg("path", { class: "arrow", d: "M0 0L8 4L0 8z" });
  return [
    svg("marker", { id: "arrow", refX: 8, refY: 4, orient: "auto", ...size }, head),
    ...lines,
    ...boxes,
  ];
}

export function graph(shell: Shell): Part {
  shell.style(sheet);
  const viewport = new Viewport("Graph");
  const cursor = new SpatialCursor(viewport.element, (spot) => viewport.reveal(spot));
  const kinds = new Choice((kind) => shell.act("graph", "switch", { kind }));
  const notice = h("div", { class: "foot", role: "status" });
  const restart = () => shell.act("graph", "restart");
  const grow = (node: GraphNode) =>
    shell.act("graph", "grow", { node: node.id, side: node.side, select: isSymbol(node) });
  let shape = "";
  // The map of packages is an overview, so until it is grown it shows whole, however small.
  let isOverview = false;
  const frame = () => viewport.fit(isOverview ? 0 : undefined, cursor.spot);

  const draw = (drawing: Drawn) => {
    kinds.show(drawing.kind ? KINDS : {}, drawing.kind);
    notice.textContent = drawing.notice || "Click a node to grow the graph. Drag to move it.";
    viewport.picture.replaceChildren(...shapes(drawing, getComputedStyle(shell.root).fontFamily, grow));
    cursor.restore();
    const before = shape;
    shape = `${drawing.jump} ${drawing.nodes.length} ${drawing.edges.length}`;
    if (shape === before) return;
    isOverview = drawing.kind === "packages" && !before.startsWith(`${drawing.jump} `);
    frame();
  };
  const bar = h(
    "div",
    { class: "bar" },
    kinds.element,
    h("span", { class: "gap" }),
    button("Restart", restart, "Start again from the selection (R)"),
    button("−", () => viewport.zoom(0.8), "Zoom out (-)"),
    button("+", () => viewport.zoom(1.25), "Zoom in (+)"),
    button("Fit", () => viewport.fit(0), "Show all of it (0)"),
    ...exportButtons(viewport.picture, shell.root, "graph"),
  );
  const element = shell.pane("graph", draw, bar, viewport.element, notice);
  onKeys(element, { v: () => kinds.next(), r: restart });
  shell.symbolKeys(viewport.element, () => cursor.spot?.dataset.symbol);
  shell.onResize(viewport.element, frame);
  return { element, focus: () => viewport.element.focus() };
}
