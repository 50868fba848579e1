"""From the members that were named to all that take a new name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from jarlab.editing.errors import RenameRefused
from jarlab.editing.renaming import reserved
from jarlab.editing.renaming.families import companions, override_families
from jarlab.editing.renaming.kin import Kin
from jarlab.editing.renaming.legal import check_name
from jarlab.editing.renaming.request import FORCE, Rules
from jarlab.symbols import Symbol

_INITIALIZERS = ("<init>", "<clinit>")


class MemberPlan:
    def __init__(self, kin: Kin, asked: Mapping[Symbol, str], rules: Rules) -> None:
        self.renamed: dict[Symbol, str] = {}
        self.skipped: dict[Symbol, str] = {}
        """With the reason."""
        self._kin, self._asked, self._rules = kin, asked, rules
        wanted = {member: name for member, name in asked.items() if name != member.name}
        named = {
            (new, descriptor[0] == "("): None
            for (_, name, descriptor), new in wanted.items()
            if name not in _INITIALIZERS
        }
        for name, is_method in named:
            check_name(name, "method" if is_method else "field", as_java=rules.as_java)
        pairs = companions(kin, wanted) if wanted else []
        self._companions: dict[Symbol, list[Symbol]] = defaultdict(list)
        for one, other in pairs:
            self._companions[one].append(other)
            self._companions[other].append(one)
        self._families = override_families(kin, [*wanted, *self._companions])
        self._settled: dict[Symbol, Symbol] = {}
        """For each member that is dealt with, the one that was asked for."""
        for member, name in wanted.items():
            self._add(member, name)

    def missing_supertypes(self) -> list[str]:
        """Those that may declare a method which is now no longer overridden."""
        kin, owners = self._kin, set()
        for member in self.renamed:
            if member.owner not in owners and member[1:] in kin.virtual_methods(kin.declared(member.owner)):
                owners.add(member.owner)
        return sorted(kin.missing_around(owners))

    def _add(self, member: Symbol, name: str) -> None:
        if first := self._settled.get(member):
            if first in self.skipped:
                self.skipped[member] = self.skipped[first]
            elif self._asked[first] != name:
                raise RenameRefused(
                    f"{first} and {member} must share a name, but are given {self._asked[first]} and {name}.",
                    "Rename one of them: the other follows.",
                ).between(first, member)
            return
        group = self._group(member, name)
        refusal = self._refusal(member, group)
        if refusal and not self._rules.skip:
            raise RenameRefused(f"{member} cannot be renamed: {refusal[0]}.", refusal[1])
        if refusal:
            self.skipped[member] = refusal[0]
        for one in group:
            self._settled[one] = member
            if not refusal:
                self.renamed[one] = name

    def _family(self, member: Symbol) -> Sequence[Symbol]:
        return self._families.get(member) or (member,)

    def _group(self, member: Symbol, name: str) -> Sequence[Symbol]:
        family = self._family(member)
        if self._companions.keys().isdisjoint(family):
            return family
        group, seen = list(family), set(family)
        for one in group:
            for companion in self._companions.get(one, ()):
                if companion not in seen:
                    seen.update(family := self._family(companion))
                    if self._rules.as_java or self._follows(family, name):
                        group += family
        return group

    def _follows(self, family: Sequence[Symbol], name: str) -> bool:
        """The JVM lets companions differ, and obfuscators make them."""
        is_free = all(one not in self._settled and self._asked.get(one, name) == name for one in family)
        return is_free and not self._refusal(family[0], family)

    def _refusal(self, member: Symbol, group: Sequence[Symbol]) -> tuple[str, str | None] | None:
        """Why not, and what to do instead."""
        if member.name in _INITIALIZERS:
            return "the JVM fixes the name of an initializer", "A constructor follows its class."
        for one in group:
            if self._kin.is_foreign(one.owner):
                relation = "it" if self._kin.inherits(member.owner, one.owner) else "its override family"
                return (
                    f"{relation} overrides {one}, which belongs to a library or the platform",
                    "Calls through that type would no longer reach it."
                    + (
                        ""
                        if one in self._family(member)
                        else f" Only a bridge or a lambda joins them. {FORCE}"
                    ),
                )
        for one in group if self._rules.spare_reserved else ():
            if reason := reserved.member_reason(one, self._kin.declared(one.owner)):
                return reason if one == member else f"it shares its name with {one}, and {reason}", FORCE
        return None
