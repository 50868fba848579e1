"""Refusing new member names that would make the code link differently, or read differently."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from jarlab.editing.errors import RenameRefused
from jarlab.editing.interning import among
from jarlab.editing.lookup import is_found_from
from jarlab.editing.renaming.kin import Kin, share_package
from jarlab.editing.renaming.request import FORCE
from jarlab.formats.access import PRIVATE, PROTECTED, PUBLIC, STATIC
from jarlab.index.declaration import Declaration, Signature
from jarlab.symbols import Symbol

_ANOTHER = "Choose another name, or rename both in one step."


class Collisions:
    """Classes and descriptors keep their old spelling here, since no two classes come to share a name."""

    def __init__(self, kin: Kin, classes: Mapping[str, str], members: Mapping[Symbol, str]) -> None:
        self._kin, self._classes, self._members = kin, classes, members
        self._renamed: dict[str, dict[Signature, str]] = defaultdict(dict)
        for (owner, name, descriptor), new in members.items():
            self._renamed[owner][name, descriptor] = new
        self._after: dict[str, dict[Signature, str]] = {}

    def check_linking(self) -> None:
        contested = set(self._members.values())
        for owner, renamed in self._renamed.items():
            own = self.after(self._kin.declared(owner))
            arrived = {(new, descriptor) for (_, descriptor), new in renamed.items()}
            for relative in self._kin.relatives(owner):
                theirs = self.after(relative)
                for new, descriptor in theirs.keys() & arrived:
                    name, other = own[new, descriptor], theirs[new, descriptor]
                    if name != other:
                        contested.update((name, other))
                        one = Symbol(owner, name, descriptor)
                        self._check_override(one, Symbol(relative.name, other, descriptor))
        self._check_references(contested)

    def check_as_java(self) -> None:
        """In source a field goes by its name alone, and a method by its name and its parameters."""
        spelled: dict[str, dict[Signature, list[Symbol]]] = {}
        for owner, renamed in self._renamed.items():
            arrived = {(new, _parameters(old[1])): Symbol(owner, *old) for old, new in renamed.items()}
            for relative in (self._kin.declared(owner), *self._kin.relatives(owner)):
                if relative.name not in spelled:
                    spelled[relative.name] = self._as_java(relative)
                for key in sorted(spelled[relative.name].keys() & arrived):
                    for other in spelled[relative.name][key]:
                        if other.name != arrived[key].name and self._meet(arrived[key], other):
                            clash = "clash with" if other.owner == owner else "hide, or be hidden by,"
                            raise self._refused(arrived[key], other, f"in Java it would {clash}", FORCE)

    def after(self, declared: Declaration) -> dict[Signature, str]:
        """The class's members by their new signatures, each with its old name."""
        if declared.name not in self._after:
            renamed = self._renamed.get(declared.name, {})
            found: dict[Signature, str] = {}
            for old in (*declared.methods, *declared.fields):
                new = (renamed.get(old, old[0]), old[1])
                if new in found:
                    one, other = Symbol(declared.name, *old), Symbol(declared.name, found[new], old[1])
                    one, other = (one, other) if old in renamed else (other, one)
                    raise self._refused(one, other, "it would collide with")
                found[new] = old[0]
            self._after[declared.name] = found
        return self._after[declared.name]

    def _check_override(self, one: Symbol, other: Symbol) -> None:
        if one.kind == "method" and self._kin.can_override(
            one.owner, self._access(one), other.owner, self._access(other), self._together(one, other)
        ):
            raise self._refused(one, other, "it would override, or be overridden by,")

    def _check_references(self, names: set[str]) -> None:
        for reference in self._inherited_references(names):
            declared = self._kin.lookup.declaring(reference)
            target = reference._replace(owner=declared.name) if declared else reference
            found = self._declaring_after(reference, self._members.get(target, reference.name))
            if found and found != target:
                one, other = (found, target) if found in self._members else (target, found)
                raise self._refused(one, other, f"a use of {reference} would be confused between it and")

    def _inherited_references(self, names: set[str]) -> Iterator[Symbol]:
        facts = self._kin.snapshot.facts
        wanted = among(facts.texts, names)[facts.members["name"]]
        for table in ("methods", "fields"):
            wanted[facts.tables[table]["member"]] = False
        references = facts.symbols(np.flatnonzero(wanted).astype(np.int32))
        return (reference for reference in references if reference.owner in self._kin.listed)

    def _declaring_after(self, reference: Symbol, name: str) -> Symbol | None:
        of_method = reference.kind == "method"
        for declared in self._kin.lookup.order(reference.owner, of_method):
            if old := self.after(declared).get((name, reference.descriptor)):
                found = Symbol(declared.name, old, reference.descriptor)
                if is_found_from(reference.owner, declared, self._access(found), of_method):
                    return found
        return None

    def _as_java(self, declared: Declaration) -> dict[Signature, list[Symbol]]:
        found = defaultdict(list)
        for (new, descriptor), old in self.after(declared).items():
            found[new, _parameters(descriptor)].append(Symbol(declared.name, old, descriptor))
        return found

    def _meet(self, one: Symbol, other: Symbol) -> bool:
        """Whether source in some class could see both."""
        if one.owner == other.owner:
            return True
        above = [a for a, b in ((one, other), (other, one)) if not self._kin.inherits(a.owner, b.owner)]
        return all(self._is_inherited(member, self._together(one, other)) for member in above)

    def _is_inherited(self, member: Symbol, within_package: bool) -> bool:
        access = self._access(member)
        if member.kind == "method" and access & STATIC and self._kin.declared(member.owner).is_interface:
            return False
        return not access & PRIVATE and (within_package or bool(access & (PUBLIC | PROTECTED)))

    def _together(self, one: Symbol, other: Symbol) -> bool:
        return share_package(*(self._classes.get(name, name) for name in (one.owner, other.owner)))

    def _access(self, member: Symbol) -> int:
        declared = self._kin.declared(member.owner)
        return (declared.methods if member.kind == "method" else declared.fields)[member[1:]]

    def _refused(self, one: Symbol, other: Symbol, why: str, advice: str = _ANOTHER) -> RenameRefused:
        also = f", which becomes {self._members[other]}" if other in self._members else ""
        message = f"{one} cannot become {self._members.get(one, one.name)}: {why} {other}{also}."
        return RenameRefused(message, advice).between(one, other)


def _parameters(descriptor: str) -> str:
    return descriptor[: descriptor.find(")") + 1]
