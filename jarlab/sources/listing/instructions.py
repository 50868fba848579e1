"""A method's body in a listing: instructions, labels, lines, handlers and variables."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict

from jarlab.errors import BadClass
from jarlab.formats.classfile import Body, Instruction, LocalVariable, Operands
from jarlab.formats.classfile.opcodes import ARRAY_TYPES
from jarlab.sources.code_writer import comment_text
from jarlab.sources.listing.operands import OperandWriter, name_token

_OPCODE_COLUMN = " " * 9


def write_body(out: OperandWriter, body: Body) -> None:
    instructions = list(body.instructions())
    boundaries = {instruction.offset for instruction in instructions} | {body.size}
    labels = {target for instruction in instructions for target in instruction.targets}
    labels.update(offset for handler in body.handlers for offset in handler[:3])
    if stray := labels - boundaries:
        raise BadClass(f"A jump or handler names offset {min(stray)}, where no instruction starts.")
    variables = [v for v in body.local_variables if v.start in boundaries and v.end in boundaries]
    labels.update(offset for variable in variables for offset in (variable.start, variable.end))
    lines, slots = defaultdict(list), defaultdict(list)
    for offset, line in body.lines:
        lines[offset].append(line)
    for variable in sorted(variables, key=lambda variable: variable.start):
        slots[variable.slot].append(variable)

    out.write(f"  .limit stack {body.max_stack}\n  .limit locals {body.max_locals}\n")
    ends = [instruction.offset for instruction in instructions[1:]] + [body.size]
    for instruction, end in zip(instructions, ends, strict=False):
        offset = instruction.offset
        if offset in labels:
            out.write(f"  L{offset}:\n")
        for line in lines.get(offset, ()):
            out.write(f"  .line {line}\n")
        out.write(f"{offset:7}: {'wide ' if instruction.wide else ''}{instruction.opcode.name}")
        if instruction.operands:
            out.write(" ")
            try:
                _operands(out, instruction)
            except BadClass as error:
                raise BadClass(f"At offset {offset}: {error.message}") from None
        out.write(f"{_variable_note(instruction, end, slots) if slots else ''}\n")
    if body.size in labels:
        out.write(f"  L{body.size}:\n")
    _tables(out, body, variables)


def _tables(out: OperandWriter, body: Body, variables: list[LocalVariable]) -> None:
    for handler in body.handlers:
        out.write("  .catchall" if handler.type is None else "  .catch ")
        if handler.type is not None:
            out.class_name(handler.type)
        out.write(f" from L{handler.start} to L{handler.end} using L{handler.target}\n")
    for variable in variables:
        out.write(f"  .var {variable.slot} {name_token(variable.name)}:")
        out.descriptor(variable.descriptor)
        out.write(f" from L{variable.start} to L{variable.end}\n")


def _operands(out: OperandWriter, instruction: Instruction) -> None:
    pool, first = out.parsed.pool, instruction.operands[0]
    match instruction.opcode.operands:
        case Operands.FIELD | Operands.METHOD | Operands.INTERFACE_METHOD:
            out.member(pool.member(first), instruction.opcode.name)
        case Operands.BRANCH | Operands.FAR_BRANCH:
            out.write(f"L{first}")
        case Operands.NEAR_CONSTANT | Operands.CONSTANT:
            out.constant(pool.constant(first), _OPCODE_COLUMN)
        case Operands.CLASS:
            out.class_name(pool.class_name(first))
        case Operands.DIMENSIONS:
            out.class_name(pool.class_name(first))
            out.write(f" {instruction.operands[1]}")
        case Operands.CALL_SITE:
            out.dynamic(pool.dynamic(first), _OPCODE_COLUMN)
        case Operands.ARRAY_TYPE:
            out.write(ARRAY_TYPES[first])
        case Operands.TABLE_SWITCH | Operands.LOOKUP_SWITCH:
            out.write("{\n")
            for key, target in instruction.cases:
                out.write(f"{_OPCODE_COLUMN}  case {key}: L{target}\n")
            out.write(f"{_OPCODE_COLUMN}  default: L{first}\n{_OPCODE_COLUMN}}}")
        case _:
            out.write(" ".join(map(str, instruction.operands)))


def _variable_note(instruction: Instruction, end: int, slots: dict[int, list[LocalVariable]]) -> str:
    """Each slot's variables are in the order of their starts."""
    slot = instruction.slot
    if slot is None or slot not in slots:
        return ""
    # A variable's range begins only after the store that initialises it.
    offset = end if "store" in instruction.opcode.name else instruction.offset
    begun = bisect_right(slots[slot], offset, key=lambda variable: variable.start)
    if begun and instruction.offset < slots[slot][begun - 1].end:
        return f"  // {comment_text(slots[slot][begun - 1].name)}"
    return ""
