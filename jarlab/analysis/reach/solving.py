"""From roots to everything that they can run, by class hierarchy analysis or rapid type analysis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np

from jarlab.analysis.arrays import Flags, Numbers, take_new
from jarlab.analysis.reach.graph import CallGraph
from jarlab.analysis.reach.parts import MethodSet, Sites, Targets, picked, stacked
from jarlab.analysis.reach.program import Additions, Link, Program
from jarlab.analysis.reach.rules import Effect, Initialise, Rules, rule_sets
from jarlab.progress import Task

Algorithm = Literal["cha", "rta"]
_OUTSIDE = -1
"""The caller of the roots."""


def whole_graph(program: Program, entries: Iterable[int]) -> CallGraph:
    """Every listed method, with an edge to whatever it could run."""
    with Task("Following rules") as task:
        solver = _Solver(program, "cha", task)
        solver.enter(entries)
        solver.spread(np.arange(program.linker.listed_methods), np.arange(program.groups))
        return solver.finish([])


def graph_from(
    program: Program, roots: Iterable[int], before: Iterable[Effect], algorithm: Algorithm
) -> CallGraph:
    """`before` is what the world outside does first, such as making the receivers of the roots."""
    with Task("Following calls") as task:
        solver, roots = _Solver(program, algorithm, task), list(dict.fromkeys(roots))
        solver.add(_OUTSIDE, program.numbered(before))
        solver.enter(roots)
        solver.spread(np.array(roots, np.int32), np.zeros(0, np.int32))
        return solver.finish(roots)


class _Solver:
    def __init__(self, program: Program, algorithm: Algorithm, task: Task) -> None:
        self._program, self._task, self._is_rta = program, task, algorithm == "rta"
        self._reached = np.zeros(len(program.names), np.bool_)
        self._opened = np.zeros(program.groups, np.bool_)
        self._enabled = ~program.needs_receiver | (not self._is_rta)
        self._links: list[tuple[int, Link]] = []
        self._waiting: list[tuple[int, Link]] = []
        self._sites: list[tuple[int, int, int, int]] = []
        self._targets: list[tuple[int, int, int]] = []
        self._next_groups: list[int] = []
        self._triggers: dict[Rules, Numbers] = {}

    def spread(self, methods: Numbers, groups: Numbers) -> None:
        """Follow the code's own edges, a whole frontier at a time."""
        program, listed = self._program, self._program.linker.listed_methods
        self._make_room()
        while len(methods) or len(groups):
            methods = take_new(self._reached, methods)
            self._task.advance(len(methods))
            called = program.groups_of_method.gather(methods[methods < listed])
            groups = take_new(self._opened, np.append(groups, called))
            rows = program.targets_of_group.gather(groups)
            rows = rows[self._enabled[rows]]
            if self._is_rta:
                enabled = take_new(self._enabled, program.targets_of_receiver.gather(groups))
                rows = np.append(rows, enabled[self._opened[program.targets.group[enabled]]])
            methods, groups = program.targets.method[rows], groups[:0]

    def enter(self, roots: Iterable[int]) -> None:
        """No caller has initialised the class of a root."""
        program = self._program
        for root in roots:
            if root < program.linker.listed_methods:
                self.add(root, program.numbered([Initialise(program.names.symbol(root).owner)]))

    def add(self, caller: int, additions: Additions) -> None:
        self._waiting += [(caller, link) for link in additions.links if link.method != caller]
        self._sites += [(caller, *site) for site in additions.sites]
        self._next_groups += [site[0] for site in additions.sites]
        self._targets += additions.targets

    def finish(self, roots: list[int]) -> CallGraph:
        """Take turns between the rules and the code, until neither finds more."""
        while True:
            for rules, due in self._due():
                for method, additions in zip(
                    due, self._program.additions(rules, due, self._task), strict=True
                ):
                    self.add(method, additions)
            waiting, self._waiting, known = self._waiting, [], len(self._links)
            for edge, waits in zip(waiting, self._lack_receivers([link for _, link in waiting]), strict=True):
                (self._waiting if waits else self._links).append(edge)
            methods = [link.method for _, link in self._links[known:]]
            groups, self._next_groups = self._next_groups, []
            if not methods and not groups:
                return self._graph(roots)
            self.spread(np.array(methods, np.int32), np.array(groups, np.int32))

    def _lack_receivers(self, links: list[Link]) -> list[bool]:
        needs = {at: link.receivers for at, link in enumerate(links) if link.receivers is not None}
        lacking = np.zeros(len(links), np.bool_)
        if needs and self._is_rta:
            rows = np.repeat(list(needs), list(map(len, needs.values())))
            lacking[list(needs)] = True
            lacking[rows[self._opened[np.concatenate(list(needs.values()))]]] = False
        return list(lacking.tolist())

    def _due(self) -> Iterator[tuple[Rules, list[int]]]:
        program = self._program
        for rules in rule_sets(program.snapshot):
            if rules not in self._triggers and rules.applies(MethodSet(program.names, self._reached)):
                numbers = sorted({*map(program.names.find, rules.triggers())} - {-1})
                self._triggers[rules] = np.array(numbers, np.int32)
            if (pending := self._triggers.get(rules)) is not None:
                self._make_room()
                due = self._reached[pending]
                self._triggers[rules] = pending[~due]
                yield rules, pending[due].tolist()

    def _make_room(self) -> None:
        """Rules number the unlisted methods that they are the first to name."""
        if missing := len(self._program.names) - len(self._reached):
            self._reached = np.append(self._reached, np.zeros(missing, np.bool_))

    def _graph(self, roots: list[int]) -> CallGraph:
        program = self._program
        self._make_room()
        reached: Flags = self._reached
        rows = sorted(
            {(caller, link.offset, link.line, link.method, link.via) for caller, link in self._links}
        )
        caller, offset, line, method, via = np.array(rows, np.int32).reshape(-1, 5).T
        own_groups = program.groups + np.arange(len(rows))
        by_lambdas, makers = program.by_lambdas
        # A lambda's body is reached from where it is made, so these edges never decide what is reached.
        by_lambdas = picked(by_lambdas, self._opened[makers] & reached[by_lambdas.method])
        targets = stacked(
            [
                picked(program.targets, self._enabled),
                by_lambdas,
                Targets(*np.array(self._targets, np.int32).reshape(-1, 3).T),
            ]
        )
        targets = stacked([picked(targets, self._opened[targets.group]), Targets(own_groups, method, via)])
        sites = stacked(
            [
                picked(program.sites, reached[program.sites.caller]),
                Sites(*np.array(sorted(set(self._sites)), np.int32).reshape(-1, 4).T),
                Sites(caller, own_groups, offset, line),
            ]
        )
        prepared = np.isin(targets.group, sites.group[sites.caller == _OUTSIDE])
        starts = dict(zip(targets.method[prepared].tolist(), targets.via[prepared].tolist(), strict=True))
        sites = picked(sites, sites.caller != _OUTSIDE)
        return CallGraph(program, reached, sites, targets, program.groups + len(rows), roots, starts)
