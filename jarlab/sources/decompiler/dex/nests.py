"""Which classes of a DEX are printed within which."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from jarlab.errors import BadClass
from jarlab.formats import access
from jarlab.sources.decompiler.dex.app import App
from jarlab.sources.decompiler.nests import NestTree
from jarlab.sources.dex_classes import current_name, dex_class, stored_name, unedited

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


class Hosts:
    """For each class that is printed within another, that other. Names are the stored ones."""

    def __init__(self, outer: Mapping[str, str]) -> None:
        self.outer = outer
        self.inner: dict[str, list[str]] = defaultdict(list)
        for name, host in sorted(outer.items()):
            self.inner[host].append(name)


class DexNests(NestTree):
    """The same in current names."""

    def __init__(self, snapshot: Snapshot, hosts: Hosts) -> None:
        self._snapshot, self._hosts = snapshot, hosts

    def outer(self, name: str) -> str | None:
        host = self._hosts.outer.get(stored_name(self._snapshot, name) or name)
        return host and current_name(self._snapshot, host)

    def within(self, name: str) -> list[str]:
        inner = self._hosts.inner.get(stored_name(self._snapshot, name) or name, ())
        return [current_name(self._snapshot, each) for each in inner]

    def left_out(self, root: str, declared: frozenset[str]) -> tuple[str, ...]:
        return tuple(name for name in self.members(root)[1:] if name not in declared and self._matters(name))

    def _matters(self, name: str) -> bool:
        """False for the empty classes and switch tables that compilers make up."""
        try:
            cls = dex_class(self._snapshot, name)
            if cls is None or not cls.access & access.SYNTHETIC:
                return cls is not None
            return any(not method.reference.name.startswith("<") for method in cls.methods)
        except BadClass:
            return True


def nests_by_name(snapshot: Snapshot) -> DexNests:
    """A class lies within the one whose name, up to a `$`, its own continues."""
    names = App.of(snapshot).stored_names()
    return DexNests(snapshot, unedited(snapshot).cached("hosts by name", lambda: Hosts(dict(_hosts(names)))))


def _hosts(known: Collection[str]) -> Iterator[tuple[str, str]]:
    for name in known:
        outer = name.rpartition("$")[0]
        while outer and outer not in known:
            outer = outer.rpartition("$")[0]
        if outer:
            yield name, outer
