# cython: wraparound=True
"""Changing a class file without moving any of its constants."""

from __future__ import annotations

import struct

from jarlab.errors import BadClass, LimitExceeded
from jarlab.formats import mutf8
from jarlab.formats.classfile.attributes import Attribute
from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.model import MAGIC
from jarlab.formats.classfile.pool import ConstantPool, Tag

_POOL_START = 8
_LARGEST = 0xFFFF


def u2(*values: int) -> bytes:
    return struct.pack(f">{len(values)}H", *values)


def counted(rows: list[bytes]) -> bytes:
    return u2(len(rows)) + b"".join(rows)


def read_pool(data: bytes) -> ConstantPool:
    if not data.startswith(MAGIC):
        raise BadClass("This is not a class file: it does not start with CAFEBABE.")
    return ConstantPool(Cursor(data, _POOL_START, len(data), "The class file"))


def this_class(pool: ConstantPool) -> str:
    return pool.class_name(int.from_bytes(pool.data[pool.end + 2 : pool.end + 4]))


class Editor:
    """Collects new constants and replaced stretches. Positions are those in the original bytes."""

    def __init__(self, pool: ConstantPool) -> None:
        self.pool = pool
        self.data = pool.data
        self._added: dict[bytes, int] = {}
        self._splices: list[tuple[int, int, bytes]] = []
        self._pointed = bytearray()
        """A copy of the data, once an index in it has changed."""

    def constant(self, tag: int, *indexes: int) -> int:
        return self._add(bytes([tag]) + u2(*indexes))

    def text(self, text: str) -> int:
        return self._add(b"\1" + self._encoded(text))

    def string(self, text: str) -> int:
        return self.constant(Tag.STRING, self.text(text))

    def class_(self, name: str) -> int:
        return self.constant(Tag.CLASS, self.text(name))

    def name_and_type(self, name: str, descriptor: str) -> int:
        return self.constant(Tag.NAME_AND_TYPE, self.text(name), self.text(descriptor))

    def attribute(self, name: str, content: bytes) -> bytes:
        return struct.pack(">HI", self.text(name), len(content)) + content

    def copy(self, attribute: Attribute) -> bytes:
        return self.data[attribute.start - 6 : attribute.end]

    def replace(self, start: int, end: int, content: bytes) -> None:
        """Stretches must not overlap, and the caller sees to the lengths stated around them."""
        self._splices.append((start, end, content))

    def replace_content(self, attribute: Attribute, content: bytes) -> None:
        """For an attribute that lies in no other."""
        self.replace(attribute.start - 4, attribute.end, len(content).to_bytes(4) + content)

    def point(self, position: int, index: int) -> None:
        if not self._pointed:
            self._pointed += self.data
        self._pointed[position], self._pointed[position + 1] = index >> 8, index & 0xFF

    def finish(self) -> bytes:
        if not self._splices and not self._pointed:
            return self.data
        self.point(_POOL_START, len(self.pool.tags) + len(self._added))
        self.replace(self.pool.end, self.pool.end, b"".join(self._added))
        data = bytes(self._pointed)
        parts: list[bytes] = []
        done = 0
        for start, end, content in sorted(self._splices):
            parts += data[done:start], content
            done = end
        parts.append(data[done:])
        return b"".join(parts)

    def too_large(self, problem: str) -> LimitExceeded:
        name = this_class(self.pool).replace("/", ".")
        return LimitExceeded(
            f"With the new names, {name} {problem}, which is more than a class file can hold.",
            "Choose shorter names, or rename fewer of the things that this class uses.",
        )

    def _add(self, entry: bytes) -> int:
        index = self._added.setdefault(entry, len(self.pool.tags) + len(self._added))
        if index >= _LARGEST:
            raise self.too_large(f"needs over {_LARGEST - 1:,} constants")
        return index

    def _encoded(self, text: str) -> bytes:
        data = text.encode() if text.isascii() and "\0" not in text else mutf8.encode(text)
        if len(data) > _LARGEST:
            raise self.too_large(f"has a name or signature of over {_LARGEST:,} bytes")
        return len(data).to_bytes(2) + data


class TextEditor(Editor):
    """An editor that is told what every use of a text should read.

    Compilers share one Utf8 entry among all uses of a text, such as a field `a`, a class `a` and the
    literal "a". An entry that no use needs any more takes a new text; the other new texts are appended.
    """

    def __init__(self, pool: ConstantPool) -> None:
        super().__init__(pool)
        self.by_tag: list[list[int]] = [[] for _ in range(Tag.PACKAGE + 1)]
        for index, tag in enumerate(pool.tags):
            self.by_tag[tag].append(index)
        self.texts = {index: self.pool.utf8(index) for index in self.by_tag[Tag.UTF8]}
        self.kept: set[int] = set()
        """The entries whose text some use still needs."""
        self.changes: list[tuple[int, int, str]] = []
        """The position of a use, the entry that it points to, and what it should read."""

    def use(self, position: int, index: int, text: str) -> None:
        if text == self.texts[index]:
            self.kept.add(index)
        else:
            self.changes.append((position, index, text))

    def keep_all(self) -> None:
        """For a class with parts that cannot be read, which may use any text."""
        self.kept.update(self.texts)

    def finish(self) -> bytes:
        data, offsets, taken = self.data, self.pool.offsets, self.kept
        homes: dict[str, int] = {}
        for position, index, text in self.changes:
            home = homes.get(text)
            if home is None and index in taken:
                home = homes[text] = self.text(text)
            elif home is None:
                home = homes[text] = index
                taken.add(index)
                at = offsets[index]
                self._splices.append((at, at + 2 + (data[at] << 8 | data[at + 1]), self._encoded(text)))
            if home != index:
                self.point(position, home)
        return Editor.finish(self)
