"""Refusing a move between packages that would change what a class can reach (JVMS 5.4.4)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from jarlab.editing.errors import RenameRefused
from jarlab.editing.renaming.collisions import Collisions
from jarlab.editing.renaming.kin import Kin, share_package
from jarlab.errors import BadClass
from jarlab.formats.access import PROTECTED, PUBLIC, STATIC
from jarlab.formats.classfile import ClassFile, MethodType, Tag
from jarlab.formats.descriptors import CLASS_IN_DESCRIPTOR
from jarlab.formats.scan import kinds
from jarlab.index.declaration import dotted
from jarlab.symbols import Symbol, package_of

_ADVICE = "Move them in one step, as renaming the package does, or set force to move all the same."


class Moves:
    def __init__(self, kin: Kin, classes: Mapping[str, str], collisions: Collisions) -> None:
        self._kin, self._classes, self._collisions = kin, classes, collisions
        self._facts = kin.snapshot.facts
        self._moved = [name for name, new in classes.items() if not share_package(name, new)]

    def check(self) -> None:
        for name in self._moved:
            self._check_overrides(name)
        for name in self._in_split_packages() if self._moved else ():
            row = self._kin.listed[name]
            created = self._types(row, kinds.USE_NEW)
            members = list(self._members_used(row))
            for member, is_special in members:
                self._check_member(name, member, is_special and member.owner not in created)
            for used in dict.fromkeys([*self._classes_used(name, row), *(one.owner for one, _ in members)]):
                self._check_class(name, used)
            self._check_sealed(name)

    def _in_split_packages(self) -> list[str]:
        targets = defaultdict(set)
        for name in self._kin.listed:
            targets[package_of(name)].add(package_of(self._classes.get(name, name)))
        # A library may have classes in the same package, and those stay.
        for name in self._moved if self._kin.snapshot.classpath.libs else ():
            targets[package_of(name)].add(package_of(name))
        return [name for name in self._kin.listed if len(targets[package_of(name)]) > 1]

    def _together(self, one: str, other: str) -> bool:
        return share_package(self._classes.get(one, one), self._classes.get(other, other))

    def _parted(self, one: str, other: str) -> bool:
        return share_package(one, other) and not self._together(one, other)

    def _check_overrides(self, name: str) -> None:
        own = self._kin.declared(name)
        for relative in self._kin.relatives(name):
            before, after = share_package(name, relative.name), self._together(name, relative.name)
            if before == after:
                continue
            ours, theirs = self._collisions.after(own), self._collisions.after(relative)
            for new in sorted(ours.keys() & theirs.keys()):
                old = ours[new], new[1]
                if theirs[new] != old[0] or old[0].startswith("<") or old not in own.methods:
                    continue
                pair = name, own.methods[old], relative.name, relative.methods[old]
                if self._kin.can_override(*pair, before) != self._kin.can_override(*pair, after):
                    verb = "no longer" if before else "come to"
                    one, other = Symbol(name, *old), Symbol(relative.name, *old)
                    what = f"{one} and {other} would {verb} override each other, as one is package-private"
                    raise self._refused(name, relative.name, what)

    def _check_class(self, user: str, name: str) -> None:
        name = name.lstrip("[")[1:-1] if name.startswith("[") else name
        if self._parted(user, name):
            declared = self._kin.snapshot.declaration(name)
            if declared and not declared.access & PUBLIC:
                raise self._refused(user, name, f"{user} uses {name}, which is package-private")

    def _check_member(self, user: str, member: Symbol, through_super: bool) -> None:
        if member.owner not in self._kin.listed and not share_package(user, member.owner):
            return
        declared = self._kin.lookup.declaring(member)
        if declared is None or not self._parted(user, declared.name):
            return
        access = (declared.methods if member.kind == "method" else declared.fields)[member[1:]]
        # JVMS 4.10.1.8: from another package, a protected member is reached only through one's own kind.
        own_kind = access & STATIC or through_super or self._kin.inherits(member.owner, user)
        if access & PUBLIC or (access & PROTECTED and own_kind and self._kin.inherits(user, declared.name)):
            return
        what = f"{user} uses {member._replace(owner=declared.name)}, which is not public"
        raise self._refused(user, declared.name, what)

    def _check_sealed(self, name: str) -> None:
        declared = self._kin.declared(name)
        for parent in () if declared.access & PUBLIC else declared.supertypes:
            if (
                self._parted(name, parent)
                and (parsed := self._parsed(parent))
                and parsed.permitted_subclasses
            ):
                raise self._refused(name, parent, f"{parent} is sealed, and {name} is not public")

    def _members_used(self, row: int) -> Iterator[tuple[Symbol, bool]]:
        """Each with whether it is called with invokespecial."""
        facts = self._facts
        calls, fields = (facts.tables[table][facts.span(table, row)] for table in ("calls", "field_refs"))
        special = calls["kind"] == kinds.CALL_SPECIAL
        for members, is_special in (
            (calls["callee"][special], True),
            (np.append(calls["callee"][~special], fields["field"]), False),
        ):
            used = np.flatnonzero(np.bincount(members)).astype(np.int32)
            yield from ((member, is_special) for member in facts.symbols(used))

    def _types(self, row: int, *uses: int) -> list[str]:
        rows = self._facts.tables["type_refs"][self._facts.span("type_refs", row)]
        return self._facts.texts.texts(rows["type"][np.isin(rows["use"], uses)])

    def _classes_used(self, name: str, row: int) -> Iterator[str]:
        yield from self._kin.declared(name).supertypes
        yield from self._types(row, *range(kinds.USE_NEW, kinds.USE_GENERIC))
        # Unlike a plain call, a call site resolves the classes in its descriptors.
        is_dynamic = self._facts.tables["calls"]["kind"][self._facts.span("calls", row)] >= kinds.CALL_DYNAMIC
        if is_dynamic.any() and (parsed := self._parsed(name)):
            pool = parsed.pool
            types = map(pool.constant, pool.indexes(Tag.METHOD_TYPE))
            descriptors = [pool.dynamic(index).descriptor for index in pool.indexes(Tag.INVOKE_DYNAMIC)]
            descriptors += [one.descriptor for one in types if isinstance(one, MethodType)]
            yield from map(dotted, CLASS_IN_DESCRIPTOR.findall("".join(descriptors)))

    def _parsed(self, name: str) -> ClassFile | None:
        try:
            data = self._kin.snapshot.find_class_bytes(name)
            return ClassFile(data) if data else None
        except BadClass:
            return None

    def _refused(self, one: str, other: str, what: str) -> RenameRefused:
        moving = one if one in self._moved else other
        message = f"{moving} cannot become {self._classes[moving]}: {what}."
        return RenameRefused(message, _ADVICE).between(Symbol(one), Symbol(other))
