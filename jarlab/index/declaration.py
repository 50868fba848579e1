"""As much of a class as linking needs, the same for the workspace, its libraries and the platform."""

from __future__ import annotations

from typing import NamedTuple

from jarlab.formats.access import INTERFACE
from jarlab.formats.classfile import ClassFile
from jarlab.formats.mutf8 import shown

Signature = tuple[str, str]
"""A member's name and descriptor."""


class Declaration(NamedTuple):
    name: str
    access: int
    superclass: str | None
    interfaces: tuple[str, ...]
    methods: dict[Signature, int]
    """Access flags, in declaration order."""
    fields: dict[Signature, int]

    @property
    def is_interface(self) -> bool:
        return bool(self.access & INTERFACE)

    @property
    def supertypes(self) -> tuple[str, ...]:
        return (self.superclass, *self.interfaces) if self.superclass else self.interfaces


def read_declaration(data: bytes) -> Declaration:
    parsed = ClassFile(data)
    return Declaration(
        dotted(parsed.name),
        parsed.access,
        dotted(parsed.superclass) if parsed.superclass else None,
        tuple(map(dotted, parsed.interfaces)),
        {(shown(method.name), shown(method.descriptor)): method.access for method in parsed.methods},
        {(shown(field.name), shown(field.descriptor)): field.access for field in parsed.fields},
    )


def dotted(internal_name: str) -> str:
    return shown(internal_name).replace("/", ".")
