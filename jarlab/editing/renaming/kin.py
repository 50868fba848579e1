"""Which classes meet in some class's line of supertypes: only there can two members concern each other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from jarlab.editing.declarations import lookup_of
from jarlab.formats.access import PRIVATE, PROTECTED, PUBLIC, STATIC
from jarlab.index.declaration import Declaration, Signature
from jarlab.index.platform import is_android_platform, is_stub
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import package_of

_UNRESTRICTED = PUBLIC | PROTECTED


class Kin:
    def __init__(self, snapshot: Snapshot, classes_needed: int = 0) -> None:
        self.snapshot = snapshot
        self.listed = snapshot.facts.class_rows
        self.lookup = lookup_of(snapshot, classes_needed)
        self._foreign: dict[str, bool] = {}
        self._lines: dict[str, dict[str, Declaration]] = {}
        self._virtual: dict[str, set[Signature]] = {}
        self._relatives: dict[str, list[Declaration]] = {}

    def declared(self, name: str) -> Declaration:
        """Of a class that is known to exist."""
        declared = self.lookup.declaration(name)
        assert declared is not None
        return declared

    def is_foreign(self, name: str) -> bool:
        """Whether a library or the platform supplies the class, as Android does in place of a stub."""
        if name not in self._foreign:
            declared = self.snapshot.declaration(name) if is_android_platform(name) else None
            self._foreign[name] = name not in self.listed or (declared is not None and is_stub(declared))
        return self._foreign[name]

    def virtual_methods(self, declared: Declaration) -> set[Signature]:
        if declared.name not in self._virtual:
            methods = declared.methods.items()
            self._virtual[declared.name] = {
                one for one, access in methods if not access & (PRIVATE | STATIC) and one[0] != "<init>"
            }
        return self._virtual[declared.name]

    def relatives(self, name: str) -> list[Declaration]:
        """The class's subtypes, and every supertype of it or of them."""
        if name not in self._relatives:
            below, seen = [name], {name}
            for one in below:
                children = [child for child in self._children.get(one, ()) if child not in seen]
                seen.update(children)
                below += children
            found: dict[str, Declaration] = {}
            for one in below:
                found.update(self._line(one))
            del found[name]
            self._relatives[name] = list(found.values())
        return self._relatives[name]

    def inherits(self, name: str, supertype: str) -> bool:
        """True of a class and itself too."""
        return supertype in self._line(name)

    def missing_around(self, names: Collection[str]) -> set[str]:
        """The supertypes of the classes and of their relatives that are nowhere to be found."""
        around = {relative.name for name in names for relative in self.relatives(name)}.union(names)
        named = {parent for name in around for parent in self.declared(name).supertypes}
        return {parent for parent in named if not self.lookup.declaration(parent)}

    def can_override(self, one: str, access: int, other: str, other_access: int, same_package: bool) -> bool:
        """Whether two relatives' methods of one signature are chosen among by dispatch (JVMS 5.4.5)."""
        if (access | other_access) & (PRIVATE | STATIC):
            return False
        if same_package or (access & _UNRESTRICTED and other_access & _UNRESTRICTED):
            return True
        if access & _UNRESTRICTED:
            return not self.inherits(one, other)
        return bool(other_access & _UNRESTRICTED) and not self.inherits(other, one)

    def _line(self, name: str) -> dict[str, Declaration]:
        """The class and its supertypes."""
        if name not in self._lines:
            self._lines[name] = {one.name: one for one in self.lookup.order(name, False)}
        return self._lines[name]

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        facts = self.snapshot.facts
        implementing = facts.texts.texts(facts.per_row("interfaces", facts.classes["name"]))
        children = defaultdict(list)
        for names, parents in (
            (facts.class_names, facts.classes["superclass"]),
            (implementing, facts.tables["interfaces"]["name"]),
        ):
            for name, parent in zip(names, facts.texts.texts(parents), strict=True):
                children[parent].append(name)
        # A library's class may stand between two listed ones.
        for parent in children.keys() - self.listed.keys() if self.snapshot.classpath.libs else ():
            for above in self.lookup.order(parent, False)[1:]:
                children[above.name].append(parent)
        return children


def share_package(one: str, other: str) -> bool:
    return package_of(one) == package_of(other)
