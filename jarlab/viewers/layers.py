"""A graph in layers for a saved notebook, which must have its picture though no browser ever laid it out."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from jarlab.viewers import stills

_HEIGHT, _ROW, _GAP, _MARGIN = 34, 44, 56, 10
_ARROW = (
    '<marker id="jarlab-arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" '
    'orient="auto"><path d="M0 0L8 4L0 8z" fill="#888"/></marker>'
)


def layered_picture(
    nodes: Sequence[dict[str, Any]], edges: Sequence[Sequence[Any]], directed: bool, caption: str
) -> dict[str, str]:
    """Nodes and edges are as the graph pane draws them."""
    layers = _layers(len(nodes), [(edge[0], edge[1]) for edge in edges])
    tallest = max(map(len, layers), default=0)
    boxes: dict[int, tuple[float, float, float]] = {}
    left: float = _MARGIN
    for layer in layers:
        width = 20 + 6.8 * max(len(nodes[node][part]) for node in layer for part in ("label", "context"))
        for row, node in enumerate(layer):
            boxes[node] = round(left), _MARGIN + _ROW * (row + (tallest - len(layer)) / 2), round(width)
        left += width + _GAP
    shapes = [_ARROW]
    for source, target, _, dashed in edges:
        (x1, y1, width), (x2, y2, _) = boxes[source], boxes[target]
        x1, y1, y2 = x1 + width, y1 + _HEIGHT / 2, y2 + _HEIGHT / 2
        style = ' stroke-dasharray="4 3"' * dashed + ' marker-end="url(#jarlab-arrow)"' * directed
        curve = f"M{x1} {y1}C{x1 + 30} {y1} {x2 - 30} {y2} {x2} {y2}"
        shapes.append(f'<path d="{curve}" fill="none" stroke="#888"{style}/>')
    for number, (x, y, width) in boxes.items():
        label, context = (stills.text(nodes[number][part]) for part in ("label", "context"))
        fill = "#d6e7fb" if nodes[number]["selected"] else "#f5f5f5"
        shapes.append(
            f'<g transform="translate({x} {y})"><rect width="{width}" height="{_HEIGHT}" rx="4" '
            f'fill="{fill}" stroke="#bbb"/><text x="10" y="13" font-size="10" fill="#666">{context}'
            f'</text><text x="10" y="{27 if context else 21}">{label}</text></g>'
        )
    return stills.svg(
        max(left - _GAP + _MARGIN, 6 * len(caption) + 16), tallest * _ROW + _MARGIN, shapes, caption
    )


def _layers(count: int, pairs: list[tuple[int, int]]) -> list[list[int]]:
    """The members of a cycle share a layer. Within one, a node stands level with those that lead to it."""
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph(pairs)
    graph.add_nodes_from(range(count))
    cycles = nx.condensation(graph)
    levels: dict[int, float] = {}
    layers = []
    for generation in nx.topological_generations(cycles):
        layer = sorted(node for cycle in generation for node in cycles.nodes[cycle]["members"])
        layer.sort(key=lambda node: fmean([levels[one] for one in graph.pred[node] if one in levels] or [0]))
        levels |= {node: row - len(layer) / 2 for row, node in enumerate(layer)}
        layers.append(layer)
    return layers
