"""What becomes of each entry of an archive, and of the archives within it."""

from __future__ import annotations

import io
from collections import defaultdict
from typing import BinaryIO

from jarlab.editing.exporting import manifests, resources
from jarlab.editing.exporting.entry import Entry, with_folders
from jarlab.editing.exporting.literals import Literals
from jarlab.editing.exporting.packages import Packages
from jarlab.editing.snapshot import EditedSnapshot
from jarlab.errors import BadArchive, BadClass, Unsupported
from jarlab.formats.classfile.remap.editor import read_pool, this_class
from jarlab.formats.containers.detect import ARCHIVE_SUFFIXES
from jarlab.formats.containers.zip import STORED, Zip
from jarlab.formats.containers.zipwriter import Header, ZipWriter, copy_bytes, header_of, new_header
from jarlab.index.archive import Archive, Location
from jarlab.progress import Task, check_cancelled
from jarlab.wording import listed

_JAR_INDEX = "META-INF/INDEX.LIST"


class Rewriter:
    def __init__(self, snapshot: EditedSnapshot, task: Task) -> None:
        self.notices: list[str] = []
        self.changed_classes = 0
        self.literals = Literals(snapshot)
        self._snapshot, self._task = snapshot, task
        self._bundled: dict[Archive | None, list[Archive]] = defaultdict(list)
        for archive in snapshot.archives:
            self._bundled[archive.parent].append(archive)

    def entries(self, archive: Archive) -> list[Entry]:
        """In their order, with anything new beside what it stems from."""
        names, renamer = archive.container.names, self._snapshot.renamer
        entries = [Entry(name, Location(archive, index)) for index, name in enumerate(names)]
        packages = Packages(archive, renamer)
        self._rewrite_classes(archive, entries, packages)
        for inner in self._bundled[archive]:
            index = archive.container.find(inner.label[len(archive.label) + 1 :])
            if index is not None and not _is_whole(nested := self.entries(inner), inner):
                write(nested, buffer := io.BytesIO(), inner)
                entries[index] = entries[index]._replace(data=buffer.getvalue())
        if self._snapshot.state.classes:
            entries = [packages.follow(resources.follow(entry, renamer)) for entry in entries]
            _check_names(entries, archive)
            entries += self._copied_resources(archive, packages, entries)
        if not _is_whole(entries, archive):
            entries = self.without_seals(entries, archive, packages.moved)
        if not isinstance(archive.container, Zip):
            return with_folders(manifests.first(entries), set())
        # Spring finds the classes of a package through the folder's entry.
        if any(name.endswith("/") and not name.startswith("META-INF/") for name in names):
            untouched = with_folders([entry for entry in entries if entry.is_untouched], set())
            entries = with_folders(entries, {entry.name for entry in untouched})
        return entries

    def without_seals(self, entries: list[Entry], archive: Archive, moved: bool) -> list[Entry]:
        """Without what describes the archive as it was: its signature, and its index of packages."""
        if signature := [entry.name for entry in entries if manifests.is_signature(entry.name)]:
            entries = [manifests.unsigned(entry) for entry in entries if entry.name not in signature]
            self.notices.append(
                f"{archive.label} was signed, and the signature no longer fits. "
                f"Removed {listed(signature, 3)}. Sign it again with jarsigner if it must be signed."
            )
        if moved and any(entry.name == _JAR_INDEX for entry in entries):
            entries = [entry for entry in entries if entry.name != _JAR_INDEX]
            self.notices.append(f"Removed {_JAR_INDEX} from {archive.label}: it lists the old packages.")
        return entries

    def _rewrite_classes(self, archive: Archive, entries: list[Entry], packages: Packages) -> None:
        snapshot, unreadable = self._snapshot, []
        if not (snapshot.names or snapshot.state.patches or archive.is_loose_class):
            return
        for index in archive.class_entries:
            self._task.advance()
            location = Location(archive, index)
            try:
                data = location.read()
                rewritten, old = snapshot.rewritten(location, data), _class_name(location, data)
            except (BadArchive, BadClass):
                unreadable.append(location.name)
                continue
            rewritten, new = self.literals.follow(rewritten), snapshot.renamer.class_name(old)
            root, found, suffix = location.name.rpartition(old + ".class")
            name = location.name
            if archive.is_loose_class:
                name = new + ".class"
            elif found and root[-1:] in ("", "/") and suffix in ("", "/"):
                name = f"{root}{new}.class{suffix}"
                packages.note(root, old, new, data)
            changed = rewritten != data
            self.changed_classes += changed
            entries[index] = Entry(name, location, rewritten if changed else None)
        if unreadable:
            self.notices.append(
                f"Copied from {archive.label} unedited, as unreadable: {listed(unreadable, 3)}."
            )

    def _copied_resources(self, archive: Archive, packages: Packages, entries: list[Entry]) -> list[Entry]:
        taken = {entry.name for entry in entries}
        copies = [entry for entry in packages.copies.values() if entry.name not in taken]
        if copies:
            self.notices.append(
                f"Copied resources of {archive.label} to where their renamed classes look for them: "
                f"{listed([entry.name for entry in copies], 3)}."
            )
        if left := packages.left_behind():
            self.notices.append(
                f"These resources of {archive.label} stay in a package whose classes have all moved: "
                f"{listed(left, 3)}. Code that finds them relative to its class no longer will."
            )
        return copies


def write(entries: list[Entry], file: BinaryIO, like: Archive | None) -> None:
    """`like` is the archive that the entries stand for."""
    model = like.container if like and isinstance(like.container, Zip) else None
    if like and model and _is_whole(entries, like):
        copy_bytes(model.blob, 0, model.blob.size, file)
        return
    writer = ZipWriter(file, model)
    for entry in entries:
        check_cancelled()
        origin = entry.origin
        if origin is None or not isinstance(source := origin.archive.container, Zip):
            writer.add(_fresh_header(entry.name), entry.read())
            continue
        header = header_of(source, origin.position)
        header = header if entry.name == origin.name else header.named(entry.name)
        if entry.data is None:
            writer.copy(header, source, origin.position)
        else:
            writer.add(header, entry.data)
    writer.close()


def _class_name(location: Location, data: bytes) -> str:
    """The name that the entry promises, if the class holds that text. That spares reading its pool."""
    promised = location.name.removesuffix(".class")
    if data.find(len(promised).to_bytes(2) + promised.encode("utf-8", "replace")) > 0:
        return promised
    return this_class(read_pool(data))


def _fresh_header(name: str) -> Header:
    # Spring Boot reads a nested jar in place, and cannot if it is compressed.
    header = new_header(name)
    return header._replace(method=STORED) if name.lower().endswith(ARCHIVE_SUFFIXES) else header


def _is_whole(entries: list[Entry], archive: Archive) -> bool:
    return len(entries) == len(archive.container.names) and all(entry.is_untouched for entry in entries)


def _check_names(entries: list[Entry], archive: Archive) -> None:
    """The rules of renaming see only the classes that are loaded, and not those of other releases."""
    origins: dict[str, str] = {}
    for name, origin, _ in entries:
        if origin and origins.setdefault(name, origin.name) != origin.name:
            raise Unsupported(
                f"In {archive.label}, both {origins[name]} and {origin.name} would become {name}.",
                "Give the class another name. Nothing was written.",
            )
