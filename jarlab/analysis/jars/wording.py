"""The few phrases that every answer is made of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from jarlab.index.archive import Archive, Location
from jarlab.index.snapshot import Snapshot
from jarlab.sources.java_literals import visible


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def clipped(text: str, length: int = 160) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def some(names: Iterable[str], most: int) -> str:
    """`a, b and 3 more`."""
    listed = list(names)
    shown = ", ".join(map(clipped, listed[:most]))
    return shown if len(listed) <= most else f"{shown} and {len(listed) - most:,} more"


def safe_lines(lines: Iterable[str], otherwise: str = "") -> Iterator[str]:
    """Each stays one line, whatever names it quotes. `otherwise` stands in where there are none."""
    remaining = iter(lines)
    return map(visible, chain([next(remaining, otherwise)], remaining))


def prefix(snapshot: Snapshot, archive: Archive) -> str:
    """What goes before the name of one of its entries, so that `jar_read_entry` finds that very entry."""
    return f"{archive.label}!".removeprefix(f"{snapshot.archives[0].label}!")


def entry_path(snapshot: Snapshot, location: Location) -> str:
    return prefix(snapshot, location.archive) + location.name
