"""What can run from the entry points or from given roots, and by which paths."""

from __future__ import annotations

import gc
import warnings
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from jarlab.analysis.arrays import Numbers
from jarlab.analysis.reach.entries import entry_points
from jarlab.analysis.reach.graph import CallGraph
from jarlab.analysis.reach.members import constructors, is_concrete, parameter_classes
from jarlab.analysis.reach.parts import MethodSet
from jarlab.analysis.reach.paths import PathFinder, Step, callers_towards, steps
from jarlab.analysis.reach.program import Program, program
from jarlab.analysis.reach.rules import Call, Create, Effect, EntryPoint
from jarlab.analysis.reach.solving import Algorithm, graph_from, whole_graph
from jarlab.errors import InvalidParams
from jarlab.formats.access import STATIC
from jarlab.formats.collector import collector_paused
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

NO_ENTRY_POINTS = "No entry points were found, as is usual for a library. Name the methods to start from."
_ROOT_SETS_KEPT = 4
_MANY_METHODS = 50_000


class Reach:
    def __init__(self, graph: CallGraph, kinds: dict[int, str]) -> None:
        self.graph = graph
        self._first_via = {method: graph.names.words[via] for method, via in graph.prepared.items()} | kinds

    def __contains__(self, method: Symbol) -> bool:
        return method in self.graph

    def ids(self) -> set[str]:
        return self.graph.ids()

    def path_to(self, method: Symbol) -> list[Step] | None:
        """One shortest path from a root. All but the first call cost only the path's length."""
        path = self.graph.numbers([method])
        while path and (caller := int(self._before[path[-1]])) >= 0:
            path.append(caller)
        return steps(self.graph, path[::-1], self._first_via.get(path[-1], "root")) if path else None

    def paths(
        self, sources: Sequence[Symbol] | None, targets: Sequence[Symbol], limit: int
    ) -> list[list[Step]]:
        """Without `sources`, from the roots, or else from what runs to give those their receivers."""
        graph = self.graph
        finder = PathFinder(graph, graph.numbers(targets), graph.roots if sources is None else ())
        for starts in [graph.roots, list(graph.prepared)] if sources is None else [graph.numbers(sources)]:
            if found := list(islice(finder.paths(starts), limit)):
                return [steps(graph, path, self._first_via.get(path[0], "root")) for path in found]
        return []

    def onward(self, sources: Sequence[Symbol] | None) -> MethodSet:
        """What the sources lead to; without them, all that is reached."""
        graph = self.graph
        if sources is None:
            return MethodSet(graph.names, graph.reached)
        return MethodSet(graph.names, callers_towards(graph, [graph.numbers(sources)])[1])

    @cached_property
    def _before(self) -> Numbers:
        return callers_towards(self.graph, [self.graph.roots, list(self.graph.prepared)])[0]


def call_graph(snapshot: Snapshot) -> CallGraph:
    """Of all the listed methods, by class hierarchy analysis."""

    def build() -> CallGraph:
        code = program(snapshot)
        with collector_paused():
            return whole_graph(code, [code.names.add(entry.method) for entry in entry_points(snapshot)])

    return snapshot.cached("call graph", build)


def reach(snapshot: Snapshot, roots: Sequence[Symbol] | None = None, algorithm: Algorithm = "rta") -> Reach:
    """From the entry points without `roots`."""
    check_algorithm(algorithm)
    if roots is None:
        return snapshot.cached(("reach", algorithm), lambda: _solve(snapshot, None, algorithm))
    recent: OrderedDict[object, Reach] = snapshot.cached("recent reaches", OrderedDict)
    key = tuple(roots), algorithm
    found = recent.get(key) or _solve(snapshot, roots, algorithm)
    recent[key] = found
    while len(recent) > _ROOT_SETS_KEPT:
        recent.popitem(last=False)
    return found


def reach_for_paths(
    snapshot: Snapshot, sources: Sequence[Symbol] | None, algorithm: Algorithm | None
) -> tuple[Reach, Algorithm]:
    """Where no entry point reaches the sources, nothing says which classes exist, so by default all may."""
    if algorithm is not None:
        check_algorithm(algorithm)
    if sources is None:
        return reach(snapshot, None, algorithm or "rta"), algorithm or "rta"
    if algorithm != "cha" and len(reach(snapshot).graph.numbers(sources)) == len(sources):
        return reach(snapshot), "rta"
    if algorithm == "rta":
        return reach(snapshot, [*(entry.method for entry in entry_points(snapshot)), *sources]), "rta"
    return snapshot.cached("whole reach", lambda: Reach(call_graph(snapshot), {})), "cha"


def warn_without_entry_points(snapshot: Snapshot) -> None:
    if not entry_points(snapshot):
        warnings.warn(NO_ENTRY_POINTS, stacklevel=3)


def check_algorithm(algorithm: object) -> None:
    if algorithm not in ("cha", "rta"):
        raise InvalidParams(f"There is no algorithm {algorithm!r}.", 'Give "cha" or "rta".')


def _solve(snapshot: Snapshot, roots: Sequence[Symbol] | None, algorithm: Algorithm) -> Reach:
    with collector_paused():
        code = program(snapshot)
        entries = (
            entry_points(snapshot) if roots is None else [EntryPoint(root, "root", "") for root in roots]
        )
        kinds = {code.names.add(entry.method): entry.kind for entry in reversed(entries)}
        before = chain.from_iterable(_preparations(code, entry) for entry in entries)
        graph = graph_from(code, reversed(kinds), before, algorithm)
        # These are what paths are searched in, and the first question should be as quick as the rest.
        _ = graph.sites_of_method, graph.callers_of_group, graph.groups_running
        if len(graph) > _MANY_METHODS:
            # Else each of the collector's generations would go through all this, during later questions.
            gc.collect()
    return Reach(graph, kinds)


def _preparations(code: Program, entry: EntryPoint) -> Iterator[Effect]:
    """The receiver is made, and a root that the user chose may be given any listed class as an argument."""
    snapshot, number = code.snapshot, code.linker.method(entry.method)
    if not 0 <= number < code.linker.listed_methods:
        return
    receiver = entry.receiver or entry.method.owner
    given = parameter_classes(entry.method)
    if not code.linker.flags[number] & STATIC:
        yield Create(receiver)
        made = constructors(snapshot, receiver) if entry.method.name != "<init>" else []
        yield from (Call(constructor, "constructor") for constructor in made)
        given += [name for constructor in made for name in parameter_classes(constructor)]
        given += [] if is_concrete(snapshot, receiver) else [receiver]
    if entry.kind == "root":
        listed = (name for name in given if name in snapshot.facts.class_rows and name != "java.lang.Object")
        yield from (
            Create(one) for name in listed for one in code.linker.subtypes(name) if is_concrete(snapshot, one)
        )
