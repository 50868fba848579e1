"""The uses in a client that link against the old build and fail against the new."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from jarlab.analysis.compare.build import Build
from jarlab.analysis.compare.comparison import MODULE, Comparison, no_classes
from jarlab.analysis.compare.failures import Failure, Failures
from jarlab.analysis.compare.linkage import class_file
from jarlab.analysis.compare.linking import Linker
from jarlab.analysis.compare.loading import ERRORS, Fault
from jarlab.analysis.compare.modules import module_failures
from jarlab.analysis.compare.reliance import relying
from jarlab.analysis.compare.report import Change
from jarlab.analysis.compare.uses import Uses
from jarlab.analysis.unread import unread_notice
from jarlab.formats.classfile import ClassFile
from jarlab.index.declaration import Declaration
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

Row = dict[str, str | int | None]
COLUMNS = ("member", "symbol", "change", "error", "detail", "owner", "offset", "line", "archive")


class Impact(NamedTuple):
    rows: list[Row]
    notices: list[str]
    """Signs that an empty or short list answers the wrong question."""
    is_partial: bool
    """Whether some of the client could not be read."""


class _World:
    """The client with one build of the library. A copy of the library inside the client gives way to it."""

    def __init__(self, client: Snapshot, build: Build, library: set[str]) -> None:
        self._client, self._build, self._library = client, build, library
        self.linker = Linker(cache(self._declaration))

    def failures(self, leave_out: set[str]) -> dict[tuple[object, ...], Failure]:
        found = Failures(self._client.facts, self.linker, self._class_file).find(leave_out)
        return {(one.user, one.offset, *one.fault[:2]): one for one in found}

    def _declaration(self, name: str) -> Declaration | None:
        own = None if name in self._library else self._client.declaration(name)
        cls = None if own else self._build.find(name)
        return cls.declaration if cls else own

    def _class_file(self, name: str) -> ClassFile | None:
        cls = self._build.find(name) if name in self._library else None
        if cls is None:
            return class_file(self._client, name)
        return cls.code if isinstance(cls.code, ClassFile) else None


def impact(comparison: Comparison, client: Snapshot) -> Impact:
    before, after, facts = comparison.before, comparison.after, client.facts
    if not len(facts.classes):
        raise no_classes(client)
    library = {*before.archives, *(name for name in after.archives if name not in facts.class_rows)}
    old, new = _World(client, before, library), _World(client, after, library)

    def is_supplied(name: str) -> bool:
        is_foreign = name not in facts.class_rows and not client.declaration(name)
        return name in library or bool(is_foreign and (before.find(name) or after.find(name)))

    # Most of an application never meets the library, and links the same with either build.
    left_out = library | (facts.class_rows.keys() - relying(client, is_supplied))
    known, found = old.failures(left_out), new.failures(left_out)
    failures = [
        one
        for key, one in found.items()
        # A supertype that only the new build needs is not the client's to bring.
        if key not in known and (one.fault.problem != "missing_class" or one.fault.symbol.owner in library)
    ]
    failing = {(one.user, one.offset) for one in failures}
    uses = Uses(client, left_out)
    others = [*uses.of_lost_supertypes(old.linker, new.linker), *_by_shape(comparison, uses)]
    others += module_failures(before, after, client, uses, Uses(client, library))
    failures += [one for one in others if (one.user, one.offset) not in failing]
    causes: dict[Symbol, list[Change]] = {}
    for change in comparison.changes:
        causes.setdefault(change.symbol, []).append(change)
    rows: list[Row] = []
    for user, fault, offset, line in sorted(failures, key=lambda one: (one.user, one.offset, one.fault[:2])):
        symbol, change_name = _cause(fault, user, causes, old.linker, new.linker)
        place = (None if offset < 0 else offset, None if line < 0 else line)
        archive = facts.location(facts.class_rows[user.owner]).archive.label
        cells = (
            user.id,
            symbol.id,
            change_name,
            ERRORS.get(fault.problem),
            fault.detail
            or next((one.detail for one in causes.get(symbol, ()) if one.change == change_name), ""),
            user.owner,
            *place,
            archive,
        )
        rows.append(dict(zip(COLUMNS, cells, strict=True)))
    unread = unread_notice(client)
    notices = [unread] if unread else []
    if mended := {key[:2] for key in known} - {key[:2] for key in found}:
        # Code that supports both builds has a branch for each, and one of them never links.
        users = sorted({str(user) for user, _ in mended})
        notices.append(
            f"{client.name} fails in {len(mended):,} place{'s' * (len(mended) > 1)} with the old build and "
            f"not with the new one, as in {users[0]}. It may support both, unless the two are swapped."
        )
    elif not rows and not unread and library.isdisjoint(uses.classes):
        notices.append(f"No code of {client.name} uses {comparison.old.name}. Is it the right client?")
    return Impact(rows, notices, unread is not None)


def _by_shape(comparison: Comparison, uses: Uses) -> Iterator[Failure]:
    """What no reference shows: the tag of a static call's constant."""
    for change in comparison.changes:
        if change.change == "kind_changed" and change.binary:
            for one in uses.static_calls(change.symbol.owner):
                yield one._replace(fault=one.fault._replace(problem="incompatible", detail=change.detail))


def _cause(
    fault: Fault, user: Symbol, causes: dict[Symbol, list[Change]], old: Linker, new: Linker
) -> tuple[Symbol, str]:
    """The row of `changes` that explains a failure."""
    named = fault.symbol
    if fault.declared == MODULE:
        return named, "module_changed"
    suspects = [named, *filter(None, [fault.declared])]
    if named.name:
        for linker in (old, new):
            suspects += [
                named._replace(owner=one.name) for one, _ in linker.declaring(named.owner, named[1:])
            ]
    suspects += map(Symbol, (*old.lineage(named.owner), *old.lineage(user.owner)))
    found = [change for suspect in suspects for change in causes.get(suspect, ())]
    # An abstract or default method that was added breaks no link by the JLS, and yet a call to it fails.
    breaking = (
        one for one in found if one.binary is not False or (one.symbol.name and one.change == "added")
    )
    cause = next(breaking, None) or next((one for one in found if one.source), None)
    if cause is None:
        return named, "removed" if fault.problem.startswith("missing") else "supertypes_changed"
    return cause.symbol, cause.change
