"""Taking back an earlier edit, unless a later one builds on it."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from jarlab.editing.change import Change
from jarlab.editing.errors import EditInTheWay, RenameRefused
from jarlab.editing.history import History
from jarlab.editing.patched import members_of
from jarlab.editing.proposal import Proposal
from jarlab.editing.record import Edit
from jarlab.editing.restating import restated
from jarlab.editing.snapshot import EditedSnapshot, edited
from jarlab.errors import InvalidParams
from jarlab.formats.classfile import ClassFile, Tag
from jarlab.formats.mutf8 import shown
from jarlab.index.declaration import Declaration, read_declaration
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

Test = Callable[[Change], bool]

_PATCHED = "patched the same class"


def reversal(snapshot: Snapshot, history: History, edit_id: int) -> Proposal:
    place = history.find(edit_id)
    edit, later, view = history.edits[place], history.standing(place + 1), edited(snapshot)
    if by := history.reverted().get(edit.id):
        raise InvalidParams(f"Edit {edit.id} is already reverted.", f"Revert edit {by.id} to bring it back.")
    inverse = edit.change.inverse(history.changes[:place])
    _refuse(edit, later, lambda change: not edit.change.patches.keys().isdisjoint(change.patches), _PATCHED)
    _refuse(edit, later, edit.change.overlaps, "changed the same thing")
    # A patch is made from the class as it then was, so it holds the names of its variables.
    named = {variable.method.owner for variable in edit.change.variables}
    _refuse(edit, later, lambda change: not named.isdisjoint(change.patches), _PATCHED)
    for name, data in inverse.patches.items():
        restored = read_declaration(data) if data else view.base.declaration(name)
        _refuse(edit, later, _builds_on(view, view.names.declare(name), restored), "builds on it")
    try:
        proposal = restated(snapshot, inverse, keep_access=any(one.change.classes for one in later))
    except RenameRefused as error:
        involved = set(map(view.original, error.involved))
        _refuse(edit, later, lambda change: _touches(change, involved), f"stands against it. {error.message}")
        raise
    return proposal._replace(
        summary=f"Reverted edit {edit.id} ({edit.summary})", arguments={"edit_id": edit.id}
    )


def _refuse(edit: Edit, later: list[Edit], is_in_the_way: Test, why: str) -> None:
    for other in reversed(later):
        if is_in_the_way(other.change):
            raise EditInTheWay(
                f"Edit {edit.id} cannot be reverted: {other} {why.removesuffix('.')}.",
                f"Edit {other.id} must be reverted first.",
            )


def _touches(change: Change, symbols: Iterable[Symbol]) -> bool:
    return any(
        one in change.members or one.owner in (change.patches if one.descriptor else change.classes)
        for one in symbols
    )


def _builds_on(view: EditedSnapshot, patched: Declaration | None, restored: Declaration | None) -> Test:
    """A test for edits that depend on a member which the patch added, removed or gave other flags."""
    now, then = _flags(patched), _flags(restored)
    going, coming = now.keys() - then.keys(), then.keys() - now.keys()
    altered = {member[1:] for member, access in now.items() if then.get(member) != access}
    arriving = {(view.state.members.get(one, one.name), one.descriptor) for one in coming}
    returning = {member[1:] for member in coming}

    def test(change: Change) -> bool:
        named = {*change.members, *change.comments, *(variable.method for variable in change.variables)}
        return (
            not going.isdisjoint(named)
            or any(
                member[1:] in returning or (new or member.name, member.descriptor) in arriving
                for member, new in change.members.items()
            )
            or any(not altered.isdisjoint(_signatures_used(data)) for data in change.patches.values() if data)
        )

    return test


def _flags(declared: Declaration | None) -> dict[Symbol, int]:
    flags = {**declared.fields, **declared.methods} if declared else {}
    return {member: flags[member[1:]] for member in members_of(declared)}


def _signatures_used(data: bytes) -> set[tuple[str, ...]]:
    pool = ClassFile(data).pool
    return {tuple(map(shown, pool.name_and_type(index))) for index in pool.indexes(Tag.NAME_AND_TYPE)}
