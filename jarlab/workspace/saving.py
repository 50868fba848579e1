"""Saving a workspace, and recovering the edits that never were."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from jarlab.editing.change import Change
from jarlab.editing.errors import BadSavedFile
from jarlab.editing.history import History
from jarlab.editing.proposal import EditResult, Proposal
from jarlab.editing.snapshot import edited
from jarlab.editing.storage.places import journal_paths, journal_prefix
from jarlab.errors import JarlabError
from jarlab.index.snapshot import Snapshot
from jarlab.sandbox import real_path
from jarlab.wording import counted
from jarlab.workspace.editing import Editing

if TYPE_CHECKING:
    from jarlab.editing.storage.recovery import Unsaved


class Saving(Editing):
    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the inputs' paths and hashes and the history to a text file, for `jarlab.load`.

        Without `overwrite`, a file is only replaced if it holds an earlier state of this work.
        """
        from jarlab.editing.storage import saved

        file = real_path(path)
        with self._editing() as snapshot:
            base, edits = edited(snapshot).base, self._history.edits
            known = (*edits, *self._history.undone, *self._journal.saved, *self._loaded)
            saved.check_replaceable(file, self._inputs, base, known, overwrite=overwrite)
            saved.save(file, self.name, self._inputs, base, edits)
            self._journal.mark_saved(edits)
        return file

    def recover(self) -> EditResult:
        """Bring back the unsaved edits of the last workspace on these archives that was killed or closed.

        They keep their authors and times. Edits made here meanwhile stay, unless the two conflict.
        """
        return self._recover(tell_of_more=True)

    def _recover(self, *, tell_of_more: bool) -> EditResult:
        from jarlab.editing.storage import recovery
        from jarlab.editing.storage.journal import Claim

        with self._editing() as snapshot:
            found = recovery.left_behind(self._inputs) or recovery.left_behind(self._inputs, anywhere=True)
            usable = [one for one in found if not isinstance(one, JarlabError)]
            if found and not usable:
                raise next(one for one in found if isinstance(one, JarlabError))
            if not usable or not (claim := Claim(usable[0].path)).take():
                return EditResult(None, Proposal(Change(), "There are no unsaved edits to recover"))
            is_taken_over = False
            try:
                unsaved = recovery.read_journal(claim.path, self._inputs)
                self._commit(*self._with(snapshot, unsaved))
                notices = [recovery.set_aside(unsaved)] if unsaved.damage else []
                is_taken_over = True
            finally:
                claim.release(delete=is_taken_over)
            if usable[1:] and tell_of_more:
                notices.append(f"Earlier sessions left {_edits(usable[1:])}: recover again to add the next.")
        return EditResult(None, Proposal(Change(), f"Recovered {_edits([unsaved])}", notices=notices))

    def discard_unsaved(self) -> int:
        """Delete what `recover` would bring back, from every session. Gives the number of sessions."""
        from jarlab.editing.storage import recovery

        return recovery.discard(self._inputs)

    def _unsaved_notice(self) -> str | None:
        """What to tell whoever has just opened these archives."""
        if not journal_paths(journal_prefix(self._inputs)):
            return None
        from jarlab.editing.storage import recovery

        found = recovery.left_behind(self._inputs)
        if usable := [one for one in found if not isinstance(one, JarlabError)]:
            sessions = "earlier sessions" if usable[1:] else "an earlier session"
            return f"{self.name} has {_edits(usable)} from {sessions}."
        return f"{self.name} has unsaved edits that cannot be recovered now. {found[0]}" if found else None

    def _with(self, snapshot: Snapshot, unsaved: Unsaved) -> tuple[Snapshot, History]:
        from jarlab.editing.merging import merged
        from jarlab.editing.storage.replay import replayed

        base, own = edited(snapshot).base, [edit.stamp for edit in self._history.edits]
        try:
            edits = unsaved.edits(base)
            recovered = replayed(base, edits)
        except BadSavedFile as error:
            raise BadSavedFile(f"The journal {unsaved.path} cannot be used: {error.message}.") from None
        if own in (unsaved.saved, [edit.stamp for edit in edits[: len(own)]]):
            return recovered, History.of(edits)
        return merged(snapshot, self._history, edits)


def _edits(journals: list[Unsaved]) -> str:
    return counted(sum(journal.size for journal in journals), "unsaved edit")
