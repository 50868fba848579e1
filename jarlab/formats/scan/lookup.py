"""The hash table behind interning."""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from jarlab.formats.scan.spans import prefetch_long


class Lookup:
    """Maps 31-bit hashes to ids by linear probing. The caller compares the keys themselves.

    A slot holds the hash beside the id, so a probe that misses touches no other memory. Waiting for memory
    is most of what a look-up costs, so a caller announces many with `warm`, and the waits overlap.
    """

    def __init__(self) -> None:
        self.count = self.waiting = 0
        self.coming = np.empty(1 << 12, np.int32).data
        self.mask = 255
        self.slots = np.zeros(self.mask + 1, np.int64).data

    def warm(self, hashed: int) -> int:
        """Start loading the slot from memory."""
        if cython.compiled and self.waiting < len(self.coming):
            prefetch_long(self.slots, hashed & self.mask, 8)
            self.coming[self.waiting] = hashed
            self.waiting += 1
        return 0

    def probable(self) -> int:
        """Take one of the `waiting` hashes, and give the id that it probably has, or else 0."""
        self.waiting -= 1
        hashed = self.coming[self.waiting]
        held = self.slots[hashed & self.mask]
        # A product, since a branch here would often be mispredicted, and then the waits do not overlap.
        return (held - 1 & 0x7FFFFFFF) * (held >> 32 == hashed) * (held != 0)

    def first(self, hashed: int) -> int:
        """The first slot that is empty or holds this hash."""
        return self.next(hashed, hashed - 1 & self.mask)

    def next(self, hashed: int, slot: int) -> int:
        while True:
            slot = slot + 1 & self.mask
            held = self.slots[slot]
            if held == 0 or held >> 32 == hashed:
                return slot

    def occupant(self, slot: int) -> int:
        """The id in the slot plus one, or 0 where it is empty."""
        return self.slots[slot] & 0x7FFFFFFF

    def occupy(self, slot: int, hashed: int) -> int:
        """Fill an empty slot with the next id, and give that id."""
        self.count += 1
        self.slots[slot] = hashed << 32 | self.count
        if self.count * 2 > self.mask:
            with cython.gil:
                self.reserve(self.count * 2)
        return self.count - 1

    def reserve(self, count: int) -> None:
        if count * 2 <= self.mask:
            return
        old = self.slots
        while count * 2 > self.mask:
            self.mask = self.mask * 2 + 1
        # Pages from `zeros` fault twice, when read and when written, and until then drop each prefetch.
        self.slots = np.full(self.mask + 1, 0, np.int64).data
        with cython.nogil:
            for index in range(len(old)):
                held = old[index]
                if held:
                    slot = held >> 32 & self.mask
                    while self.slots[slot]:
                        slot = slot + 1 & self.mask
                    self.slots[slot] = held
