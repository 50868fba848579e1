"""One side of a comparison: its classes, and which of them a client can name. It needs no scan."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from jarlab.analysis.compare.files import Digested, SparseClassFile
from jarlab.analysis.compare.linking import Linker
from jarlab.analysis.compare.model import JavaClass
from jarlab.errors import BadArchive, BadClass, LimitExceeded, Unsupported
from jarlab.formats import access, mutf8
from jarlab.formats.classfile import ClassFile
from jarlab.formats.declarations import Module
from jarlab.formats.scan.digests import Digester
from jarlab.index.archive import Archive, Location
from jarlab.index.declaration import Declaration, dotted
from jarlab.index.platform import platform_reader
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task
from jarlab.symbols import package_of

if TYPE_CHECKING:
    from jarlab.index.facts import Facts

UNREADABLE = (BadArchive, BadClass, LimitExceeded, Unsupported)


class Build:
    def __init__(self, snapshot: Snapshot, digests: dict[bytes, Digested]) -> None:
        """`digests` is shared with the other side, which has many of the same class files."""
        self.snapshot, self._digests, self._digester = snapshot, digests, Digester()
        self._turn = threading.Lock()
        self.archives: dict[str, Archive] = {}
        """Of each class that a runtime would load."""
        self.files: dict[str, Digested] = {}
        self.faults: dict[str, str] = {}
        """Why a class cannot be read."""
        self.linker = Linker(self._declaration, self._parents)
        self._platform = platform_reader(snapshot.is_android)
        self._classes: dict[str, JavaClass | None] = {}
        self._known_parents: dict[str, Sequence[str] | None] = {}
        self._is_public: dict[str, bool] = {}
        with Task(f"Reading {snapshot.name}") as task:
            for name, location in self._entries():
                self._add(name, location)
                task.advance()

    def find(self, name: str) -> JavaClass | None:
        """A listed class, or one of `libs` or the platform. None if it is missing or corrupt."""
        if name not in self._classes:
            try:
                self._classes[name] = self._read(name)
            except UNREADABLE as error:
                self._classes[name], self.faults[name] = None, error.message
        return self._classes[name]

    def dex_origin(self, name: str) -> tuple[bytes, int] | None:
        """The hash and the header of the DEX that an unedited class is loaded from."""
        definition = self.snapshot.locate_dex(name) if type(self.snapshot) is Snapshot else None
        if definition is None:
            return None
        from hashlib import sha256

        dex = definition.dex
        return self.snapshot.cached(
            ("dex hash", dex.location), lambda: sha256(dex.read()).digest()
        ), dex.header

    def is_public(self, name: str) -> bool:
        """Whether a client can name the class: its effective visibility."""
        if name not in self._is_public:
            self._is_public[name] = False  # An obfuscator may make a class its own outer class.
            self._is_public[name] = self.is_exported(name) and self._is_accessible(name)
        return self._is_public[name]

    def _is_accessible(self, name: str) -> bool:
        """As `is_public`, whatever its module exports."""
        if name in self.files and not self.files[name].access & access.PUBLIC:
            return False
        found = self.find(name)
        if found is None or not found.header.access & (access.PUBLIC | access.PROTECTED):
            return False
        if found.is_internal():
            return False
        if found.nesting is None:
            return True
        if found.nesting.outer is None:
            return False
        outer = mutf8.shown(found.nesting.outer)
        if self.find(outer) is None:
            return True
        # A subclass inherits the nested classes too, even of a class that nobody can name.
        holders = map(self.find, filter(self.is_public, self._with_subtypes(outer)))
        return any(one and (found.header.access & access.PUBLIC or one.is_extensible) for one in holders)

    def is_exported(self, name: str) -> bool:
        module = self.modules.get(self.archives[name]) if name in self.archives else None
        return module is None or any(
            one.keyword == "exports" and one.name == package_of(name) and not one.targets
            for one in module.directives
        )

    @cached_property
    def modules(self) -> dict[Archive, Module]:
        found: dict[Archive, Module] = {}
        for archive in self.snapshot.archives:
            for position in archive.places("module-info")[:1]:
                try:
                    module = ClassFile(self._bytes(Location(archive, position))).module
                except UNREADABLE as error:
                    self.faults["module-info"] = error.message
                else:
                    found |= {archive: module} if module else {}
        return found

    def _with_subtypes(self, name: str) -> Iterator[str]:
        yield name
        yield from (one for one in self.archives if one != name and name in self.linker.lineage(one))

    def _entries(self) -> Iterator[tuple[str | None, Location]]:
        """With the class's name, unless its bytes must tell."""
        snapshot = self.snapshot
        if type(snapshot) is not Snapshot or snapshot.dex_files:
            yield from (
                (name, snapshot.facts.location(row)) for row, name in enumerate(snapshot.class_names())
            )
            return
        for archive in snapshot.archives:
            current = (at for at in archive.class_entries if not archive.is_out_of_release(at))
            yield from ((None, Location(archive, position)) for position in current)

    def _bytes(self, location: Location) -> bytes:
        rewritten = getattr(self.snapshot, "rewritten", None)
        return bytes(rewritten(location, location.read())) if rewritten else location.read()

    def _add(self, name: str | None, location: Location) -> None:
        if name and location.is_dex:
            self.archives[name] = location.archive
            return
        try:
            file = self._digested(self._bytes(location))
        except UNREADABLE as error:
            name = name or location.archive.name_by_path(location.position)
            if name not in self.archives:
                self.archives[name], self.faults[name] = location.archive, error.message
            return
        name = _name(file.names[0])
        is_shadowed = name in self.archives and self.snapshot.locate_by_path(name) != location
        is_module = file.access & access.MODULE and file.major_version >= 53
        if not is_module and not is_shadowed:
            self.archives[name], self.files[name] = location.archive, file
            self.faults.pop(name, None)

    def _read(self, name: str) -> JavaClass | None:
        snapshot = self.snapshot
        if name in self.faults:
            return None
        if name in self.files:
            return JavaClass(name, SparseClassFile(self.files[name]))
        library = None if name in self.archives else snapshot.locate_library(name)
        if name in self.archives or (library and library.is_dex):
            from jarlab.sources.dex_classes import dex_class

            code = dex_class(snapshot, name)
            found = code and JavaClass(name, code)
            # Whatever is corrupt in these raises here, and not in the midst of the rules.
            return found if code and found and found.header and code.methods is not None else None
        if snapshot.is_android and not library:
            snapshot.declaration(name)  # It fetches Android's classes, if the app needs them.
        if library:
            data = library.read()
            return JavaClass(name, ClassFile(data)) if data else None
        own = self._platform(name)
        return JavaClass(name, SparseClassFile(self._digested(own))) if own else None

    def _digested(self, data: bytes) -> Digested:
        file = self._digests.get(data)
        if file is None:
            # The platform's classes are read late, when threads may share the comparison.
            with self._turn:
                file = self._digests[data] = Digested(data, self._digester.digest(data))
        return file

    def _declaration(self, name: str) -> Declaration | None:
        found = self.find(name)
        return found.declaration if found else None

    def _parents(self, name: str) -> Sequence[str] | None:
        if name not in self._known_parents:
            if name in self.files:
                self._known_parents[name] = list(map(_name, self.files[name].names[1:]))
            elif name in self.archives and name not in self.faults:
                self._known_parents[name] = _scanned_parents(self.snapshot.facts, name)
            else:
                declared = self._declaration(name)
                self._known_parents[name] = declared.supertypes if declared else None
        return self._known_parents[name]


def _scanned_parents(facts: Facts, name: str) -> list[str]:
    """Of a DEX class, which is slow to decode."""
    row = facts.class_rows[name]
    interfaces = facts.tables["interfaces"]["name"][facts.span("interfaces", row)].tolist()
    return [facts.texts[one] for one in (int(facts.classes["superclass"][row]), *interfaces) if one >= 0]


def _name(stored: bytes) -> str:
    return stored.decode().replace("/", ".") if stored.isascii() else dotted(mutf8.decode(stored))
