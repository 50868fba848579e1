"""The immutable view of a class path that every table, graph and text is a function of."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from jarlab.errors import BadArchive, BadClass, ClassNotFound, LimitExceeded, Unsupported
from jarlab.formats.classfile import ClassFile
from jarlab.formats.mutf8 import shown
from jarlab.index.archive import Archive, Location
from jarlab.index.classpath import ClassPath
from jarlab.index.declaration import Declaration, dotted, read_declaration
from jarlab.index.dexfiles import Definition, DexFiles, LoadedDex
from jarlab.index.platform import android_declaration, platform_class
from jarlab.progress import holding
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    import pyarrow as pa

    from jarlab.index.facts import Facts

T = TypeVar("T")


class Snapshot:
    """Everything is worked out on first use, and then kept. Any thread may ask.

    Finding and reading one class needs neither the scan nor numpy, as long as it lies where its name says.
    """

    def __init__(self, classpath: ClassPath, archives: Sequence[Archive] | None = None) -> None:
        self.classpath = classpath
        self.archives = classpath.archives if archives is None else archives
        """Those whose classes the tables list."""
        self._cache: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.RLock] = {}
        self._declarations: dict[str, Declaration | None] = {}
        self._by_path: dict[str, Location | None] = {}

    @property
    def name(self) -> str:
        return self.classpath.name

    @property
    def is_android(self) -> bool:
        """Whether a listed archive is DEX or an Android package, so that the platform is Android's."""
        return self.cached("is android", lambda: any(archive.is_android for archive in self.archives))

    @property
    def android_packages(self) -> list[Archive]:
        """The archives that have an Android manifest. A base APK comes before its splits."""
        return [archive for archive in self.archives if archive.packaging]

    @property
    def dex_files(self) -> list[LoadedDex]:
        """By file id."""
        return self._dex.files

    def dex_definitions(self, class_name: str) -> list[Definition]:
        """Every definition of the class in the listed DEX files, in load order. It never scans."""
        return self._dex.definitions.get(class_name, [])

    def locate_dex(self, class_name: str) -> Definition | None:
        """Where a listed class, or else one in `libs`, is defined. None unless it is loaded from a DEX."""
        for holder in (self, self._libraries):
            if holder.dex_definitions(class_name):
                location = holder.locate(class_name)
                found = (one for one in holder.dex_definitions(class_name) if one.dex.location == location)
                definition = next(found, None)
                return definition if holder is self or not self.locate(class_name) else None
        return None

    @cached_property
    def token(self) -> str:
        """No other snapshot has it, so the JVM worker can keep this one's classes under it."""
        return os.urandom(16).hex()

    def cached(self, key: Hashable, build: Callable[[], T]) -> T:
        """`build()`, run once however many threads ask. If it fails, the next caller tries again."""
        if key not in self._cache:
            with holding(self._locks.setdefault(key, threading.RLock())):
                if key not in self._cache:
                    self._cache[key] = build()
        return cast(T, self._cache[key])

    @property
    def facts(self) -> Facts:
        """What the scan found, as integer tables."""
        return self.cached("facts", self._scan)

    @property
    def is_scanned(self) -> bool:
        return "facts" in self._cache

    def table(self, name: str) -> pa.Table:
        """One of `index.tables.TABLES`. `analysis.catalog` knows the derived tables as well."""
        from jarlab.index.tables import TABLES

        return self.cached(("table", name), lambda: TABLES[name](self))

    def class_names(self) -> list[str]:
        """The classes that a runtime would load, in the order of the `classes` table."""
        return self.facts.class_names

    def likely_class_names(self) -> list[str]:
        """`class_names()` if the scan is done, else what the entry names promise."""
        if self.is_scanned:
            return self.class_names()
        names = (name for archive in self.archives for name in archive.names_by_path())
        return self.cached("names by path", lambda: list(dict.fromkeys([*names, *self._dex.definitions])))

    def locate(self, class_name: str) -> Location | None:
        """The entry that a listed class is loaded from. `module-info` is found too."""
        if self.is_scanned and class_name in self.facts.class_rows:
            return self.facts.location(self.facts.class_rows[class_name])
        # A scan without faults has seen every class, and searching many archives is slow.
        if self.is_scanned and not self.facts.faults and class_name != "module-info":
            return None
        found = self.locate_by_path(class_name)
        if found is None and class_name in self.facts.class_rows:
            return self.facts.location(self.facts.class_rows[class_name])
        return found

    def locate_library(self, class_name: str) -> Location | None:
        """The entry in `libs` that holds the class."""
        libraries = self._libraries
        if any(archive.is_loose_class for archive in libraries.archives):
            return libraries.locate(class_name)
        return libraries.locate_by_path(class_name)

    def find_class_bytes(self, class_name: str) -> bytes | None:
        """The class file from the listed archives, else from `libs`, else from the platform. DEX has none."""
        location = self.locate(class_name) or self.locate_library(class_name)
        if location is None:
            return platform_class(class_name, android=self.is_android)
        return None if location.is_dex else location.read()

    def class_bytes(self, class_name: str) -> bytes:
        data = self.find_class_bytes(class_name)
        if data is None and self.locate_dex(class_name):
            raise Unsupported(
                f"{class_name} is DEX code, and this needs a class file.",
                "Its tables, outline, smali and source can be read all the same.",
            )
        if data is None:
            raise ClassNotFound(f"No class {class_name} in {self.name}.")
        return data

    def declaration(self, class_name: str) -> Declaration | None:
        """Of a class from the listed archives, `libs` or the platform. None if it is missing or corrupt."""
        if class_name not in self._declarations:
            self._declarations[class_name] = self._declare(class_name)
        return self._declarations[class_name] or android_declaration(self, class_name)

    def keep_declarations(self, declarations: Iterable[Declaration]) -> None:
        """From a caller that has worked out many at one go."""
        self._declarations.update((one.name, one) for one in declarations)

    def lines(self, method: Symbol) -> set[int]:
        """The source lines that the method's code stems from; none where its class does not say."""
        try:
            if holder := self._dex_holder(method.owner):
                row = holder.facts.class_rows.get(method.owner)
                return set() if row is None else holder.facts.dex_lines(row, method)
            methods = ClassFile(self.class_bytes(method.owner)).methods
            found = (one for one in methods if (shown(one.name), shown(one.descriptor)) == method[1:])
            return {line for one in found if one.body for _, line in one.body.lines}
        except BadClass:
            return set()

    def is_edited(self, class_name: str) -> bool:
        """Whether the class differs from the one in its archive, so that attached source no longer fits."""
        return False

    @property
    def comments(self) -> Mapping[str, str]:
        """By symbol id."""
        return {}

    def read(self, entry: str) -> bytes:
        return self.classpath.entry(entry).read()

    @property
    def _dex(self) -> DexFiles:
        return self.cached("dex files", lambda: DexFiles(self.archives))

    @property
    def _libraries(self) -> Snapshot:
        return self.cached("libs", lambda: Snapshot(self.classpath, self.classpath.libs))

    def _dex_holder(self, class_name: str) -> Snapshot | None:
        """This snapshot or that of `libs`, whichever loads the class from a DEX."""
        definition = self.locate_dex(class_name)
        if definition is None:
            return None
        return self if definition.dex.location.archive in self.archives else self._libraries

    def _scan(self) -> Facts:
        from jarlab.index.scanning import scan

        return scan(self.archives)

    def _declare(self, class_name: str) -> Declaration | None:
        if self.is_scanned and class_name in self.facts.class_rows:
            return self.facts.declaration(self.facts.class_rows[class_name])
        if holder := self._dex_holder(class_name):
            row = holder.facts.class_rows.get(class_name)
            return None if row is None else holder.facts.declaration(row)
        try:
            data = self.find_class_bytes(class_name)
            return None if data is None else read_declaration(data)
        except (BadArchive, BadClass, LimitExceeded):
            return None

    def locate_by_path(self, class_name: str) -> Location | None:
        """As `locate`, but it never scans. A corrupt entry counts, so that reading it tells what is wrong."""
        if class_name not in self._by_path:
            self._by_path[class_name] = self._search_paths(class_name)
        return self._by_path[class_name]

    def _search_paths(self, class_name: str) -> Location | None:
        corrupt = None
        for archive in self.archives:
            for position in archive.places(class_name):
                location = Location(archive, position)
                try:
                    if dotted(ClassFile(location.read()).name) == class_name:
                        return location
                except (BadArchive, BadClass, LimitExceeded):
                    corrupt = corrupt or location
            for definition in self.dex_definitions(class_name) if archive.dex_entries else ():
                if definition.dex.location.archive is archive:
                    return definition.dex.location
        return corrupt
