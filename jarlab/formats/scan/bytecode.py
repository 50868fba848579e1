"""One pass over a method's instructions (JVMS 4.7.3 and 6.5)."""

from __future__ import annotations

import numpy as np

from jarlab.errors import BadClass
from jarlab.formats.scan.constants import Constants
from jarlab.formats.scan.kinds import (
    CALL_INTERFACE,
    CALL_SPECIAL,
    CALL_STATIC,
    CALL_VIRTUAL,
    DOUBLE,
    FIELD_STATIC,
    FIELD_WRITE,
    FLOAT,
    IN_CODE,
    IN_SWITCH,
    INT,
    LONG,
    USE_ARRAY,
    USE_CAST,
    USE_CATCH,
    USE_INSTANCEOF,
    USE_NEW,
)
from jarlab.formats.scan.literals import Literals
from jarlab.formats.scan.records import Records

# The length of each instruction, sixteen opcodes a line. Zero: variable, or no instruction.
_LENGTHS = bytes.fromhex(
    "01010101010101010101010101010101"
    "02030203030202020202010101010101"
    "01010101010101010101010101010101"
    "01010101010102020202020101010101"
    "01010101010101010101010101010101"
    "01010101010101010101010101010101"
    "01010101010101010101010101010101"
    "01010101010101010101010101010101"
    "01010101030101010101010101010101"
    "01010101010101010103030303030303"
    "03030303030303030302000001010101"
    "01010303030303030305050302030101"
    "03030101000403030505"
).ljust(256, b"\0")

# Constants, iinc, and the instructions that name a member or a class.
_WRITING = frozenset([*range(0x02, 0x15), 0x84, *range(0xB2, 0xBC), 0xBD, 0xC0, 0xC1, 0xC5])
_PLAIN_LENGTHS = bytes(0 if opcode in _WRITING else length for opcode, length in enumerate(_LENGTHS))
# Loads, stores and iinc.
_HAS_SLOT = bytes(0x15 <= opcode <= 0x19 or 0x36 <= opcode <= 0x3A or opcode == 0x84 for opcode in range(256))


