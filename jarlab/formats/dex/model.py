"""A DEX's classes and their members. Nothing is read before it is asked for."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from jarlab.formats.access import FINAL
from jarlab.formats.declarations import Primitive
from jarlab.formats.dex.code import Body, Instruction
from jarlab.formats.dex.ids import NO_INDEX, DexFile, MemberRef
from jarlab.formats.dex.values import AnnotationReader, Encoded, EncodedAnnotation, read_array

# The flags that a class file does not have.
CONSTRUCTOR = 0x10000
DECLARED_SYNCHRONIZED = 0x20000


class Member(NamedTuple):
    """A field or a method that a class defines."""

    number: int
    """Its index in the DEX's list of fields, or of methods."""
    reference: MemberRef
    access: int
    code_offset: int = 0


class ClassDef:
    """Classes are named by their descriptors here."""

    def __init__(self, dex: DexFile, number: int) -> None:
        self.dex, self._reader = dex, AnnotationReader(dex)
        row = dex.row("class", number)
        index, self.access, self._super, self._interfaces, self._source = row[:5]
        self._annotations, self._data, self._values = row[5:]
        self.descriptor = dex.type(index)

    @property
    def superclass(self) -> str | None:
        return None if self._super == NO_INDEX else self.dex.type(self._super)

    @property
    def interfaces(self) -> list[str]:
        return [self.dex.type(index) for index in self.dex.type_indexes(self._interfaces)]

    @property
    def source_file(self) -> str | None:
        return None if self._source == NO_INDEX else self.dex.string(self._source)

    @property
    def fields(self) -> list[Member]:
        """The static ones first."""
        return self._members[0] + self._members[1]

    @property
    def methods(self) -> list[Member]:
        """The direct ones first."""
        return self._members[2] + self._members[3]

    def body(self, method: Member) -> Body | None:
        return Body(self.dex, method.code_offset) if method.code_offset else None

    @cached_property
    def static_values(self) -> dict[Member, Encoded]:
        """The list has no gaps, so it may hold a zero for a final field that code sets. That is left out."""
        values = read_array(self.dex, self.dex.at(self._values, "The static values")) if self._values else []
        stated = dict(zip(self._members[0], values, strict=False))
        zeros = {field.number for field, value in stated.items() if field.access & FINAL and _is_zero(value)}
        fillers = zeros and zeros & self._assigned_on_loading()
        return {field: value for field, value in stated.items() if field.number not in fillers}

    def annotations(self, member: Member | None = None) -> list[EncodedAnnotation]:
        """The class's own, or a member's."""
        own, fields, methods, _ = self._directory
        if member is None:
            return self._reader.read_set(own)
        offsets = methods if member.reference.descriptor.startswith("(") else fields
        return self._reader.read_set(offsets.get(member.number, 0))

    def parameter_annotations(self, method: Member, count: int) -> list[list[EncodedAnnotation]]:
        """For at most `count` parameters."""
        sets = self._reader.offsets(self._directory[3].get(method.number, 0))
        return [self._reader.read_set(each) for each in sets[:count]]

    def _assigned_on_loading(self) -> set[int]:
        """The indexes of the static fields that the class's initializer writes."""
        bodies = (self.body(method) for method in self.methods if method.reference.name == "<clinit>")
        return {
            item.operands[0]
            for body in bodies
            for item in (body.instructions() if body else ())
            if isinstance(item, Instruction) and item.opcode.name.startswith("sput")
        }

    @cached_property
    def _directory(self) -> tuple[int, dict[int, int], dict[int, int], dict[int, int]]:
        if not self._annotations:
            return 0, {}, {}, {}
        cursor = self.dex.at(self._annotations, "The directory of annotations")
        own, *counts = cursor.unpack("<4I")
        fields, methods, parameters = ({row[0]: row[1] for row in cursor.rows("<2I", n)} for n in counts)
        return own, fields, methods, parameters

    @cached_property
    def _members(self) -> list[list[Member]]:
        groups: list[list[Member]] = [[], [], [], []]
        if not self._data:
            return groups
        cursor = self.dex.at(self._data, "The list of members")
        counts = [cursor.uleb() for _ in groups]
        for group, kind, count in zip(groups, ("field", "field", "method", "method"), counts, strict=True):
            number = 0
            for _ in range(count):
                number += cursor.uleb()
                access, code_offset = cursor.uleb(), cursor.uleb() if kind == "method" else 0
                # Android accepts a member that is listed twice in a row, and uses the first.
                if not group or group[-1].number != number:
                    group.append(Member(number, self.dex.member(kind, number), access, code_offset))
        return groups


def _is_zero(value: Encoded) -> bool:
    # The text tells -0.0 apart.
    return value is None or (isinstance(value, Primitive) and str(value.value) in ("0", "0.0"))
