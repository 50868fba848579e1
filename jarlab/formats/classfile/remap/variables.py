"""Naming parameters and locals. A class without debug tables gets rows, since decompilers read those."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from jarlab.formats.access import STATIC
from jarlab.formats.classfile.code import Body, Instruction
from jarlab.formats.classfile.model import ClassFile, Method
from jarlab.formats.classfile.opcodes import ARRAY_TYPES, Operands
from jarlab.formats.classfile.pool import Tag
from jarlab.formats.classfile.remap.editor import Editor, counted, u2
from jarlab.formats.classfile.remap.renamer import LocalName
from jarlab.formats.descriptors import PRIMITIVE_LETTERS
from jarlab.formats.slots import parameter_slots

_TABLE, _TYPE_TABLE = "LocalVariableTable", "LocalVariableTypeTable"
_OBJECT = "Ljava/lang/Object;"
_STORED = {"i": "I", "l": "J", "f": "F", "d": "D", "a": _OBJECT}
_LOADED = {Tag.STRING: "Ljava/lang/String;", Tag.CLASS: "Ljava/lang/Class;"}
# A variable's scope opens after its first store, which takes at most this many bytes.
_LONGEST_STORE = 4


class _Store(NamedTuple):
    offset: int
    end: int
    slot: int
    descriptor: str


def name_variables(data: bytes, names: Mapping[int, Sequence[LocalName]]) -> bytes:
    """`names` are by the method's position in the class."""
    class_file = ClassFile(data)
    editor = Editor(class_file.pool)
    for position, variables in names.items():
        method = class_file.methods[position]
        parameters = parameter_slots(method.descriptor, static=bool(method.access & STATIC))
        attributes = {attribute.name: editor.copy(attribute) for attribute in method.attributes}
        if method.body:
            attributes["Code"] = _code(editor, method, method.body, parameters, variables)
        if method.parameters or not method.body:
            attributes["MethodParameters"] = _method_parameters(editor, method, parameters, variables)
        editor.replace(method.name_offset + 4, method.end, counted(list(attributes.values())))
    return editor.finish()


def _method_parameters(
    editor: Editor, method: Method, parameters: dict[int, str], variables: Sequence[LocalName]
) -> bytes:
    new = {variable.slot: variable.name for variable in variables if variable.start <= 0}
    old = method.parameters if len(method.parameters) == len(parameters) else [(None, 0)] * len(parameters)
    rows = []
    for slot, (old_name, flags) in zip(parameters, old, strict=True):
        name = new.get(slot, old_name)
        rows.append(u2(editor.text(name) if name else 0, flags))
    return editor.attribute("MethodParameters", bytes([len(rows)]) + b"".join(rows))


def _code(
    editor: Editor, method: Method, body: Body, parameters: dict[int, str], variables: Sequence[LocalName]
) -> bytes:
    tables = {
        name: [list(row) for rows in body.read_all(name, lambda cursor, _: cursor.u2_rows(5)) for row in rows]
        for name in (_TABLE, _TYPE_TABLE)
    }
    taken = {*parameters, *(row[4] for row in tables[_TABLE])}
    variables = [*_placeholders(body, parameters, variables, taken), *variables]
    for variable in variables:
        scopes = _scopes(tables[_TABLE], variable)
        for row in (*tables[_TABLE], *tables[_TYPE_TABLE]):
            if row[4] == variable.slot and row[0] in scopes:
                row[2] = editor.text(variable.name)
        if not scopes and (found := _new_scope(body, parameters, variable, variables)):
            start, end, descriptor = found
            row = [start, end - start, editor.text(variable.name), editor.text(descriptor), variable.slot]
            tables[_TABLE].append(row)
    attributes = [editor.copy(attribute) for attribute in body.attributes if attribute.name not in tables]
    attributes += [
        editor.attribute(name, counted([u2(*row) for row in rows])) for name, rows in tables.items() if rows
    ]
    head = editor.data[body.start - 8 : body.start + body.size + 2 + 8 * len(body.handlers)]
    return editor.attribute("Code", head + counted(attributes))


def _placeholders(
    body: Body, parameters: dict[int, str], variables: Sequence[LocalName], taken: set[int]
) -> Iterator[LocalName]:
    """Vineflower gives a slot's first local the name of a later one, unless it has a row of its own."""
    for slot in sorted({variable.slot for variable in variables} - taken):
        stores = [store for store in _stores(body, parameters) if store.slot == slot]
        if stores[1:] and all(one.start >= stores[1].offset for one in variables if one.slot == slot):
            yield LocalName(slot, stores[0].end, f"var{slot}")