class Bytecode:
    def __init__(self, records: Records, pool: Constants, literals: Literals) -> None:
        self.records = records
        self.pool = pool
        self.literals = literals
        self.lengths = memoryview(_LENGTHS)
        self.plain_lengths = memoryview(_PLAIN_LENGTHS)
        self.has_slot = memoryview(_HAS_SLOT)
        self.lines = np.empty(1 << 16, np.int32).data

    def scan(self, position: int) -> int:
        """Read a Code attribute's body, and give the size of its code."""
        size = self.pool.u4(position + 4)
        if not 0 < size < 1 << 16:
            raise BadClass(f"A method claims {size} bytes of code.")
        start = position + 8
        handlers = self.pool.skip(start, size) + 2
        handler_count = self.pool.u2(handlers - 2)
        self._load_lines(handlers + 8 * handler_count, size)
        self.records.methods.set(self.records.methods.count - 1, 5, self._instructions(start, size))
        for handler in range(handlers, handlers + 8 * handler_count, 8):
            target = self.pool.u2(handler + 4)
            if self.pool.u2(handler + 6):
                self.literals.offset = target
                self.literals.line = self.lines[target] if target < size else -1
                self.literals.type(self.pool.u2(handler + 6), USE_CATCH)
        self.literals.offset = self.literals.line = -1
        return size

    def _instructions(self, start: int, size: int) -> int:
        """Give a hash of opcodes and slots. Two counts follow the code, so four bytes past it may be read."""
        line = -1
        digest = offset = 0
        while offset < size:
            stated = self.lines[offset]
            line = stated if stated >= 0 else line
            self.lines[offset] = line
            opcode = self.pool.data[start + offset]
            # Arithmetic, since a branch on the opcode would often be mispredicted.
            slot = self.has_slot[opcode] * (255 * opcode + self.pool.data[start + offset + 1])
            # ldc_w is ldc in a larger pool.
            digest = (digest * 0x2545F491 + (0x12 if opcode == 0x13 else opcode) + slot + 1) & 0x7FFFFFFF
            length = self.plain_lengths[opcode]
            if length == 0:
                self.literals.line = line
                self.literals.offset = offset
                length = self._instruction(start + offset)
            offset += length
        if offset > size:
            raise BadClass("An instruction runs past the end of its method.")
        return digest

    def _operand(self, at: int) -> int:
        return self.pool.data[at + 1] << 8 | self.pool.data[at + 2]

    def _load_lines(self, position: int, size: int) -> int:
        for offset in range(size):
            self.lines[offset] = -1
        count = self.pool.u2(position)
        position += 2
        for _ in range(count):
            end = self.pool.skip(position + 6, self.pool.u4(position + 2))
            if self.pool.spells(self.pool.u2(position), b"LineNumberTable"):
                for entry in range(position + 8, min(end, position + 8 + 4 * self.pool.u2(position + 6)), 4):
                    self.lines[self.pool.u2(entry)] = self.pool.u2(entry + 2)
            position = end
        return 0

    def _instruction(self, at: int) -> int:
        """Write the rows for one instruction, and give its length."""
        opcode = self.pool.data[at]
        if opcode <= 0x14:
            self._push(opcode, at)
        elif opcode == 0x84:  # iinc
            self._increment((self.pool.data[at + 2] ^ 0x80) - 0x80)
        elif opcode >= 0xB2:
            self._reference(opcode, at)
        if self.lengths[opcode]:
            return self.lengths[opcode]
        if opcode in (0xAA, 0xAB):
            return self._switch(opcode == 0xAA, at)
        if opcode != 0xC4:  # wide
            raise BadClass(f"A method has the unknown opcode {opcode} at offset {self.literals.offset}.")
        if self.pool.data[at + 1] != 0x84:
            return 4
        self._increment((self.pool.u2(at + 4) ^ 0x8000) - 0x8000)
        return 6

    def _push(self, opcode: int, at: int) -> int:
        if opcode >= 0x12:  # ldc, ldc_w, ldc2_w
            self.literals.constant(
                self.pool.data[at + 1] if opcode == 0x12 else self._operand(at), IN_CODE, 0
            )
        elif opcode == 0x11:  # sipush
            self.literals.number(INT, (self._operand(at) ^ 0x8000) - 0x8000, 0, IN_CODE)
        elif opcode == 0x10:  # bipush
            self.literals.number(INT, (self.pool.data[at + 1] ^ 0x80) - 0x80, 0, IN_CODE)
        elif opcode >= 0x0E:  # dconst_0, dconst_1
            self.literals.number(DOUBLE, 0, 0x3FF00000 if opcode == 0x0F else 0, IN_CODE)
        elif opcode >= 0x0B:  # fconst_0 to fconst_2
            self.literals.number(FLOAT, 0 if opcode == 0x0B else (opcode - 0x0C + 127) << 23, 0, IN_CODE)
        elif opcode >= 0x09:  # lconst_0, lconst_1
            self.literals.number(LONG, opcode - 0x09, 0, IN_CODE)
        elif opcode >= 0x02:  # iconst_m1 to iconst_5
            self.literals.number(INT, opcode - 0x03, 0, IN_CODE)
        return 0

    def _increment(self, amount: int) -> int:
        # `i++` and `i--` spell no literal.
        return 0 if amount in (1, -1) else self.literals.number(INT, amount, 0, IN_CODE)

    def _reference(self, opcode: int, at: int) -> int:
        if opcode <= 0xB5:  # getstatic, putstatic, getfield, putfield
            field = self.pool.member(self._operand(at), False)
            flags = (FIELD_WRITE if opcode & 1 else 0) | (FIELD_STATIC if opcode <= 0xB3 else 0)
            self.records.field_refs.add(
                self.literals.member, field, flags, self.literals.offset, self.literals.line, 0
            )
        elif opcode == 0xB6:
            self._call(at, CALL_VIRTUAL)
        elif opcode == 0xB7:
            self._call(at, CALL_SPECIAL)
        elif opcode == 0xB8:
            self._call(at, CALL_STATIC)
        elif opcode == 0xB9:
            self._call(at, CALL_INTERFACE)
        elif opcode == 0xBA:
            self.literals.invoke_dynamic(self._operand(at))
        elif opcode == 0xBB:
            self.literals.type(self._operand(at), USE_NEW)
        elif opcode in (0xBD, 0xC5):  # anewarray, multianewarray
            self.literals.type(self._operand(at), USE_ARRAY)
        elif opcode == 0xC0:
            self.literals.type(self._operand(at), USE_CAST)
        elif opcode == 0xC1:
            self.literals.type(self._operand(at), USE_INSTANCEOF)
        return 0

    def _call(self, at: int, kind: int) -> int:
        callee = self.pool.member(self._operand(at), True)
        return self.records.calls.add(
            self.literals.member, callee, kind, self.literals.offset, self.literals.line, 0
        )

    def _switch(self, is_table: bool, at: int) -> int:
        # The operands are aligned to four bytes from the start of the code.
        operands = at + 4 - (self.literals.offset & 3)
        first = self.pool.s4(operands + 4)
        count = self.pool.s4(operands + 8) - first + 1 if is_table else first
        if not 0 <= count < 1 << 14:
            raise BadClass(f"A switch claims {count} cases.")
        for case in range(count):
            if not is_table:
                self.literals.number(INT, self.pool.s4(operands + 8 + 8 * case), 0, IN_SWITCH)
            # A table fills the gaps between its cases with the default's target.
            elif self.pool.u4(operands + 12 + 4 * case) != self.pool.u4(operands):
                self.literals.number(INT, first + case, 0, IN_SWITCH)
        return operands + (12 + 4 * count if is_table else 8 + 8 * count) - at
