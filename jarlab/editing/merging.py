"""Adding another history's edits to one that has gone its own way."""

from __future__ import annotations

from collections.abc import Sequence

from jarlab.editing.change import Change
from jarlab.editing.errors import EditInTheWay, RenameRefused
from jarlab.editing.history import History, shared_start
from jarlab.editing.record import Edit
from jarlab.editing.restating import restated
from jarlab.editing.snapshot import advance, edited
from jarlab.index.snapshot import Snapshot

_ADVICE = "Nothing was changed. Undo what is in the way, or open the archive afresh and recover there."


def merged(snapshot: Snapshot, history: History, others: Sequence[Edit]) -> tuple[Snapshot, History]:
    """An edit that was made on both sides counts once."""
    start = shared_start(history.edits, others)
    theirs, ours = History.of(others).standing(start), history.standing(start)
    our_changes, their_changes = ([edit.change for edit in side] for side in (ours, theirs))
    ours = [edit for edit in ours if edit.change not in their_changes]
    for edit in (edit for edit in theirs if edit.change not in our_changes):
        for other in ours:
            if _conflict(edit.change, other.change):
                raise EditInTheWay(f"The unsaved {edit} conflicts with {other}.", _ADVICE)
        try:
            change = restated(snapshot, edit.change, keep_access=False).change.beyond(edited(snapshot).state)
        except RenameRefused as error:
            raise EditInTheWay(f"The unsaved {edit} no longer fits. {error.message}", _ADVICE) from None
        history = history.add(edit._replace(change=change))
        snapshot = advance(snapshot, change, history.changes)
    return snapshot, history


def _conflict(one: Change, other: Change) -> bool:
    # A patch was verified against the members that its class had on its own side.
    return one.overlaps(other) or any(
        member.owner in patching.patches
        for patching, renaming in ((one, other), (other, one))
        for member in (renaming.members if patching.patches else ())
    )
