"""The DEX scanner."""

from __future__ import annotations

import cython

from jarlab.errors import BadClass, JarlabError
from jarlab.formats.access import FINAL, SYNCHRONIZED
from jarlab.formats.scan.dex_annotations import DexAnnotations
from jarlab.formats.scan.dex_code import DexCode
from jarlab.formats.scan.dex_pool import DexPool
from jarlab.formats.scan.dex_values import DexValues
from jarlab.formats.scan.kinds import (
    BOOLEAN,
    CLASS_DEFS,
    DOUBLE,
    FIELD_IDS,
    FLOAT,
    IN_CONSTANT,
    INT,
    LONG,
    RECORD_FLAG,
)
from jarlab.formats.scan.records import Records
from jarlab.formats.scan.rows import Rows

# The budget counts bytes read, roughly. Real apps use about one for each byte of their size.
_BUDGET_PER_BYTE = 8
_FIRST_BUDGET = 1 << 23
_LEAST_BUDGET = 1 << 17
_FAULT_COST = 1 << 11

# What to try for a class that is corrupt: with its code or not, with its extras or not.
_SALVAGES = (
    (True, False, "Read without its annotations, generics, field values and lines."),
    (False, True, "Read without its code."),
    (False, False, "Read without its code, annotations, generics and field values."),
)


