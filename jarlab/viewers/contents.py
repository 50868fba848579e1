"""A snapshot's packages, classes and resources as a tree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Literal, NamedTuple

from jarlab.formats import access
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, package_of, parse_id


class Node(NamedTuple):
    """The package and the folder without a name are the two roots."""

    kind: Literal["package", "symbol", "folder", "entry"]
    name: str


CODE, RESOURCES = Node("package", ""), Node("folder", "")


class Branches:
    """Names that nest at a separator. A branch that only leads to one other is merged with it."""

    def __init__(self, names: Iterable[str], separator: str) -> None:
        self._separator = separator
        self.leaves: dict[str, list[str]] = defaultdict(list)
        for name in names:
            self.leaves[name.rpartition(separator)[0]].append(name)
        self._below: dict[str, set[str]] = defaultdict(set)
        for branch in self.leaves:
            path = self.path(branch)
            for above, below in zip(["", *path], path, strict=False):
                self._below[above].add(below)

    def path(self, branch: str) -> list[str]:
        """`a`, `a.b` for `a.b`."""
        ends = [at for at, char in enumerate(branch) if char == self._separator and at]
        return [*(branch[:end] for end in ends), branch] if branch else []

    def below(self, branch: str) -> list[str]:
        return sorted(map(self._merged, self._below.get(branch, ())), key=str.lower)

    def _merged(self, branch: str) -> str:
        while branch not in self.leaves and len(self._below[branch]) == 1:
            (branch,) = self._below[branch]
        return branch


def contents(snapshot: Snapshot) -> Contents:
    return snapshot.cached("viewers: contents", lambda: Contents(snapshot))


def referenced_classes(snapshot: Snapshot) -> set[str]:
    return snapshot.cached("viewers: referenced", lambda: set(snapshot.facts.referenced_classes()))


class Contents:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._rows = snapshot.facts.class_rows
        self._nested: dict[str, list[str]] = defaultdict(list)
        top_level: list[str] = []
        for name in self._rows:
            outer = self._outer(name)
            (self._nested[outer] if outer else top_level).append(name)
        self.packages = Branches(top_level, ".")
        self._children: dict[Node, list[Node]] = {}

    @cached_property
    def resources(self) -> list[str]:
        """Each as `ws.read` takes it. Those of the first archive need no label."""
        found: dict[str, None] = {}
        for archive in self._snapshot.archives:
            prefix = "" if archive is self._snapshot.archives[0] else f"{archive.label}!/"
            if not archive.is_loose_class:
                names = (name for name in archive.container.names if not name.endswith((".class", "/")))
                found.update(dict.fromkeys(prefix + name for name in names))
        return list(found)

    @cached_property
    def folders(self) -> Branches:
        return Branches(self.resources, "/")

    def children(self, node: Node) -> list[Node]:
        if node not in self._children:
            self._children[node] = self._list(node)
        return self._children[node]

    def ancestors(self, node: Node) -> list[Node]:
        if node.kind == "entry":
            return [
                RESOURCES,
                *(Node("folder", one) for one in self.folders.path(node.name.rpartition("/")[0])),
            ]
        symbol = parse_id(node.name)
        classes = [symbol.owner]
        while outer := self._outer(classes[-1]):
            classes.append(outer)
        found = [CODE, *(Node("package", one) for one in self.packages.path(package_of(symbol.owner)))]
        return found + [Node("symbol", name) for name in classes if name != node.name]

    def icon(self, symbol: Symbol) -> str:
        if symbol.kind != "class":
            return symbol.kind
        flags = int(self._snapshot.facts.classes["access"][self._rows[symbol.owner]])
        return "interface" if flags & access.INTERFACE else "enum" if flags & access.ENUM else "class"

    def nest(self, class_name: str) -> list[str]:
        """The class, and all that the tree shows within it."""
        names = [class_name]
        for name in names:
            names += self._nested.get(name, ())
        return names

    def _outer(self, name: str) -> str | None:
        while "$" in name:
            name = name.rpartition("$")[0]
            if name in self._rows:
                return name
        return None

    def _list(self, node: Node) -> list[Node]:
        if node.kind == "package":
            classes = sorted(self.packages.leaves.get(node.name, ()), key=str.lower)
            below = [Node("package", name) for name in self.packages.below(node.name)]
            return below + [Node("symbol", name) for name in classes]
        if node.kind == "folder":
            entries = sorted(self.folders.leaves.get(node.name, ()), key=str.lower)
            below = [Node("folder", name) for name in self.folders.below(node.name)]
            return below + [Node("entry", name) for name in entries]
        declared = self._snapshot.declaration(node.name) if node.name in self._rows else None
        if declared is None:
            return []
        members = [Symbol(node.name, *signature).id for signature in (*declared.fields, *declared.methods)]
        return [Node("symbol", name) for name in (*sorted(self._nested.get(node.name, ())), *members)]
