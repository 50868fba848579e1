"""The shortest call paths to some methods, with no method twice on a path."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from jarlab.analysis.arrays import Flags, Numbers, take_new
from jarlab.analysis.reach.graph import CallGraph
from jarlab.index.ranges import expand
from jarlab.progress import check_cancelled
from jarlab.symbols import Symbol

# Where every way round a recursion leads back to the path, the ways to try are exponentially many.
_STEPS_WITHOUT_A_FIND = 3000
_FAR = np.iinfo(np.int32).max


class Step(NamedTuple):
    """A method on a path, and how it is entered. `offset` and `line` lie in its caller, or are -1."""

    method: Symbol
    via: str
    offset: int = -1
    line: int = -1


class PathFinder:
    def __init__(self, graph: CallGraph, targets: list[int], starts: Sequence[int] = ()) -> None:
        """A path enters one of `starts` only by an instruction: the container's way to a route is no news."""
        self._graph = graph
        self._is_start = np.zeros(len(graph.reached), np.bool_)
        self._is_start[list(starts)] = True
        self._onward: dict[int, list[tuple[int, int]]] = {}
        self._distance = np.full(len(graph.reached), _FAR, np.int32)
        self._leads_on, seen = np.zeros(graph.groups, np.bool_), np.zeros(len(graph.reached), np.bool_)
        methods, distance = np.array(targets, np.int32), 0
        while len(methods := take_new(seen, methods)):
            self._distance[methods] = distance
            is_start = self._is_start[methods]
            groups = graph.groups_running.gather(methods[~is_start])
            if is_start.any():
                entering = graph.groups_running.gather(methods[is_start])
                groups = np.concatenate([groups, entering[self._has_instruction[entering]]])
            groups = take_new(self._leads_on, groups)
            methods, distance = graph.callers_of_group.gather(groups), distance + 1

    def paths(self, sources: list[int]) -> Iterator[list[int]]:
        """Best first, with the exact distance as the estimate, so the first path costs no wrong step."""
        nearest = sorted(zip(self._distance[sources].tolist(), sources, strict=True))
        order, idle = count(), 0
        # Each entry stands for a path and the choices for its next method that are still to be tried.
        heap: list[tuple[int, int, int, list[int], list[tuple[int, int]], int]] = []

        def offer(path: list[int], choices: list[tuple[int, int]], at: int) -> None:
            if at < len(choices) and choices[at][0] < _FAR:
                left = choices[at][0]
                heapq.heappush(heap, (len(path) + left, left, next(order), path, choices, at))

        offer([], nearest, 0)
        while heap and idle < _STEPS_WITHOUT_A_FIND:
            check_cancelled()
            length, _, _, path, choices, at = heapq.heappop(heap)
            offer(path, choices, at + 1)
            left, method = choices[at]
            if method in path:
                idle += 1
            elif left == 0:
                idle = 0
                yield [*path, method]
            else:
                idle += length > nearest[0][0]
                offer([*path, method], self._choices(method), 0)

    @cached_property
    def _has_instruction(self) -> Flags:
        """For each group."""
        found, sites = np.zeros(self._graph.groups, np.bool_), self._graph.sites
        found[sites.group[sites.offset >= 0]] = True
        return found

    def _choices(self, method: int) -> list[tuple[int, int]]:
        """The callees that lead on, with their distances. Among equals, the surest edge comes first."""
        if method not in self._onward:
            graph = self._graph
            sites = graph.sites_of_method.one(method)
            sites = sites[self._leads_on[graph.sites.group[sites]]]
            groups = graph.sites.group[sites]
            at, rows = expand(graph.bounds, groups, "The callees")
            callees = graph.targets.method[rows]
            is_barred = self._is_start[callees] & (graph.sites.offset[sites[at]] < 0)
            distances = np.where(is_barred, _FAR, self._distance[callees])
            order = np.lexsort((_doubt(graph, groups[at]), distances))
            order = order[distances[order] < _FAR]
            pairs = zip(distances[order].tolist(), callees[order].tolist(), strict=True)
            self._onward[method] = list(dict.fromkeys(pairs))
        return self._onward[method]


def steps(graph: CallGraph, path: list[int], first_via: str) -> list[Step]:
    found = [Step(graph.names.symbol(path[0]), first_via)]
    for caller, callee in pairwise(path):
        sites = graph.sites_of_method.one(caller)
        at, rows = expand(graph.bounds, graph.sites.group[sites], "The callees")
        fits = graph.targets.method[rows] == callee
        sites, rows = sites[at[fits]], rows[fits]
        best = np.lexsort((_doubt(graph, graph.sites.group[sites]), graph.sites.offset[sites] < 0))[0]
        via, site = graph.names.words[graph.targets.via[rows[best]]], sites[best]
        found.append(
            Step(graph.names.symbol(callee), via, int(graph.sites.offset[site]), int(graph.sites.line[site]))
        )
    return found


def callers_towards(graph: CallGraph, tiers: list[list[int]]) -> tuple[Numbers, Flags]:
    """For each method, its caller on a shortest path from the first tier with one, and whether one has."""
    before = np.full(len(graph.reached), -1, np.int32)
    seen, opened = np.zeros(len(graph.reached), np.bool_), np.zeros(graph.groups, np.bool_)
    opener = np.zeros(graph.groups, np.int32)
    for starts in tiers:
        methods = take_new(seen, np.array(starts, np.int32))
        while len(methods):
            sites = graph.sites_of_method.gather(methods)
            opener[graph.sites.group[sites]] = graph.sites.caller[sites]
            _, rows = expand(graph.bounds, take_new(opened, graph.sites.group[sites]), "The callees")
            rows = rows[~seen[graph.targets.method[rows]]]
            before[graph.targets.method[rows]] = opener[graph.targets.group[rows]]
            methods = take_new(seen, graph.targets.method[rows])
    return before, seen


def _doubt(graph: CallGraph, groups: Numbers) -> Numbers:
    """The more targets a site has, the less likely is each."""
    return np.asarray(graph.bounds[groups + 1] - graph.bounds[groups])
