"""The one resolver: from what someone typed to the symbol that they mean."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from jarlab.errors import Ambiguous, ClassNotFound, InvalidParams
from jarlab.formats.access import BRIDGE
from jarlab.formats.mutf8 import shown
from jarlab.index import spelling
from jarlab.index.finders import class_finders, declared_members, former_names, is_package, standard_classes
from jarlab.index.near_misses import MOST_LISTED, no_class, no_member
from jarlab.index.platform import platform_class
from jarlab.index.snapshot import Snapshot
from jarlab.index.spelling import Reading
from jarlab.symbols import Symbol, package_of

_MEMBER_MARKS = re.compile(r"[(#:>]")
_CLASS_AND_MEMBER = re.compile(r"(?:^|\.)[A-Z]\w*\.[a-z]\w*$")


def resolve(snapshot: Snapshot, text: str, *, referenced: bool = False) -> Symbol:
    """The class, method or field. With `referenced`, also one that code names but no archive holds."""
    return pick(snapshot, text, resolve_all(snapshot, text, referenced=referenced))


def pick(snapshot: Snapshot, text: str, found: Sequence[Symbol]) -> Symbol:
    """The one that `text` means, of those that it fits."""
    return _only(text, without_bridges(snapshot, found))


def without_bridges(snapshot: Snapshot, found: Sequence[Symbol]) -> Sequence[Symbol]:
    """A bridge only stands in for the method beside it, so it stays only where there is nothing else."""
    return [symbol for symbol in found if not _is_bridge(snapshot, symbol)] or found


def resolve_all(snapshot: Snapshot, text: str, *, referenced: bool = False) -> list[Symbol]:
    """Every symbol that the text fits, such as all overloads. Never empty."""
    text = _checked(text)
    readings = spelling.readings(text)
    without_member: tuple[list[str], str] | None = None
    for find in class_finders(snapshot, referenced):
        for reading in list(readings):
            if owners := _owners(find, reading.owner):
                if reading.member is None:
                    return [Symbol(owner) for owner in owners]
                if referenced and (found := _of_java_lang(snapshot, owners, reading)):
                    return found
                if found := [
                    one for owner in owners for one in _members(snapshot, owner, reading, referenced)
                ]:
                    return list(dict.fromkeys(found))
                # The class is settled: its namesakes further away must not answer for it. But a callee is
                # as often the platform's, and Tomcat's `Cipher` must not hide `Cipher.getInstance`.
                if not referenced or "." in reading.owner:
                    readings.remove(reading)
                without_member = without_member or (owners, reading.member)
    if without_member and not _is_in_a_package(snapshot, text, without_member[0]):
        raise no_member(snapshot, *without_member)
    if found := _members_of_any_class(snapshot, text, referenced):
        return found
    if referenced and not without_member and (found := _of_standard_classes(snapshot, readings)):
        return found
    names_a_member = _MEMBER_MARKS.search(text) or _CLASS_AND_MEMBER.search(text)
    owners = [reading.owner for reading in readings if reading.member and names_a_member]
    raise no_class(snapshot, owners[0] if owners else text, referenced)


def resolve_class(snapshot: Snapshot, text: str, *, referenced: bool = False) -> str:
    text = _checked(text)
    for find in class_finders(snapshot, referenced):
        if owners := _owners(find, text):
            return _only(text, [Symbol(owner) for owner in owners]).owner
    if referenced and (owners := standard_classes(snapshot, text)):
        return _only(text, [Symbol(owner) for owner in owners]).owner
    for find in class_finders(snapshot, referenced):
        for reading in spelling.readings(text):
            owners = _owners(find, reading.owner) if reading.member else []
            if owners := [one for one in owners if _members(snapshot, one, reading, False)]:
                raise ClassNotFound(
                    f"{text} is a member, and a class is needed here.",
                    f"Its class is {' or '.join(owners[:MOST_LISTED])}.",
                )
    raise no_class(snapshot, text, referenced)


def resolve_members(
    snapshot: Snapshot, class_name: str, text: str, *, referenced: bool = False
) -> list[Symbol]:
    """The members, declared or else inherited, that `bar`, `bar(int)` or a whole id fits. Never empty."""
    text = _checked(text).removeprefix(f"{class_name}.")
    found = _members(snapshot, class_name, Reading(class_name, text), referenced)
    if not found:
        raise no_member(snapshot, [class_name], text)
    return found


def several(texts: str | Iterable[str]) -> Iterable[str]:
    """The names in what a caller gave as one name or many."""
    if hasattr(texts, "columns"):
        raise InvalidParams("A table names no symbols.", "Give one of its columns, such as `method` or `id`.")
    return texts if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]


def _checked(text: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InvalidParams(f"{text!r} names no symbol.", "Give a name such as com.acme.Foo or Foo#bar.")
    # Obfuscators name things with exotic spaces, so only the plain ones go.
    return shown(text.strip(" \t\r\n"))


def _only(text: str, symbols: Sequence[Symbol]) -> Symbol:
    if len(symbols) == 1:
        return symbols[0]
    more = f", and {len(symbols) - MOST_LISTED:,} more" if len(symbols) > MOST_LISTED else ""
    listed = ", ".join(sorted(symbol.id for symbol in symbols)[:MOST_LISTED])
    raise Ambiguous(
        f"{text} fits {len(symbols):,} symbols: {listed}{more}.", "Give one of these ids in full."
    )


def _owners(find: Callable[[str], list[str]], text: str) -> list[str]:
    return next(filter(None, map(find, spelling.class_spellings(text))), [])


def _of_java_lang(snapshot: Snapshot, owners: Sequence[str], reading: Reading) -> list[Symbol]:
    """As in Java source, `Class.forName` is not about some other class's nested `Class`."""
    if not all(owner.endswith(f"${reading.owner}") for owner in owners):
        return []
    name = f"java.lang.{reading.owner}"
    found = _members(snapshot, name, reading, False) if platform_class(name) else []
    return [member for member in found if member.owner == name]


