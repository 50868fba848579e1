"""A class file that has been digested, so that one member can be read without passing over the others."""

from __future__ import annotations

import struct
from functools import cached_property

from jarlab.formats.classfile import ClassFile, ConstantPool, Cursor, Field, Method, attributes
from jarlab.formats.mutf8 import shown
from jarlab.formats.scan.digests import Digest, MemberDigest
from jarlab.index.declaration import Signature

_HEAD = struct.Struct(">3H").unpack_from


class Digested:
    __slots__ = ("access", "data", "header", "members", "names", "starts")

    def __init__(self, data: bytes, digest: Digest) -> None:
        self.data = data
        self.names, self.access, self.header, self.members, self.starts = digest

    @property
    def major_version(self) -> int:
        return int.from_bytes(self.data[6:8])

    def by_key(self) -> dict[int, tuple[int, MemberDigest]]:
        """Each member's position and digest, by the hash of its name and type."""
        return {digest[0]: (at, digest) for at, digest in enumerate(self.members)}


class SparseClassFile(ClassFile):
    def __init__(self, file: Digested) -> None:
        self.data, self._starts = file.data, file.starts
        cursor = self._at(4)
        self.minor_version, self.major_version = cursor.unpack(">HH", 4)
        pool = ConstantPool(cursor)
        self.access, this, superclass = cursor.unpack(">3H", 6)
        self.name = pool.class_name(this)
        self.superclass = pool.class_name(superclass) if superclass else None
        self.interfaces = attributes.read_classes(cursor, pool)
        self._field_count = cursor.u2()
        self._members: dict[int, Field | Method] = {}
        attributes.Attributed.__init__(self, self._at(file.starts[-1]), pool, [])

    def member(self, position: int) -> Field | Method:
        """Fields count first."""
        if position not in self._members:
            kind = Field if position < self._field_count else Method
            self._members[position] = kind(self._at(self._starts[position]), self.pool, self.problems)
        return self._members[position]

    @cached_property
    def listing(self) -> dict[Signature, tuple[int, int]]:
        """Each member's position and flags, with no object made for it."""
        text, data = self.pool.utf8, self.data
        heads = (_HEAD(data, start) for start in self._starts[:-1])
        return {
            (shown(text(name)), shown(text(descriptor))): (position, flags)
            for position, (flags, name, descriptor) in enumerate(heads)
        }

    @cached_property
    def fields(self) -> list[Field]:  # type: ignore[override]
        return [one for one in map(self.member, range(self._field_count)) if isinstance(one, Field)]

    @cached_property
    def methods(self) -> list[Method]:  # type: ignore[override]
        return [one for one in map(self.member, range(len(self._starts) - 1)) if isinstance(one, Method)]

    def _at(self, position: int) -> Cursor:
        return Cursor(self.data, position, len(self.data), "The class file")
