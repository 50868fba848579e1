"""A DEX file's bytes and its id tables. Each id is resolved on first use, and then remembered."""

from __future__ import annotations

import cython
import numpy as np

from jarlab.errors import BadClass
from jarlab.formats.scan.kinds import (
    CALL_SITES,
    CLASS_DEFS,
    FIELD_IDS,
    METHOD_HANDLES,
    METHOD_IDS,
    PROTO_IDS,
    STRING_IDS,
    TYPE_IDS,
)
from jarlab.formats.scan.records import Records

if not cython.compiled:
    from builtins import len as strlen

    from jarlab.formats.scan.spans import copy_span

_ITEM_SIZES = (4, 4, 12, 8, 8, 32, 4, 8)
_MAP_TYPES = {0x0007: CALL_SITES, 0x0008: METHOD_HANDLES}
_MOST_MAP_ITEMS = 64


class DexPool:
    """Offsets may be shared, so a small file can ask for endless work. Every loop pays from `budget`."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self.scratch = np.empty(1 << 18, np.uint8).data
        self.sizes = np.array(_ITEM_SIZES, np.int64).data
        self.counts = np.zeros(len(_ITEM_SIZES), np.int64).data
        self.starts = np.zeros(len(_ITEM_SIZES), np.int64).data
        self.at = self.joined = self.budget = self.floor = 0

    def use(self, data: bytes | memoryview, header: int) -> None:
        """`header` is one that `dexheader.header_offsets` gave."""
        self.data = memoryview(data)
        self.records.texts.use(data)
        for table in range(CLASS_DEFS + 1):
            self.counts[table] = self.u4(header + 0x38 + 8 * table)
            self.starts[table] = self.u4(header + 0x3C + 8 * table)
        self._load_map(self.u4(header + 0x34))
        self.budget -= int(np.sum(self.counts[:CLASS_DEFS]))
        self.strings = _unknown(self.counts[STRING_IDS])
        self.descriptors = _unknown(self.counts[TYPE_IDS])
        self.class_names = _unknown(self.counts[TYPE_IDS])
        self.type_starts = _unknown(self.counts[TYPE_IDS])
        self.type_ends = _unknown(self.counts[TYPE_IDS])
        self.protos = _unknown(self.counts[PROTO_IDS])
        self.fields = _unknown(self.counts[FIELD_IDS])
        self.methods = _unknown(self.counts[METHOD_IDS])
        # For each field, a method that assigns it.
        self.writers = _unknown(self.counts[FIELD_IDS])

    def _load_map(self, position: int) -> None:
        """Few files need the map, so a broken one costs only the classes that do."""
        self.counts[CALL_SITES] = self.counts[METHOD_HANDLES] = 0
        room = (len(self.data) - position - 4) // 12
        for item in range(min(self.u4(position), room, _MOST_MAP_ITEMS) if room > 0 else 0):
            at = position + 4 + 12 * item
            if table := _MAP_TYPES.get(self.u2(at)):
                self.counts[table] = self.u4(at + 4)
                self.starts[table] = self.u4(at + 8)

    def spend(self, amount: int) -> int:
        if self.budget - amount < self.floor:
            raise BadClass("It shares its data with others far more often than any compiler makes it.")
        self.budget -= amount
        return 0

    def check(self, position: int, size: int) -> int:
        if position < 0 or size > len(self.data) - position:
            raise BadClass("An offset or a size points outside the DEX file.")
        return 0

    def u1(self, position: int) -> int:
        self.check(position, 1)
        return self.data[position]

    def u2(self, position: int) -> int:
        self.check(position, 2)
        return self.data[position] | self.data[position + 1] << 8

    def u4(self, position: int) -> int:
        self.check(position, 4)
        high = self.data[position + 2] | self.data[position + 3] << 8
        return self.data[position] | self.data[position + 1] << 8 | high << 16

    def s2(self, position: int) -> int:
        return (self.u2(position) ^ 0x8000) - 0x8000

    def s4(self, position: int) -> int:
        return self.u2(position) + self.s2(position + 2) * 0x10000

    def byte(self) -> int:
        """This, `uleb` and `sleb` read at `at`, and move it on."""
        self.at += 1
        return self.u1(self.at - 1)

    def uleb(self) -> int:
        byte = self.byte()
        value = byte & 0x7F
        shift = 7
        while byte & 0x80 and shift <= 28:
            byte = self.byte()
            # Of a fifth byte, Android takes the four bits that fit and ignores the rest.
            value |= (byte & (0x7F if shift < 28 else 0x0F)) << shift
            shift += 7
        return value

    def sleb(self) -> int:
        start = self.at
        value = self.uleb()
        bits = min(7 * (self.at - start), 32)
        return value - (value >> bits - 1 << bits)

    def item(self, table: int, index: int) -> int:
        """The position of an id."""
        if index >= self.counts[table]:
            raise BadClass(f"It uses the id {index} from a table of {self.counts[table]}.")
        return self.starts[table] + index * self.sizes[table]

    def string_start(self, index: int) -> int:
        position = self.u4(self.item(STRING_IDS, index))
        last = position + 4
        while position < last and self.u1(position) & 0x80:
            position += 1
        return position + 1

    def string_end(self, start: int) -> int:
        end = start
        stop = min(len(self.data), start + self.budget - self.floor)
        while end < stop and self.data[end]:
            end += 1
        self.spend(end - start)
        self.spend(1)
        self.check(end, 1)
        return end

    def string(self, index: int) -> int:
        self.item(STRING_IDS, index)
        if self.strings[index] < 0:
            start = self.string_start(index)
            self.strings[index] = self.records.texts.add(start, self.string_end(start))
        return self.strings[index]

    def type_start(self, index: int) -> int:
        position = self.item(TYPE_IDS, index)
        if self.type_starts[index] < 0:
            self.type_starts[index] = self.string_start(self.u4(position))
        return self.type_starts[index]

    def type_starts_with(self, index: int, prefix: bytes) -> bool:
        return self.stands_at(self.type_start(index), prefix)

    def stands_at(self, position: int, word: bytes) -> bool:
        for at in range(strlen(word)):  # noqa: SIM110 (a generator would need the GIL)
            if self.u1(position + at) != word[at]:
                return False
        return True

    def descriptor(self, index: int) -> int:
        self.item(TYPE_IDS, index)
        if self.descriptors[index] < 0:
            self.descriptors[index] = self.records.texts.add(self.type_start(index), self._type_end(index))
        return self.descriptors[index]

    def class_name(self, index: int) -> int:
        """As `Class.getName()` spells it."""
        self.item(TYPE_IDS, index)
        if self.class_names[index] < 0:
            start = self.type_start(index)
            end = self._type_end(index)
            if end - start == 1:
                raise BadClass(f"Type {index} is primitive, and its use needs a class.")
            trim = 1 if self.data[start] == ord("L") else 0
            self.class_names[index] = self.records.texts.add_class_name(start + trim, end - trim)
        return self.class_names[index]

    def proto(self, index: int) -> int:
        """As a method descriptor."""
        position = self.item(PROTO_IDS, index)
        if self.protos[index] < 0:
            parameters = self.u4(position + 8)
            self.joined = 0
            self._put(ord("("))
            for at in range(self.u4(parameters) if parameters else 0):
                self._join_type(self._not_void(self.u2(parameters + 4 + 2 * at)))
            self._put(ord(")"))
            self._join_type(self.u4(position + 4))
            self.protos[index] = self.joined_text()
        return self.protos[index]

    def field(self, index: int) -> int:
        position = self.item(FIELD_IDS, index)
        if self.fields[index] < 0:
            descriptor = self.descriptor(self._not_void(self.u2(position + 2)))
            self.fields[index] = self._member(position, descriptor)
        return self.fields[index]

    def method(self, index: int) -> int:
        position = self.item(METHOD_IDS, index)
        if self.methods[index] < 0:
            self.methods[index] = self._member(position, self.proto(self.u2(position + 2)))
        return self.methods[index]

    def join(self, start: int, end: int) -> int:
        """Add to a text that DEX keeps in pieces. Set `joined` to 0 first."""
        self.spend(end - start)
        copy_span(self.scratch, self._extend(end - start), self.data, start, end - start)
        return 0

    def joined_text(self) -> int:
        self.records.texts.source = self.scratch
        text = self.records.texts.add(0, self.joined)
        self.records.texts.source = self.data
        return text

    def _put(self, byte: int) -> int:
        self.scratch[self._extend(1)] = byte
        return 0

    def _extend(self, size: int) -> int:
        if self.joined + size > len(self.scratch):
            raise BadClass("A descriptor or a signature is longer than any compiler writes one.")
        self.joined += size
        return self.joined - size

    def _join_type(self, index: int) -> int:
        end = self._type_end(index)
        return self.join(self.type_starts[index], end)

    def _member(self, position: int, descriptor: int) -> int:
        owner = self.class_name(self.u2(position))
        return self.records.member(owner, self.string(self.u4(position + 4)), descriptor)

    def _not_void(self, index: int) -> int:
        if self.u1(self.type_start(index)) == ord("V"):
            raise BadClass("A field or a parameter has the type void.")
        return index

    def _type_end(self, index: int) -> int:
        """Each descriptor is checked here, once, so that no later reader has to."""
        self.item(TYPE_IDS, index)
        if self.type_ends[index] < 0:
            start = self.type_start(index)
            end = self.string_end(start)
            if not self._is_descriptor(start, end):
                raise BadClass(f"Type {index} is not a descriptor.")
            self.type_ends[index] = end
        return self.type_ends[index]

    def _is_descriptor(self, start: int, end: int) -> bool:
        at = start
        while self.data[at] == ord("["):
            at += 1
        if self.data[at] != ord("L"):
            return at + 1 == end and (
                self.data[at] in b"BCDFIJSZ" or (at == start and self.data[at] == ord("V"))
            )
        for inner in range(at + 1, end):
            if self.data[inner] in b".[;":
                return self.data[inner] == ord(";") and inner > at + 1 and inner + 1 == end
        return False


def _unknown(count: int) -> memoryview:
    return np.full(count, -1, np.int32).data
