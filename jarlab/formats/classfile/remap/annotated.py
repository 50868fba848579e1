"""Renaming within annotations (JVMS 4.7.16 to 4.7.22)."""

from __future__ import annotations

from jarlab.errors import BadClass
from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.remap.constants import ConstantWalk

# JVMS tables 4.7.20-A to C: the size of what locates each target. A local variable has a table instead.
_TARGET_SIZES = {
    **dict.fromkeys((0x13, 0x14, 0x15), 0),
    **dict.fromkeys((0x00, 0x01, 0x16), 1),
    **dict.fromkeys((0x10, 0x11, 0x12, 0x17, *range(0x42, 0x47)), 2),
    **dict.fromkeys(range(0x47, 0x4C), 3),
}
_LOCAL_VARIABLES = (0x40, 0x41)


def declared(walk: ConstantWalk, cursor: Cursor) -> None:
    for _ in range(cursor.u2()):
        _annotation(walk, cursor)


def parameter_annotations(walk: ConstantWalk, cursor: Cursor) -> None:
    for _ in range(cursor.u1()):
        declared(walk, cursor)


def type_annotations(walk: ConstantWalk, cursor: Cursor) -> None:
    for _ in range(cursor.u2()):
        target = cursor.u1()
        cursor.skip(6 * cursor.u2() if target in _LOCAL_VARIABLES else _TARGET_SIZES[target])
        cursor.skip(2 * cursor.u1())
        _annotation(walk, cursor)


def value(walk: ConstantWalk, cursor: Cursor) -> None:
    tag = chr(cursor.u1())
    if tag in "ce":
        walk.translate(cursor.skip(2), walk.names.descriptors)
    # An enum constant is found by `Enum.name()`, which a renamed field does not change.
    if tag in "se":
        walk.pool.kept.add(cursor.u2())
    elif tag in "BCDFIJSZ":
        cursor.skip(2)
    elif tag == "@":
        _annotation(walk, cursor)
    elif tag == "[":
        for _ in range(cursor.u2()):
            value(walk, cursor)
    elif tag != "c":
        raise BadClass(f"An annotation value has the unknown tag {tag!a}.")


def _annotation(walk: ConstantWalk, cursor: Cursor) -> None:
    position, index = cursor.position, cursor.u2()
    descriptor = walk.texts[index]
    walk.pool.use(position, index, walk.names.descriptors[descriptor])
    for _ in range(cursor.u2()):
        position, index = cursor.position, cursor.u2()
        walk.pool.use(position, index, walk.names.renamer.element_name(descriptor[1:-1], walk.texts[index]))
        value(walk, cursor)
