"""Members as the source language sees them, and the relations between their types (JLS 4.5, 4.10, 5)."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from jarlab.analysis.compare.build import Build
from jarlab.analysis.compare.linking import OBJECT
from jarlab.analysis.compare.model import JavaClass, Member
from jarlab.errors import BadClass
from jarlab.formats import descriptors, signatures
from jarlab.formats.signatures import (
    ArrayType,
    BaseType,
    ClassType,
    MethodSignature,
    Type,
    TypeParameter,
    TypeVariable,
    Wildcard,
    descriptor_type,
)

Argument = Type | Wildcard
Binding = Mapping[str, Argument]
TOP = ClassType(OBJECT)
_DEEPEST = 12


class Shape(NamedTuple):
    """A member's types. A field has only a `result`. Type variables are named by their position."""

    variables: tuple[TypeParameter, ...]
    parameters: tuple[Type, ...]
    result: Type
    throws: tuple[Type, ...]


def upper(argument: Argument) -> Type:
    if not isinstance(argument, Wildcard):
        return argument
    return argument.bound if argument.keyword == "extends" and argument.bound else TOP


def substituted(type_: Argument, binding: Binding) -> Argument:
    if isinstance(type_, TypeVariable):
        return binding.get(type_.name, type_)
    if isinstance(type_, ClassType):
        if not (type_.arguments or type_.outer):
            return type_
        return ClassType(type_.name, tuple([substituted(one, binding) for one in type_.arguments]))
    match type_:
        case ArrayType(element, dimensions):
            inner = upper(substituted(element, binding))
            if isinstance(inner, ArrayType):
                return ArrayType(inner.element, inner.dimensions + dimensions)
            return ArrayType(inner, dimensions)
        case Wildcard(keyword, bound) if bound:
            inner = upper(substituted(bound, binding))
            return Wildcard() if keyword == "extends" and inner == TOP else Wildcard(keyword, inner)
    return type_


def bound_shape(shape: Shape | MethodSignature, binding: Binding) -> Shape:
    def each(types: tuple[Type, ...]) -> tuple[Type, ...]:
        return types and tuple([upper(substituted(one, binding)) for one in types])

    variables, parameters, result, throws = shape
    renamed = tuple(TypeParameter(f"#{at}", each(one.bounds)) for at, one in enumerate(variables))
    return Shape(renamed, each(parameters), upper(substituted(result, binding)), each(throws))


def component(array: ArrayType) -> Type:
    return array.element if array.dimensions == 1 else ArrayType(array.element, array.dimensions - 1)


def member_signature(member: Member, erased: bool = False) -> MethodSignature:
    """Its descriptor's, where the generic one is malformed."""
    return _parsed(None if erased else member.details.signature, member.symbol.descriptor, member.throws)


@lru_cache(2048)
def _parsed(stated: str | None, descriptor: str, thrown: tuple[str, ...]) -> MethodSignature:
    is_method = descriptor.startswith("(")
    parameters, result = descriptors.split_method(descriptor) if is_method else ([], descriptor)
    types, throws = tuple(map(descriptor_type, parameters)), tuple(map(ClassType, thrown))
    with suppress(BadClass):
        if stated and not is_method:
            return MethodSignature((), (), signatures.parse_field(stated), ())
        if stated:
            parsed = signatures.parse_method(stated)
            # A constructor's signature leaves out the outer instance.
            implicit = types[: max(len(types) - len(parsed.parameters), 0)]
            return parsed._replace(parameters=implicit + parsed.parameters, throws=parsed.throws or throws)
    return MethodSignature((), types, descriptor_type(result), throws)


