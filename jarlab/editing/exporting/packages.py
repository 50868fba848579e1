"""What must follow when classes leave their package: `module-info`, and the resources beside them."""

from __future__ import annotations

import posixpath
from collections import defaultdict

from jarlab.editing.exporting.entry import Entry
from jarlab.errors import BadArchive, BadClass
from jarlab.formats.classfile.pool import Tag
from jarlab.formats.classfile.remap import Renamer
from jarlab.formats.classfile.remap.editor import read_pool
from jarlab.formats.classfile.remap.modules import follow_packages
from jarlab.index.archive import Archive, Location

_NOT_RESOURCES = ("/", ".class", ".java", ".kt", ".scala", ".groovy", "/package.html")


class Packages:
    """Is told of each class in one archive."""

    def __init__(self, archive: Archive, renamer: Renamer) -> None:
        self.moved = False
        self.copies: dict[str, Entry] = {}
        """The resources that renamed classes look for. The originals stay, for those who know their path."""
        self._archive, self._renamer = archive, renamer
        self._targets: dict[str, dict[str, None]] = defaultdict(dict)
        self._roots: set[str] = set()
        self._resources: dict[str, dict[str, int]] = defaultdict(dict)
        """By folder: the files in it and below it, by their relative names."""
        for index, name in enumerate(archive.container.names):
            if not name.endswith(_NOT_RESOURCES) and "META-INF/" not in name:
                for start in (0, *(at + 1 for at, char in enumerate(name) if char == "/")):
                    self._resources[name[:start]][name[start:]] = index

    def note(self, root: str, old: str, new: str, data: bytes) -> None:
        (package, _, own), (new_package, _, new_own) = old.rpartition("/"), new.rpartition("/")
        self._targets[package][new_package] = None
        self._roots.add(root)
        self.moved |= package != new_package
        beside = self._resources.get(_folder(root, package))
        if old == new or not beside:
            return
        # By convention, as Foo.fxml and the bundle Foo_de.properties are found from the name of Foo.
        wanted = {
            name: new_own + name[len(own) :] for name in beside if name.startswith((own + ".", own + "_"))
        }
        if package != new_package and b"getResource" in data:
            pool = read_pool(data)
            texts = [str(pool.constant(index)) for index in pool.indexes(Tag.STRING)]
            for name in sorted(beside.keys() & map(posixpath.normpath, texts)):
                self._copy(beside[name], _folder(root, new_package) + name)
        for name, new_name in wanted.items():
            if "/" not in name:
                self._copy(beside[name], _folder(root, new_package) + new_name)

    def follow(self, entry: Entry) -> Entry:
        """A remapped `module-info` names each package's main heir. This adds the other heirs."""
        if not self.moved or entry.name.rpartition("/")[2] != "module-info.class":
            return entry
        moves: dict[str, dict[str, None]] = defaultdict(dict)
        for package, targets in self._targets.items():
            moves[self._renamer.package_name(package)].update(targets)
        try:
            data = entry.read()
            followed = follow_packages(data, {name: list(filter(None, to)) for name, to in moves.items()})
        except (BadArchive, BadClass):
            return entry
        return entry if followed is data else entry._replace(data=followed)

    def left_behind(self) -> list[str]:
        copied = {entry.origin.position for entry in self.copies.values() if entry.origin}
        emptied = (
            package for package, targets in self._targets.items() if package and package not in targets
        )
        return sorted(
            folder + name
            for folder in (_folder(root, package) for package in emptied for root in self._roots)
            for name, index in self._resources.get(folder, {}).items()
            if "/" not in name and index not in copied
        )

    def _copy(self, index: int, name: str) -> None:
        self.copies.setdefault(name, Entry(name, Location(self._archive, index)))


def _folder(root: str, package: str) -> str:
    return f"{root}{package}/" if package else root
