"""The edits that led to a snapshot, and those that were undone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from jarlab.editing.change import Change
from jarlab.editing.record import Edit, current_author
from jarlab.errors import InvalidParams

if TYPE_CHECKING:
    import pyarrow as pa


class History(NamedTuple):
    edits: tuple[Edit, ...] = ()
    undone: tuple[Edit, ...] = ()
    """The next to redo comes last."""
    last_id: int = 0
    """The id of an edit that was undone is not given out again."""

    @staticmethod
    def of(edits: Sequence[Edit]) -> History:
        return History(tuple(edits), (), max((edit.id for edit in edits), default=0))

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple(edit.change for edit in self.edits)

    def record(self, method: str, arguments: Mapping[str, Any], summary: str, change: Change) -> History:
        return self.add(Edit(0, datetime.now(UTC), current_author(), summary, method, arguments, change))

    def add(self, edit: Edit) -> History:
        """The edit gets the next id."""
        return History((*self.edits, edit._replace(id=self.last_id + 1)), (), self.last_id + 1)

    def undo(self) -> tuple[History, Change]:
        *earlier, last = self.edits
        history = self._replace(edits=tuple(earlier), undone=(*self.undone, last))
        return history, last.change.inverse(history.changes)

    def redo(self) -> tuple[History, Change]:
        edit = self.undone[-1]
        return self._replace(edits=(*self.edits, edit), undone=self.undone[:-1]), edit.change

    def find(self, edit_id: int) -> int:
        """The edit's place in `edits`."""
        for place, edit in enumerate(self.edits):
            if edit.id == edit_id:
                return place
        raise InvalidParams(f"The history has no edit {edit_id!r}.", "ws.history lists the edits by id.")

    def reverted(self) -> dict[int, Edit]:
        """By the id of each edit that no longer counts, the one that took it back."""
        found: dict[int, Edit] = {}
        for edit in reversed(self.edits):
            if edit.reverts is not None and edit.id not in found:
                found[edit.reverts] = edit
        return found

    def standing(self, start: int = 0) -> list[Edit]:
        """The edits from that place on, without those among them that cancel out."""
        later, reverted = self.edits[start:], self.reverted()
        ids = {edit.id for edit in later}
        return [edit for edit in later if edit.id not in reverted and edit.reverts not in ids]

    def table(self) -> pa.Table:
        import pyarrow as pa

        reverted, edits = self.reverted(), self.edits
        columns = {
            "id": (pa.int64(), [edit.id for edit in edits]),
            "time": (pa.timestamp("us", "UTC"), [edit.time for edit in edits]),
            "author": (pa.large_string(), [edit.author.name for edit in edits]),
            "kind": (pa.large_string(), [edit.method for edit in edits]),
            "summary": (pa.large_string(), [edit.summary for edit in edits]),
            "reverted": (pa.bool_(), [edit.id in reverted for edit in edits]),
        }
        schema = pa.schema([pa.field(name, kind, nullable=False) for name, (kind, _) in columns.items()])
        return pa.table([values for _, values in columns.values()], schema=schema)


def shared_start(one: Sequence[Edit], other: Sequence[Edit]) -> int:
    """How many edits two histories begin with in common."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a.stamp != b.stamp), min(len(one), len(other)))
