"""A workspace's call graph, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from jarlab.errors import InvalidParams
from jarlab.workspace.base import WorkspaceBase
from jarlab.workspace.tables import Frame

if TYPE_CHECKING:
    import networkx as nx

    from jarlab.analysis.reach.queries import Reach

Methods = str | Iterable[str]


class Reaching(WorkspaceBase):
    entry_points = Frame("One row for each method that the world outside calls, with the reason.")

    def call_graph(
        self, roots: Methods | None = None, *, algorithm: Literal["cha", "rta"] = "cha"
    ) -> nx.DiGraph[str]:
        """Method ids, caller → callee. An edge's `via` gives its reasons.

        With "cha" a virtual call leads to every override; with "rta", only to those of classes that are
        created. The graph holds what `roots` lead to. Without them it holds every method for "cha", and
        what the entry points lead to for "rta".
        """
        from jarlab.analysis.reach.queries import call_graph

        if algorithm == "cha" and roots is None:
            return call_graph(self.snapshot).graph()
        return self._reach(roots, algorithm).graph.graph()

    def reachable(
        self, roots: Methods | None = None, *, algorithm: Literal["cha", "rta"] = "rta"
    ) -> set[str]:
        """The ids of the methods that can run, starting from `roots` or else from the entry points."""
        return self._reach(roots, algorithm).ids()

    def paths(
        self,
        source: Methods | None,
        target: Methods,
        *,
        limit: int = 10,
        algorithm: Literal["cha", "rta"] | None = None,
    ) -> list[list[str]]:
        """Up to `limit` call paths as lists of method ids, shortest first. None stands for the entry points.

        The algorithm is "rta" unless no entry point reaches `source`.
        """
        from jarlab.analysis.reach import ends, queries

        if type(limit) is not int or limit < 1:
            raise InvalidParams(f"limit is {limit!r}.", "Give a whole number from 1 on.")
        snapshot = self.snapshot
        sources = None if source is None else ends.methods_named(snapshot, source, as_start=True)
        targets = ends.methods_named(snapshot, target)
        if sources == [] or not targets:
            # An empty answer would read as "not reachable".
            raise InvalidParams(f"The {'source' if targets else 'target'} names no method.")
        if sources is None:
            queries.warn_without_entry_points(snapshot)
        found, _ = queries.reach_for_paths(snapshot, sources, algorithm)
        return [[step.method.id for step in path] for path in found.paths(sources, targets, limit)]

    def _reach(self, roots: Methods | None, algorithm: Literal["cha", "rta"]) -> Reach:
        from jarlab.analysis.reach import ends, queries

        snapshot = self.snapshot
        found = queries.reach(
            snapshot, None if roots is None else ends.methods_named(snapshot, roots), algorithm
        )
        if roots is None:
            queries.warn_without_entry_points(snapshot)
        return found
