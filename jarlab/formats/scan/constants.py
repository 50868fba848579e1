"""A class file's bytes and its constant pool (JVMS 4.4): indexed once, then read by offset."""

from __future__ import annotations

import cython
import numpy as np

from jarlab.errors import BadClass
from jarlab.formats.scan.pooltags import (
    CLASS_TAG,
    FIELD_REF,
    INTERFACE_METHOD_REF,
    METHOD_REF,
    NAME_AND_TYPE,
    STRING_TAG,
    UTF8,
)
from jarlab.formats.scan.records import Records
from jarlab.formats.scan.rows import Rows

if not cython.compiled:
    from builtins import len as strlen

# The bytes after the tag, by tag. Zero marks an unknown tag; a Utf8's text comes on top.
_SIZES = bytes([0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2]).ljust(256, b"\0")


class Constants:
    def __init__(self, records: Records) -> None:
        self.records = records
        self.sizes = memoryview(_SIZES)
        self.positions = np.empty(1 << 16, np.int64).data
        self.interned = np.empty(1 << 16, np.int32).data
        self.marks = np.empty(1 << 16, np.int32).data
        self.checked = Rows("form")
        self.count = self.end = 0
        self.use(memoryview(b""))

    def use(self, data: memoryview) -> None:
        self.data = data
        self.records.texts.use(data)

    def load(self, position: int, end: int) -> int:
        """Index the pool whose count stands at `position`, and give the position after it."""
        self.end = end
        self.count = self.u2(position)
        position += 2
        index = 1
        while index < self.count:
            tag = self.u1(position)
            size = self.sizes[tag]
            if size == 0:
                raise BadClass(f"Constant {index} has the unknown tag {tag}.")
            self.positions[index] = position
            self.interned[index] = -1
            position += 1 + size
            if tag == UTF8:
                start = position
                position = self.skip(start, self.u2(start - 2))
                self.marks[index] = self.records.texts.warm(start, position)
            index += 1
            # JVMS 4.4.5: a long or a double takes two pool slots, and the second is unusable.
            if size == 8:
                self.positions[index] = -1
                index += 1
        self.records.texts.warm_known()
        return self.skip(position, 0)

    def warm_members(self) -> int:
        """Make the coming calls of `member` quicker."""
        for index in range(1, self.count):
            if FIELD_REF <= self.tag(index) <= INTERFACE_METHOD_REF:
                position = self.positions[index] + 1
                self.warm_member(
                    self.class_name(self.u2(position)), self.body(self.u2(position + 2), NAME_AND_TYPE)
                )
        return 0

    def warm_member(self, owner: int, pair: int) -> int:
        """`pair` is the position of a name and a descriptor."""
        self.records.warm_member(owner, self.text(self.u2(pair)), self.text(self.u2(pair + 2)))
        return 0

    def skip(self, position: int, size: int) -> int:
        if size > self.end - position:
            return self._cut_off()
        return position + size

    def _cut_off(self) -> int:
        raise BadClass("The class is cut off, or a length in it is wrong.")

    def u1(self, position: int) -> int:
        self.skip(position, 1)
        return self.data[position]

    def u2(self, position: int) -> int:
        self.skip(position, 2)
        return self.data[position] << 8 | self.data[position + 1]

    def u4(self, position: int) -> int:
        return self.u2(position) << 16 | self.u2(position + 2)

    def s4(self, position: int) -> int:
        return ((self.u2(position) ^ 0x8000) - 0x8000) * 0x10000 + self.u2(position + 2)

    def tag(self, index: int) -> int:
        """0 where the index names no constant."""
        if index <= 0 or index >= self.count or self.positions[index] < 0:
            return 0
        return self.data[self.positions[index]]

    def body(self, index: int, tag: int) -> int:
        """The position after the tag of a constant, which must be of that kind."""
        if self.tag(index) != tag or tag == 0:
            return self._misfit(index)
        return self.positions[index] + 1

    def _misfit(self, index: int) -> int:
        raise BadClass(f"Constant {index} is missing, or of the wrong kind for its use.")

    def spells(self, index: int, word: bytes) -> bool:
        position = self.body(index, UTF8)
        size = self.u2(position)
        if size != strlen(word):
            return False
        for at in range(size):  # noqa: SIM110 (a generator would need the GIL)
            if self.data[position + 2 + at] != word[at]:
                return False
        return True

    def text(self, index: int) -> int:
        start = self.body(index, UTF8) + 2
        if self.interned[index] < 0:
            end = start + self.u2(start - 2)
            self.interned[index] = self.records.texts.add_marked(start, end, self.marks[index], False)
        return self.interned[index]

    def string(self, index: int) -> int:
        return self.text(self.u2(self.body(index, STRING_TAG)))

    def class_name(self, index: int) -> int:
        position = self.body(index, CLASS_TAG)
        if self.interned[index] < 0:
            start = self.body(self.u2(position), UTF8) + 2
            self.interned[index] = self.records.texts.add_class_name(start, start + self.u2(start - 2))
        return self.interned[index]

    def descriptor(self, index: int, of_method: bool) -> int:
        """The text of a descriptor. Each distinct one is checked once, so that no later reader has to."""
        text = self.text(index)
        while self.checked.count <= text:
            self.checked.add(0, 0, 0, 0, 0, 0)
        if self.checked.cells[text] != 1 + of_method:
            position = self.body(index, UTF8) + 2
            end = position + self.u2(position - 2)
            if (self._skip_method(position, end) if of_method else self._skip_type(position, end)) != end:
                raise BadClass(f"Constant {index} is not the kind of descriptor that its use needs.")
            self.checked.set(text, 0, 1 + of_method)
        return text

    def member(self, index: int, is_method: bool) -> int:
        tag = FIELD_REF
        if is_method:
            tag = INTERFACE_METHOD_REF if self.tag(index) == INTERFACE_METHOD_REF else METHOD_REF
        position = self.body(index, tag)
        if self.interned[index] < 0:
            owner = self.class_name(self.u2(position))
            pair = self.body(self.u2(position + 2), NAME_AND_TYPE)
            name = self.text(self.u2(pair))
            descriptor = self.descriptor(self.u2(pair + 2), is_method)
            self.interned[index] = self.records.member(owner, name, descriptor)
        return self.interned[index]

    def _skip_method(self, position: int, end: int) -> int:
        if position == end or self.data[position] != ord("("):
            return end + 1
        position += 1
        while position < end and self.data[position] != ord(")"):
            position = self._skip_type(position, end)
        position += 1
        if position < end and self.data[position] == ord("V"):
            return position + 1
        return self._skip_type(position, end)

    def _skip_type(self, position: int, end: int) -> int:
        """The position after a field type; past `end` where none stands here."""
        while position < end and self.data[position] == ord("["):
            position += 1
        if position >= end:
            return end + 1
        if self.data[position] != ord("L"):
            return position + 1 if self.data[position] in b"BCDFIJSZ" else end + 1
        for at in range(position + 1, end):
            if self.data[at] in b".[;":
                return at + 1 if self.data[at] == ord(";") and at > position + 1 else end + 1
        return end + 1
