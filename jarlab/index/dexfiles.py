"""The DEX files of a class path and the classes that each defines, found without a scan."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from jarlab.errors import BadArchive, LimitExceeded, Unsupported
from jarlab.formats import dexheader
from jarlab.index.archive import Archive, Location
from jarlab.progress import check_cancelled

UNREADABLE = (BadArchive, LimitExceeded, Unsupported)
"""What reading an entry as DEX may raise. Such an entry gets no file id, and a row in `problems`."""


class LoadedDex(NamedTuple):
    file_id: int
    """Counts from 0, in load order. Those in `libs` are counted apart."""
    location: Location
    header: int
    """Where its header stands in the entry: 0, but for the later ones in a 041 container."""

    def read(self) -> bytes:
        """The whole entry, from whose start every offset counts. It is inflated anew each time."""
        return self.location.read()


class Definition(NamedTuple):
    dex: LoadedDex
    class_def: int


class DexFiles:
    def __init__(self, archives: Sequence[Archive]) -> None:
        self.files: list[LoadedDex] = []
        """By file id."""
        self.definitions: dict[str, list[Definition]] = {}
        """By class name, in load order. A class whose members are corrupt is here too."""
        for archive in archives:
            for position in archive.dex_entries:
                check_cancelled()
                self._add(Location(archive, position))

    def _add(self, location: Location) -> None:
        try:
            data = location.read()
            headers = dexheader.header_offsets(data, location.name)
        except UNREADABLE:
            return
        for header in headers:
            dex = LoadedDex(len(self.files), location, header)
            self.files.append(dex)
            for class_def, name in enumerate(dexheader.class_names(data, header)):
                if name is not None:
                    self.definitions.setdefault(name, []).append(Definition(dex, class_def))
