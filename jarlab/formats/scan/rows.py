"""A table of 32-bit integers that grows."""

from __future__ import annotations

import cython
import numpy as np
from numpy.typing import NDArray


class Rows:
    def __init__(self, columns: str) -> None:
        self.columns = tuple(columns.split())
        self.width = len(self.columns)
        self.count = 0
        self.capacity = 0
        self.store = np.empty(0, np.int32)
        self.cells = self.store.data

    def add(self, a: int, b: int, c: int, d: int, e: int, f: int) -> int:
        """Append a row and give its number. Values beyond the table's width are dropped."""
        if self.count == self.capacity:
            with cython.gil:
                self.reserve(max(64, self.capacity * 2))
        at = self.count * self.width
        # The store has room to spare past its last row, which saves a branch for each column.
        self.cells[at] = a
        self.cells[at + 1] = b
        self.cells[at + 2] = c
        self.cells[at + 3] = d
        self.cells[at + 4] = e
        self.cells[at + 5] = f
        self.count += 1
        return self.count - 1

    def get(self, row: int, column: int) -> int:
        return self.cells[row * self.width + column]

    def set(self, row: int, column: int, value: int) -> int:
        self.cells[row * self.width + column] = value
        return 0

    def array(self) -> NDArray[np.void]:
        """The rows so far, as a structured array that shares their memory."""
        return self.store[: self.count * self.width].view([(name, np.int32) for name in self.columns])

    def reserve(self, capacity: int) -> None:
        if capacity <= self.capacity:
            return
        self.capacity = capacity
        store = np.empty(self.capacity * self.width + 6, np.int32)
        store[: self.count * self.width] = self.store[: self.count * self.width]
        self.store = store
        self.cells = store.data
