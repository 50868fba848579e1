# cython: wraparound=True
"""The constant pool (JVMS 4.4): indexed once, then read by offset."""

from __future__ import annotations

import math
import struct
from typing import NamedTuple

from jarlab.errors import BadClass
from jarlab.formats import mutf8
from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.declarations import Primitive


class Tag:
    UTF8 = 1
    INTEGER = 3
    FLOAT = 4
    LONG = 5
    DOUBLE = 6
    CLASS = 7
    STRING = 8
    FIELDREF = 9
    METHODREF = 10
    INTERFACE_METHODREF = 11
    NAME_AND_TYPE = 12
    METHOD_HANDLE = 15
    METHOD_TYPE = 16
    DYNAMIC = 17
    INVOKE_DYNAMIC = 18
    MODULE = 19
    PACKAGE = 20


# Bytes after the tag. A Utf8 entry states its own length.
_SIZES = {
    **dict.fromkeys((Tag.CLASS, Tag.STRING, Tag.METHOD_TYPE, Tag.MODULE, Tag.PACKAGE), 2),
    Tag.METHOD_HANDLE: 3,
    **dict.fromkeys((Tag.INTEGER, Tag.FLOAT, Tag.NAME_AND_TYPE, Tag.DYNAMIC, Tag.INVOKE_DYNAMIC), 4),
    **dict.fromkeys((Tag.FIELDREF, Tag.METHODREF, Tag.INTERFACE_METHODREF), 4),
    **dict.fromkeys((Tag.LONG, Tag.DOUBLE), 8),
}
_NUMBERS = {Tag.INTEGER: ("I", ">i"), Tag.FLOAT: ("F", ">f"), Tag.LONG: ("J", ">q"), Tag.DOUBLE: ("D", ">d")}
_MEMBERS = (Tag.FIELDREF, Tag.METHODREF, Tag.INTERFACE_METHODREF)
_LOADABLE = (Tag.STRING, Tag.CLASS, Tag.METHOD_TYPE, Tag.METHOD_HANDLE, Tag.DYNAMIC, *_NUMBERS)
_JAVA_NANS = {"F": 0x7FC0_0000, "D": 0x7FF8_0000_0000_0000}

# JVMS table 5.4.3.5-A, from kind 1 on.
HANDLE_KINDS = (
    *("getfield", "getstatic", "putfield", "putstatic"),
    *("invokevirtual", "invokestatic", "invokespecial", "newinvokespecial", "invokeinterface"),
)


class ClassRef(NamedTuple):
    name: str
    """An internal name, or an array's descriptor."""


class MemberRef(NamedTuple):
    owner: str
    name: str
    descriptor: str
    interface: bool = False


class MethodType(NamedTuple):
    descriptor: str


class MethodHandle(NamedTuple):
    kind: str
    """One of `HANDLE_KINDS`."""
    member: MemberRef


class Dynamic(NamedTuple):
    """A call site or a dynamic constant. `bootstrap` indexes `ClassFile.bootstraps`, and may loop."""

    name: str
    descriptor: str
    bootstrap: int


Constant = Primitive | str | ClassRef | MethodType | MethodHandle | Dynamic


class Bootstrap(NamedTuple):
    method: MethodHandle
    arguments: tuple[Constant, ...]


