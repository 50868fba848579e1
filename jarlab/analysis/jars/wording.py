"""The few phrases that every answer is made of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from jarlab.index.archive import Archive, Location
from jarlab.index.snapshot import Snapshot
from jarlab.sources.java_literals import visible
from jarlab.wording import listed


def clipped(text: str, length: int = 160) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def some(names: Iterable[str], most: int) -> str:
    return listed(map(clipped, names), most)


def safe_lines(lines: Iterable[str], otherwise: str = "") -> Iterator[str]:
    """Each stays one line, whatever names it quotes. `otherwise` stands in where there are none."""
    remaining = iter(lines)
    return map(visible, chain([next(remaining, otherwise)], remaining))


def prefix(snapshot: Snapshot, archive: Archive) -> str:
    """What goes before the name of one of its entries, so that `jar_read_entry` finds that very entry."""
    return f"{archive.label}!".removeprefix(f"{snapshot.archives[0].label}!")


def entry_path(snapshot: Snapshot, location: Location) -> str:
    return prefix(snapshot, location.archive) + location.name
