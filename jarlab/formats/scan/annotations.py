"""Annotations in a class file (JVMS 4.7.16)."""

from __future__ import annotations

from jarlab.errors import BadClass
from jarlab.formats.scan.constants import Constants
from jarlab.formats.scan.kinds import (
    ANNOTATION,
    ARRAY,
    BOOLEAN,
    BYTE,
    CHAR,
    CLASS,
    DEEPEST_VALUE,
    ENUM,
    IN_ANNOTATION,
    SHORT,
    STRING,
)
from jarlab.formats.scan.literals import Literals
from jarlab.formats.scan.records import Records
from jarlab.settings import ANNOTATION_DEPTH


class Annotations:
    def __init__(self, records: Records, pool: Constants, literals: Literals) -> None:
        self.records = records
        self.pool = pool
        self.literals = literals
        self.depth_limit = min(int(ANNOTATION_DEPTH.value), DEEPEST_VALUE)

    def attribute(self, name: int, position: int) -> int:
        """Read the attribute if it is one that holds annotations."""
        if self.pool.spells(name, b"RuntimeVisibleAnnotations"):
            self._list(position, -1, True)
        elif self.pool.spells(name, b"RuntimeInvisibleAnnotations"):
            self._list(position, -1, False)
        elif self.pool.spells(name, b"RuntimeVisibleParameterAnnotations"):
            self._parameters(position, True)
        elif self.pool.spells(name, b"RuntimeInvisibleParameterAnnotations"):
            self._parameters(position, False)
        elif self.pool.spells(name, b"AnnotationDefault"):
            # A default is no use of an annotation, but its literals count.
            before = self.records.values.count
            self._value(position, -1, 1)
            self.records.values.count = before
        return 0

    def _parameters(self, position: int, visible: bool) -> int:
        count = self.pool.u1(position)
        position += 1
        for parameter in range(count):
            position = self._list(position, parameter, visible)
        return position

    def _list(self, position: int, parameter: int, visible: bool) -> int:
        count = self.pool.u2(position)
        position += 2
        for _ in range(count):
            descriptor = self.pool.descriptor(self.pool.u2(position), False)
            value = self.records.values.count
            self.records.annotations.add(self.literals.member, descriptor, parameter, visible, value, 0)
            position = self._annotation(position, -1, 0)
        return position

    def _annotation(self, position: int, name: int, depth: int) -> int:
        count = self.pool.u2(position + 2)
        self.records.values.add(
            name, ANNOTATION, self.pool.descriptor(self.pool.u2(position), False), count, 0, 0
        )
        position += 4
        for _ in range(count):
            position = self._value(position + 2, self.pool.text(self.pool.u2(position)), depth + 1)
        return position

    def _value(self, position: int, name: int, depth: int) -> int:
        if depth > self.depth_limit:
            raise ANNOTATION_DEPTH.exceeded("An annotation")
        letter = self.pool.u1(position)
        if letter == ord("@"):
            return self._annotation(position + 1, name, depth)
        operand = self.pool.u2(position + 1)
        position += 3
        if letter == ord("["):
            self.records.values.add(name, ARRAY, operand, 0, 0, 0)
            for _ in range(operand):
                position = self._value(position, -1, depth + 1)
        elif letter == ord("e"):
            constant = self.pool.text(self.pool.u2(position))
            self.records.values.add(name, ENUM, self.pool.descriptor(operand, False), constant, 0, 0)
            position += 2
        elif letter == ord("c"):
            self.records.values.add(name, CLASS, self.pool.text(operand), 0, 0, 0)
        elif letter == ord("s"):
            self.records.values.add(name, STRING, self.pool.text(operand), 0, 0, 0)
            self.literals.string(self.pool.text(operand), IN_ANNOTATION)
        else:
            self._number(letter, operand, name)
        return position

    def _number(self, letter: int, index: int, name: int) -> int:
        tag = self.literals.value_tag(index)
        low = self.literals.low(index)
        high = self.literals.high(index)
        if tag == STRING or letter not in b"BCDFIJSZ":
            raise BadClass("An annotation holds a value of no known kind.")
        if letter != ord("Z"):
            self.literals.number(tag, low, high, IN_ANNOTATION)
        if letter == ord("B"):
            tag = BYTE
        elif letter == ord("S"):
            tag = SHORT
        elif letter == ord("C"):
            tag = CHAR
        elif letter == ord("Z"):
            tag = BOOLEAN
        return self.records.values.add(name, tag, low, high, 0, 0)
