"""One pass over the instructions of a code_item."""

from __future__ import annotations

import cython

from jarlab.errors import BadClass, JarlabError, Unsupported
from jarlab.formats.dex.opcodes import OPCODES, QUICKENED
from jarlab.formats.scan.dex_lines import DexLines
from jarlab.formats.scan.dex_pool import DexPool
from jarlab.formats.scan.dex_sites import CallSites
from jarlab.formats.scan.dex_values import DexValues
from jarlab.formats.scan.kinds import (
    BITS32,
    BITS64,
    CALL_INTERFACE,
    CALL_SPECIAL,
    CALL_STATIC,
    CALL_VIRTUAL,
    FIELD_STATIC,
    FIELD_WRITE,
    IN_CODE,
    IN_SWITCH,
    USE_ARRAY,
    USE_CAST,
    USE_CATCH,
    USE_INSTANCEOF,
    USE_LITERAL,
    USE_NEW,
)
from jarlab.formats.scan.records import Records

_NOTHING, _CALL, _CALL_SITE, _FIELD, _TYPE, _STRING, _NUMBER, _OPERAND, _SWITCH, _ARRAY = range(10)

# What to write for the instructions whose names start so, and the kind to write. The first that fits counts.
_ACTIONS = (
    (("invoke-virtual", "invoke-polymorphic"), _CALL, CALL_VIRTUAL),
    (("invoke-super", "invoke-direct"), _CALL, CALL_SPECIAL),
    ("invoke-static", _CALL, CALL_STATIC),
    ("invoke-interface", _CALL, CALL_INTERFACE),
    ("invoke-custom", _CALL_SITE, 0),
    ("iget", _FIELD, 0),
    ("iput", _FIELD, FIELD_WRITE),
    ("sget", _FIELD, FIELD_STATIC),
    ("sput", _FIELD, FIELD_STATIC | FIELD_WRITE),
    ("const-class", _TYPE, USE_LITERAL),
    ("check-cast", _TYPE, USE_CAST),
    ("instance-of", _TYPE, USE_INSTANCEOF),
    ("new-instance", _TYPE, USE_NEW),
    (("new-array", "filled-new-array"), _TYPE, USE_ARRAY),
    ("const-string", _STRING, 0),
    ("const-method", _NOTHING, 0),
    ("const", _NUMBER, 0),
    ("packed-switch", _SWITCH, 1),
    ("sparse-switch", _SWITCH, 2),
    ("fill-array-data", _ARRAY, 3),
)


def _plan() -> bytes:
    """For each opcode its size in code units, which is 0 where it is unused, its action and its kind."""
    plan = bytearray(3 * 256)
    for code, opcode in OPCODES.items():
        fitting = [(action, kind) for names, action, kind in _ACTIONS if opcode.name.startswith(names)]
        otherwise = (_OPERAND if opcode.format in ("22s", "22b") else _NOTHING, opcode.format == "22s")
        plan[3 * code : 3 * code + 3] = (opcode.size, *(fitting[0] if fitting else otherwise))
    return bytes(plan)


_PLAN = _plan()