def _scopes(rows: list[list[int]], variable: LocalName) -> set[int]:
    """Where those rows start that stand for the variable."""
    own = [(start, start + length) for start, length, _, _, slot in rows if slot == variable.slot]
    if variable.start < 0:
        return {start for start, _ in own}
    around = {start for start, end in own if start <= variable.start < end}
    return around or {start for start, _ in own if 0 <= start - variable.start <= _LONGEST_STORE}


def _new_scope(
    body: Body, parameters: dict[int, str], variable: LocalName, others: Sequence[LocalName]
) -> tuple[int, int, str] | None:
    """It lasts until the slot is taken by another named variable, or by a value of another type."""
    stores = [store for store in _stores(body, parameters) if store.slot == variable.slot]
    if variable.slot in parameters and variable.start <= 0:
        first = _Store(-1, 0, variable.slot, parameters[variable.slot])
    else:
        earlier = [store for store in stores if store.offset <= variable.start]
        if not stores:
            return None
        first = earlier[-1] if earlier else stores[0]
    named = [other.start for other in others if other.slot == variable.slot and other is not variable]
    descriptor = first.descriptor
    for store in stores:
        if store.offset <= first.offset:
            continue
        if any(store.offset <= start <= store.end for start in named):
            return first.end, store.offset, descriptor
        if first.end and descriptor == _OBJECT and store.descriptor[0] in "L[":
            descriptor = store.descriptor
        elif first.end and not _fits(store.descriptor, descriptor):
            return first.end, store.offset, descriptor
    return (first.end, body.size, descriptor) if first.end < body.size else None


def _fits(stored: str, declared: str) -> bool:
    """A constant or a copy tells only the kind of its value."""
    return (
        stored == declared
        or (stored, declared[0] in "L[") == (_OBJECT, True)
        or (stored in "ZBCSI" and declared in "ZBCSI")
    )


def _stores(body: Body, parameters: dict[int, str]) -> Iterator[_Store]:
    """Each with the type that the instruction before it yields, as far as that one tells."""
    caught = {handler.target: f"L{handler.type or 'java/lang/Throwable'};" for handler in body.handlers}
    known = dict(parameters)
    instructions = list(body.instructions())
    for at, (store, following) in enumerate(pairwise(instructions)):
        if store.opcode.name[1:6] == "store" and store.slot is not None:
            kind = _STORED[store.opcode.name[0]]
            source = at - 2 if instructions[at - 1].opcode.name == "dup" else at - 1
            found = caught.get(store.offset) or _element(body, instructions, source, known)
            found = found or _yielded(body, instructions[source], known)
            known[store.slot] = found if found and _fits(kind, found) else kind
            yield _Store(store.offset, following.offset, store.slot, known[store.slot])


def _element(body: Body, instructions: list[Instruction], at: int, known: dict[int, str]) -> str | None:
    """What is read from an array whose index takes one instruction, as in a for-each loop."""
    if at < 2 or instructions[at].opcode.name != "aaload":
        return None
    is_plain = instructions[at - 1].opcode.name.startswith(("iload", "iconst", "bipush", "sipush"))
    array = _yielded(body, instructions[at - 2], known) if is_plain else None
    return array[1:] if array and array.startswith("[") else None


def _yielded(body: Body, instruction: Instruction, known: dict[int, str]) -> str | None:
    pool, form = body.pool, instruction.opcode.operands
    if instruction.slot is not None:
        return known.get(instruction.slot)
    operand = instruction.operands[0] if instruction.operands else 0
    if form in (Operands.FIELD, Operands.METHOD, Operands.INTERFACE_METHOD):
        member = pool.member(operand)
        return f"L{member.owner};" if member.name == "<init>" else member.descriptor.rpartition(")")[2]
    if form is Operands.CALL_SITE:
        return pool.dynamic(operand).descriptor.rpartition(")")[2]
    if form in (Operands.CONSTANT, Operands.NEAR_CONSTANT):
        return _LOADED.get(pool.tags[operand])
    if form is Operands.ARRAY_TYPE:
        return "[" + PRIMITIVE_LETTERS[ARRAY_TYPES[operand]]
    if instruction.opcode.name == "instanceof":
        return "Z"
    if form in (Operands.CLASS, Operands.DIMENSIONS):
        name = pool.class_name(operand)
        return "[" * (instruction.opcode.name == "anewarray") + (name if name[0] == "[" else f"L{name};")
    return None
