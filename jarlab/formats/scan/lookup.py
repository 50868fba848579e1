"""The hash table behind interning."""

from __future__ import annotations

import cython
import numpy as np


class Lookup:
    """Maps 31-bit hashes to ids by linear probing. The caller compares the keys themselves.

    A slot holds the hash beside the id, so a probe that misses touches no other memory.
    """

    def __init__(self) -> None:
        self.count = 0
        self.mask = 255
        self.slots = np.zeros(self.mask + 1, np.int64).data

    def warm(self, hashed: int) -> None:
        """Start loading the slot from memory. Waiting for that is most of what a look-up costs."""
        if cython.compiled:
            prefetch(self.slots, hashed & self.mask)  # type: ignore[name-defined]  # noqa: F821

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
        self.slots = np.zeros(self.mask + 1, np.int64).data
        with cython.nogil:
            for index in range(len(old)):
                held = old[index]
                if held:
                    slot = held >> 32 & self.mask
                    while self.slots[slot]:
                        slot = slot + 1 & self.mask
                    self.slots[slot] = held
