"""Line numbers, from the state machine in a debug_info_item."""

from __future__ import annotations

from jarlab.formats.scan.dex_pool import DexPool
from jarlab.formats.scan.records import Records
from jarlab.formats.scan.rows import Rows


class DexLines:
    def __init__(self, pool: DexPool) -> None:
        self.pool = pool
        self.entries = Rows("offset line")
        self.passed = self.line = 0

    def load(self, position: int, size: int) -> int:
        """Fill `entries` for `size` code units. R8 gives many methods one stream, longer than they need."""
        self.entries.count = self.passed = 0
        self.line = -1
        if position == 0:
            return 0
        self.pool.at = position
        line = self.pool.uleb()
        for _ in range(self.pool.uleb()):
            self.pool.spend(1)
            self.pool.uleb()
        offset = 0
        while offset < size:
            self.pool.spend(1)
            opcode = self.pool.byte()
            if opcode >= 0x0A:
                line += (opcode - 0x0A) % 15 - 4
                offset += (opcode - 0x0A) // 15
                if offset < size:
                    self.entries.add(offset, line & 0x7FFFFFFF, 0, 0, 0, 0)
            elif opcode == 0x00:  # DBG_END_SEQUENCE
                break
            elif opcode == 0x01:  # DBG_ADVANCE_PC
                offset += self.pool.uleb()
            elif opcode == 0x02:  # DBG_ADVANCE_LINE
                line += self.pool.sleb()
            elif opcode not in (0x07, 0x08):  # All but the prologue and epilogue marks have operands.
                for _ in range(opcode if opcode <= 0x04 else 1):
                    self.pool.uleb()
        return 0

    def advance(self, offset: int) -> int:
        """As `line_at`, and quicker, for offsets that only rise."""
        while self.passed < self.entries.count and self.entries.get(self.passed, 0) <= offset:
            self.line = self.entries.get(self.passed, 1)
            self.passed += 1
        return self.line

    def line_at(self, offset: int) -> int:
        """-1 before the first entry."""
        low = 0
        high = self.entries.count
        while low < high:
            middle = (low + high) >> 1
            if self.entries.get(middle, 0) <= offset:
                low = middle + 1
            else:
                high = middle
        return self.entries.get(low - 1, 1) if low else -1


def method_lines(data: bytes, header: int, code: int) -> set[int]:
    """The lines of the code_item at that offset."""
    pool = DexPool(Records())
    pool.use(data, header)
    pool.budget = len(data)
    lines = DexLines(pool)
    lines.load(pool.u4(code + 8), pool.u4(code + 12))
    return set(lines.entries.array()["line"].tolist())
