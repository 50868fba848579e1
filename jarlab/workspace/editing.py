"""The one way in which a workspace changes, and its history."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from jarlab.editing.change import Change
from jarlab.editing.history import History
from jarlab.editing.lookup import declares
from jarlab.editing.proposal import EditResult, Proposal
from jarlab.editing.record import Edit, current_author
from jarlab.editing.snapshot import EditedSnapshot, advance, edited
from jarlab.editing.storage.inputs import Inputs
from jarlab.errors import InvalidParams, JarlabError
from jarlab.formats.mutf8 import shown
from jarlab.index import resolver
from jarlab.index.snapshot import Snapshot
from jarlab.progress import check_cancelled, holding
from jarlab.workspace.base import WorkspaceBase
from jarlab.workspace.memory import return_memory

if TYPE_CHECKING:
    import pandas as pd

    from jarlab.code import Code
    from jarlab.editing.patched import Patched
    from jarlab.editing.storage.journal import Journal

_WORTH_A_COLLECTION = 3000
"""Classes. With fewer, a full collection costs more than opening them did."""


class Editing(WorkspaceBase):
    """Readers take no lock: they hold a snapshot. Writers take turns."""

    def __init__(self, snapshot: Snapshot, name: str | None = None, saved: Sequence[Edit] = ()) -> None:
        super().__init__(snapshot, name)
        self._inputs = Inputs(snapshot.classpath)
        self._history = History.of(saved)
        self._loaded = self._history.edits
        self._turn = threading.RLock()
        self._in_turn = False

    @property
    def history(self) -> pd.DataFrame:
        """One row for each edit, oldest first: `id`, `time`, `author`, `kind`, `summary`, `reverted`."""
        from jarlab.index.frames import to_frame

        return to_frame(self._history.table())

    def history_script(self) -> Code:
        """Python that opens the same archives and makes the same edits."""
        from jarlab.code import Code
        from jarlab.editing.script import script

        return Code(script(self._inputs.opening(), self._history.edits), "python", "history")

    def undo(self, steps: int = 1) -> EditResult:
        """Take back the latest edits, whoever made them."""
        with self._editing():
            _check_steps(steps, len(self._history.edits), "undo")
            undone = self._history.edits[-steps:][::-1]
            self._walk(History.undo, steps)
        return _result("Undid", undone)

    def redo(self, steps: int = 1) -> EditResult:
        """Make again what `undo` took back. A new edit ends that chance."""
        with self._editing():
            _check_steps(steps, len(self._history.undone), "redo")
            self._walk(History.redo, steps)
            return _result("Redid", self._history.edits[-steps:])

    def revert(self, edit_id: int) -> EditResult:
        """Take back an earlier edit and keep the later ones. That is a new edit, and can be undone."""
        from jarlab.editing.reverting import reversal

        return self._edit("revert", lambda snapshot: reversal(snapshot, self._history, edit_id))

    def close(self) -> None:
        """Release the files and the memory. Unsaved edits stay in the journal, for `recover`."""
        with self._turn:
            if "_journal" in vars(self):
                self._journal.close()
                del self._journal  # It holds the snapshot, and a variable may go on holding this.
            is_large = bool(self._snapshot and self._snapshot.is_scanned) and (
                len(self.snapshot.class_names()) >= _WORTH_A_COLLECTION
            )
            super().close()
        return_memory(collect=is_large)

    def _has_unsaved_edits(self) -> bool:
        return "_journal" in vars(self) and self._journal.has_unsaved

    def _undo_own(self, steps: int) -> list[Edit]:
        """An edit that someone else's lies on top of is reverted. All steps are taken, or none."""
        from jarlab.editing.reverting import reversal

        with self._editing():
            snapshot, history, author = self.snapshot, self._history, current_author()
            own = [edit for edit in history.standing() if author.wrote(edit)]
            if not own and (others := history.standing()):
                raise InvalidParams(
                    f"There is no edit by {author.name} to undo, and the latest is {others[-1]}.",
                    "This takes back only your own. In Python, ws.undo() takes back anyone's; "
                    "for a saved file, call jarlab.load before it and ws.save after.",
                )
            _check_steps(steps, len(own), "undo", f" by {author.name}")
            for edit in reversed(own[-steps:]):
                if edit is history.edits[-1]:
                    history, change = history.undo()
                else:
                    proposal = reversal(snapshot, history, edit.id)
                    change = proposal.change
                    history = history.record("revert", proposal.arguments, proposal.summary, change)
                snapshot = advance(snapshot, change, history.changes)
            self._commit(snapshot, history)
        return own[-steps:][::-1]

    def _patch(
        self, method: str, arguments: Mapping[str, Any], make: Callable[[Snapshot], Patched | list[Patched]]
    ) -> EditResult:
        """Replace the bytes of one class or several. A script would call `ws.method(**arguments)`."""
        from jarlab.editing.patched import patch_proposal

        return self._edit(method, lambda snapshot: patch_proposal(snapshot, make(snapshot), arguments))

    def _edit(self, method: str, propose: Callable[[Snapshot], Proposal]) -> EditResult:
        with self._editing() as snapshot:
            proposal = propose(snapshot)
            change = proposal.change.beyond(edited(snapshot).state)
            if not change and method != "revert":
                return EditResult(None, proposal._replace(summary="Nothing changed"))
            history = self._history.record(method, proposal.arguments, shown(proposal.summary), change)
            self._commit(advance(snapshot, change, history.changes), history)
        return EditResult(history.last_id, proposal)

    def _walk(self, step: Callable[[History], tuple[History, Change]], steps: int) -> None:
        snapshot, history = self.snapshot, self._history
        for _ in range(steps):
            history, change = step(history)
            snapshot = advance(snapshot, change, history.changes)
        self._commit(snapshot, history)

    @contextmanager
    def _editing(self) -> Iterator[Snapshot]:
        """Observers hear of a change only after the lock is free, so that they may edit too.

        A caller that resolves names before it edits takes its turn first, lest they change in between.
        """
        with holding(self._turn):
            if self._in_turn:
                yield self.snapshot
                return
            history, selection = self._history, self._selection
            try:
                self._in_turn = True
                yield self.snapshot
            finally:
                self._in_turn = False
            changed, moved = history is not self._history, selection != self._selection
        if changed:
            self._announce("snapshot")
        if moved:
            self._announce("selection")

    def _commit(self, snapshot: Snapshot, history: History) -> None:
        before = self.snapshot
        selection = self._selection and _followed(self._selection, before, snapshot)
        check_cancelled()
        self._journal.record(history.edits)
        self._snapshot, self._history, self._selection = snapshot, history, selection
        if isinstance(before, EditedSnapshot):
            before.retire()
        return_memory()

    @cached_property
    def _journal(self) -> Journal:
        from jarlab.editing.storage.journal import Journal

        return Journal(self._inputs, edited(self.snapshot).base, self._loaded)


def _followed(selection: str, before: Snapshot, after: Snapshot) -> str | None:
    """The same symbol by its new id; its class if a patch has removed it."""
    try:
        symbol = edited(before).original(resolver.resolve(before, selection, referenced=True))
    except JarlabError:
        return None
    symbol = edited(after).names.symbol(symbol)
    declared = after.declaration(symbol.owner)
    return symbol.owner if declared and not declares(declared, symbol) else symbol.id


def _check_steps(steps: int, available: int, verb: str, whose: str = "") -> None:
    if type(steps) is not int or steps < 1:
        raise InvalidParams(f"steps is {steps!r}.", "Give a whole number from 1 up.")
    if not available:
        raise InvalidParams(f"There is no edit{whose} to {verb}.")
    if steps > available:
        raise InvalidParams(
            f"Cannot {verb} {steps} edits{whose}: the most is {available}. Nothing was changed."
        )


def _result(verb: str, edits: Sequence[Edit]) -> EditResult:
    return EditResult(None, Proposal(Change(), f"{verb} {' and '.join(map(str, edits))}"))