class ConstantPool:
    """`tags[i]` is entry i's tag, 0 for an unusable slot; what follows the tag is at `offsets[i]`."""

    def __init__(self, cursor: Cursor) -> None:
        self._texts: dict[int, str] = {}
        self._members: dict[int, MemberRef] = {}
        self._index(cursor)

    def _index(self, cursor: Cursor) -> None:
        count = cursor.u2()
        data, position = cursor.data, cursor.position
        tags, offsets = [0], [0]
        try:
            while len(tags) < count:
                tag = data[position]
                position += 1
                tags.append(tag)
                offsets.append(position)
                if tag == 1:
                    position += 2 + (data[position] << 8 | data[position + 1])
                else:
                    position += _SIZES[tag]
                # JVMS 4.4.5: a long or a double takes two slots, and the second is unusable.
                if tag in (5, 6):
                    tags.append(0)
                    offsets.append(0)
        except KeyError:
            raise BadClass(f"Constant #{len(tags) - 1} has the unknown tag {tags[-1]}.") from None
        except IndexError:
            raise BadClass("The class file ends inside its constant pool.") from None
        cursor.skip(position - cursor.position)
        self.data, self.tags, self.offsets, self.end = data, tags, offsets, position

    def indexes(self, *tags: int) -> list[int]:
        """Every entry that has one of `tags`."""
        return [index for index, tag in enumerate(self.tags) if tag in tags]

    def utf8(self, index: int) -> str:
        text = self._texts.get(index)
        if text is None:
            start = self._find(index, "text", (Tag.UTF8,)) + 2
            stored = self.data[start : start + self._u2(start - 2)]
            text = self._texts[index] = stored.decode("ascii") if stored.isascii() else mutf8.decode(stored)
        return text

    def class_name(self, index: int) -> str:
        return self.utf8(self._u2(self._find(index, "a class", (Tag.CLASS,))))

    def module_name(self, index: int) -> str:
        return self.utf8(self._u2(self._find(index, "a module", (Tag.MODULE,))))

    def package_name(self, index: int) -> str:
        return self.utf8(self._u2(self._find(index, "a package", (Tag.PACKAGE,))))

    def name_and_type(self, index: int) -> tuple[str, str]:
        start = self._find(index, "a name and type", (Tag.NAME_AND_TYPE,))
        return self.utf8(self._u2(start)), self.utf8(self._u2(start + 2))

    def member(self, index: int) -> MemberRef:
        if index not in self._members:
            start = self._find(index, "a field or method", _MEMBERS)
            name, descriptor = self.name_and_type(self._u2(start + 2))
            interface = self.tags[index] == Tag.INTERFACE_METHODREF
            self._members[index] = MemberRef(self.class_name(self._u2(start)), name, descriptor, interface)
        return self._members[index]

    def method_handle(self, index: int) -> MethodHandle:
        start = self._find(index, "a method handle", (Tag.METHOD_HANDLE,))
        kind = self.data[start]
        if not 1 <= kind <= len(HANDLE_KINDS):
            raise BadClass(f"Constant #{index} is a method handle of the unknown kind {kind}.")
        return MethodHandle(HANDLE_KINDS[kind - 1], self.member(self._u2(start + 1)))

    def dynamic(self, index: int) -> Dynamic:
        start = self._find(index, "a call site or dynamic constant", (Tag.DYNAMIC, Tag.INVOKE_DYNAMIC))
        return Dynamic(*self.name_and_type(self._u2(start + 2)), self._u2(start))

    def number(self, index: int) -> Primitive:
        start = self._find(index, "a number", tuple(_NUMBERS))
        kind, layout = _NUMBERS[self.tags[index]]
        (value,) = struct.unpack_from(layout, self.data, start)
        if kind in _JAVA_NANS and math.isnan(value):
            bits = int.from_bytes(self.data[start : start + _SIZES[self.tags[index]]])
            return Primitive(kind, value, None if bits == _JAVA_NANS[kind] else bits)
        return Primitive(kind, value)

    def constant(self, index: int) -> Constant:
        """What `ldc` can load."""
        start, tag = self._find(index, "a loadable constant", _LOADABLE), self.tags[index]
        if tag == Tag.STRING:
            return self.utf8(self._u2(start))
        if tag == Tag.CLASS:
            return ClassRef(self.class_name(index))
        if tag == Tag.METHOD_TYPE:
            return MethodType(self.utf8(self._u2(start)))
        if tag == Tag.METHOD_HANDLE:
            return self.method_handle(index)
        return self.dynamic(index) if tag == Tag.DYNAMIC else self.number(index)

    def _find(self, index: int, wanted: str, tags: tuple[int, ...]) -> int:
        if index >= len(self.tags) or self.tags[index] not in tags:
            raise BadClass(f"Constant #{index} is used as {wanted}, but the pool has none there.")
        return self.offsets[index]

    def _u2(self, position: int) -> int:
        return self.data[position] << 8 | self.data[position + 1]
