"""A snapshot's DEX files as a decompiler takes them: all at once, with the renames beside them."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from jarlab.editing.names import internal
from jarlab.editing.snapshot import EditedSnapshot
from jarlab.errors import BadClass
from jarlab.formats import access
from jarlab.formats.dex import DexFile
from jarlab.index.dexfiles import DexFiles
from jarlab.progress import check_cancelled
from jarlab.sources.decompiler.nests import class_id, find_bytes
from jarlab.sources.dex_classes import CurrentNames, current_name, dex_class, dex_file, stored_name, unedited

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

_HEADER_SIZE = 0x70


class App:
    """The DEX files of the listed archives and of `libs`, in load order."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._base = snapshot, unedited(snapshot)
        self._files = self._base.cached("all dex", self._all_files)

    @staticmethod
    def of(snapshot: Snapshot) -> App:
        return snapshot.cached("app", lambda: App(snapshot))

    @cached_property
    def request(self) -> dict[str, object]:
        """All that a decompiler's text depends on. `Apps.java` and `Renames.java` read it."""
        return {
            "app": self.digest,
            "files": len(self._files.files),
            "renames": hashlib.sha256(self._renames).hexdigest(),
        }

    @property
    def digest(self) -> str:
        return self._base.cached("app digest", self._digest)

    def part(self, name: str) -> bytes | None:
        """What the worker asks for by that name."""
        if not name.startswith(";"):
            return find_bytes(self._snapshot, class_id(name))
        if name == ";renames":
            return self._renames
        dex = self._stored(int(name[1:]))
        # A container's offsets count from its start, so with its header there a DEX stands alone.
        return dex.data[dex.start : dex.start + _HEADER_SIZE] + dex.data[_HEADER_SIZE:]

    def nests_by_name(self) -> DexNests:
        """A class lies within the one whose name, up to a `$`, its own continues."""

        def hosts() -> Iterator[tuple[str, str]]:
            for name in (known := self._files.definitions):
                outer = name.rpartition("$")[0]
                while outer and outer not in known:
                    outer = outer.rpartition("$")[0]
                if outer:
                    yield name, outer

        return DexNests(self._snapshot, self._base.cached("hosts by name", lambda: Hosts(dict(hosts()))))

    def _all_files(self) -> DexFiles:
        return DexFiles([*self._base.archives, *self._base.classpath.libs])

    def _stored(self, index: int) -> DexFile:
        return dex_file(self._base, self._files.files[index])

    def _digest(self) -> str:
        together = hashlib.sha256()
        for index in range(len(self._files.files)):
            together.update(hashlib.sha256(self.part(f";{index}") or b"").digest())
        return together.hexdigest()

    @cached_property
    def _renames(self) -> bytes:
        rows = sorted(row for row in set(self._rename_rows()) if "\0" not in "".join(row))
        return "".join(f"{field}\0" for row in rows for field in row).encode("utf-16-be", "surrogatepass")

    def _rename_rows(self) -> Iterator[tuple[str, str, str, str, str]]:
        snapshot = self._snapshot
        if not isinstance(snapshot, EditedSnapshot):
            return
        names = snapshot.names
        for old, new in names.classes.items():
            yield internal(old), "", "", "", internal(new)
        for method in {variable.method for variable in names.variables}:
            cls = dex_class(self._base, method.owner)
            for member in cls.methods if cls else ():
                _, name, descriptor = stored = member.reference
                if (name, descriptor) == method[1:]:
                    given = CurrentNames(snapshot).parameters(stored, member.access)
                    yield from ((stored.owner[1:-1], name, descriptor, str(at), given[at]) for at in given)
        wanted = {member.name for member in names.members}
        for loaded in self._files.files if wanted else ():
            check_cancelled()
            before, after = dex_file(self._base, loaded), dex_file(snapshot, loaded)
            for kind, index in before.members_named(wanted):
                with suppress(BadClass):
                    (owner, name, descriptor), new = (
                        before.member(kind, index),
                        after.member(kind, index).name,
                    )
                    if new != name:
                        yield owner[1:-1], name, descriptor, "", new


class Hosts:
    """For each class that is printed within another, that other. Names are the stored ones."""

    def __init__(self, outer: Mapping[str, str]) -> None:
        self.outer = outer
        self.inner: dict[str, list[str]] = defaultdict(list)
        for name, host in sorted(outer.items()):
            self.inner[host].append(name)


class DexNests:
    """The same in current names."""

    def __init__(self, snapshot: Snapshot, hosts: Hosts) -> None:
        self._snapshot, self._hosts = snapshot, hosts

    def outermost(self, name: str) -> str:
        chain = [stored_name(self._snapshot, name) or name]
        while (outer := self._hosts.outer.get(chain[-1])) is not None:
            if outer in chain:
                return name
            chain.append(outer)
        return current_name(self._snapshot, chain[-1])

    def within(self, name: str) -> list[str]:
        inner = self._hosts.inner.get(stored_name(self._snapshot, name) or name, ())
        return [current_name(self._snapshot, each) for each in inner]

    def members(self, root: str) -> list[str]:
        """`root`, then the classes within it, however deep."""
        found = [root]
        for name in found:
            found += [inner for inner in self.within(name) if inner != root]
        return found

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
