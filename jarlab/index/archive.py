"""One container on the class path, and where in it a class loader looks."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from jarlab import settings
from jarlab.errors import BadArchive
from jarlab.formats.containers import Container
from jarlab.formats.containers.detect import SingleDex
from jarlab.formats.containers.files import Directory, SingleFile
from jarlab.formats.manifest import MANIFEST_NAME, Manifest
from jarlab.index import apps

# Where Spring Boot jars, wars and jmods keep their classes.
_ROOTS = ("BOOT-INF/classes/", "WEB-INF/classes/", "", "classes/")
_VERSIONED = re.compile(r"((?:BOOT-INF/classes/|WEB-INF/classes/)?META-INF/versions/([1-9][0-9]{0,8})/)")
_FIRST_VERSIONED_RELEASE = 9

# The JVM also finds `Foo.class` under `Foo.class/`, which obfuscators use to pass it off as a folder.
_CLASS_SUFFIXES = (".class", ".class/")


class Archive:
    def __init__(
        self, container: Container, path: Path | None, parent: Archive | None, release: int | None
    ) -> None:
        self.container = container
        self.label = container.label
        """The `archive` column: `app.jar`, or `app.jar!BOOT-INF/lib/dep.jar`."""
        self.path = path
        """The file or directory; None for an archive within a zip."""
        self.parent = parent
        """The archive that bundles this one; None for one that the user named."""
        self.coordinates: str | None = None
        """Where the user named it by Maven coordinates, those."""
        self._release = release

    def __repr__(self) -> str:
        return f"<Archive {self.label}>"

    @cached_property
    def manifest(self) -> Manifest:
        """Empty where there is none, or where it cannot be read (`problems` then says so)."""
        index = self.container.find(MANIFEST_NAME)
        if index is None:
            names = enumerate(self.container.names)
            size = len(MANIFEST_NAME)
            index = next(
                (at for at, name in names if len(name) == size and name.upper() == MANIFEST_NAME), None
            )
        try:
            return Manifest() if index is None else Manifest(self.container.read(index))
        except BadArchive:
            return Manifest()

    @property
    def is_folder(self) -> bool:
        return isinstance(self.container, Directory)

    @cached_property
    def is_loose_class(self) -> bool:
        """Whether this is one class file, whose file name need say nothing about it."""
        return isinstance(self.container, SingleFile) and not self.is_loose_dex

    @property
    def is_loose_dex(self) -> bool:
        return isinstance(self.container, SingleDex)

    @cached_property
    def packaging(self) -> apps.Packaging | None:
        """Which kind of Android package this is, if any. Each has a manifest."""
        return None if isinstance(self.container, SingleFile) else apps.packaging(self.container)

    @property
    def is_android(self) -> bool:
        return self.packaging is not None or bool(self.dex_entries)

    @cached_property
    def modules(self) -> list[str]:
        """The folders of an aab's modules, `base` first."""
        return apps.bundle_modules(self.container) if self.packaging == "aab" else []

    @cached_property
    def dex_entries(self) -> list[int]:
        """The entries that Android would load as DEX, in its order."""
        if self.is_loose_dex:
            return [0]
        if self.is_loose_class or self.packaging == "aar":
            return []
        if self.packaging or self.class_entries or self.container.find("classes.dex") is not None:
            return apps.multidex_entries(self.container, [f"{name}/dex/" for name in self.modules] or [""])
        # Where nothing else is code, as in a folder of dumps, the DEX files are the point.
        names = self.container.names
        found = {name: index for index, name in enumerate(names) if name.endswith(".dex")}
        return [found[name] for name in sorted(found, key=lambda name: (name.count("/"), len(name), name))]

    @cached_property
    def class_entries(self) -> list[int]:
        """Every entry that claims to hold a class, shadowed ones too."""
        if self.is_loose_class:
            return [0]
        if self.is_loose_dex or self.packaging in ("apk", "aab"):
            return []
        sizes = self.container.sizes
        return [
            index
            for index, name in enumerate(self.container.names)
            if name.endswith(".class") or (name.endswith(".class/") and sizes[index])
        ]

    @cached_property
    def code_size(self) -> int:
        """The declared size of the class files and DEX that a scan would read."""
        sizes, largest = self.container.sizes, settings.ENTRY_SIZE.value
        return sum(sizes[index] for index in self.class_entries + self.dex_entries if sizes[index] <= largest)

    @cached_property
    def versions(self) -> dict[int, tuple[str, int]]:
        """The folder and the release of each entry under `META-INF/versions`."""
        matches = (
            (at, _VERSIONED.match(name))
            for at, name in enumerate(self.container.names)
            if "/versions/" in name
        )
        return {at: (match[1], int(match[2])) for at, match in matches if match}

    @cached_property
    def roots(self) -> list[str]:
        """The folders in which a class loader looks, in its order."""
        if self.manifest.get("Multi-Release", "").strip().lower() != "true":
            return list(_ROOTS)
        newest = self._release or max((release for _, release in self.versions.values()), default=0)
        folders = sorted(set(self.versions.values()), key=lambda folder: (-folder[1], folder[0]))
        return [
            *(name for name, release in folders if _FIRST_VERSIONED_RELEASE <= release <= newest),
            *_ROOTS,
        ]

    def places(self, class_name: str) -> list[int]:
        """The entries in which a class loader would look for the class, in its order."""
        if not self.class_entries:
            return []
        path = class_name.replace(".", "/")
        found = (
            self.container.find(root + path + suffix) for root in self.roots for suffix in _CLASS_SUFFIXES
        )
        return [index for index in found if index is not None]

    def is_out_of_release(self, index: int) -> bool:
        """Whether the entry is under a `META-INF/versions` folder that does not count."""
        return index in self.versions and self.versions[index][0] not in self.roots

    def names_by_path(self) -> list[str]:
        """The classes that the entry names promise. Only their bytes can confirm them."""
        return [self.name_by_path(index) for index in self.class_entries if not self.is_out_of_release(index)]

    def name_by_path(self, index: int) -> str:
        name = self.container.names[index]
        root = next((root for root in self.roots if root and name.startswith(root)), "")
        return name[len(root) :].rstrip("/").removesuffix(".class").replace("/", ".")


class Location(NamedTuple):
    """An entry of an archive."""

    archive: Archive
    position: int

    @property
    def name(self) -> str:
        return self.archive.container.names[self.position]

    @property
    def size(self) -> int:
        return self.archive.container.sizes[self.position]

    @property
    def is_dex(self) -> bool:
        """Whether Android would load it as DEX."""
        return self.position in self.archive.dex_entries

    def read(self) -> bytes:
        return self.archive.container.read(self.position)
