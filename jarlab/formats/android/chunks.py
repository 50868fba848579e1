"""The chunks and string pools that binary XML and resources.arsc are made of (ResourceTypes.h)."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from jarlab import settings
from jarlab.formats.android.model import BadResource, Type, Value
from jarlab.formats.mutf8 import shown

STRING_POOL = 0x0001

_HEADER_SIZE = 8
_UTF8_FLAG = 0x100


class Chunk(NamedTuple):
    type: int
    header_size: int
    data: memoryview
    """All of it, from the header on."""

    def unpack(self, layout: str, at: int) -> tuple[Any, ...]:
        try:
            return struct.unpack_from(layout, self.data, at)
        except struct.error:
            raise BadResource(f"A chunk of type {self.type:#06x} points past its own end.") from None

    def children(self) -> Iterator[Chunk]:
        at = self.header_size
        while at + _HEADER_SIZE <= len(self.data):
            child = read_chunk(self.data, at)
            yield child
            at += len(child.data)


def read_chunk(data: memoryview, at: int = 0) -> Chunk:
    if at + _HEADER_SIZE > len(data):
        raise BadResource("It is cut off in a chunk's header.")
    kind, header_size, size = struct.unpack_from("<HHI", data, at)
    if not _HEADER_SIZE <= header_size <= size:
        raise BadResource(f"A chunk of {size:,} bytes claims a header of {header_size:,}.")
    if at + size > len(data):
        raise BadResource(f"It is cut off: a chunk claims {size:,} bytes, and {len(data) - at:,} are left.")
    return Chunk(kind, header_size, data[at : at + size])


class StringPool:
    """A string is decoded when it is asked for, since packers add broken ones that nothing uses."""

    def __init__(self, chunk: Chunk) -> None:
        if chunk.type != STRING_POOL:
            raise BadResource("A string pool is missing.")
        self._chunk = chunk
        self._count, _, flags, self._start = chunk.unpack("<4I", 8)
        self._is_utf8 = bool(flags & _UTF8_FLAG)
        self._decoded: dict[int, str] = {}
        # Strings may overlap, so a small pool can spell a great deal.
        self._room = len(chunk.data) + settings.TEXT_SIZE.value

    def get(self, index: int) -> str | None:
        if index not in self._decoded:
            try:
                self._decoded[index] = self._decode(index)
            except BadResource:
                return None
        return self._decoded[index]

    def value(self, kind: int, data: int) -> Value:
        return Value(kind, 0, self.get(data) or "") if kind == Type.STRING else Value(kind, data)

    def _decode(self, index: int) -> str:
        if not 0 <= index < self._count:
            raise BadResource(f"There is no string {index}.")
        at = self._start + self._chunk.unpack("<I", self._chunk.header_size + 4 * index)[0]
        data = self._chunk.data
        if self._is_utf8:
            _, at = self._length(at, "<B", 1)
            size, at = self._length(at, "<B", 1)
            # aapt wrote only the low 15 bits of a longer string's size. Android looks on for the NUL.
            while at + size < len(data) and data[at + size]:
                size += 0x8000
        else:
            units, at = self._length(at, "<H", 2)
            size = 2 * units
        if at + size > len(data):
            raise BadResource(f"String {index} runs past the end of its pool.")
        self._room -= size
        if self._room < 0:
            raise settings.TEXT_SIZE.exceeded("The text of a string pool")
        return _text(bytes(data[at : at + size]), "utf-8" if self._is_utf8 else "utf-16-le")

    def _length(self, at: int, layout: str, width: int) -> tuple[int, int]:
        """One unit, or two if the first has its top bit set."""
        top = 1 << 8 * width - 1
        (first,) = self._chunk.unpack(layout, at)
        if first < top:
            return first, at + width
        return (first - top) << 8 * width | self._chunk.unpack(layout, at + width)[0], at + 2 * width


def _text(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        pass
    try:
        # aapt2 writes a supplementary character as two surrogates, in UTF-8 too.
        units = data.decode(encoding, "surrogatepass").encode("utf-16-le", "surrogatepass")
    except UnicodeDecodeError:
        return data.decode(encoding, "replace")
    return shown(units.decode("utf-16-le", "surrogatepass"))
