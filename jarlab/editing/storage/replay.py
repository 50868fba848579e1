"""From stored edits to a snapshot. They were checked when they were made, but a file can be changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from jarlab.editing.change import Change
from jarlab.editing.errors import BadSavedFile
from jarlab.editing.patched import members_of
from jarlab.editing.record import Edit
from jarlab.editing.snapshot import EditedSnapshot
from jarlab.errors import BadClass
from jarlab.index.declaration import read_declaration
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol


def replayed(base: Snapshot, edits: Sequence[Edit]) -> Snapshot:
    if not edits:
        return base
    changes = tuple(edit.change for edit in edits)
    for change in changes:
        _check_classes(base, change)
    snapshot = EditedSnapshot(base, Change().then(*changes), changes)
    _check_distinct(snapshot)
    return snapshot


def _check_classes(base: Snapshot, change: Change) -> None:
    named = {*change.classes, *change.patches, *(member.owner for member in change.members)}
    if unknown := named and named - base.facts.class_rows.keys():
        raise BadSavedFile(f"it edits {min(unknown)}, which the inputs do not hold")
    for name, data in change.patches.items():
        try:
            if data and read_declaration(data).name != name:
                raise BadSavedFile(f"the patch of {name} holds another class")
        except BadClass:
            raise BadSavedFile(f"the patch of {name} is no class file") from None


def _check_distinct(snapshot: EditedSnapshot) -> None:
    names = snapshot.names
    if names.classes:
        _refuse_twins(Counter(map(names.class_name, snapshot.base.class_names())))
    for owner in {member.owner for member in names.members}:
        _refuse_twins(Counter(names.declared(member) for member in members_of(names.declare(owner))))


def _refuse_twins(bearers: Counter[str] | Counter[Symbol]) -> None:
    for name, count in bearers.most_common(1):
        if count > 1:
            raise BadSavedFile(f"it gives the name {name} to {count} things")
