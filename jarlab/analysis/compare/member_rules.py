"""Whom a change to a class's members breaks (JLS 13.4.6 to 13.4.26, and 13.5), inherited ones included."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cached_property

from jarlab.analysis.compare.build import Build
from jarlab.analysis.compare.conversions import Conversions
from jarlab.analysis.compare.generics import Scope, Shape
from jarlab.analysis.compare.linking import OBJECT, is_passed_on
from jarlab.analysis.compare.model import JavaClass, Member
from jarlab.analysis.compare.report import Finding, source_rule
from jarlab.formats.access import (
    ABSTRACT,
    ANNOTATION,
    ENUM,
    FINAL,
    PROTECTED,
    PUBLIC,
    STATIC,
    SYNTHETIC,
    VARARGS,
)
from jarlab.formats.descriptors import is_method_descriptor, java_type, split_method
from jarlab.formats.signatures import TypeVariable
from jarlab.symbols import Symbol, simple_name

Judgement = tuple[Member | None, Member | None, Finding]
"""About an old member, a new one, or both."""

_SUCCESSORS = 2


def abstract_methods(build: Build, name: str) -> set[tuple[str, int]]:
    """Of an interface, by name and length of parameter list, bar those that Object has."""
    found = set()
    for declared in build.linker.order(name):
        for signature in (one for one, flags in declared.methods.items() if flags & ABSTRACT):
            if (
                is_method_descriptor(signature[1])
                and next(build.linker.declaring(name, signature), (declared, 0))[1] & ABSTRACT
            ):
                top = build.linker.declaration(OBJECT)
                if not (top and top.methods.get(signature, 0) & PUBLIC):
                    found.add((signature[0], len(split_method(signature[1])[0])))
    return found


def is_functional(build: Build, name: str) -> bool:
    cls = build.find(name)
    return bool(cls and cls.is_interface and cls.is_extensible and len(abstract_methods(build, name)) == 1)


class _View:
    """The members of one class in one build."""

    def __init__(self, build: Build, cls: JavaClass, raw: bool) -> None:
        self.build, self.cls, self._raw = build, cls, raw
        self._shapes: dict[Symbol, Shape] = {}

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.build, self.cls, self._raw)

    def shape(self, member: Member) -> Shape:
        if member.symbol not in self._shapes:
            self._shapes[member.symbol] = self.scope.shape(member, bool(member.access & STATIC))
        return self._shapes[member.symbol]

    def named(self, name: str) -> list[Member]:
        """In the order in which the JVM would find them."""
        order = self.build.linker.order(self.cls.name)
        return [
            member
            for declared in (order[:1] if name.startswith("<") else order)
            if (holder := self.build.find(declared.name)) and name in holder.by_name
            for member in holder.named(name)
            if member.is_well_typed
            and (not member.is_method or is_passed_on(declared, member.access, order[0]))
        ]

    def in_source(self, members: list[Member]) -> dict[Hashable, Member]:
        """Those that nothing overrides or hides, by what tells overloads apart."""
        found: dict[Hashable, Member] = {}
        seen = set()
        for member in members:
            if not member.access & SYNTHETIC and member.symbol.descriptor not in seen:
                seen.add(member.symbol.descriptor)
                found.setdefault(self._overload(member) if member.is_method else None, member)
        return found

    def _overload(self, method: Member) -> Hashable:
        variables, parameters, *_ = self.shape(method)
        return tuple(
            one if isinstance(one, TypeVariable) and one.name[0] != "#" else self.scope.erased(one, variables)
            for one in parameters
        )


class MemberRules:
    """For a class that clients can name in both builds."""

    def __init__(self, before: Build, old: JavaClass, after: Build, new: JavaClass) -> None:
        became_generic = not old.signature.type_parameters and new.signature.type_parameters
        self._old, self._new = _View(before, old, False), _View(after, new, bool(became_generic))
        self._extensible = old.is_extensible

    def judge(self, name: str) -> Iterator[Judgement]:
        """The fields and methods of one name."""
        had, has = self._old.named(name), self._new.named(name)
        if not any(self._reach(one) for one in had) and not any(
            one.access & (ABSTRACT | ENUM) for one in has
        ):
            return
        old, new = self._old.in_source(had), self._new.in_source(has)
        # A bridge that stands for no declaration was put there for clients of still older versions.
        declared = {one.symbol.descriptor for one in had if not one.access & SYNTHETIC}
        extras = [one for one in had if one.symbol.descriptor not in declared]
        for member in filter(self._is_api, (*old.values(), *extras)):
            linked = next((one for one in has if one.symbol.descriptor == member.symbol.descriptor), None)
            yield from ((member, linked, finding) for finding in self._binary(member, linked))
        for key, member in old.items():
            if self._is_api(member):
                yield from self._source(member, key, new, has)
        known = {one.symbol.descriptor for one in old.values() if self._reach(one)}
        for key, member in new.items():
            if member.symbol.descriptor not in known and not (key in old and self._reach(old[key])):
                yield from ((None, member, finding) for finding in self._added(member))

    def _reach(self, member: Member) -> int:
        """2 where any client can use it, 1 where only a subclass can."""
        is_for_subclasses = member.symbol.name == "<init>" and self._old.cls.header.access & ABSTRACT
        if member.access & PUBLIC and not is_for_subclasses:
            return 2
        return int(bool(member.access & (PUBLIC | PROTECTED)) and self._extensible)

    def _is_api(self, old: Member) -> bool:
        holder = self._old.build.find(old.symbol.owner)
        return bool(self._reach(old) and not (holder and holder.is_internal(old)))

    def _gone(self, member: Member, binary: bool) -> Finding:
        missing = member.symbol.name != "<init>" and self._new.build.linker.missing(self._new.cls.name)
        verdict = None if missing else True
        return Finding("removed", "", binary and verdict, not binary and verdict, missing or None)

    def _can_override(self, member: Member) -> bool:
        """Or hide, for a static method."""
        if not self._extensible or not member.is_method or member.access & FINAL:
            return False
        return member.symbol.name != "<init>" and not (member.access & STATIC and self._old.cls.is_interface)

    def _became_abstract(self, old: Member, new: Member) -> bool:
        is_objects = self._old.cls.is_interface and old.symbol.owner == OBJECT
        return bool(self._extensible and new.access & ~old.access & ABSTRACT and not is_objects)

    def _binary(self, old: Member, new: Member | None) -> Iterator[Finding]:
        if old.is_constant:
            if new is None:
                yield Finding("removed", "compiled clients hold a copy of the constant")
        elif new is None:
            yield self._gone(old, binary=True)
        else:
            if self._reach(new) < self._reach(old):
                yield Finding("access_changed", "", binary=True)
            is_fixed = self._can_override(old) and not old.access & STATIC if old.is_method else True
            if (
                (old.access ^ new.access) & STATIC
                or (is_fixed and new.access & ~old.access & FINAL)
                or self._became_abstract(old, new)
            ):
                yield Finding("modifiers_changed", "", binary=True)

    def _source(
        self, old: Member, key: Hashable, members: dict[Hashable, Member], every: list[Member]
    ) -> Iterator[Judgement]:
        others = [one for one in members.values() if one.is_method == old.is_method]
        # An obfuscator, or Kotlin, may declare several that differ in nothing but their type or result.
        holder = members[key].symbol.owner if key in members else None
        twins = (one for one in every if one.symbol.owner == holder and not one.access & SYNTHETIC)
        same = next((one for one in (*others, *twins) if one.symbol[1:] == old.symbol[1:]), None)
        if same:
            if same.symbol.owner != old.symbol.owner == self._old.cls.name:
                yield old, same, Finding("removed", f"now inherited from {same.symbol.owner}")
            yield from ((old, same, finding) for finding in self._compiled(old, same))
            return
        # Only the descriptor is gone. A call may compile against another member of the name.
        verdict = self._gone(old, binary=False)._replace(detail=self._successors(old, others))
        for other in [members[key]] if key in members else others:
            findings = list(self._compiled(old, other))
            if not findings:
                verdict = Finding(
                    "removed", f"sources compile against {other.symbol.name}{_after_name(other)}"
                )
                break
            if not any(one.source for one in findings):
                verdict = findings[0]._replace(change="removed")
        yield old, None, verdict

    def _successors(self, old: Member, others: list[Member]) -> str:
        """Whoever mends a call looks for these next: the members of the name that are most like it."""
        usable = [one for one in others if self._reach(one)]
        usable.sort(key=lambda one: _unlikeness(old, one))
        named = " and ".join(_as_in_java(one, old) for one in usable[:_SUCCESSORS])
        return named and f"the new build has {named}"

    def _compiled(self, old: Member, new: Member) -> Iterator[Finding]:
        shapes = self._old.shape(old), self._new.shape(new)
        types = Conversions(
            self._old.scope, self._new.scope, *shapes, lambda one: is_functional(self._old.build, one)
        )
        gained, lost = new.access & ~old.access, old.access & ~new.access
        if self._reach(new) < self._reach(old):
            yield Finding("access_changed", "", source=True)
        if lost & STATIC or self._became_abstract(old, new):
            yield Finding("modifiers_changed", "", source=True)
        yield from source_rule(
            "generics_changed", "uses of its value may not compile", lambda: not types.gives_result()
        )
        if not old.is_method:
            if gained & FINAL:
                yield Finding("modifiers_changed", "", source=True)
            if not old.access & FINAL:
                yield from source_rule(
                    "generics_changed", "assignments may not compile", lambda: not types.takes_assignment()
                )
            if old.is_constant and old.access & STATIC and not new.is_constant:
                yield Finding(
                    "value_changed", "no longer serves in a case label or an annotation", source=True
                )
            if lost & ENUM:
                yield Finding("modifiers_changed", "no longer serves in a case label", source=True)
            return
        if gained & STATIC or lost & VARARGS:
            yield Finding("modifiers_changed", "", source=True)
        if old.value is not None and new.value is None:
            yield Finding("value_changed", "uses must now give the element", source=True)
        yield from source_rule(
            "generics_changed",
            "calls may not compile",
            lambda: not types.takes_arguments(bool(new.access & VARARGS)),
        )
        yield from source_rule(
            "throws_changed", "callers must handle it", lambda: any(types.gained_exceptions())
        )
        yield from source_rule(
            "throws_changed", "a catch or an override may not compile", lambda: any(types.lost_exceptions())
        )
        if self._can_override(old):
            yield from self._overridden(old, new, types)
        if old.access & ABSTRACT and (lost & ABSTRACT or len(shapes[1].variables) > len(shapes[0].variables)):
            name = self._old.cls.name
            if is_functional(self._old.build, name) and not (
                lost & ABSTRACT and is_functional(self._new.build, name)
            ):
                change = "modifiers_changed" if lost & ABSTRACT else "generics_changed"
                yield Finding(change, "a lambda can no longer implement it", source=True)

    def _overridden(self, old: Member, new: Member, types: Conversions) -> Iterator[Finding]:
        if not types.has_same_signature():
            # A static method of another signature hides nothing, and harms only if the erasures clash.
            if not old.access & STATIC or old.symbol.descriptor == new.symbol.descriptor:
                yield Finding("generics_changed", "overrides no longer fit", source=True)
            return
        yield from source_rule(
            "generics_changed", "overrides no longer fit", lambda: not types.takes_overriding_result()
        )
        if new.access & FINAL:
            yield Finding("modifiers_changed", "", source=True)
        if new.access & ~old.access & PUBLIC:
            yield Finding("access_changed", "a protected override no longer compiles", source=True)

    def _added(self, new: Member) -> Iterator[Finding]:
        if not new.is_method:
            if new.access & ENUM and self._old.cls.header.access & ENUM:
                yield Finding("added", "a switch with no default is no longer exhaustive", source=True)
        elif self._old.cls.header.access & ANNOTATION:
            if new.access & ABSTRACT and new.value is None:
                yield Finding("added", "uses must give the element", source=True)
        elif new.access & ABSTRACT and self._extensible:
            # A missing supertype may have demanded the method all along.
            missing = self._old.build.linker.missing(self._old.cls.name)
            yield Finding("added", "subtypes must implement it", False, None if missing else True, missing)


def _unlikeness(old: Member, new: Member) -> tuple[int, int]:
    """How many of the old parameters' types it lacks, and how many it adds."""
    had, has = (
        Counter(split_method(one.symbol.descriptor)[0] if one.is_method else ()) for one in (old, new)
    )
    return (had - has).total(), (has - had).total()


def _as_in_java(member: Member, old: Member) -> str:
    """With its result where only that tells it from the old one."""
    owner, name, descriptor = member.symbol
    if not member.is_method:
        return f"{simple_name(java_type(descriptor))} {name}"
    types, result = split_method(descriptor)
    if old.is_method and types == split_method(old.symbol.descriptor)[0]:
        name = f"{simple_name(java_type(result))} {name}"
    parameters = ", ".join(simple_name(java_type(one)) for one in types)
    return f"{simple_name(owner) if name == '<init>' else name}({parameters})"


def _after_name(member: Member) -> str:
    return member.symbol.descriptor if member.is_method else f":{member.symbol.descriptor}"
