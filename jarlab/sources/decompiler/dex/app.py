"""A snapshot's DEX files as a decompiler takes them: all at once, with the renames beside them."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from jarlab.editing.names import internal
from jarlab.editing.snapshot import EditedSnapshot
from jarlab.errors import BadClass
from jarlab.formats.dex import DexFile
from jarlab.index.declaration import dotted
from jarlab.index.dexfiles import DexFiles
from jarlab.progress import check_cancelled
from jarlab.sources.decompiler.nests import find_bytes
from jarlab.sources.dex_classes import CurrentNames, dex_class, dex_file, unedited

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
            return find_bytes(self._snapshot, dotted(name))
        if name == ";renames":
            return self._renames
        dex = self._stored(int(name[1:]))
        # A container's offsets count from its start, so with its header there a DEX stands alone.
        return dex.data[dex.start : dex.start + _HEADER_SIZE] + dex.data[_HEADER_SIZE:]

    def stored_names(self) -> Collection[str]:
        return self._files.definitions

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
