"""From what a user names to open archives: paths, `a.jar!b.jar`, and what they bundle."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePath

from jarlab import settings
from jarlab.errors import BadArchive, EntryNotFound, FileNotFound, InvalidParams, Unsupported, did_you_mean
from jarlab.formats.containers import Container
from jarlab.formats.containers.blob import FileBlob
from jarlab.formats.containers.detect import ARCHIVE_SUFFIXES, open_container
from jarlab.formats.containers.files import Directory
from jarlab.index.archive import Archive
from jarlab.index.bundles import bundled_entries
from jarlab.progress import Task


def split_source(source: str) -> tuple[Path, str]:
    """The file that `a.jar!b.jar` starts with, and the rest. A file's own name may hold a `!`."""
    if not source or "\0" in source:
        raise InvalidParams(f"{source!r} is not a path.", "Give the path of an archive or a directory.")
    source = os.path.expanduser(source)
    cuts = [len(source), *(at for at in reversed(range(len(source))) if source[at] == "!")]
    for cut in cuts:
        if os.path.exists(source[:cut]):
            return Path(os.path.abspath(source[:cut])), source[cut + 1 :]
    if source.startswith(("http://", "https://")):
        raise InvalidParams(f"{source} is a URL.", "Download the file first, or give Maven coordinates.")
    missing = Path(os.path.abspath(source[: cuts[-1]]))
    if os.path.islink(missing):
        raise FileNotFound(f"{missing} is a link that leads to no file.")
    if folders := [part.parent for part in (missing, *missing.parents) if _is_pattern(part)]:
        raise FileNotFound(
            f"There is no file {missing}, and patterns are not expanded.",
            f"Give the folder {folders[-1]} for all the jars in it, or name each file.",
        )
    try:
        neighbours = [name for name in os.listdir(missing.parent) if name.endswith(missing.suffix)]
    except OSError:
        neighbours = []
    raise FileNotFound(
        f"There is no file {missing}.",
        did_you_mean(missing.name, neighbours)
        or "Give a path, or Maven coordinates as group:artifact:version.",
    )


def _is_pattern(path: Path) -> bool:
    return ("*" in path.name or "?" in path.name) and not os.path.exists(path)


class Opener:
    """Opens the archives of one class path, and holds them to the limits together."""

    def __init__(self, release: int | None) -> None:
        self.release = release
        self.containers: list[Container] = []
        """All that were opened, so that they can be closed, after a failure too."""
        self._entries = 0
        self._bytes = 0
        self._task = Task("Opening archives")

    def open(self, sources: Sequence[tuple[Path, str]]) -> list[Archive]:
        """The named archives, each followed by those that it bundles."""
        archives: list[Archive] = []
        labels = distinct_labels([path for path, _ in sources])
        with self._task:
            for path, within in dict.fromkeys(sources):
                archive = self._admit(self._open_path(path, labels[path]), path, None)
                depth, inner = 0, within
                while inner := inner.strip("/!"):
                    index, inner = _next_step(archive, inner)
                    depth += 1
                    archive = self._open_entry(archive, index, depth)
                archive.parent = None
                self._collect(archive, depth, archives)
        return archives

    def _open_path(self, path: Path, label: str) -> Container:
        return Directory(path, label) if path.is_dir() else open_container(FileBlob(path), label, path.name)

    def _open_entry(self, outer: Archive, index: int, depth: int) -> Archive:
        name = outer.container.names[index]
        label = f"{outer.label}!{name}"
        settings.NESTING.check(depth, f"The depth of {label}")
        self._spend(outer.container.sizes[index], outer)
        blob = outer.container.open(index)
        self._spend(max(0, blob.size - outer.container.sizes[index]), outer)
        path = blob.path if isinstance(blob, FileBlob) else None
        return self._admit(open_container(blob, label, name.rpartition("/")[2]), path, outer)

    def _admit(self, container: Container, path: Path | None, parent: Archive | None) -> Archive:
        self.containers.append(container)
        self._entries += len(container.names)
        settings.ARCHIVES.check(len(self.containers), f"With {container.label}, the number of archives")
        settings.ENTRIES.check(self._entries, f"With {container.label}, the number of entries")
        self._task.advance()
        return Archive(container, path, parent, self.release)

    def _collect(self, archive: Archive, depth: int, archives: list[Archive]) -> None:
        archives.append(archive)
        self._spend(archive.code_size, archive)
        bundled = bundled_entries(archive)
        count = len(self.containers) + len(bundled)
        settings.ARCHIVES.check(count, f"With those in {archive.label}, the number of archives")
        for index in bundled:
            try:
                nested = self._open_entry(archive, index, depth + 1)
            except (BadArchive, Unsupported) as error:
                archive.container.report(archive.container.names[index], error.code, error.message)
            else:
                self._collect(nested, depth + 1, archives)

    def _spend(self, size: int, archive: Archive) -> None:
        self._bytes += size
        settings.TOTAL_SIZE.check(
            self._bytes, f"With {archive.label}, the inflated size of classes and archives"
        )


def _next_step(archive: Archive, inner: str) -> tuple[int, str]:
    """The entry that `inner` starts with, and what follows it."""
    for cut in [len(inner), *(at for at in reversed(range(len(inner))) if inner[at] == "!")]:
        index = archive.container.find(inner[:cut])
        if index is not None:
            return index, inner[cut + 1 :]
    wanted = inner.partition("!")[0]
    nested = [name for name in archive.container.names if name.lower().endswith(ARCHIVE_SUFFIXES)]
    listed = f"Its archives include {', '.join(nested[:5])}." if nested else "It holds no archives."
    raise EntryNotFound(f"No entry {wanted} in {archive.label}.", did_you_mean(wanted, nested) or listed)


def distinct_labels(paths: Sequence[PurePath]) -> dict[PurePath, str]:
    """File names, with as many of their folders as tell them apart."""
    depths = dict.fromkeys(paths, 1)
    while True:
        labels = {path: "/".join(path.parts[-depth:]) for path, depth in depths.items()}
        counts = Counter(labels.values())
        clashing = [path for path in depths if counts[labels[path]] > 1 and depths[path] < len(path.parts)]
        if not clashing:
            return {
                path: os.fsencode(label).decode("utf-8", "backslashreplace") for path, label in labels.items()
            }
        for path in clashing:
            depths[path] += 1
