"""Annotations in DEX, among them the system ones that stand for a class file's attributes."""

from __future__ import annotations

from jarlab.errors import BadClass
from jarlab.formats.scan.dex_pool import DexPool
from jarlab.formats.scan.dex_values import DexValues
from jarlab.formats.scan.kinds import IN_ANNOTATION, USE_GENERIC, USE_THROWS
from jarlab.formats.scan.records import Records


class DexAnnotations:
    def __init__(self, records: Records, pool: DexPool, values: DexValues) -> None:
        self.records = records
        self.pool = pool
        self.values = values
        self.first_method = 0
        self.inner_flags = -1

    def scan(self, position: int, first_method: int) -> int:
        """Read an annotations_directory_item. The class's methods are the rows from `first_method` on."""
        self.first_method = first_method
        self.values.member = -1
        self._set(self.pool.u4(position), -1)
        at = position + 16
        for _ in range(self.pool.u4(position + 4)):
            self.values.member = self.pool.field(self.pool.u4(at))
            self._set(self.pool.u4(at + 4), -1)
            at += 8
        for _ in range(self.pool.u4(position + 8)):
            self.values.member = self.pool.method(self.pool.u4(at))
            self._set(self.pool.u4(at + 4), -1)
            at += 8
        for _ in range(self.pool.u4(position + 12)):
            self.values.member = self.pool.method(self.pool.u4(at))
            sets = self.pool.u4(at + 4)
            self.pool.spend(4)
            for parameter in range(self.pool.u4(sets) if sets else 0):
                self._set(self.pool.u4(sets + 4 + 4 * parameter), parameter)
            at += 8
        return 0

    def _set(self, position: int, parameter: int) -> int:
        self.pool.spend(2)
        for item in range(self.pool.u4(position) if position else 0):
            self.pool.spend(4)
            self.pool.at = self.pool.u4(position + 4 + 4 * item)
            visibility = self.pool.byte()
            start = self.pool.at
            kind = self.pool.uleb()
            if visibility == 2 and self.pool.type_starts_with(kind, b"Ldalvik/annotation/"):
                self._system(self.pool.type_start(kind) + 19)  # The name after that prefix.
                continue
            self.pool.at = start
            row = self.values.annotation(-1, IN_ANNOTATION, 0)
            descriptor = self.pool.descriptor(kind)
            self.records.annotations.add(self.values.member, descriptor, parameter, visibility == 1, row, 0)
        return 0

    def _system(self, name: int) -> int:
        """The cursor stands at the annotation's number of elements."""
        if self.pool.stands_at(name, b"Signature;"):
            self.pool.joined = 0
            for _ in range(self._only_array()):
                self.pool.spend(1)
                start = self.pool.string_start(self.values.index(0x17))
                self.pool.join(start, self.pool.string_end(start))
            self.records.type_refs.add(self.values.member, self.pool.joined_text(), USE_GENERIC, -1, -1, 0)
        elif self.pool.stands_at(name, b"Throws;"):
            for _ in range(self._only_array()):
                self.pool.spend(4)
                self.values.type(self.values.index(0x18), USE_THROWS)
        elif self.pool.stands_at(name, b"InnerClass;"):
            # Elements are sorted by name, so the flags come first.
            count = self.pool.uleb()
            if count and self.pool.stands_at(self.pool.string_start(self.pool.uleb()), b"accessFlags"):
                self.inner_flags = self.values.index(0x04) & 0xFFFF
        elif self.pool.stands_at(name, b"AnnotationDefault;"):
            self._defaults()
        return 0

    def _only_array(self) -> int:
        self._only_element(0x1C)
        return self.pool.uleb()

    def _only_element(self, kind: int) -> int:
        count = self.pool.uleb()
        self.pool.uleb()
        if count != 1 or self.pool.byte() != kind:
            raise BadClass("A system annotation does not hold what its kind should.")
        return 0

    def _defaults(self) -> int:
        """A default is no use of an annotation, but its literals count, for the method that it belongs to."""
        self._only_element(0x1D)
        self.pool.uleb()
        before = self.records.values.count
        member = self.values.member
        for _ in range(self.pool.uleb()):
            name = self.pool.string(self.pool.uleb())
            self.values.member = member
            self.pool.spend(self.records.methods.count - self.first_method)
            for row in range(self.first_method, self.records.methods.count):
                if self.records.members.get(self.records.methods.get(row, 0), 1) == name:
                    self.values.member = self.records.methods.get(row, 0)
            self.values.value(-1, IN_ANNOTATION, 1)
        self.values.member = member
        self.records.values.count = before
        return 0
