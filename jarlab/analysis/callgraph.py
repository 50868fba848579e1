"""From call sites to the methods that can run.

Sites that name the same method in the same way share one list of targets. So the graph stays the size of
`calls`, and only the `edges` table spells out every site with every target.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from jarlab.analysis.dispatch import Dispatch
from jarlab.formats.access import ABSTRACT
from jarlab.formats.collector import collector_paused
from jarlab.formats.scan import kinds
from jarlab.index import columns
from jarlab.index.pool import Pool
from jarlab.index.ranges import expand
from jarlab.index.snapshot import Snapshot
from jarlab.index.tables import shared
from jarlab.progress import Task
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    import networkx as nx

VIA = ("bootstrap", "declared", "direct", "inherited", "lambda", "override", "unresolved")
"""Why an edge exists, in alphabetical order."""
_BOOTSTRAP, _DECLARED, _DIRECT, _INHERITED, _LAMBDA, _OVERRIDE, _UNRESOLVED = range(len(VIA))

Neighbours = dict[Symbol, tuple[str, ...]]
"""Methods, each with the reasons for its edge."""


def call_graph(snapshot: Snapshot) -> CallGraph:
    def build() -> CallGraph:
        with Task("Resolving calls") as task, collector_paused():
            return CallGraph(snapshot, task)

    return snapshot.cached("call graph", build)


class CallGraph:
    def __init__(self, snapshot: Snapshot, task: Task) -> None:
        self._snapshot = snapshot
        self._facts = facts = snapshot.facts
        task.advance(0)
        self._dispatch = Dispatch(snapshot)
        task.advance(0)
        self._sites = facts.tables["calls"]
        # The listed methods are the first nodes; those that are not loaded follow as they are met.
        self._nodes: dict[Symbol, int] = {}
        methods = facts.tables["methods"]["member"]
        node_of_member = np.zeros(len(facts.members), np.int32)
        node_of_member[methods] = [self._node(symbol) for symbol in facts.symbols(methods)]
        self._loaded = len(self._nodes)
        self._callers = node_of_member[self._sites["caller"]]
        task.advance(0)
        self._groups, calls = self._group_sites()
        task.total = len(calls)
        bounds, targets = [0], []
        for named, kind in calls:
            targets += [(self._node(target), via) for target, via in self._targets_of(named, kind)]
            bounds.append(len(targets))
            task.advance()
        self._bounds = np.array(bounds)
        self._targets, self._via = np.array(targets, np.int32).reshape(-1, 2).T
        self._symbols = list(self._nodes)

    def callees(self, method: Symbol) -> Neighbours:
        groups = self._groups[self._callers == self._nodes.get(method, -1)]
        _, items = expand(self._bounds, groups, "The callees")
        return self._neighbours(self._targets[items], self._via[items])

    def callers(self, method: Symbol) -> Neighbours:
        items = np.flatnonzero(self._targets == self._nodes.get(method, -1))
        reason = np.full(len(self._bounds), -1)
        reason[np.searchsorted(self._bounds, items, "right") - 1] = self._via[items]
        via = reason[self._groups]
        return self._neighbours(self._callers[via >= 0], via[via >= 0])

    def table(self) -> pa.Table:
        sites, items = expand(self._bounds, self._groups, "The table edges")
        ids = Pool.of(symbol.id for symbol in self._symbols)
        return columns.table(
            ("line",),
            caller=columns.coded(self._callers[sites], ids),
            callee=columns.coded(self._targets[items], ids),
            via=columns.words(self._via[items], VIA),
            offset=columns.integers(self._sites["offset"][sites]),
            line=columns.integers(self._sites["line"][sites]),
            archive=shared.archive_labels(
                self._facts, self._facts.per_row("calls", self._facts.class_archives)[sites]
            ),
        )

    def graph(self) -> nx.DiGraph[str]:
        """A new graph each time, for the caller to change."""
        import networkx as nx

        ids = [symbol.id for symbol in self._symbols]
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from((name, {"loaded": node < self._loaded}) for node, name in enumerate(ids))
        callers, callees, masks = self._pairs
        reasons = {mask: _reasons(mask) for mask in np.unique(masks).tolist()}
        # add_edges_from takes three times as long as filling the adjacency that DiGraph documents.
        adjacency: Any = graph
        successors, predecessors = (
            [adjacency._succ[name] for name in ids],
            [adjacency._pred[name] for name in ids],
        )
        step = 50_000
        with Task("Building the call graph", len(masks)) as task, collector_paused():
            for start in range(0, len(masks), step):
                part = [column[start : start + step].tolist() for column in (callers, callees, masks)]
                for caller, callee, mask in zip(*part, strict=True):
                    successors[caller][ids[callee]] = predecessors[callee][ids[caller]] = {
                        "via": reasons[mask]
                    }
                task.advance(len(part[0]))
        return graph

    @cached_property
    def _pairs(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        """Each caller and callee once, with a bit for each reason."""
        callers, groups = np.divmod(np.unique(self._callers.astype(np.int64) << 32 | self._groups), 1 << 32)
        rows, items = expand(self._bounds, groups, "The call graph", row_bytes=400)
        pairs, which = np.unique(callers[rows] << 32 | self._targets[items], return_inverse=True)
        masks = np.zeros(len(pairs), np.int64)
        np.bitwise_or.at(masks, which, 1 << self._via[items].astype(np.int64))
        return pairs >> 32, pairs & 0xFFFFFFFF, masks

    def _group_sites(self) -> tuple[NDArray[np.intp], list[tuple[Symbol, int]]]:
        """For each site its group, and for each group the method to look up and the kind of call."""
        facts, sites = self._facts, self._sites
        distinct, groups = np.unique(
            sites["callee"].astype(np.int64) << 8 | sites["kind"], return_inverse=True
        )
        calls = list(
            zip(facts.symbols((distinct >> 8).astype(np.int32)), (distinct & 0xFF).tolist(), strict=True)
        )
        # JVMS 6.5, invokespecial: a call to super starts at the direct superclass, whichever it names.
        special = sites["kind"] == kinds.CALL_SPECIAL
        classes = facts.classes[facts.class_of_rows("calls")[special]]
        owners = facts.members["owner"][sites["callee"][special]]
        skipping = (
            (owners != classes["name"]) & (owners != classes["superclass"]) & (classes["superclass"] >= 0)
        )
        skipping &= facts.members["name"][sites["callee"][special]] != facts.texts.find("<init>")
        for site, superclass in zip(
            np.flatnonzero(special)[skipping], classes["superclass"][skipping], strict=True
        ):
            named = calls[groups[site]][0]
            declared = self._snapshot.declaration(named.owner)
            if declared and not declared.is_interface:
                groups[site] = len(calls)
                calls.append((named._replace(owner=facts.texts[superclass]), kinds.CALL_SPECIAL))
        return groups, calls

    def _targets_of(self, named: Symbol, kind: int) -> list[tuple[Symbol, int]]:
        resolved = self._dispatch.resolve(named)
        if kind == kinds.CALL_DYNAMIC:
            return [(resolved or named, _BOOTSTRAP)]
        if resolved is None:
            targets = [(named, _UNRESOLVED)]
        elif self._dispatch.access(resolved) & ABSTRACT:
            targets = [(resolved, _DECLARED)]
        else:
            targets = [(resolved, _DIRECT if resolved.owner == named.owner else _INHERITED)]
        if kind % kinds.CALL_LAMBDA in (kinds.CALL_VIRTUAL, kinds.CALL_INTERFACE):
            targets += [(override, _OVERRIDE) for override in self._dispatch.overrides(named, resolved)]
        return [(target, _LAMBDA) for target, _ in targets] if kind >= kinds.CALL_LAMBDA else targets

    def _node(self, method: Symbol) -> int:
        return self._nodes.setdefault(method, len(self._nodes))

    def _neighbours(self, nodes: NDArray[np.integer], via: NDArray[np.integer]) -> Neighbours:
        masks: dict[int, int] = defaultdict(int)
        for node, reason in zip(nodes.tolist(), via.tolist(), strict=True):
            masks[node] |= 1 << reason
        return {self._symbols[node]: _reasons(mask) for node, mask in masks.items()}


def _reasons(mask: int) -> tuple[str, ...]:
    return tuple(word for bit, word in enumerate(VIA) if mask >> bit & 1)
