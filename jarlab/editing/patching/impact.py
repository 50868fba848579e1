"""What a patch does to the rest of the workspace."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from jarlab.editing.lookup import Lookup, is_found_from
from jarlab.editing.patching.errors import refused
from jarlab.editing.patching.flags import VISIBILITY
from jarlab.formats.access import ABSTRACT, FINAL, PRIVATE, PROTECTED, PUBLIC, STATIC
from jarlab.formats.classfile import ClassFile
from jarlab.formats.scan import kinds
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, package_of
from jarlab.wording import listed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MOST_LISTED = 10


class Use(NamedTuple):
    user: Symbol
    writes: bool = False


def some(symbols: Iterable[object]) -> str:
    return listed(dict.fromkeys(map(str, symbols)), _MOST_LISTED)


class Impact:
    """Of a change to `member`, which the snapshot need not declare yet."""

    def __init__(self, snapshot: Snapshot, member: Symbol) -> None:
        self._snapshot, self._member = snapshot, member
        self._is_method = member.kind == "method"
        self._lookup = Lookup(snapshot.declaration)

    def uses(self, of: Symbol | None = None) -> list[Use]:
        """Instructions whose reference leads to the member, through a subtype too."""
        import numpy as np

        facts, owner = self._snapshot.facts, (of or self._member).owner
        rows = facts.tables["calls" if self._is_method else "field_refs"]
        user, used = ("caller", "callee") if self._is_method else ("member", "field")
        references = [
            number
            for number in self._namesakes().tolist()
            if (declared := self._lookup.declaring(facts.symbol(number))) and declared.name == owner
        ]
        rows = rows[np.isin(rows[used], references)]
        writes = [False] * len(rows) if self._is_method else (rows["flags"] & kinds.FIELD_WRITE != 0).tolist()
        return list(dict.fromkeys(map(Use, facts.symbols(rows[user]), writes)))

    def inherited(self) -> list[tuple[Symbol, int]]:
        """What the member overrides or hides, nearest first, with its flags."""
        member, found = self._member, []
        for declared in (
            [] if member.name.startswith("<") else self._lookup.order(member.owner, self._is_method)[1:]
        ):
            flags = (declared.methods if self._is_method else declared.fields).get(member[1:], PRIVATE)
            if _is_inherited(flags, declared.name, member.owner) and is_found_from(
                member.owner, declared, flags, self._is_method
            ):
                found.append((member._replace(owner=declared.name), flags))
        return found

    def check_overriding(self, flags: int) -> None:
        """The JVM does not load a class that overrides a final method."""
        if flags & (PRIVATE | STATIC):
            return
        for other, its_flags in self.inherited():
            if its_flags & (FINAL | STATIC) == FINAL:
                raise refused(f"{other} is final, so it cannot be overridden", "Take `final` off it first.")
        if flags & FINAL and (overriders := self._overriders(flags)):
            raise refused(f"It cannot be final while it is overridden by {some(overriders)}")

    def broken_by(self, old: int, new: int) -> list[Symbol]:
        """The users that will no longer link once the flags change."""
        if not (old ^ new) & (VISIBILITY | STATIC | FINAL):
            return []
        return [use.user for use in self.uses() if (old ^ new) & STATIC or not self._allows(new, use)]

    def _allows(self, flags: int, use: Use) -> bool:
        owner, user = self._member.owner, use.user.owner
        if use.writes and flags & FINAL:
            # Before Java 9, any method of the class may set it.
            lenient = user == owner and self._parsed(owner).major_version < 53
            if user != owner or not (
                lenient or use.user.name == ("<clinit>" if flags & STATIC else "<init>")
            ):
                return False
        if flags & PRIVATE:
            return user == owner or self._nest(user) == self._nest(owner)
        if flags & PUBLIC or package_of(user) == package_of(owner):
            return True
        return bool(flags & PROTECTED) and self._extends(user)

    def is_required(self) -> Symbol | None:
        """The abstract method that nothing would implement without this one."""
        inherited = self.inherited() if self._is_method else []
        return inherited[0][0] if inherited and inherited[0][1] & ABSTRACT else None

    def _overriders(self, flags: int) -> list[Symbol]:
        member = self._member
        return [
            other
            for other in self._snapshot.facts.symbols(self._namesakes())
            if other != member
            and (declared := self._snapshot.declaration(other.owner))
            and not declared.methods.get(member[1:], PRIVATE) & (PRIVATE | STATIC)
            and _is_inherited(flags, member.owner, other.owner)
            and self._extends(other.owner)
        ]

    def _namesakes(self) -> NDArray[np.int32]:
        """The scan's numbers for whatever has the member's name and descriptor."""
        facts = self._snapshot.facts
        name, descriptor = map(facts.texts.find, self._member[1:])
        same: NDArray[np.bool_] = (facts.members["name"] == name) & (
            facts.members["descriptor"] == descriptor
        )
        return same.nonzero()[0].astype("int32")

    def _extends(self, class_name: str) -> bool:
        return any(one.name == self._member.owner for one in self._lookup.order(class_name, True))

    def _nest(self, class_name: str) -> str:
        if self._snapshot.locate_dex(class_name):
            return class_name
        parsed = self._parsed(class_name)
        return parsed.nest_host or parsed.name

    def _parsed(self, class_name: str) -> ClassFile:
        return ClassFile(self._snapshot.class_bytes(class_name))


def _is_inherited(flags: int, owner: str, heir: str) -> bool:
    return bool(flags & (PUBLIC | PROTECTED)) or (
        not flags & PRIVATE and package_of(owner) == package_of(heir)
    )
