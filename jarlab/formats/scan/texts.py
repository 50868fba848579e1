"""The string pool: each distinct text once, as UTF-8, laid out as Arrow lays out strings."""

from __future__ import annotations

import cython
import numpy as np
from numpy.typing import NDArray

from jarlab.errors import LimitExceeded
from jarlab.formats.scan.lookup import Lookup

if not cython.compiled:
    from jarlab.formats.scan.spans import copy_span, mark_span, prefetch_byte, same_span


class Texts:
    """Reads modified UTF-8 from `source` and gives each text a number, in order of first sight."""

    def __init__(self) -> None:
        self.lookup = Lookup()
        self.count = 0
        self.data = np.empty(1 << 12, np.uint8).data
        self.offsets = np.zeros(1 << 8, np.int32).data
        self.use(b"")

    def reserve(self, count: int, size: int) -> None:
        self.lookup.reserve(count)
        self._grow(min(size, 1 << 30) // 2)

    def use(self, source: bytes | memoryview) -> None:
        self.source = memoryview(source)

    def warm(self, start: int, end: int) -> int:
        """Make a coming look-up of this text quicker, and give its mark for `add_marked`."""
        mark = mark_span(self.source, start, end - start, False)
        self.lookup.warm(mark >> 1)
        return mark

    def warm_known(self) -> int:
        """After many calls of `warm`, start loading the texts that they will be compared with."""
        while self.lookup.waiting:
            prefetch_byte(self.data, self.offsets[self.lookup.probable()], 1)
        return 0

    def add(self, start: int, end: int) -> int:
        return self.add_marked(start, end, mark_span(self.source, start, end - start, False), False)

    def add_class_name(self, start: int, end: int) -> int:
        """As `add`, with dots for slashes."""
        return self.add_marked(start, end, mark_span(self.source, start, end - start, True), True)

    def add_marked(self, start: int, end: int, mark: int, dotted: bool) -> int:
        # ASCII is compared where it stands. Anything else is first spelled as the pool would hold it.
        is_ascii = not mark & 1
        at = self.offsets[self.count]
        size = end - start
        if not is_ascii:
            size = self._stage(start, end, False, dotted) - at
            mark = mark_span(self.data, at, size, False)
        slot = self.lookup.first(mark >> 1)
        while self.lookup.occupant(slot):
            text = self.lookup.occupant(slot) - 1
            other = self.offsets[text]
            if self.offsets[text + 1] - other == size and (
                same_span(self.data, other, self.source, start, size, dotted)
                if is_ascii
                else same_span(self.data, other, self.data, at, size, False)
            ):
                return text
            slot = self.lookup.next(mark >> 1, slot)
        if is_ascii:
            self._stage(start, end, True, dotted)
        self.count += 1
        self.offsets[self.count] = at + size
        return self.lookup.occupy(slot, mark >> 1)

    def arrays(self) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
        """Text `n` is `data[offsets[n] : offsets[n + 1]]`."""
        offsets = np.asarray(self.offsets)[: self.count + 1]
        return offsets, np.asarray(self.data)[: offsets[self.count]]

    def _stage(self, start: int, end: int, is_ascii: bool, dotted: bool) -> int:
        """Write the text after the last one in the pool, and give where it stops."""
        at = self.offsets[self.count]
        size = end - start
        # No input byte yields more than three: a stray one becomes U+FFFD.
        if at + 3 * size >= len(self.data) or self.count + 1 == len(self.offsets):
            with cython.gil:
                self._grow(at + 3 * size)
        stop = at + size
        if is_ascii:
            copy_span(self.data, at, self.source, start, size)
        else:
            stop = self._transcode(start, end, at)
        for index in range(at, stop if dotted else at):
            if self.data[index] == ord("/"):
                self.data[index] = ord(".")
        return stop

    def _transcode(self, position: int, end: int, at: int) -> int:
        """What `mutf8.shown(mutf8.decode(...))` gives, as UTF-8."""
        while position < end:
            size = self._unit_size(position, end)
            point = self._unit(position, size)
            position += size
            if point >> 10 == 0x36 and position < end and self._unit_size(position, end) == 3:
                low = self._unit(position, 3)
                if low >> 10 == 0x37:
                    point = 0x10000 + ((point & 0x3FF) << 10 | low & 0x3FF)
                    position += 3
            at = self._put_escape(point, at) if point >> 11 == 0x1B else self._put(point, at)
        return at

    def _unit_size(self, position: int, end: int) -> int:
        lead = self.source[position]
        size = 2 if lead >> 5 == 0b110 else 3 if lead >> 4 == 0b1110 else 1
        for at in range(position + 1, position + size):
            if at >= end or self.source[at] >> 6 != 0b10:
                return 1
        return size

    def _unit(self, position: int, size: int) -> int:
        lead = self.source[position]
        if size == 1:
            return lead if lead < 0x80 else 0xFFFD
        unit = lead & 0x7F >> size
        for at in range(position + 1, position + size):
            unit = unit << 6 | self.source[at] & 0x3F
        return unit

    def _put(self, point: int, at: int) -> int:
        if point < 0x80:
            self.data[at] = point
            return at + 1
        size = 2 if point < 0x800 else 3 if point < 0x10000 else 4
        for index in range(size - 1, 0, -1):
            self.data[at + index] = 0x80 | point & 0x3F
            point >>= 6
        self.data[at] = 0xF00 >> size & 0xFF | point
        return at + size

    def _put_escape(self, surrogate: int, at: int) -> int:
        self.data[at] = ord("\\")
        self.data[at + 1] = ord("u")
        for index in range(4):
            digit = surrogate >> 12 - 4 * index & 0xF
            self.data[at + 2 + index] = ord("0") + digit if digit < 10 else ord("a") + digit - 10
        return at + 6

    def _grow(self, needed: int) -> None:
        if needed >= 0x7FFFFFFF:
            raise LimitExceeded("The classes hold over 2 GiB of distinct text.", "Open fewer at a time.")
        if needed >= len(self.data):
            self.data = _longer(self.data, min(needed * 2, 0x7FFFFFFF), self.offsets[self.count]).data
        if self.count + 1 == len(self.offsets):
            self.offsets = _longer(self.offsets, len(self.offsets) * 2, len(self.offsets)).data


def _longer(cells: memoryview, size: int, used: int) -> NDArray[np.generic]:
    old = np.asarray(cells)
    new = np.empty(size, old.dtype)
    new[:used] = old[:used]
    return new
