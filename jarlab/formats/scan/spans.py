"""Operations on a whole run of bytes, for the interpreted scanners. spans.pxi has their C twins.

With `dotted`, they read the slashes in `data` as dots.
"""

from __future__ import annotations


def copy_span(target: memoryview, at: int, source: memoryview, start: int, size: int) -> None:
    target[at : at + size] = source[start : start + size]


def same_span(kept: memoryview, at: int, data: memoryview, start: int, size: int, dotted: bool) -> bool:
    return kept[at : at + size].tobytes() == _read(data, start, size, dotted)


def mark_span(data: memoryview, start: int, size: int, dotted: bool) -> int:
    """A hash of 30 bits, and below them a bit that is set unless the bytes are ASCII."""
    read = _read(data, start, size, dotted)
    return (hash(read) & 0x3FFFFFFF) << 1 | (not read.isascii())


def prefetch_byte(cells: memoryview, at: int, size: int) -> None:
    """Compiled, this starts loading `at * size` bytes into `cells` from memory."""


prefetch_int = prefetch_long = prefetch_byte


def _read(data: memoryview, start: int, size: int, dotted: bool) -> bytes:
    read = data[start : start + size].tobytes()
    return read.replace(b"/", b".") if dotted else read
