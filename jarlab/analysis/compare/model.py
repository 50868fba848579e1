"""A class as a comparison sees it, from a class file or from DEX. Each part is decoded when asked for."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

from jarlab.analysis.compare.files import SparseClassFile
from jarlab.errors import BadClass
from jarlab.formats import access, classfile, descriptors
from jarlab.formats.classfile.declare import declare
from jarlab.formats.declarations import (
    Annotation,
    ClassDeclaration,
    FieldDeclaration,
    MethodDeclaration,
    Nesting,
    Value,
)
from jarlab.formats.mutf8 import shown
from jarlab.formats.signatures import ClassSignature, ClassType, parse_class
from jarlab.index.declaration import Declaration, Signature, dotted
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.analysis.compare.kotlin import Internals
    from jarlab.formats import dex
    from jarlab.formats.dex import ClassDef

_Details = classfile.Field | classfile.Method | FieldDeclaration | MethodDeclaration
_HELPERS = ("lambda$", "access$", "$values", "$deserializeLambda$", "<init>", "this$", "$assertionsDisabled")


class Member(NamedTuple):
    symbol: Symbol
    access: int
    details: _Details

    @property
    def is_method(self) -> bool:
        return self.symbol.descriptor.startswith("(")

    @property
    def is_well_typed(self) -> bool:
        """The JVM refuses any other."""
        check = descriptors.is_method_descriptor if self.is_method else descriptors.is_field_descriptor
        return check(self.symbol.descriptor)

    @property
    def is_bridge(self) -> bool:
        return self.is_method and bool(self.access & access.BRIDGE)

    @property
    def is_helper(self) -> bool:
        """Whether the compiler wrote it for other code, which another compiler would do differently."""
        if not self.access & access.SYNTHETIC or self.access & (access.PUBLIC | access.PROTECTED):
            return False
        return self.symbol.name.startswith(_HELPERS)

    @property
    def is_constant(self) -> bool:
        """JLS 13.1: a compiler copies the value into the client, and leaves no reference to the field."""
        return not self.is_method and bool(self.access & access.FINAL) and self.value is not None

    @property
    def value(self) -> Value:
        """A field's constant, or the default of an annotation's element."""
        details = self.details
        return details.value if isinstance(details, classfile.Field | FieldDeclaration) else details.default

    @property
    def throws(self) -> tuple[str, ...]:
        details = self.details
        return (
            tuple(map(dotted, details.throws))
            if isinstance(details, classfile.Method | MethodDeclaration)
            else ()
        )

    @property
    def annotations(self) -> list[tuple[int | None, Annotation]]:
        """With the position of the parameter, for one that stands on a parameter or its type."""
        details = self.details
        found: list[tuple[int | None, Annotation]] = [(None, one) for one in details.annotations]
        if isinstance(details, classfile.Field | classfile.Method):
            found += [(position, one.annotation) for position, one in details.type_annotations]
        if isinstance(details, classfile.Method):
            tables = details.parameter_annotations
            found += [(at, one) for table in tables for at, some in enumerate(table) for one in some]
        elif isinstance(details, MethodDeclaration):
            found += [(at, one) for at, each in enumerate(details.parameters) for one in each.annotations]
        return found


class JavaClass:
    def __init__(self, name: str, code: classfile.ClassFile | ClassDef) -> None:
        self.name, self.code = name, code
        self._named: dict[str, list[Member]] = {}

    @cached_property
    def header(self) -> ClassDeclaration:
        if isinstance(self.code, classfile.ClassFile):
            return declare(self.code, members=False)
        from jarlab.formats.dex.declare import declare as declare_dex

        return declare_dex(self.code, lambda _: None, members=False)

    @cached_property
    def nesting(self) -> Nesting | None:
        return next((one for one in self.header.nestings if one.name == self.header.name), None)

    @cached_property
    def signature(self) -> ClassSignature:
        """What the header implies, where the class has none or a malformed one."""
        with suppress(BadClass):
            if self.header.signature:
                return parse_class(self.header.signature)
        return ClassSignature((), tuple(map(ClassType, self.supertypes)))

    @cached_property
    def supertypes(self) -> tuple[str, ...]:
        return tuple(map(shown, filter(None, (self.header.superclass, *self.header.interfaces))))

    def member(self, details: _Details) -> Member:
        return Member(
            Symbol(self.name, shown(details.name), shown(details.descriptor)), details.access, details
        )

    @cached_property
    def members(self) -> dict[Signature, Member]:
        code = self.code
        if not isinstance(code, classfile.ClassFile):
            return self.some_of_dex([*code.fields, *code.methods])
        listed: list[_Details] = [*code.fields, *code.methods]
        return {one.symbol[1:]: one for one in map(self.member, listed)}

    def some_of_dex(self, members: Sequence[dex.Member]) -> dict[Signature, Member]:
        from jarlab.formats.dex.declare import declare_members

        declared = declare_members(cast("ClassDef", self.code), members) if members else ()
        return {one.symbol[1:]: one for one in map(self.member, declared)}

    @cached_property
    def flags(self) -> dict[Signature, int]:
        if isinstance(self.code, SparseClassFile):
            return {signature: flags for signature, (_, flags) in self.code.listing.items()}
        return {signature: one.access for signature, one in self.members.items()}

    @cached_property
    def by_name(self) -> dict[str, list[Signature]]:
        found: dict[str, list[Signature]] = {}
        for signature in self.flags:
            found.setdefault(signature[0], []).append(signature)
        return found

    def declared(self, signature: Signature) -> Member | None:
        """As `members.get`, but the others stay unread."""
        if not isinstance(self.code, SparseClassFile):
            return self.members.get(signature)
        found = self.code.listing.get(signature)
        return found and self.member(self.code.member(found[0]))

    def named(self, name: str) -> list[Member]:
        if name not in self._named:
            self._named[name] = list(filter(None, map(self.declared, self.by_name.get(name, ()))))
        return self._named[name]

    @cached_property
    def declaration(self) -> Declaration:
        header, members = self.header, self.flags.items()
        return Declaration(
            self.name,
            self.code.access,
            header.superclass and shown(header.superclass),
            tuple(map(shown, header.interfaces)),
            {signature: flags for signature, flags in members if signature[1].startswith("(")},
            {signature: flags for signature, flags in members if not signature[1].startswith("(")},
        )

    @property
    def is_interface(self) -> bool:
        return bool(self.code.access & access.INTERFACE)

    @property
    def has_members(self) -> bool:
        return bool(self.code.fields or self.code.methods)

    @cached_property
    def is_extensible(self) -> bool:
        """Whether code in another package could extend or implement it."""
        header = self.header
        if header.access & (access.FINAL | access.ENUM | access.ANNOTATION) or header.permits:
            return False
        return self.is_interface or self.has_constructor(access.PUBLIC | access.PROTECTED)

    @cached_property
    def _internals(self) -> Internals | None:
        for annotation in self.header.annotations:
            if annotation.descriptor == "Lkotlin/Metadata;":
                from jarlab.analysis.compare.kotlin import internals

                return internals(self, annotation)
        return None

    def is_internal(self, member: Member | None = None) -> bool:
        """Whether Kotlin keeps the class, or one of its members, from other modules."""
        found = self._internals
        return bool(found and (member.symbol[1:] in found.members if member else found.is_whole_class))

    def has_constructor(self, visibility: int) -> bool:
        return any(one.access & visibility and not self.is_internal(one) for one in self.named("<init>"))
