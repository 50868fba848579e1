"""A quick look into an archive that is not open, for a class, a package or a bundled jar."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from jarlab import settings
from jarlab.analysis.patterns import path_matcher
from jarlab.errors import BadArchive, FileNotFound, LimitExceeded, SourceChanged
from jarlab.formats import dexheader
from jarlab.formats.containers.blob import Blob, FileBlob
from jarlab.formats.containers.detect import CODE_SUFFIXES
from jarlab.formats.containers.zip import Zip
from jarlab.formats.containers.zipdirectory import locate
from jarlab.formats.mutf8 import shown
from jarlab.index.dexfiles import UNREADABLE
from jarlab.progress import check_cancelled

SUFFIXES = (*CODE_SUFFIXES, ".aab")

_LOADED_DEX = re.compile(r"([^/]+/dex/)?classes\d*\.dex")
_CLASS_ROOT = re.compile(r"^(((BOOT|WEB)-INF/)?classes|META-INF/versions/\d+)/")


class Looker:
    def __init__(self, query: str) -> None:
        self._is_named = path_matcher(query)
        self._wanted = shown(query).removesuffix(".class").replace("/", ".").replace("$", ".").lower()
        self._glob = path_matcher(self._wanted.replace(".", "/")) if re.search(r"[*?]", query) else None
        # Most jars are ruled out by one look through the raw bytes of their directory.
        last = "" if re.search(r"[\[{]", query) else self._wanted.rpartition(".")[2]
        self._word = max(re.findall(r"[a-z0-9_]+", last), key=len, default="")
        self._archives = self._entries = self._bytes = 0
        self.unread: list[str] = []
        """The archives that may hold what is wanted, for all that can be told."""

    def into(self, path: Path, *, classes: bool) -> list[tuple[str, str]]:
        """For each hit, what follows `path` in its name, as `!lib/a.jar` does, and the class or package."""
        self._archives = self._entries = self._bytes = 0
        hits: list[tuple[str, str]] = []
        try:
            with closing(FileBlob(path)) as blob:
                # Those before a failure stay in the list.
                hits.extend(self._hits(blob, path, "", classes, 0))
        except (BadArchive, FileNotFound, LimitExceeded, SourceChanged):
            self.unread.append(str(path))
        return hits

    def _hits(
        self, blob: Blob, path: Path, within: str, classes: bool, depth: int
    ) -> Iterator[tuple[str, str]]:
        extent = locate(blob)
        if not extent:
            raise BadArchive(f"{path}{within} is no zip.")
        directory = blob.read(extent.start, extent.size).lower()
        classes_may_fit = classes and (self._word.encode() in directory or b"classes.dex" in directory)
        may_bundle = any(suffix.encode() in directory for suffix in SUFFIXES)
        archive = Zip(blob, extent, path.name) if classes_may_fit or may_bundle else None
        holds = self._held(archive) if archive and classes_may_fit else ""
        if holds or (within and self._is_named(within.rpartition("/")[2].rpartition("!")[2])):
            yield within, holds
        if archive is None:
            return
        self._entries += len(archive.names)
        for index, name in enumerate(archive.names if may_bundle else ()):
            if name.lower().endswith(SUFFIXES):
                inner = f"{within}!{shown(name)}"
                try:
                    nested = self._open(archive, index, depth + 1)
                    yield from self._hits(nested, path, inner, classes, depth + 1)
                except BadArchive:
                    self.unread.append(f"{path}{inner}")

    def _open(self, archive: Zip, index: int, depth: int) -> Blob:
        """Each file is held to the limits that opening it would have."""
        check_cancelled()
        self._archives += 1
        settings.NESTING.check(depth, "The depth")
        settings.ENTRIES.check(self._entries, "The number of entries")
        settings.ARCHIVES.check(self._archives, "The number of archives")
        blob = archive.open(index)
        self._bytes += blob.size
        settings.TOTAL_SIZE.check(self._bytes, "The inflated size of archives")
        return blob

    def _held(self, archive: Zip) -> str:
        """The class that fits best, else the package of that name."""
        entries = (name for name in archive.names if name.endswith(".class"))
        names = {_CLASS_ROOT.sub("", name[:-6]).replace("/", ".") for name in entries}
        plain = {name: f".{name.lower().replace('$', '.')}" for name in (*names, *_dex_classes(archive))}
        if classes := [name for name, spelled in plain.items() if self._fits(spelled)]:
            best = min(classes, key=lambda name: ("$" in name, len(name), name))
            return best + (f" and {len(classes) - 1:,} more" if classes[1:] else "")
        is_package = any(spelled.startswith(f".{self._wanted}.") for spelled in plain.values())
        return f"package {self._wanted}" if is_package else ""

    def _fits(self, spelled: str) -> bool:
        return self._glob(spelled.replace(".", "/")) if self._glob else spelled.endswith(f".{self._wanted}")


def _dex_classes(archive: Zip) -> Iterator[str]:
    for position, entry in enumerate(archive.names):
        if _LOADED_DEX.fullmatch(entry):
            with suppress(*UNREADABLE):
                data = archive.read(position)
                for header in dexheader.header_offsets(data, entry):
                    yield from filter(None, dexheader.class_names(data, header))