class DexCode:
    def __init__(self, records: Records, pool: DexPool, values: DexValues) -> None:
        self.records = records
        self.pool = pool
        self.values = values
        self.lines = DexLines(pool)
        self.sites = CallSites(records, pool, values)
        self.plan = memoryview(_PLAN)
        self.start = self.end = 0

    def scan(self, position: int, with_lines: bool) -> int:
        size = self.pool.u4(position + 12)
        self.start = at = position + 16
        self.end = self.start + 2 * size
        self.pool.check(self.start, 2 * size)
        self.pool.spend(2 * size)
        self.lines.load(self.pool.u4(position + 8) if with_lines else 0, size)
        while at < self.end:
            self.values.offset = (at - self.start) >> 1
            opcode = self.pool.u1(at)
            length = self.plan[3 * opcode] if opcode else self._payload_size(at)
            if length == 0:
                with cython.gil:
                    raise _unknown(opcode, self.values.offset)
            if at + 2 * length > self.end:
                raise BadClass(f"The instruction at offset {self.values.offset} runs past the end.")
            if self.plan[3 * opcode + 1] != _NOTHING:
                self.values.line = self.lines.advance(self.values.offset)
                self._instruction(opcode, at)
            at += 2 * length
        self._catches(self.end + 2 * (size & 1), self.pool.u2(position + 6))
        self.values.offset = self.values.line = -1
        return 0

    def _instruction(self, opcode: int, at: int) -> int:
        action = self.plan[3 * opcode + 1]
        kind = self.plan[3 * opcode + 2]
        if action == _CALL:
            callee = self.pool.method(self.pool.u2(at + 2))
            self.records.calls.add(self.values.member, callee, kind, self.values.offset, self.values.line, 0)
        elif action == _FIELD:
            self._field(self.pool.u2(at + 2), kind)
        elif action == _NUMBER:
            self._constant(opcode, at)
        elif action == _TYPE:
            self.values.type(self.pool.u2(at + 2), kind)
        elif action == _STRING:
            index = self.pool.u2(at + 2) if opcode == 0x1A else self.pool.u4(at + 2)
            self.values.string(self.pool.string(index), IN_CODE)
        elif action == _OPERAND:
            operand = self.pool.s2(at + 2) if kind else self.pool.s2(at + 2) >> 8
            self.values.number(BITS32, operand, 0, IN_CODE)
        elif action == _SWITCH:
            self._switch(self._payload(at, kind), kind == 1)
        elif action == _ARRAY:
            self._array(self._payload(at, kind))
        else:
            self.sites.invoke(self.pool.u2(at + 2))
        return 0

    def _field(self, index: int, flags: int) -> int:
        field = self.pool.field(index)
        if flags & FIELD_WRITE:
            self.pool.writers[index] = self.values.member
        return self.records.field_refs.add(
            self.values.member, field, flags, self.values.offset, self.values.line, 0
        )

    def _constant(self, opcode: int, at: int) -> int:
        if opcode == 0x12:  # const/4
            return self.values.number(BITS32, self.pool.s2(at) >> 12, 0, IN_CODE)
        if opcode == 0x18:  # const-wide
            return self.values.number(BITS64, self.pool.s4(at + 2), self.pool.s4(at + 6), IN_CODE)
        if opcode == 0x19:  # const-wide/high16
            return self.values.number(BITS64, 0, self.pool.s2(at + 2) * 0x10000, IN_CODE)
        if opcode == 0x15:  # const/high16
            return self.values.number(BITS32, self.pool.s2(at + 2) * 0x10000, 0, IN_CODE)
        value = self.pool.s2(at + 2) if opcode in (0x13, 0x16) else self.pool.s4(at + 2)
        if opcode < 0x16:
            return self.values.number(BITS32, value, 0, IN_CODE)
        return self.values.number(BITS64, value, value >> 31, IN_CODE)

    def _payload_size(self, at: int) -> int:
        """In code units. A payload starts as a nop does, with its kind in the high byte."""
        kind = self.pool.u1(at + 1)
        if kind == 1:
            return 4 + 2 * self.pool.u2(at + 2)
        if kind == 2:
            return 2 + 4 * self.pool.u2(at + 2)
        return 4 + ((self.pool.u2(at + 2) * self.pool.u4(at + 4) + 1) >> 1) if kind == 3 else 1

    def _payload(self, at: int, kind: int) -> int:
        payload = at + 2 * self.pool.s4(at + 2)
        if (
            not self.start <= payload < self.end
            or self.pool.u2(payload) != kind << 8
            or payload + 2 * self._payload_size(payload) > self.end
        ):
            raise BadClass(f"The instruction at offset {self.values.offset} has no payload where it points.")
        return payload

    def _switch(self, payload: int, is_packed: bool) -> int:
        count = self.pool.u2(payload + 2)
        self.pool.spend(2 * count)
        for case in range(count):
            if not is_packed:
                self.values.number(BITS32, self.pool.s4(payload + 4 + 4 * case), 0, IN_SWITCH)
            # The gaps between the cases lead to the next instruction, which is the default.
            elif self.pool.s4(payload + 8 + 4 * case) != 3:
                key = self.pool.u4(payload + 4) + case
                self.values.number(BITS32, (key & 0x7FFFFFFF) - ((key >> 31 & 1) << 31), 0, IN_SWITCH)
        return 0

    def _array(self, payload: int) -> int:
        width = self.pool.u2(payload + 2)
        count = self.pool.u4(payload + 4)
        if width not in (1, 2, 4, 8):
            raise BadClass(f"An array's elements claim {width} bytes each.")
        self.pool.spend(count)
        for element in range(count):
            at = payload + 8 + width * element
            if width == 8:
                self.values.number(BITS64, self.pool.s4(at), self.pool.s4(at + 4), IN_CODE)
            elif width == 4:
                self.values.number(BITS32, self.pool.s4(at), 0, IN_CODE)
            else:
                value = self.pool.s2(at) if width == 2 else (self.pool.u1(at) ^ 0x80) - 0x80
                self.values.number(BITS32, value, 0, IN_CODE)
        return 0

    def _catches(self, tries: int, count: int) -> int:
        self.pool.spend(2 * count)
        for item in range(count):
            self.pool.at = tries + 8 * count + self.pool.u2(tries + 8 * item + 6)
            # A negative count says that a catch-all follows, which names no type.
            typed = self.pool.sleb()
            for _ in range(max(typed, -typed)):
                self.pool.spend(2)
                caught = self.pool.uleb()
                self.values.offset = self.pool.uleb()
                if self.start + 2 * self.values.offset >= self.end:
                    raise BadClass("An exception handler lies past the end of its method.")
                self.values.line = self.lines.line_at(self.values.offset)
                self.values.type(caught, USE_CATCH)
        return 0


def _unknown(opcode: int, offset: int) -> JarlabError:
    if opcode not in QUICKENED:
        return BadClass(f"It has the unknown opcode 0x{opcode:02x} at offset {offset}.")
    return Unsupported(
        f"It has quickened code ({QUICKENED[opcode]} at offset {offset}), as in an odex or vdex file.",
        "Undo that with `baksmali deodex`, or open the APK that it came from.",
    )
