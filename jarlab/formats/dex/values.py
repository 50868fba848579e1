"""Encoded values: constants, the elements of annotations, and the arguments of call sites."""

from __future__ import annotations

import struct
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from jarlab.errors import BadClass, LimitExceeded
from jarlab.formats.declarations import ClassValue, Primitive, check_nesting
from jarlab.formats.dex.cursor import Cursor
from jarlab.formats.dex.ids import DexFile, MemberRef, MethodHandle

T = TypeVar("T")

_MOST_ANNOTATION_BYTES = 2 << 20
# By value_type: the descriptor, and the greatest size in bytes.
_INTEGERS = {0x00: ("B", 1), 0x02: ("S", 2), 0x03: ("C", 2), 0x04: ("I", 4), 0x06: ("J", 8)}
_REALS = {0x10: ("F", "<f"), 0x11: ("D", "<d")}
_PROTO, _HANDLE, _STRING, _TYPE, _FIELD, _METHOD, _ENUM, _ARRAY, _ANNOTATION, _NULL, _BOOLEAN = range(21, 32)


class MethodType(NamedTuple):
    descriptor: str


class EnumRef(NamedTuple):
    field: MemberRef


class EncodedArray(NamedTuple):
    items: list[Encoded]


class EncodedAnnotation(NamedTuple):
    descriptor: str
    elements: dict[str, Encoded]


Encoded = (
    Primitive
    | str
    | ClassValue
    | MemberRef
    | EnumRef
    | MethodType
    | MethodHandle
    | EncodedArray
    | EncodedAnnotation
    | None
)


class CallSite(NamedTuple):
    number: int
    bootstrap: MethodHandle
    arguments: list[Encoded]
    """The method's name and type, then what else the bootstrap method takes."""


def call_site(dex: DexFile, index: int) -> CallSite:
    match read_array(dex, dex.at(dex.row("call site", index)[0], f"Call site {index:,}")):
        case [MethodHandle() as bootstrap, str() as name, MethodType() as type_, *rest]:
            return CallSite(index, bootstrap, [name, type_, *rest])
    raise BadClass(f"Call site {index:,} does not start with a method handle, a name and a method type.")


class AnnotationReader:
    """For one class. Members may share their annotations, so a small file can ask for any amount of work."""

    def __init__(self, dex: DexFile) -> None:
        self._dex, self._bytes_left = dex, _MOST_ANNOTATION_BYTES

    def read_set(self, offset: int) -> list[EncodedAnnotation]:
        return [self._item(item) for item in self.offsets(offset)] if offset else []

    def offsets(self, offset: int) -> tuple[int, ...]:
        return self._counted(offset, lambda cursor: cursor.sized_list("I")) if offset else ()

    def _item(self, offset: int) -> EncodedAnnotation:
        """A DEX stores equal annotations once, and most of an app's are one of a few."""
        known = self._dex.annotations.get(offset)
        if known and self._bytes_left >= 0:
            self._bytes_left -= known[1]
            return known[0]
        left = self._bytes_left
        # An item starts with a byte for its visibility.
        found = self._counted(offset + 1, partial(_annotation, self._dex, depth=0))
        self._dex.annotations[offset] = found, left - self._bytes_left
        return found

    def _counted(self, offset: int, read: Callable[[Cursor], T]) -> T:
        if self._bytes_left < 0:
            raise LimitExceeded(f"The class has more than {_MOST_ANNOTATION_BYTES:,} bytes of annotations.")
        cursor = self._dex.at(offset, "An annotation")
        try:
            return read(cursor)
        finally:
            self._bytes_left -= cursor.position - offset


def read_array(dex: DexFile, cursor: Cursor, depth: int = 0) -> list[Encoded]:
    return [_value(dex, cursor, depth) for _ in range(cursor.uleb())]


def _annotation(dex: DexFile, cursor: Cursor, depth: int) -> EncodedAnnotation:
    index = cursor.uleb()
    stored = dex.stored_type(index)
    elements = {
        dex.names.element(stored, dex.string(cursor.uleb())): _value(dex, cursor, depth)
        for _ in range(cursor.uleb())
    }
    return EncodedAnnotation(dex.type(index), elements)


def _value(dex: DexFile, cursor: Cursor, depth: int) -> Encoded:
    argument, kind = divmod(cursor.u1(), 32)
    if kind in (_NULL, _BOOLEAN):
        return None if kind == _NULL else Primitive("Z", argument & 1)
    if kind in (_ARRAY, _ANNOTATION):
        check_nesting(depth + 1)
        if kind == _ARRAY:
            return EncodedArray(read_array(dex, cursor, depth + 1))
        return _annotation(dex, cursor, depth + 1)
    stored = cursor.take(argument + 1)
    if kind in _INTEGERS and len(stored) <= _INTEGERS[kind][1]:
        descriptor = _INTEGERS[kind][0]
        return Primitive(descriptor, int.from_bytes(stored, "little", signed=descriptor != "C"))
    if kind in _REALS and len(stored) <= (size := struct.calcsize(_REALS[kind][1])):
        # The low bytes are left out where they are zero.
        return Primitive(_REALS[kind][0], struct.unpack(_REALS[kind][1], stored.rjust(size, b"\0"))[0])
    if _PROTO <= kind <= _ENUM:
        return _referenced(dex, kind, int.from_bytes(stored, "little"))
    raise BadClass(
        f"{cursor.what} holds a value of type {kind:#x} and {len(stored)} bytes, which is unknown."
    )


def _referenced(dex: DexFile, kind: int, index: int) -> Encoded:
    if kind == _STRING:
        return dex.string(index)
    if kind == _TYPE:
        return ClassValue(dex.type(index))
    if kind == _PROTO:
        return MethodType(dex.proto(index))
    if kind == _HANDLE:
        return dex.method_handle(index)
    member = dex.member("method" if kind == _METHOD else "field", index)
    return EnumRef(member) if kind == _ENUM else member
