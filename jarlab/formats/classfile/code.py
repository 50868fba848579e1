"""A method's body: the Code attribute (JVMS 4.7.3) and its instructions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from jarlab.errors import BadClass
from jarlab.formats.classfile.attributes import Attributed
from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.opcodes import ARRAY_TYPES, OPCODES, Opcode, Operands
from jarlab.formats.classfile.pool import ConstantPool

# The layout and size of what follows an opcode, where that is fixed.
_LAYOUTS = {
    Operands.BYTE: (">b", 1),
    Operands.SHORT: (">h", 2),
    Operands.INCREMENT: (">Bb", 2),
    Operands.BRANCH: (">h", 2),
    Operands.FAR_BRANCH: (">i", 4),
    Operands.INTERFACE_METHOD: (">HBx", 4),
    Operands.CALL_SITE: (">Hxx", 4),
    Operands.DIMENSIONS: (">HB", 3),
    **dict.fromkeys((Operands.LOCAL, Operands.NEAR_CONSTANT, Operands.ARRAY_TYPE), (">B", 1)),
    **dict.fromkeys((Operands.CONSTANT, Operands.FIELD, Operands.METHOD, Operands.CLASS), (">H", 2)),
}
_WIDE_LAYOUTS = {Operands.LOCAL: (">H", 2), Operands.INCREMENT: (">Hh", 4)}
"""Every form that names a local variable has one."""
_IMPLIED_SLOTS = {one.code: int(one.name[-1]) for one in OPCODES if one.name[1:-1] in ("load_", "store_")}


class Instruction(NamedTuple):
    offset: int
    opcode: Opcode
    operands: tuple[int, ...] = ()
    """As `opcode.operands` describes them. Targets count from the start of the code."""
    cases: tuple[tuple[int, int], ...] = ()
    """A switch's keys, each with its target."""
    wide: bool = False

    @property
    def slot(self) -> int | None:
        """The local variable that it uses, whether an operand or the opcode itself says which."""
        opcode = self.opcode
        return self.operands[0] if opcode.operands in _WIDE_LAYOUTS else _IMPLIED_SLOTS.get(opcode.code)

    @property
    def targets(self) -> tuple[int, ...]:
        """Where it can jump to."""
        if self.opcode.operands in _JUMPS:
            return (*self.operands, *[target for _, target in self.cases])
        return ()


_JUMPS = (Operands.BRANCH, Operands.FAR_BRANCH, Operands.TABLE_SWITCH, Operands.LOOKUP_SWITCH)


class Handler(NamedTuple):
    start: int
    end: int
    target: int
    type: str | None
    """None catches everything."""


class LocalVariable(NamedTuple):
    slot: int
    name: str
    descriptor: str
    start: int
    end: int


class Body(Attributed):
    """The instructions are `size` bytes from byte `start` of the class file."""

    def __init__(self, cursor: Cursor, pool: ConstantPool, problems: list[str]) -> None:
        self.max_stack, self.max_locals, self.size = cursor.unpack(">HHI", 8)
        self.start = cursor.skip(self.size)
        self.handlers = [
            Handler(start, end, target, pool.class_name(caught) if caught else None)
            for start, end, target, caught in cursor.u2_rows(4)
        ]
        super().__init__(cursor, pool, problems)

    @cached_property
    def lines(self) -> list[tuple[int, int]]:
        """Pairs of offset and source line, by offset."""
        tables = self.read_all("LineNumberTable", lambda cursor, _: cursor.u2_rows(2))
        return sorted(((offset, line) for table in tables for offset, line in table), key=lambda row: row[0])

    @cached_property
    def local_variables(self) -> list[LocalVariable]:
        return [local for table in self.read_all("LocalVariableTable", _read_locals) for local in table]

    def instructions(self) -> Iterator[Instruction]:
        cursor = Cursor(self.pool.data, self.start, self.start + self.size, "The code")
        while cursor.position < cursor.end:
            offset = cursor.position - self.start
            try:
                instruction = _read_instruction(cursor, offset)
            except BadClass as error:
                raise BadClass(f"At offset {offset}: {error.message}") from None
            yield instruction


def _read_locals(cursor: Cursor, pool: ConstantPool) -> list[LocalVariable]:
    return [
        LocalVariable(slot, pool.utf8(name), pool.utf8(descriptor), start, start + length)
        for start, length, name, descriptor, slot in cursor.u2_rows(5)
    ]


def _read_opcode(cursor: Cursor) -> Opcode:
    code = cursor.u1()
    if code >= len(OPCODES):
        raise BadClass(f"There is no opcode {code:#x}.")
    return OPCODES[code]


def _read_instruction(cursor: Cursor, offset: int) -> Instruction:
    opcode = _read_opcode(cursor)
    form = opcode.operands
    if form is Operands.NONE:
        return Instruction(offset, opcode)
    if form is Operands.WIDE:
        opcode = _read_opcode(cursor)
        if opcode.operands not in _WIDE_LAYOUTS:
            raise BadClass(f"There is no wide {opcode.name}.")
        return Instruction(offset, opcode, cursor.unpack(*_WIDE_LAYOUTS[opcode.operands]), wide=True)
    if form not in _LAYOUTS:
        return _read_switch(cursor, offset, opcode)
    operands = cursor.unpack(*_LAYOUTS[form])
    if form in _JUMPS:
        operands = (offset + operands[0],)
    elif form is Operands.ARRAY_TYPE and operands[0] not in ARRAY_TYPES:
        raise BadClass(f"There is no array type {operands[0]}.")
    return Instruction(offset, opcode, operands)


def _read_switch(cursor: Cursor, offset: int, opcode: Opcode) -> Instruction:
    cursor.skip(-(offset + 1) % 4)
    table = opcode.operands is Operands.TABLE_SWITCH
    default, first = cursor.unpack(">ii", 8)
    count = cursor.unpack(">i", 4)[0] - first + 1 if table else 2 * first
    if count < 0:
        raise BadClass(f"The {opcode.name} has a negative number of cases.")
    values = cursor.unpack(f">{count}i", 4 * count)
    cases = enumerate(values, first) if table else zip(values[::2], values[1::2], strict=True)
    return Instruction(
        offset, opcode, (offset + default,), tuple((key, offset + jump) for key, jump in cases)
    )
