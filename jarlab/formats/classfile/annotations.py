"""Annotations and their values (JVMS 4.7.16)."""

from __future__ import annotations

from jarlab.errors import BadClass
from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.pool import ConstantPool
from jarlab.formats.declarations import (
    Annotation,
    ArrayValue,
    ClassValue,
    EnumValue,
    Primitive,
    TypeAnnotation,
    Value,
    check_nesting,
)

# JVMS table 4.7.20-A: the targets outside code, with the size of what locates each.
_TYPE_OR_RESULT, _FORMAL_PARAMETER = (0x13, 0x14), 0x16
_OTHER_TARGETS = {0x00: 1, 0x01: 1, 0x10: 2, 0x11: 2, 0x12: 2, 0x15: 0, 0x17: 2}
_PATH_STEPS = {0: "[", 2: "*", 3: "{};"}


def read_annotations(cursor: Cursor, pool: ConstantPool) -> tuple[Annotation, ...]:
    return tuple(_annotation(cursor, pool, 0) for _ in range(cursor.u2()))


def read_parameter_annotations(cursor: Cursor, pool: ConstantPool) -> list[tuple[Annotation, ...]]:
    return [read_annotations(cursor, pool) for _ in range(cursor.u1())]


def read_type_annotations(cursor: Cursor, pool: ConstantPool) -> list[tuple[int | None, TypeAnnotation]]:
    """Those on a member's own type, each with None, and on its parameters, each with the position."""
    found = []
    for _ in range(cursor.u2()):
        target = cursor.u1()
        position = cursor.u1() if target == _FORMAL_PARAMETER else None
        wanted = position is not None or target in _TYPE_OR_RESULT
        if not wanted and target not in _OTHER_TARGETS:
            raise BadClass(f"A type annotation has the unknown target {target:#x}.")
        cursor.skip(_OTHER_TARGETS.get(target, 0))
        path = "".join(_PATH_STEPS.get(cursor.u1(), "").format(cursor.u1()) for _ in range(cursor.u1()))
        annotation = _annotation(cursor, pool, 0)
        if wanted:
            found.append((position, TypeAnnotation(path, annotation)))
    return found


def read_value(cursor: Cursor, pool: ConstantPool, depth: int = 0) -> Value:
    tag = chr(cursor.u1())
    if tag in "BCDFIJSZ":
        return typed(pool.number(cursor.u2()), tag)
    if tag == "s":
        return pool.utf8(cursor.u2())
    if tag == "e":
        return EnumValue(pool.utf8(cursor.u2()), pool.utf8(cursor.u2()))
    if tag == "c":
        return ClassValue(pool.utf8(cursor.u2()))
    if tag not in "@[":
        raise BadClass(f"An annotation value has the unknown tag {tag!a}.")
    depth += 1
    check_nesting(depth)
    if tag == "@":
        return _annotation(cursor, pool, depth)
    return ArrayValue(tuple([read_value(cursor, pool, depth) for _ in range(cursor.u2())]))


def typed(number: Primitive, descriptor: str) -> Primitive:
    """The pool stores booleans, bytes, characters and shorts as ints."""
    narrow = number.type == "I" and descriptor in ("B", "C", "S", "Z")
    return Primitive(descriptor, number.value) if narrow else number


def _annotation(cursor: Cursor, pool: ConstantPool, depth: int) -> Annotation:
    descriptor = pool.utf8(cursor.u2())
    elements = [(pool.utf8(cursor.u2()), read_value(cursor, pool, depth)) for _ in range(cursor.u2())]
    return Annotation(descriptor, tuple(elements))
