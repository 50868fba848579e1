"""Which classes were compiled from one top-level class."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from jarlab.errors import BadArchive, BadClass, LimitExceeded
from jarlab.formats.classfile import ClassFile
from jarlab.index.declaration import dotted

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


class Links(NamedTuple):
    internal_name: str
    outers: tuple[str, ...]
    """The classes that it may stand in, likeliest first."""
    mentioned: tuple[str, ...]
    """The nested classes in its InnerClasses attribute, its own among them."""
    worth_reading: bool
    """False for the empty classes and switch tables that compilers make up."""


class NestTree(ABC):
    """Names are symbol ids. Obfuscators leave attributes that contradict each other, or form cycles."""

    @abstractmethod
    def outer(self, name: str) -> str | None: ...

    @abstractmethod
    def within(self, name: str) -> list[str]:
        """The classes whose `outer` it is."""

    def outermost(self, name: str) -> str:
        chain = [name]
        while (outer := self.outer(chain[-1])) is not None:
            if outer in chain:
                return name
            chain.append(outer)
        return chain[-1]

    def members(self, root: str) -> list[str]:
        """`root`, then the classes within it, however deep."""
        found = [root]
        for name in found:
            found += [inner for inner in self.within(name) if inner != root]
        return found


class Nests(NestTree):
    """Those of class files."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._links: dict[str, Links | None] = {}

    @staticmethod
    def of(snapshot: Snapshot) -> Nests:
        return snapshot.cached("nests", lambda: Nests(snapshot))

    def links(self, name: str) -> Links | None:
        """None where the class is missing or unreadable."""
        if name not in self._links:
            data = find_bytes(self._snapshot, name)
            try:
                self._links[name] = _links(ClassFile(data)) if data else None
            except (BadClass, LimitExceeded):
                self._links[name] = None
        return self._links[name]

    def internal_names(self, names: Iterable[str]) -> list[str]:
        """Of those that can be read."""
        return [links.internal_name for name in names if (links := self.links(name))]

    def within(self, name: str) -> list[str]:
        links = self.links(name)
        return [
            inner for inner in dict.fromkeys(links.mentioned if links else ()) if self.outer(inner) == name
        ]

    def outer(self, name: str) -> str | None:
        """Only an outer class that agrees counts, since a decompiler starts from there."""
        links = self.links(name)
        for candidate in links.outers if links else ():
            if candidate != name and (outer := self.links(candidate)) and name in outer.mentioned:
                return candidate
        return None


def find_bytes(snapshot: Snapshot, name: str) -> bytes | None:
    """To a decompiler, a class that cannot be read is one more that is missing."""
    try:
        return snapshot.find_class_bytes(name)
    except (BadArchive, LimitExceeded):
        return None


def _links(parsed: ClassFile) -> Links:
    own = next((inner for inner in parsed.inner_classes if inner.name == parsed.name), None)
    if own is None or own.outer:
        outers = [own.outer] if own and own.outer else []
    else:
        outers = [parsed.enclosing_method[0]] if parsed.enclosing_method else _outers_before_java_5(parsed)
    has_code = any(not method.name.startswith("<") for method in parsed.methods)
    return Links(
        parsed.name,
        tuple(map(dotted, outers)),
        tuple(dotted(inner.name) for inner in parsed.inner_classes),
        worth_reading=has_code or own is None or own.simple_name is not None,
    )


def _outers_before_java_5(parsed: ClassFile) -> list[str]:
    """Local classes were numbered through the file: `A$2` may stand in `A`, `A$B` or `A$1`, not `A$3`."""
    earlier = [
        inner.name
        for inner in parsed.inner_classes
        if (inner.outer and inner.outer != parsed.name)
        or (len(inner.name), inner.name) < (len(parsed.name), parsed.name)
    ]
    return [re.sub(r"\$\d[^$]*$", "", parsed.name), *earlier]