def _of_standard_classes(snapshot: Snapshot, readings: Sequence[Reading]) -> list[Symbol]:
    """Whoever asks for the calls of `Cipher.getInstance` is owed "none" where the code never names it."""
    for reading in readings:
        if owners := standard_classes(snapshot, reading.owner):
            if reading.member is None:
                return [Symbol(owner) for owner in owners]
            if found := [one for owner in owners for one in _members(snapshot, owner, reading, False)]:
                return list(dict.fromkeys(found))
            raise no_member(snapshot, owners, reading.member)
    return []


def _is_in_a_package(snapshot: Snapshot, text: str, owners: Sequence[str]) -> bool:
    """`a.zz` is a class that the package `a` lacks, though obfuscators call a class `a` in every package."""
    package = package_of(text)
    return not _MEMBER_MARKS.search(text) and package not in owners and is_package(snapshot, package)


def _members(snapshot: Snapshot, owner: str, reading: Reading, referenced: bool) -> list[Symbol]:
    written = reading.member or ""
    lineage, seen = [owner], []
    for name in lineage:
        declared = [
            one for one in declared_members(snapshot, name) if name == owner or not one.name.startswith("<")
        ]
        if found := _fitting(declared, written):
            return _at_line(snapshot, found, reading.line)
        seen.append(declared)
        if declaration := snapshot.declaration(name):
            lineage += [parent for parent in declaration.supertypes if parent not in lineage]
    for declared in seen:
        if found := _once_fitting(snapshot, declared, written):
            return _at_line(snapshot, found, reading.line)
    return _fitting(snapshot.facts.referenced_members(owner), written) if referenced else []


def _fitting(members: Sequence[Symbol], written: str) -> list[Symbol]:
    exact = [member for member in members if spelling.spells_exactly(member, written)]
    return exact or [member for member in members if spelling.spells_loosely(member, written)]


def _once_fitting(snapshot: Snapshot, members: Sequence[Symbol], written: str) -> list[Symbol]:
    former = former_names(snapshot)
    if former is None:
        return []
    current = {old: member for member in members for old in former.spellings(member)}
    found = _fitting(list(current), written) or _fitting(list(current), former.updated(written))
    return list(dict.fromkeys(current[old] for old in found))


def _members_of_any_class(snapshot: Snapshot, text: str, referenced: bool) -> list[Symbol]:
    facts = snapshot.facts
    word = text.partition("(")[0].partition(":")[0]
    name = facts.texts.find(word)
    declared = [facts.tables[table]["member"] for table in ("methods", "fields")]
    named = [one for rows in declared for one in facts.symbols(rows[facts.members["name"][rows] == name])]
    if referenced:
        used = facts.symbols((facts.members["name"] == name).nonzero()[0].astype("int32"))
        named += [one for one in used if one.owner not in facts.class_rows]
    former = former_names(snapshot)
    return _fitting(named, text) or (_once_fitting(snapshot, former.bearers(word), text) if former else [])


def _at_line(snapshot: Snapshot, members: list[Symbol], line: int | None) -> list[Symbol]:
    """The line of a stack frame tells overloads apart."""
    if line is None or len(members) == 1:
        return members
    return [member for member in members if line in snapshot.lines(member)] or members


def _is_bridge(snapshot: Snapshot, symbol: Symbol) -> bool:
    declaration = snapshot.declaration(symbol.owner) if symbol.kind == "method" else None
    return bool(declaration and declaration.methods.get(symbol[1:], 0) & BRIDGE)