class Scope:
    """The types of one build, as seen from inside one class. A negative answer may raise `Missing`."""

    def __init__(self, build: Build, cls: JavaClass, raw: bool = False) -> None:
        """`raw` is for clients that name a generic class with no type arguments."""
        self.build = build
        self.bounds: dict[str, tuple[Type, ...]] = {}
        self._names: dict[str, Argument] = {}
        holders: list[JavaClass] = []
        holder: JavaClass | None = cls
        while holder and holder not in holders:
            holders.append(holder)
            holder = build.find(holder.nesting.outer) if holder.nesting and holder.nesting.outer else None
        for depth, one in reversed(list(enumerate(holders))):
            variables = one.signature.type_parameters
            names = [f"{depth}#{at}" for at in range(len(variables))]
            self._names |= {
                each.name: TypeVariable(name) for each, name in zip(variables, names, strict=True)
            }
            for name, each in zip(names, variables, strict=True):
                self.bounds[name] = tuple(upper(substituted(bound, self._names)) for bound in each.bounds)
        self.this = ClassType(cls.name, () if raw else tuple(map(TypeVariable, names)))
        self._raw = raw
        self._seen_as: dict[str, ClassType | None] = {}

    def shape(self, member: Member, static: bool) -> Shape:
        name = member.symbol.owner
        if name not in self._seen_as:
            self._seen_as[name] = self.as_super(self.this, name)
        owner, seen = self.build.find(name), self._seen_as[name]
        variables = owner.signature.type_parameters if owner else ()
        arguments = seen.arguments if seen else ()
        # JLS 4.8: the instance members of a raw type are erased.
        is_raw = not static and (self._raw or len(variables) != len(arguments))
        stated = member_signature(member, is_raw)
        binding = self._names | {one.name: each for one, each in zip(variables, arguments, strict=False)}
        binding |= {one.name: TypeVariable(f"#{at}") for at, one in enumerate(stated.type_parameters)}
        return bound_shape(stated, binding)

    def as_super(self, type_: ClassType, name: str, depth: int = 0) -> ClassType | None:
        """The supertype of that name, with its arguments."""
        if type_.name == name:
            return type_
        cls = self.build.find(type_.name)
        if cls is None or depth > 4 * _DEEPEST:
            return None
        variables, supertypes = cls.signature
        binding = self._names | {
            one.name: each for one, each in zip(variables, type_.arguments, strict=False)
        }
        for parent in supertypes:
            if isinstance(parent, ClassType) and name in self.build.linker.lineage(parent.name):
                is_raw = len(variables) != len(type_.arguments)
                arguments = () if is_raw else tuple(substituted(one, binding) for one in parent.arguments)
                return self.as_super(ClassType(parent.name, arguments), name, depth + 1)
        return None

    def erased(self, type_: Type, variables: tuple[TypeParameter, ...] = ()) -> Type:
        bounds = self.bounds | dict(variables) if variables else self.bounds
        for _ in range(_DEEPEST if isinstance(type_, TypeVariable) else 0):
            if isinstance(type_, TypeVariable):
                type_ = (bounds.get(type_.name) or (TOP,))[0]
        if isinstance(type_, ArrayType):
            element = self.erased(type_.element, variables)
            return type_ if isinstance(element, ArrayType) else ArrayType(element, type_.dimensions)
        return ClassType(type_.name) if isinstance(type_, ClassType) else type_

    def is_subtype(
        self, one: Type, other: Type, bounds: Mapping[str, tuple[Type, ...]], depth: int = 0
    ) -> bool:
        """`bounds` are those of the type variables."""
        if one == other:
            return True
        if isinstance(one, BaseType) or isinstance(other, BaseType) or depth > _DEEPEST:
            return False
        if other == TOP:
            return True
        if isinstance(one, TypeVariable):
            return any(self.is_subtype(bound, other, bounds, depth + 1) for bound in bounds.get(one.name, ()))
        if isinstance(one, ArrayType):
            if isinstance(other, ArrayType):
                return self.is_subtype(component(one), component(other), bounds, depth + 1)
            return other.name in ("java.lang.Cloneable", "java.io.Serializable")
        if not isinstance(other, ClassType) or not self.build.linker.extends(one.name, other.name):
            return False
        seen = self.as_super(one, other.name) if other.arguments else None
        given = seen.arguments if seen and seen.arguments else (Wildcard(),) * len(other.arguments)
        return len(given) == len(other.arguments) and all(
            self._contains(wanted, each, bounds, depth + 1)
            for wanted, each in zip(other.arguments, given, strict=True)
        )

    def _contains(
        self, wanted: Argument, given: Argument, bounds: Mapping[str, tuple[Type, ...]], depth: int
    ) -> bool:
        if not isinstance(wanted, Wildcard):
            return wanted == given
        if wanted.keyword != "super" or wanted.bound is None:
            return self.is_subtype(upper(given), upper(wanted), bounds, depth)
        lower = (
            given if not isinstance(given, Wildcard) else given.bound if given.keyword == "super" else None
        )
        return lower is not None and self.is_subtype(wanted.bound, lower, bounds, depth)
