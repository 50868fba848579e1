"""A graph that starts at the selection and grows where the user clicks. The browser lays it out."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from jarlab.errors import InvalidParams
from jarlab.formats.mutf8 import shown
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, package_of, parse_id, simple_name
from jarlab.viewers.contents import referenced_classes
from jarlab.viewers.layers import layered_picture
from jarlab.viewers.naming import label, pin, shortened, unpin
from jarlab.viewers.networks import MOST_EDGES, MOST_NODES, Calls, Given, Inheritance, Network, Packages
from jarlab.viewers.pane import Drawing, Pane, action

if TYPE_CHECKING:
    import networkx as nx

    from jarlab.workspace import Workspace

Kind = Literal["calls", "inheritance", "packages"]

_NETWORKS = {"calls": Calls, "inheritance": Inheritance, "packages": Packages}
_STEP = 8
_LONGEST_LABEL = 36


class GraphPane(Pane):
    """Its state names nodes by pinned ids, so that a rename leaves the picture standing."""

    def __init__(self, workspace: Workspace | None, graph: Kind | nx.Graph[Any]) -> None:
        super().__init__(workspace)
        self._given = None if isinstance(graph, str) else Given(graph)
        self._given_in = workspace.snapshot if workspace else None
        self._kind = ""
        self._starts = 0
        if isinstance(graph, str):
            self.switch(graph)
        else:
            self.restart()

    def selected(self) -> None:
        selection = self.selection
        if selection and self._pinned(selection.id) != self._clicked:
            self.restart()

    @action
    def switch(self, kind: str) -> None:
        if kind not in _NETWORKS:
            raise InvalidParams(
                f"There is no graph {kind!r}.", f"Use {', '.join(_NETWORKS)}, or a networkx graph."
            )
        self._kind = kind
        self.restart()

    @action
    def restart(self) -> None:
        selection = self.selection
        self._root = self._clicked = self._pinned(selection.id) if selection else None
        self._steps: Mapping[tuple[str, int], int] = {}
        """By node and side, the times that it was grown."""
        self._starts += 1

    @action
    def grow(self, node: str, side: int | None = None, select: bool = False) -> None:
        """Show the node's first neighbours, or with a `side` (0 is in, 1 is out) more of them."""
        key = self._pinned(node)
        steps = {(key, one): self._steps.get((key, one), 1) + (side == one) for one in (0, 1)}
        self._steps = {**self._steps, **steps}
        if select:
            self._clicked = self._pinned(self.workspace.resolve(node))
            self.workspace.selection = node

    def activity(self) -> str:
        return "Building the graph"

    def draw(self) -> Drawing:
        now = self._workspace.snapshot if self._workspace else None
        own = self._given_in if self._given else now
        network: Network = self._given or _NETWORKS[self._kind](self.snapshot)

        def inside(pinned: str) -> str:
            return pinned if own is None else unpin(own, parse_id(pinned)).id

        def outside(node: str) -> str:
            return node if own is now or not (own and now) else unpin(now, pin(own, parse_id(node))).id

        start = network.start(unpin(own, parse_id(self._root)) if self._root and own else None)
        nodes, edges = dict.fromkeys(start.nodes), {edge[:2]: edge for edge in start.edges}
        nodes.update(dict.fromkeys(end for pair in edges for end in pair))
        steps = {(node, side): 1 for node in start.grown for side in (0, 1)}
        steps |= {(inside(node), side): count for (node, side), count in self._steps.items()}
        more, notice = [], start.notice
        for (node, side), count in steps.items():
            found = network.around(node)[side] if node in nodes else []
            # A stand-in for one node would take as much room as the node.
            for edge in found if len(found) == count * _STEP + 1 else found[: count * _STEP]:
                if edge[:2] not in edges and (len(nodes) >= MOST_NODES or len(edges) >= MOST_EDGES):
                    notice = "This is as much as can be drawn. Restart grows it anew from the selection."
                    break
                edges[edge[:2]] = edge
                nodes[edge.target if side else edge.source] = None
            if hidden := sum(edge[:2] not in edges for edge in found):
                more.append({"node": outside(node), "side": side, "count": hidden})
        selection = self.selection
        chosen = network.node_for(unpin(own, pin(now, selection))) if selection and own and now else None
        numbers = {node: number for number, node in enumerate(nodes)}
        return Drawing(
            {
                "kind": self._kind,
                "directed": self._given is None or self._given.is_directed,
                "nodes": [self._node(now, outside(node)) | {"selected": node == chosen} for node in nodes],
                "edges": [
                    [
                        numbers[edge.source],
                        numbers[edge.target],
                        shown(shortened(edge.title, 80)),
                        edge.dashed,
                    ]
                    for edge in edges.values()
                ],
                "more": more,
                "notice": notice,
            },
            jump=self._starts,
        )

    def still(self) -> dict[str, str]:
        data = self.draw().data
        caption = (
            data["notice"].partition(" Click")[0] or f"{len(data['nodes'])} nodes, {len(data['edges'])} edges"
        )
        return layered_picture(data["nodes"], data["edges"], data["directed"], caption)

    def _pinned(self, node: str) -> str:
        return node if self._workspace is None else pin(self.snapshot, parse_id(node)).id

    def _node(self, snapshot: Snapshot | None, node: str) -> dict[str, Any]:
        symbol = parse_id(node)
        if self._kind == "packages":
            kind, texts, listed = (
                "package",
                (simple_name(node) or "(default package)", package_of(node)),
                True,
            )
        elif snapshot and _is_known(snapshot, symbol):
            context = package_of(node) if symbol.kind == "class" else simple_name(symbol.owner)
            kind, texts, listed = (
                symbol.kind,
                (label(symbol), context),
                symbol.owner in snapshot.facts.class_rows,
            )
        else:
            kind, texts, listed = "other", (node, ""), True
        text, context = (shown(shortened(one, _LONGEST_LABEL)) for one in texts)
        return {"id": shown(node), "kind": kind, "label": text, "context": context, "listed": listed}


def _is_known(snapshot: Snapshot, symbol: Symbol) -> bool:
    if symbol.kind != "class" or symbol.owner in snapshot.facts.class_rows:
        return True
    return symbol.owner in referenced_classes(snapshot) or snapshot.declaration(symbol.owner) is not None
