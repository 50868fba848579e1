"""The class file scanner (JVMS 4.1)."""

from __future__ import annotations

from collections.abc import Sequence

import cython
import numpy as np

from jarlab.errors import BadClass, JarlabError
from jarlab.formats.access import STATIC
from jarlab.formats.containers.base import Batch
from jarlab.formats.scan.annotations import Annotations
from jarlab.formats.scan.bytecode import Bytecode
from jarlab.formats.scan.constants import Constants
from jarlab.formats.scan.kinds import IN_CONSTANT, RECORD_FLAG, USE_GENERIC, USE_THROWS
from jarlab.formats.scan.literals import Literals
from jarlab.formats.scan.records import Records


class ClassScanner:
    def __init__(self, records: Records) -> None:
        self.records = records
        self.pool = Constants(records)
        self.literals = Literals(records, self.pool)
        self.annotations = Annotations(records, self.pool, self.literals)
        self.bytecode = Bytecode(records, self.pool, self.literals)
        self.thorough = True
        self.position = self.name = self.declared = self.source_file = 0

    def scan(self, batch: Batch, units: Sequence[int]) -> dict[int, JarlabError]:
        """Add the batch's classes to the records, each under its number in `units`. Gives faults by unit."""
        faults: dict[int, JarlabError] = {}
        plan = np.array([batch.starts, batch.ends, units], np.int64)
        self.pool.use(batch.data)
        self.position = 0
        while self.position < len(units):
            try:
                self._scan_until(plan.data, len(units))
            except JarlabError as error:
                self.records.discard_class()
                fault = batch.failures.get(self.position) or self._salvage(plan.data, error)
                faults[units[self.position]] = fault
                self.position += 1
        self.pool.use(memoryview(b""))
        return faults

    def _salvage(self, plan: memoryview, error: JarlabError) -> JarlabError:
        """The JVM loads a class whose annotations are nonsense, so try again without them."""
        position = self.position
        self.thorough = False
        try:
            self._scan_until(plan, position + 1)
        except JarlabError as fatal:
            self.records.discard_class()
            return fatal
        finally:
            self.thorough = True
            self.position = position
        message = f"Read without its annotations, generics and nesting flags. {error.message}"
        return type(error)(message, error.suggestion)

    def _scan_until(self, plan: memoryview, stop: int) -> None:
        with cython.nogil:
            while self.position < stop:
                self._class(plan[0, self.position], plan[1, self.position], plan[2, self.position])
                self.position += 1

    def _class(self, start: int, end: int, unit: int) -> int:
        self.pool.end = end
        if self.pool.u2(start) != 0xCAFE or self.pool.u2(start + 2) != 0xBABE:
            raise BadClass("It does not start with 0xCAFEBABE; it may be encrypted, or no class at all.")
        position = self.pool.load(start + 8, end)
        access = self.declared = self.pool.u2(position)
        self.name = self.pool.class_name(self.pool.u2(position + 2))
        superclass = self.pool.class_name(self.pool.u2(position + 4)) if self.pool.u2(position + 4) else -1
        fields = position + 8 + 2 * self.pool.u2(position + 6)
        for interface in range(position + 8, fields, 2):
            self.records.interfaces.add(self.pool.class_name(self.pool.u2(interface)), 0, 0, 0, 0, 0)
        self.pool.warm_members()
        methods = self._skip_members(fields)
        self.literals.start_class(end - start)
        # Code needs the bootstrap methods, which come last in the file.
        self._class_attributes(self._skip_members(methods))
        self.records.warm_known()
        self._members(fields, False)
        self._members(methods, True)
        version = self.pool.u2(start + 6)
        return self.records.add_class(
            unit, self.name, access, self.declared, superclass, self.source_file, version, end - start
        )

    def _skip_members(self, position: int) -> int:
        count = self.pool.u2(position)
        position += 2
        for _ in range(count):
            self.pool.warm_member(self.name, position + 2)
            attributes = self.pool.u2(position + 6)
            position += 8
            for _ in range(attributes):
                position = self._attribute_end(position)
        return position

    def _attribute_end(self, position: int) -> int:
        return self.pool.skip(position + 6, self.pool.u4(position + 2))

    def _class_attributes(self, position: int) -> int:
        self.source_file = self.literals.member = self.literals.offset = self.literals.line = -1
        count = self.pool.u2(position)
        position += 2
        for _ in range(count):
            name = self.pool.u2(position)
            if self.pool.spells(name, b"SourceFile"):
                self.source_file = self.pool.text(self.pool.u2(position + 6))
            elif self.pool.spells(name, b"BootstrapMethods"):
                self.literals.load_bootstraps(position + 6)
            elif self.pool.spells(name, b"Record"):
                self.declared |= RECORD_FLAG
            elif self.thorough and self.pool.spells(name, b"InnerClasses"):
                self._inner_classes(position + 6)
            elif self.thorough:
                self._optional_attribute(name, position + 6)
            position = self._attribute_end(position)
        return 0

    def _inner_classes(self, position: int) -> int:
        for entry in range(position + 2, position + 2 + 8 * self.pool.u2(position), 8):
            if self.pool.class_name(self.pool.u2(entry)) == self.name:
                self.declared = self.declared & RECORD_FLAG | self.pool.u2(entry + 6)
        return 0

    def _members(self, position: int, are_methods: bool) -> int:
        count = self.pool.u2(position)
        position += 2
        for _ in range(count):
            access = self.pool.u2(position)
            name = self.pool.text(self.pool.u2(position + 2))
            descriptor = self.pool.descriptor(self.pool.u2(position + 4), are_methods)
            self.literals.member = self.records.member(self.name, name, descriptor)
            if are_methods:
                self.records.methods.add(self.literals.member, access, 0, 0, 0, 0)
            else:
                self.records.fields.add(self.literals.member, access, -1, 0, 0, 0)
            attributes = self.pool.u2(position + 6)
            position += 8
            for _ in range(attributes):
                self._member_attribute(self.pool.u2(position), position + 6, are_methods)
                position = self._attribute_end(position)
        return 0

    def _member_attribute(self, name: int, position: int, of_method: bool) -> int:
        if of_method and self.pool.spells(name, b"Code"):
            self.records.methods.set(self.records.methods.count - 1, 2, self.bytecode.scan(position))
        elif of_method and self.pool.spells(name, b"Exceptions"):
            for thrown in range(position + 2, position + 2 + 2 * self.pool.u2(position), 2):
                self.literals.type(self.pool.u2(thrown), USE_THROWS)
        elif not of_method and self.pool.spells(name, b"ConstantValue"):
            self._constant_value(self.pool.u2(position))
        elif self.thorough:
            self._optional_attribute(name, position)
        return 0

    def _optional_attribute(self, name: int, position: int) -> int:
        if not self.pool.spells(name, b"Signature"):
            return self.annotations.attribute(name, position)
        signature = self.pool.text(self.pool.u2(position))
        return self.records.type_refs.add(self.literals.member, signature, USE_GENERIC, -1, -1, 0)

    def _constant_value(self, index: int) -> int:
        row = self.records.fields.count - 1
        # JVMS 4.7.2: the JVM ignores the attribute on an instance field, so there it may hold anything.
        if self.thorough or self.records.fields.get(row, 1) & STATIC:
            self.records.fields.set(row, 2, self.literals.value_tag(index))
            self.records.fields.set(row, 3, self.literals.low(index))
            self.records.fields.set(row, 4, self.literals.high(index))
            self.literals.constant(index, IN_CONSTANT, 0)
        return 0
