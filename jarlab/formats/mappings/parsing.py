"""What the readers share: numbered lines, checked names, and one record for each class."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from jarlab.formats.descriptors import is_field_descriptor, is_method_descriptor
from jarlab.formats.mappings.model import (
    ClassMapping,
    FieldMapping,
    Mappings,
    MethodMapping,
    Names,
    VariableMapping,
)

T = TypeVar("T")

_WORD = re.compile(r"[^ \t]+")
_NOT_IN_CLASS = re.compile(r"[;\[]|//|^/|/$")
_NOT_IN_MEMBER = re.compile(r"[.;\[/]")


class Malformed(Exception):
    """What is wrong with the current line."""


class Parser:
    """Fills `mappings`. `number` is that of the line last given out."""

    def __init__(self, mappings: Mappings) -> None:
        self.mappings = mappings
        self.number = 0
        self._classes: dict[str, ClassMapping] = {}
        self._field_types: set[str] = {""}
        self._method_types: set[str] = set()

    def numbered(self, lines: Sequence[str]) -> Iterator[str]:
        """Those that are not blank."""
        for self.number, line in enumerate(lines, 1):
            if line.strip(" \t"):
                yield line

    def rows(self, lines: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
        """Each line with its words, for formats in which # starts a comment."""
        for self.number, line in enumerate(lines, 1):
            row = words(line)
            if "#" in line:
                row = row[: next((at for at, word in enumerate(row) if word[0] == "#"), len(row))]
            if row:
                yield line, row

    def owner(self, name: str) -> ClassMapping:
        """The class of a member, which need have no line of its own."""
        return self._classes.get(name) or self.add_class((name, *[""] * (len(self.mappings.namespaces) - 1)))

    def add_class(self, names: Sequence[str]) -> ClassMapping:
        spelled = tuple([name.replace(".", "/") for name in self._counted(names)])
        for name in spelled:
            if len(name) > 0xFFFF:
                raise Malformed("no class has so long a name")
            if _NOT_IN_CLASS.search(name):
                raise Malformed(f"{name!r} is not a class name")
        known = self._classes.get(spelled[0])
        if known is None:
            known = self._classes[spelled[0]] = ClassMapping(spelled)
            self.mappings.classes.append(known)
            return known
        for old, new in zip(known.names, spelled, strict=True):
            if old and new and old != new:
                raise Malformed(f"an earlier line maps {spelled[0]} to {old}")
        known.names = tuple([old or new for old, new in zip(known.names, spelled, strict=True)])
        return known

    def add_field(self, owner: ClassMapping | None, names: Sequence[str], descriptor: str) -> FieldMapping:
        if descriptor not in self._field_types:
            if not is_field_descriptor(descriptor):
                raise Malformed(f"{descriptor!r} is not a field's descriptor")
            self._field_types.add(descriptor)
        field = FieldMapping(self._member_names(names), descriptor)
        inside(owner, "class").fields.append(field)
        return field

    def add_method(self, owner: ClassMapping | None, names: Sequence[str], descriptor: str) -> MethodMapping:
        if descriptor not in self._method_types:
            if not is_method_descriptor(descriptor):
                raise Malformed(f"{descriptor!r} is not a method's descriptor")
            self._method_types.add(descriptor)
        method = MethodMapping(self._member_names(names), descriptor)
        inside(owner, "class").methods.append(method)
        return method

    def _member_names(self, names: Sequence[str]) -> Names:
        if _NOT_IN_MEMBER.search("".join(names)):
            wrong = next(name for name in names if _NOT_IN_MEMBER.search(name))
            raise Malformed(f"{wrong!r} is not a member's name")
        return self._counted(names)

    def _counted(self, names: Sequence[str]) -> Names:
        if len(names) != len(self.mappings.namespaces) or not names[0]:
            given = len([name for name in names if name])
            raise Malformed(f"{len(self.mappings.namespaces)} names are expected, and it has {given}")
        return tuple(names)


def add_parameter(method: MethodMapping, parameter: VariableMapping) -> VariableMapping:
    if len(method.parameters) > 0xFF:
        raise Malformed("no method has so many parameters")
    method.parameters += (parameter,)
    return parameter


def add_local(method: MethodMapping, local: VariableMapping) -> VariableMapping:
    if len(method.locals) > 0xFFFF:
        raise Malformed("no method has so many locals")
    method.locals += (local,)
    return local


def inside(parent: T | None, kind: str) -> T:
    if parent is None:
        raise Malformed(f"it stands under no {kind}")
    return parent


def words(line: str) -> list[str]:
    # Obfuscators make names of Unicode's other spaces, at which `split` would break.
    return line.split() if line.isascii() else _WORD.findall(line)


def number(text: str) -> int:
    if not re.fullmatch(r"-1|[0-9]{1,9}", text):
        raise Malformed(f"{text!r} is not a number")
    return int(text)


def namespaces(names: Sequence[str]) -> Names:
    if len(names) < 2 or not all(names) or len(set(names)) < len(names):
        raise Malformed("the header must name two or more different namespaces")
    return tuple(names)
