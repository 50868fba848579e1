"""A finished call graph, and its forms as a table and for networkx."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from jarlab.analysis.arrays import Flags, Numbers, Relation, distinct, pack, starts_of_runs, unpack
from jarlab.analysis.reach.parts import Sites, Targets, picked
from jarlab.analysis.reach.program import Program
from jarlab.formats.collector import collector_paused
from jarlab.index import columns
from jarlab.index.ranges import expand
from jarlab.index.tables import shared
from jarlab.progress import Task
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    import networkx as nx

Neighbours = dict[Symbol, tuple[str, ...]]
"""Methods, each with the reasons for its edge."""


class CallGraph:
    def __init__(
        self,
        program: Program,
        reached: Flags,
        sites: Sites,
        targets: Targets,
        groups: int,
        roots: list[int],
        prepared: dict[int, int],
    ) -> None:
        self.names, self._program = program.names, program
        self.reached, self.sites, self.groups, self.roots = reached, sites, groups, roots
        self.prepared = prepared
        """What runs so that a root has a receiver, such as its constructors, each with its `via`."""
        targets = picked(targets, np.lexsort((targets.via, pack(targets.group, targets.method))))
        self.targets = picked(
            targets, starts_of_runs(pack(targets.group, targets.method)) | starts_of_runs(targets.via)
        )
        self.bounds = np.append(0, np.cumsum(np.bincount(self.targets.group, minlength=groups)))
        """Each group's rows in `targets`."""

    def __contains__(self, method: Symbol) -> bool:
        return bool(self.numbers([method]))

    def __len__(self) -> int:
        return int(self.reached.sum())

    def numbers(self, methods: Iterable[Symbol]) -> list[int]:
        """Of those that are in the graph."""
        return [
            one for one in map(self.names.find, methods) if 0 <= one < len(self.reached) and self.reached[one]
        ]

    def ids(self) -> set[str]:
        return set(self._id_list())

    @cached_property
    def sites_of_method(self) -> Relation:
        return Relation.of(len(self.reached), self.sites.caller, np.arange(len(self.sites.caller)))

    @cached_property
    def callers_of_group(self) -> Relation:
        return Relation.of(self.groups, self.sites.group, self.sites.caller)

    @cached_property
    def groups_running(self) -> Relation:
        """By method."""
        return Relation.of(len(self.reached), self.targets.method, self.targets.group)

    def callees(self, method: Symbol) -> Neighbours:
        groups = self.sites.group[self.sites.caller == self.names.find(method)]
        _, rows = expand(self.bounds, distinct(groups), "The callees")
        return self._neighbours(self.targets.method[rows], self.targets.via[rows])

    def callers(self, method: Symbol) -> Neighbours:
        rows = np.flatnonzero(self.targets.method == self.names.find(method))
        at, callers = self.callers_of_group.join(self.targets.group[rows])
        order = np.argsort(callers, kind="stable")
        return self._neighbours(callers[order], self.targets.via[rows[at[order]]])

    def table(self) -> pa.Table:
        facts = self._program.snapshot.facts
        sites = picked(self.sites, np.lexsort((self.sites.offset, self.sites.caller)))
        at, rows = expand(self.bounds, sites.group, "The table edges")
        ids, place = self.names.ids(np.flatnonzero(self.reached)), self._places()
        return columns.table(
            ("offset", "line"),
            caller=columns.coded(place[sites.caller][at], ids),
            callee=columns.coded(place[self.targets.method][rows], ids),
            via=columns.words(self.targets.via[rows], list(self.names.words)),
            offset=columns.integers(sites.offset[at]),
            line=columns.integers(sites.line[at]),
            archive=shared.archive_labels(
                facts, facts.per_row("methods", facts.class_archives)[sites.caller][at]
            ),
        )

    def graph(self) -> nx.DiGraph[str]:
        """A new graph each time, for the caller to change."""
        import networkx as nx

        ids, loaded = self._id_list(), int(self.reached[: self._program.linker.listed_methods].sum())
        graph: nx.DiGraph[str] = nx.DiGraph()
        callers, callees, masks = self._pairs()
        reasons = {mask: self._reasons(mask) for mask in distinct(masks).tolist()}
        step = 50_000
        with Task("Building the call graph", len(masks)) as task, collector_paused():
            graph.add_nodes_from((name, {"loaded": node < loaded}) for node, name in enumerate(ids))
            # add_edges_from takes three times as long as filling the adjacency that DiGraph documents.
            adjacency: Any = graph
            successors, predecessors = (
                [adjacency._succ[name] for name in ids],
                [adjacency._pred[name] for name in ids],
            )
            for start in range(0, len(masks), step):
                part = [column[start : start + step].tolist() for column in (callers, callees, masks)]
                for caller, callee, mask in zip(*part, strict=True):
                    successors[caller][ids[callee]] = predecessors[callee][ids[caller]] = {
                        "via": reasons[mask]
                    }
                task.advance(len(part[0]))
        return graph

    def _id_list(self) -> list[str]:
        return self.names.id_list(np.flatnonzero(self.reached))

    def _places(self) -> Numbers:
        """For each method, its place among those in the graph."""
        return np.cumsum(self.reached, dtype=np.int32) - 1

    def _pairs(self) -> tuple[Numbers, Numbers, Numbers]:
        """Each caller and callee once, with a bit for each reason."""
        callers, groups = unpack(distinct(pack(self.sites.caller, self.sites.group)))
        at, rows = expand(self.bounds, groups, "The call graph", row_bytes=400)
        place = self._places()
        pairs, which = np.unique(
            pack(place[callers[at]], place[self.targets.method[rows]]), return_inverse=True
        )
        masks = np.zeros(len(pairs), np.int64)
        np.bitwise_or.at(masks, which, 1 << self.targets.via[rows].astype(np.int64))
        return *unpack(pairs), masks

    def _neighbours(self, methods: Numbers, via: Numbers) -> Neighbours:
        masks: dict[int, int] = defaultdict(int)
        for method, reason in zip(methods.tolist(), via.tolist(), strict=True):
            masks[method] |= 1 << reason
        return {self.names.symbol(method): self._reasons(mask) for method, mask in masks.items()}

    def _reasons(self, mask: int) -> tuple[str, ...]:
        return tuple(sorted(word for bit, word in enumerate(self.names.words) if mask >> bit & 1))
