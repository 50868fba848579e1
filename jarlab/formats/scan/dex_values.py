"""DEX's encoded_value, and the rows for literals wherever they stand."""

from __future__ import annotations

from jarlab.errors import BadClass
from jarlab.formats.scan.dex_pool import DexPool
from jarlab.formats.scan.kinds import (
    ANNOTATION,
    ARRAY,
    BOOLEAN,
    BYTE,
    CHAR,
    CLASS,
    DEEPEST_VALUE,
    DOUBLE,
    ENUM,
    FLOAT,
    IN_ANNOTATION,
    INT,
    LONG,
    MEMBER,
    METHOD_HANDLES,
    NULL_VALUE,
    SHORT,
    STRING,
    USE_LITERAL,
)
from jarlab.formats.scan.records import Records
from jarlab.settings import ANNOTATION_DEPTH


class DexValues:
    """Writes rows for the place that `member`, `offset` and `line` name."""

    def __init__(self, records: Records, pool: DexPool) -> None:
        self.records = records
        self.pool = pool
        self.member = self.offset = self.line = -1
        self.depth_limit = min(int(ANNOTATION_DEPTH.value), DEEPEST_VALUE)

    def number(self, tag: int, low: int, high: int, place: int) -> int:
        return self.records.numbers.add(self.member, place * 256 + tag, low, high, self.offset, self.line)

    def string(self, text: int, place: int) -> int:
        return self.records.strings.add(self.member, text, place, self.offset, self.line, 0)

    def type(self, index: int, use: int) -> int:
        if self.pool.u1(self.pool.type_start(index)) not in b"L[":
            return 0
        name = self.pool.class_name(index)
        return self.records.type_refs.add(self.member, name, use, self.offset, self.line, 0)

    def index(self, kind: int) -> int:
        """The next value, which must be an index of that value type."""
        head = self.pool.byte()
        if head & 0x1F != kind or head >> 5 > 3:
            raise BadClass("A value is of the wrong kind for its use.")
        return self._unsigned((head >> 5) + 1)

    def annotation(self, name: int, place: int, depth: int) -> int:
        """As `value`, for an encoded_annotation."""
        descriptor = self.pool.descriptor(self.pool.uleb())
        count = self._count()
        row = self.records.values.add(name, ANNOTATION, descriptor, count, 0, 0)
        for _ in range(count):
            self.value(self.pool.string(self.pool.uleb()), place, depth + 1)
        return row

    def value(self, name: int, place: int, depth: int) -> int:
        """Add the value at the pool's cursor to `values`, and give its row. Its literals count in `place`."""
        if depth > self.depth_limit:
            raise ANNOTATION_DEPTH.exceeded("An annotation")
        self.pool.spend(4)
        head = self.pool.byte()
        kind = head & 0x1F
        if kind == 0x1D:
            return self.annotation(name, place, depth)
        if kind == 0x1C:
            count = self._count()
            row = self.records.values.add(name, ARRAY, count, 0, 0, 0)
            for _ in range(count):
                self.value(-1, place, depth + 1)
            return row
        if kind == 0x1E:
            return self.records.values.add(name, NULL_VALUE, 0, 0, 0, 0)
        if kind == 0x1F:
            # A class file holds a boolean constant as an int.
            if place != IN_ANNOTATION:
                self.number(INT, head >> 5, 0, place)
            return self.records.values.add(name, BOOLEAN, head >> 5, 0, 0, 0)
        if kind <= 0x11:
            return self._number(name, kind, (head >> 5) + 1, place)
        self.pool.at -= 1
        return self._reference(name, kind, self.index(kind), place)

    def handle_target(self, index: int) -> int:
        position = self.pool.item(METHOD_HANDLES, index)
        target = self.pool.u2(position + 4)
        # The first four kinds of handle access fields.
        return self.pool.field(target) if self.pool.u2(position) < 4 else self.pool.method(target)

    def _reference(self, name: int, kind: int, index: int, place: int) -> int:
        if kind == 0x17:
            self.string(self.pool.string(index), place)
            return self.records.values.add(name, STRING, self.pool.string(index), 0, 0, 0)
        if kind == 0x18:
            if place != IN_ANNOTATION:
                self.type(index, USE_LITERAL)
            return self.records.values.add(name, CLASS, self.pool.descriptor(index), 0, 0, 0)
        if kind == 0x1B:
            field = self.pool.field(index)
            descriptor = self.records.members.get(field, 2)
            return self.records.values.add(name, ENUM, descriptor, self.records.members.get(field, 1), 0, 0)
        if kind == 0x15:
            return self.records.values.add(name, STRING, self.pool.proto(index), 0, 0, 0)
        if kind == 0x16:
            return self.records.values.add(name, MEMBER, self.handle_target(index), 0, 0, 0)
        if kind == 0x19:
            return self.records.values.add(name, MEMBER, self.pool.field(index), 0, 0, 0)
        if kind != 0x1A:
            raise BadClass(f"A value has the unknown type {kind}.")
        return self.records.values.add(name, MEMBER, self.pool.method(index), 0, 0, 0)

    def _number(self, name: int, kind: int, size: int, place: int) -> int:
        tag = self._number_tag(kind)
        width = 8 if tag in (LONG, DOUBLE) else 4
        if size > width:
            raise BadClass(f"A number claims {size} bytes.")
        # What is left out is the zeros at the low end of a float, and the sign of an integer.
        first = width - size if tag in (FLOAT, DOUBLE) else 0
        start = self.pool.at - first
        self.pool.at += size
        fill = 0xFF if tag != CHAR and self.pool.u1(self.pool.at - 1) & 0x80 else 0
        low = self._word(start, first, first + size, fill)
        high = self._word(start + 4, first - 4, first + size - 4, fill) if width == 8 else 0
        self.number(INT if tag in (BYTE, SHORT, CHAR) else tag, low, high, place)
        return self.records.values.add(name, tag, low, high, 0, 0)

    def _word(self, position: int, first: int, stop: int, fill: int) -> int:
        """Four bytes as a signed number: zero below `first`, and `fill` from `stop` on."""
        word = 0
        for at in range(3, -1, -1):
            byte = 0 if at < first else fill if at >= stop else self.pool.u1(position + at)
            word = (byte ^ 0x80) - 0x80 if at == 3 else word * 256 + byte
        return word

    def _number_tag(self, kind: int) -> int:
        if kind == 0x04:
            return INT
        if kind == 0x06:
            return LONG
        if kind in (0x10, 0x11):
            return FLOAT if kind == 0x10 else DOUBLE
        if kind not in (0x00, 0x02, 0x03):
            raise BadClass(f"A value has the unknown type {kind}.")
        return BYTE if kind == 0x00 else SHORT if kind == 0x02 else CHAR

    def _unsigned(self, size: int) -> int:
        value = self.pool.byte()
        for at in range(1, size):
            value |= self.pool.byte() << 8 * at
        return value

    def _count(self) -> int:
        count = self.pool.uleb()
        self.pool.check(self.pool.at, count)
        return count
