"""The graphs that a graph pane can walk. Each gives a node's neighbours, so none has to be drawn whole."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.packages import package_graph
from jarlab.analysis.reach.queries import call_graph
from jarlab.analysis.sql import run_sql
from jarlab.analysis.usages import usages_sql
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, package_of, parse_id

if TYPE_CHECKING:
    import networkx as nx

MOST_NODES, MOST_EDGES = 150, 400
_MOST_METHODS = 30
_MAPPED_PACKAGES, _MAPPED_USES = 16, 2

# The other edges are those that may or may not be taken.
_CERTAIN = {"direct", "inherited", "declared", "default", "bridge", "bootstrap", "unresolved"}


class Edge(NamedTuple):
    source: str
    target: str
    title: str = ""
    dashed: bool = False


class Start(NamedTuple):
    """What is drawn before any click."""

    nodes: list[str]
    edges: list[Edge]
    grown: list[str]
    notice: str = ""


class Network:
    def around(self, node: str) -> tuple[list[Edge], list[Edge]]:
        """The edges that come in and those that go out, the most telling first."""
        raise NotImplementedError

    def node_for(self, symbol: Symbol) -> str | None:
        return symbol.id

    def start(self, root: Symbol | None) -> Start:
        node = root and self.node_for(root)
        return Start([node], [], [node]) if node else Start([], [], [], "Select a class or a method.")


class Calls(Network):
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def around(self, node: str) -> tuple[list[Edge], list[Edge]]:
        symbol = parse_id(node)
        if symbol.kind == "field":
            uses = run_sql(self._snapshot, usages_sql(self._snapshot, symbol)).to_pylist()
            return list(dict.fromkeys(Edge(use["used_in"], node, "accesses", True) for use in uses)), []
        graph = call_graph(self._snapshot)
        listed = self._snapshot.facts.class_rows
        callees = sorted(graph.callees(symbol).items(), key=lambda pair: pair[0].owner not in listed)
        return (
            [_call(caller.id, node, via) for caller, via in graph.callers(symbol).items()],
            [_call(node, callee.id, via) for callee, via in callees],
        )

    def start(self, root: Symbol | None) -> Start:
        if root is None or root.kind != "class":
            return super().start(root)
        declared = self._snapshot.declaration(root.owner)
        methods = [Symbol(root.owner, *signature).id for signature in declared.methods] if declared else []
        nodes = methods[:_MOST_METHODS]
        edges = [edge for node in nodes for edge in self.around(node)[1] if edge.target in nodes]
        counted = f"{len(nodes)} of the {len(methods):,}" if nodes != methods else "The"
        return Start(
            nodes, edges, [], f"{counted} methods of {root.owner}. Click one for its callers and callees."
        )


def _call(caller: str, callee: str, via: tuple[str, ...]) -> Edge:
    return Edge(caller, callee, ", ".join(via), not _CERTAIN.intersection(via))


class Inheritance(Network):
    def __init__(self, snapshot: Snapshot) -> None:
        self._hierarchy = hierarchy(snapshot)

    def node_for(self, symbol: Symbol) -> str:
        return symbol.owner

    def around(self, node: str) -> tuple[list[Edge], list[Edge]]:
        return (
            [Edge(child, node, kind, kind == "implements") for child, kind in self._hierarchy.children(node)],
            [
                Edge(node, parent, kind, kind == "implements")
                for parent, kind in self._hierarchy.parents(node)
            ],
        )

    def start(self, root: Symbol | None) -> Start:
        """With all supertypes, which are few."""
        start = super().start(root)
        above = [one for node in start.nodes for one in self._hierarchy.supertypes(node)][:MOST_NODES]
        return start._replace(edges=[edge for node in above for edge in self.around(node)[1]])


class Given(Network):
    """A networkx graph. Its nodes go by their text."""

    def __init__(self, graph: nx.Graph[Any]) -> None:
        self._graph: Any = graph if graph.is_directed() else graph.to_directed(as_view=True)
        self.is_directed = graph.is_directed()
        self._nodes = {str(node): node for node in graph}
        self._size = graph.number_of_edges()

    def node_for(self, symbol: Symbol) -> str | None:
        return next((one for one in (symbol.id, symbol.owner) if one in self._nodes), None)

    def around(self, node: str) -> tuple[list[Edge], list[Edge]]:
        own = self._nodes[node]
        return self._edges(self._graph.in_edges(own, data=True)), self._edges(
            self._graph.out_edges(own, data=True)
        )

    def start(self, root: Symbol | None) -> Start:
        if len(self._nodes) <= MOST_NODES and self._size <= MOST_EDGES:
            edges = self._edges(self._graph.edges(data=True))
            return Start(list(self._nodes), edges, [], "" if self._nodes else "The graph is empty.")
        node = (root and self.node_for(root)) or str(max(self._graph.degree, key=lambda pair: pair[1])[0])
        size = f"{len(self._nodes):,} nodes and {self._size:,} edges"
        return Start(
            [node], [], [node], f"This graph has {size}, too many to draw whole. Click a node to grow it."
        )

    def _edges(self, triples: Any) -> list[Edge]:
        return [self._edge(str(source), str(target), facts) for source, target, facts in triples]

    def _edge(self, source: str, target: str, facts: dict[str, Any]) -> Edge:
        if not self.is_directed:
            source, target = sorted((source, target))
        if isinstance(facts.get("via"), tuple):
            return _call(source, target, tuple(map(str, facts["via"])))
        title = ", ".join(f"{key}: {value}" for key, value in facts.items())
        return Edge(source, target, title, str(facts.get("kind")) == "implements")


class Packages(Given):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(package_graph(snapshot))

    def node_for(self, symbol: Symbol) -> str | None:
        return package if (package := package_of(symbol.owner)) in self._nodes else None

    def start(self, root: Symbol | None) -> Start:
        """Packages use each other so freely that all of their edges would hide the shape."""
        if self._size <= _MAPPED_PACKAGES * _MAPPED_USES and len(self._nodes) <= MOST_NODES:
            return super().start(root)
        weights = dict(self._graph.degree(weight="weight"))
        nodes = sorted(weights, key=lambda node: -weights[node])[:_MAPPED_PACKAGES]
        own = self.node_for(root) if root else None
        nodes += [own] if own is not None and own not in nodes else []
        uses = ([edge for edge in self.around(node)[1] if edge.target in nodes] for node in nodes)
        edges = [edge for found in uses for edge in found[:_MAPPED_USES]]
        counted = f"{len(nodes)} of {len(self._nodes):,} packages"
        notice = f"{counted}, with the heaviest uses of each. Click one for more."
        return Start(nodes, edges, [], notice)

    def _edges(self, triples: Any) -> list[Edge]:
        heaviest = sorted(triples, key=lambda triple: -triple[2]["weight"])
        return [Edge(source, target, f"{facts['weight']:,} uses") for source, target, facts in heaviest]
