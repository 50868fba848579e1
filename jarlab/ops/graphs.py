"""The call graph and the class hierarchy around one symbol."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from heapq import merge
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, TypeVar

from jarlab.errors import MemberNotFound
from jarlab.ops import Count, Data, Effect, Rows, operation
from jarlab.ops.targets import targets
from jarlab.progress import check_cancelled
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.analysis.reach.paths import Step
    from jarlab.analysis.reach.rules import EntryPoint
    from jarlab.index.snapshot import Snapshot
    from jarlab.workspace import Workspace

Node = TypeVar("Node")
Reason = TypeVar("Reason")

# A method with thousands of callers takes several rows, so that pages end between rows.
_NEIGHBOURS_IN_A_ROW = 12


@operation(group="inspect", title="Show callers and callees", effect=Effect.READS)
def get_call_graph(
    workspace: Workspace,
    class_name: str,
    method_name: str | None = None,
    depth: Count = 3,
    direction: Literal["callers", "callees", "both"] = "both",
) -> Rows:
    """List a method's callers and callees, nearest first, each with the reason for the edge. Virtual
    calls lead to every override, and lambdas to their bodies.

    Args:
        class_name: It need not be in the workspace: java.lang.Runtime will do. Or a method's id.
        method_name: A name for all its overloads, or bar(int) for one. Default: the whole class.
        depth: How many calls away to look.
    """
    from jarlab.analysis.reach.queries import call_graph

    snapshot = workspace.snapshot
    asked = targets(snapshot, class_name, method_name, referenced=True)
    owner, by_name = asked[0].owner, asked[0].kind != "class"
    roots, graph = _methods(snapshot, asked), call_graph(snapshot)

    def side(name: str, step: Callable[[Symbol], Mapping[Symbol, tuple[str, ...]]]) -> Iterator[Data]:
        for distance, method, neighbours in _walk(roots, step, depth):
            edges = sorted((other.id, ",".join(via)) for other, via in neighbours.items())
            # For a method that was asked for by name, having no edges is an answer.
            for start in range(0, len(edges) or (distance == 1 and by_name), _NEIGHBOURS_IN_A_ROW):
                yield {
                    "depth": distance,
                    "method": method.id,
                    name: dict(edges[start : start + _NEIGHBOURS_IN_A_ROW]),
                }

    steps = {"callers": graph.callers, "callees": graph.callees}
    sides = [side(name, step) for name, step in steps.items() if direction in (name, "both")]
    return Rows({"graph": merge(*sides, key=lambda row: row["depth"])}, _facts(snapshot, owner))


@operation(group="inspect", title="Find call paths", effect=Effect.READS)
def find_paths(
    workspace: Workspace,
    target: str,
    source: str | None = None,
    limit: Count = 5,
    algorithm: Literal["cha", "rta"] | None = None,
) -> Rows:
    """Find call paths to a method, shortest first. Each step says why it is called, and at which line of
    the step before. With no path, `caveats` says what was not followed.

    Args:
        target: A method, or a class for any of its methods. Runtime.exec will do.
        source: Default: the entry points.
        limit: How many paths to look for.
        algorithm: rta follows a virtual call only to classes that are created, cha to all. Default: rta,
            unless no entry point reaches source.
    """
    from jarlab.analysis.reach import queries
    from jarlab.analysis.reach.caveats import caveats
    from jarlab.analysis.reach.ends import entries_named, methods_named
    from jarlab.analysis.reach.entries import entry_points

    snapshot = workspace.snapshot
    sources = None if source is None else methods_named(snapshot, source, as_start=True)
    wanted = methods_named(snapshot, target)
    found, used = queries.reach_for_paths(snapshot, sources, algorithm)
    paths = found.paths(sources, wanted, limit)
    facts: Data = {"reachable": bool(paths), "algorithm": used}
    if not paths:
        return Rows({"paths": [], "caveats": list(caveats(snapshot, found, used, sources, wanted))}, facts)
    asked = [] if source is None else entries_named(snapshot, source)
    entries = list(dict.fromkeys([*asked, *entry_points(snapshot)]))
    return Rows({"paths": [_path(snapshot, path, entries) for path in paths]}, facts)


@operation(group="inspect", title="Show inheritance", effect=Effect.READS)
def get_inheritance(
    workspace: Workspace, class_name: str, direction: Literal["parents", "children", "both"] = "both"
) -> Rows:
    """List all the supertypes and subtypes of a class, nearest first. An indirect one says `via` which.

    Args:
        class_name: It need not be in the workspace: java.io.Serializable will do.
    """
    from jarlab.analysis.hierarchy import hierarchy
    from jarlab.index.resolver import resolve_class

    snapshot = workspace.snapshot
    name, types = resolve_class(snapshot, class_name, referenced=True), hierarchy(snapshot)

    def side(step: Callable[[str], Sequence[tuple[str, str]]], *, upward: bool) -> Iterator[Data]:
        seen = {name}
        for distance, via, links in _walk([name], lambda one: dict(step(one)), None):
            for other in (other for other in links if other not in seen):
                seen.add(other)
                row: Data = {"name": other, "kind": links[other]}
                row |= {"via": via} if distance > 1 else {}
                yield row | ({"missing": True} if upward and not snapshot.declaration(other) else {})

    sides = {"parents": side(types.parents, upward=True), "children": side(types.children, upward=False)}
    return Rows(
        {key: rows for key, rows in sides.items() if direction in (key, "both")}, _facts(snapshot, name)
    )


def _path(snapshot: Snapshot, path: list[Step], entries: Sequence[EntryPoint]) -> Data:
    alike = [one for one in entries if one.method == path[0].method]
    entry = alike[0] if alike else None
    steps: list[Data] = [{"method": path[0].method.id, "via": entry.kind if entry else path[0].via}]
    if entry:
        steps[0] |= {key: value for key in ("reason", "verb", "path") if (value := getattr(entry, key))}
    if len(alike) > 1:
        # Components often inherit one method, and the path does not tell which of them takes it.
        steps[0]["reason"] = f"{alike[0].reason} (one of {len(alike):,} entry points with this method)"
    facts = snapshot.facts
    for before, step in pairwise(path):
        steps.append({"method": step.method.id, "via": step.via})
        if (file := facts.classes["source_file"][facts.class_rows[before.method.owner]]) >= 0:
            steps[-1]["file"] = facts.texts[file]
        steps[-1] |= {
            key: value for key, value in (("line", step.line), ("offset", step.offset)) if value >= 0
        }
    return {"steps": steps}


def _facts(snapshot: Snapshot, class_name: str) -> Data:
    from jarlab.index.platform import platform_notice

    notice = platform_notice(snapshot)
    return {"class": class_name} | ({"notice": notice} if notice else {})


def _methods(snapshot: Snapshot, asked: list[Symbol]) -> list[Symbol]:
    from jarlab.analysis.reach.ends import methods_of

    if asked[0].kind == "class":
        return methods_of(snapshot, asked[0].owner)
    methods = [member for member in asked if member.kind == "method"]
    if not methods:
        raise MemberNotFound(f"{asked[0]} is a field.", "search_code with type field finds its uses.")
    return methods


def _walk(
    roots: Sequence[Node], step: Callable[[Node], Mapping[Node, Reason]], depth: int | None
) -> Iterator[tuple[int, Node, Mapping[Node, Reason]]]:
    """Breadth first: each node once, with its neighbours and their distance."""
    queue, seen = [(1, root) for root in roots], set(roots)
    for distance, node in queue:
        check_cancelled()
        neighbours = step(node)
        yield distance, node, neighbours
        if distance != depth:
            queue += [(distance + 1, other) for other in neighbours if other not in seen]
            seen.update(neighbours)
