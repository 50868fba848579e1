"""Supertypes and subtypes. Missing classes and circular inheritance end a walk; they never fail it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeVar

from jarlab.formats.access import INTERFACE
from jarlab.index.declaration import Declaration
from jarlab.index.platform import behind_stub, is_stub
from jarlab.index.snapshot import Snapshot

if TYPE_CHECKING:
    import networkx as nx

T = TypeVar("T")
Link = tuple[str, Literal["extends", "implements"]]


def hierarchy(snapshot: Snapshot) -> Hierarchy:
    return snapshot.cached("hierarchy", lambda: Hierarchy(snapshot))


class Hierarchy:
    """It covers the listed classes, and their supertypes from `libs` and the platform."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._chains: dict[str, list[Declaration]] = {}
        self._supertypes: dict[str, list[str]] = {}
        self._subtypes: dict[str, list[str]] = {}
        self._behind_stubs: dict[str, Declaration] = {}

    def declaration(self, name: str) -> Declaration | None:
        """Of the class that code links to, which is Android's where an app has a stub of it."""
        declared = self._snapshot.declaration(name)
        if declared is None or not is_stub(declared):
            return declared
        if name not in self._behind_stubs:
            self._behind_stubs[name] = behind_stub(self._snapshot, declared)
        return self._behind_stubs[name]

    def is_own(self, name: str) -> bool:
        """Whether the class is listed, and more than a stub."""
        declared = self._snapshot.declaration(name) if name in self._listed_parents else None
        return declared is not None and not is_stub(declared)

    def parents(self, name: str) -> list[Link]:
        """The direct supertypes, as Java declares them: an interface extends others, and not Object."""
        if name in self._listed_parents:
            return self._listed_parents[name]
        declared = self._snapshot.declaration(name)
        return _links(declared.is_interface, declared.superclass, declared.interfaces) if declared else []

    def children(self, name: str) -> list[Link]:
        return self._children.get(name, [])

    def supertypes(self, name: str) -> list[str]:
        """All of them, nearest first."""
        if name not in self._supertypes:
            self._supertypes[name] = _reach([name], self.parents)[1:]
        return self._supertypes[name]

    def subtypes(self, name: str) -> list[str]:
        """The listed ones, nearest first."""
        if name not in self._subtypes:
            self._subtypes[name] = [
                one for one in _reach([name], self.children)[1:] if one in self._listed_parents
            ]
        return self._subtypes[name]

    def chain(self, name: str) -> list[Declaration]:
        """The class and its superclasses, as far as they are known."""
        if name not in self._chains:
            found: dict[str, Declaration] = {}
            current: str | None = name
            while current and current not in found and (declared := self.declaration(current)):
                found[current], current = declared, declared.superclass
            self._chains[name] = list(found.values())
        return self._chains[name]

    def graph(self) -> nx.DiGraph[str]:
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from((name, {"loaded": name in self._listed_parents}) for name in self._names)
        graph.add_edges_from(
            (name, parent, {"kind": kind}) for name in self._names for parent, kind in self.parents(name)
        )
        return graph

    @cached_property
    def _listed_parents(self) -> dict[str, list[Link]]:
        facts = self._snapshot.facts
        interfaces = facts.texts.texts(facts.tables["interfaces"]["name"])
        ends = facts.ends["interfaces"].tolist()
        superclasses = facts.texts.texts(facts.classes["superclass"])
        rows = zip(
            facts.class_names, facts.classes["access"].tolist(), superclasses, [0, *ends], ends, strict=False
        )
        return {
            name: _links(bool(flags & INTERFACE), superclass, interfaces[start:end])
            for name, flags, superclass, start, end in rows
        }

    @cached_property
    def _names(self) -> list[str]:
        return _reach(self._listed_parents, self.parents)

    @cached_property
    def _children(self) -> dict[str, list[Link]]:
        children = defaultdict(list)
        for name in self._names:
            for parent, kind in self.parents(name):
                children[parent].append((name, kind))
        return children


def _links(is_interface: bool, superclass: str | None, interfaces: Iterable[str]) -> list[Link]:
    links: list[Link] = [(superclass, "extends")] if superclass and not is_interface else []
    links.extend((name, "extends" if is_interface else "implements") for name in interfaces)
    return links


def breadth_first(starts: Iterable[T], step: Callable[[T], Iterable[T]]) -> list[T]:
    """The starts and all that steps lead to from them, each once, nearest first."""
    found = list(starts)
    seen = set(found)
    for current in found:
        for other in step(current):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def _reach(starts: Iterable[str], links: Callable[[str], list[Link]]) -> list[str]:
    return breadth_first(starts, lambda name: [other for other, _ in links(name)])
