# cython: wraparound=True
"""Big-endian reads that cannot leave their part of the file."""

from __future__ import annotations

import struct

from jarlab.errors import BadClass


class Cursor:
    """Reads `data[position:end]`. `what` names that part in errors."""

    __slots__ = ("data", "end", "position", "what")

    def __init__(self, data: bytes, position: int, end: int, what: str) -> None:
        self.data, self.position, self.end, self.what = data, position, end, what

    def skip(self, count: int) -> int:
        """Pass over `count` bytes, and say where they start."""
        start = self.position
        if start + count > self.end:
            raise BadClass(f"{self.what} ends at byte {self.end:,}, before its content does.")
        self.position = start + count
        return start

    def u1(self) -> int:
        return self.data[self.skip(1)]

    def u2(self) -> int:
        start = self.skip(2)
        return self.data[start] << 8 | self.data[start + 1]

    def u4(self) -> int:
        return self.u2() << 16 | self.u2()

    def unpack(self, layout: str, size: int) -> tuple[int, ...]:
        return struct.unpack_from(layout, self.data, self.skip(size))

    def u2_list(self) -> tuple[int, ...]:
        """A count, and that many values."""
        count = self.u2()
        return self.unpack(f">{count}H", 2 * count)

    def u2_rows(self, width: int) -> list[tuple[int, ...]]:
        """A count, and that many rows of `width` values."""
        start = self.skip(2 * width * self.u2())
        return list(struct.iter_unpack(f">{width}H", self.data[start : self.position]))
