"""An entry of the archive that is being written."""

from __future__ import annotations

from typing import NamedTuple

from jarlab.index.archive import Location


class Entry(NamedTuple):
    name: str
    origin: Location | None
    """What it takes its time and attributes from, and its content unless there is `data`."""
    data: bytes | None = None

    @property
    def is_untouched(self) -> bool:
        return self.data is None and self.origin is not None and self.name == self.origin.name

    def read(self) -> bytes:
        if self.data is None and self.origin:
            return self.origin.read()
        return self.data or b""


def with_folders(entries: list[Entry], known: set[str]) -> list[Entry]:
    """With an entry for each folder that is not in `known`, before the first thing in it."""
    result: list[Entry] = []
    known = known | {entry.name for entry in entries}
    for entry in entries:
        missing = []
        folder = entry.name.rstrip("/")
        while (folder := folder.rpartition("/")[0]) and folder + "/" not in known:
            known.add(folder + "/")
            missing.append(Entry(folder + "/", None, b""))
        result += (*reversed(missing), entry)
    return result