class DexScanner:
    def __init__(self, records: Records) -> None:
        self.records = records
        self.pool = DexPool(records)
        self.pool.budget = _FIRST_BUDGET
        self.values = DexValues(records, self.pool)
        self.annotations = DexAnnotations(records, self.pool, self.values)
        self.code = DexCode(records, self.pool, self.values)
        self.field_ids = Rows("index")
        self.with_code = self.with_extras = True
        self.position = self.unit = self.name = self.size = self.static_count = 0

    def admit(self, size: int) -> None:
        """Allow for the work that an entry of this size may ask for. The DEX files in it share that."""
        self.pool.budget = max(self.pool.budget, _LEAST_BUDGET) + _BUDGET_PER_BYTE * size

    def scan(self, data: memoryview, header: int, unit: int) -> list[tuple[int, int, JarlabError]]:
        """Add a DEX's classes to the records. Gives each fault's class_def, and its member or -1."""
        faults: list[tuple[int, int, JarlabError]] = []
        if self.pool.budget < _FAULT_COST:
            return [(-1, -1, _given_up(0))]
        self.pool.use(data, header)
        self.unit = unit
        self.position = 0
        while self.position < self.pool.counts[CLASS_DEFS]:
            if self.pool.budget < _FAULT_COST:
                return [*faults, (-1, -1, _given_up(self.position))]
            try:
                self._scan_until(self.pool.counts[CLASS_DEFS])
            except JarlabError as error:
                self.records.discard_class()
                member = self.values.member
                faults.append((self.position, member, self._salvage(error)))
                self.pool.budget -= _FAULT_COST
                self.position += 1
        return faults

    def _salvage(self, error: JarlabError) -> JarlabError:
        """Android checks code only when a class is used, and debug information only when it is asked for."""
        position = self.position
        try:
            for with_code, with_extras, what in _SALVAGES:
                self.with_code = with_code
                self.with_extras = with_extras
                try:
                    self._scan_until(position + 1)
                except JarlabError:
                    self.records.discard_class()
                else:
                    return type(error)(f"{what} {error.message}", error.suggestion)
            return error
        finally:
            self.with_code = self.with_extras = True
            self.position = position

    def _scan_until(self, stop: int) -> None:
        with cython.nogil:
            while self.position < stop:
                # No class may take more than half, so that a hostile one leaves enough for the others.
                self.pool.floor = self.pool.budget >> 1
                self._class(self.pool.item(CLASS_DEFS, self.position))
                self.position += 1

    def _class(self, at: int) -> int:
        self.values.member = self.values.offset = self.values.line = self.annotations.inner_flags = -1
        if not self.pool.type_starts_with(self.pool.u4(at), b"L"):
            raise BadClass("Its type is no class.")
        self.name = self.pool.class_name(self.pool.u4(at))
        access = self.pool.u2(at + 4)
        parent = self.pool.s4(at + 8)
        superclass = -1 if parent == -1 else self.pool.class_name(self.pool.u4(at + 8))
        self._interfaces(self.pool.u4(at + 12))
        first_field = self.records.fields.count
        first_method = self.records.methods.count
        self._members(self.pool.u4(at + 24))
        source_file = -1
        if self.with_extras:
            if self.pool.s4(at + 16) != -1:
                source_file = self.pool.string(self.pool.u4(at + 16))
            self._static_values(self.pool.u4(at + 28), first_field)
            if self.pool.u4(at + 20):
                self.annotations.scan(self.pool.u4(at + 20), first_method)
        declared = access if self.annotations.inner_flags < 0 else self.annotations.inner_flags
        if parent != -1 and self._is_record_base(parent):
            declared |= RECORD_FLAG
        return self.records.add_class(
            self.unit, self.name, access, declared, superclass, source_file, -1, min(self.size, 0x7FFFFFFF)
        )

    def _is_record_base(self, index: int) -> bool:
        # D8 puts in a class of its own for devices that have no records.
        return self.pool.type_starts_with(index, b"Ljava/lang/Record;") or self.pool.type_starts_with(
            index, b"Lcom/android/tools/r8/RecordTag;"
        )

    def _interfaces(self, position: int) -> int:
        for at in range(self.pool.u4(position) if position else 0):
            self.pool.spend(2)
            name = self.pool.class_name(self.pool.u2(position + 4 + 2 * at))
            self.records.interfaces.add(name, 0, 0, 0, 0, 0)
        return 0

    def _members(self, position: int) -> int:
        """Read a class_data_item."""
        self.size = 32
        self.field_ids.count = self.static_count = 0
        if position == 0:
            return 0
        self.pool.at = position
        self.static_count = self.pool.uleb()
        instance_count = self.pool.uleb()
        direct_count = self.pool.uleb()
        virtual_count = self.pool.uleb()
        self._fields(self.static_count)
        self._fields(instance_count)
        self._methods(direct_count)
        self._methods(virtual_count)
        self.size += self.pool.at - position
        return 0

    def _fields(self, count: int) -> int:
        index = 0
        for _ in range(count):
            index += self.pool.uleb()
            member = self._own(self.pool.field(index))
            self.records.fields.add(member, self.pool.uleb() & 0xFFFF, -1, 0, 0, 0)
            self.field_ids.add(index, 0, 0, 0, 0, 0)
        return 0

    def _methods(self, count: int) -> int:
        index = 0
        for number in range(count):
            step = self.pool.uleb()
            index += step
            member = self._own(self.pool.method(index))
            flags = self.pool.uleb()
            code = self.pool.uleb()
            # Old shrinkers list a method twice, and Android takes the first.
            if number and not step:
                continue
            # Only a native method has the JVM's bit; for the others there is ACC_DECLARED_SYNCHRONIZED.
            access = flags & 0xFFFF | (SYNCHRONIZED if flags & 0x20000 else 0)
            row = self.records.methods.add(member, access, 0, index, 0, 0)
            if code and self.with_code:
                self._code(row, code)
        return 0

    def _code(self, row: int, position: int) -> int:
        resume = self.pool.at
        self.values.member = self.records.methods.get(row, 0)
        self.code.scan(position, self.with_extras)
        self.records.methods.set(row, 2, self.pool.u4(position + 12))
        self.records.methods.set(row, 4, position)
        self.size += self.code.end - position
        self.values.member = -1
        self.pool.at = resume
        return 0

    def _own(self, member: int) -> int:
        self.pool.spend(8)
        if self.records.members.get(member, 0) != self.name:
            raise BadClass("It declares a member of another class.")
        return member

    def _static_values(self, position: int, first_field: int) -> int:
        """DEX writes a zero for a field that has no value, and leaves out the zeros at the end."""
        self.pool.at = position
        count = self.pool.uleb() if position else 0
        for number in range(self.static_count):
            row = first_field + number
            self.values.member = self.records.fields.get(row, 0)
            if number >= count or not self._stated_value(row):
                self._zero(row, self.field_ids.get(number, 0))
        self.values.member = -1
        return 0

    def _stated_value(self, row: int) -> bool:
        """False where it is a zero."""
        numbers = self.records.numbers.count
        value = self.values.value(-1, IN_CONSTANT, 0)
        self.records.values.count = value
        tag = self.records.values.get(value, 1)
        low = self.records.values.get(value, 2)
        high = self.records.values.get(value, 3)
        if tag <= BOOLEAN and low == 0 and high == 0:
            self.records.numbers.count = numbers
            return False
        self.records.fields.set(row, 2, tag)
        self.records.fields.set(row, 3, low)
        self.records.fields.set(row, 4, high)
        return True

    def _zero(self, row: int, index: int) -> int:
        """A zero is a constant where the field is final and no code assigns it."""
        if not (self.with_code and self.records.fields.get(row, 1) & FINAL) or self.pool.writers[index] >= 0:
            return 0
        letter = self.pool.u1(self.pool.type_start(self.pool.u2(self.pool.item(FIELD_IDS, index) + 2)))
        if letter in b"L[":
            return 0
        tag = (
            LONG
            if letter == ord("J")
            else FLOAT
            if letter == ord("F")
            else DOUBLE
            if letter == ord("D")
            else INT
        )
        self.records.fields.set(row, 2, tag)
        return self.values.number(tag, 0, 0, IN_CONSTANT)


def _given_up(position: int) -> JarlabError:
    return BadClass(f"Too much in it is corrupt, so the classes from number {position} on were not read.")
