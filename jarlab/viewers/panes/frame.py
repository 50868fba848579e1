"""What surrounds the panes: tabs, an agent's note, and the actions that work on a symbol anywhere."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from jarlab.editing.renaming.request import FORCE
from jarlab.errors import JarlabError
from jarlab.formats.mutf8 import shown
from jarlab.index.resolver import resolve
from jarlab.viewers.naming import shortened
from jarlab.viewers.pane import Drawing, Pane, action
from jarlab.workspace.showing import Showing, show

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

_LONGEST_NOTE = 4000


class Frame(Pane):
    def __init__(
        self, workspace: Workspace | None, tabs: Sequence[str] = (), takes_sql: bool = False
    ) -> None:
        """Of the panes in `tabs`, one is in sight at a time."""
        super().__init__(workspace)
        self._tabs, self._takes_sql = tabs, takes_sql
        self._tab = tabs[0] if tabs else None
        self._note: dict[str, str] | None = None

    def is_in_sight(self, pane: str) -> bool:
        return pane == self._tab or pane not in self._tabs

    def can_show(self, showing: Showing) -> bool:
        return showing.sql is None or self._takes_sql

    def shown(self, showing: Showing) -> None:
        if self._tabs and (showing.sql or showing.symbol or showing.entry):
            self._tab = "table" if showing.sql else "code"
        if showing.note:
            self._note = {"author": showing.author or "", "text": shortened(showing.note, _LONGEST_NOTE)}
        elif showing.author:
            self._note = None

    @action
    def switch(self, tab: str) -> None:
        if tab in self._tabs:
            self._tab = tab

    @action
    def dismiss(self) -> None:
        self._note = None

    @action
    def select(self, symbol: str) -> None:
        """Pictures follow the selection and stay in sight. A table would not show that anything happened."""
        if self._tab in ("code", "table"):
            self.go(symbol)
        else:
            self.workspace.selection = symbol

    @action
    def go(self, symbol: str | None = None, entry: str | None = None, use_of: str | None = None) -> None:
        if entry is not None:
            self.workspace.selection = None
        show(self.workspace, Showing(symbol, entry=entry, use_of=use_of))

    @action
    def comment_on(self, symbol: str) -> str:
        snapshot = self.snapshot
        return snapshot.comments.get(resolve(snapshot, symbol).id, "")

    @action
    def comment(self, symbol: str, text: str) -> list[str]:
        return self.workspace.comment(symbol, text).notices

    @action
    def rename(
        self, symbol: str, name: str, variable: str | None = None, force: bool = False
    ) -> dict[str, Any]:
        """Gives the `notices` that the user should read, or the `objection` that `force` overrules."""
        try:
            result = self.workspace.rename(symbol, name.strip(), variable=variable, force=force)
        except JarlabError as refusal:
            if FORCE not in str(refusal):
                raise
            return {"objection": shown(refusal.message)}
        stale = [f"{text!r} in {where} still spells the old name." for text, where in result.mentions[:3]]
        return {"notices": [*result.notices, *stale]}

    @action
    def undo(self) -> str:
        return self.workspace.undo().summary

    @action
    def redo(self) -> str:
        return self.workspace.redo().summary

    def draw(self) -> Drawing:
        data = {"tab": self._tab, "note": self._note}
        if self._workspace is None:
            return Drawing(data)
        history = self._workspace._history
        last = history.edits[-1] if history.edits else None
        return Drawing(
            {
                **data,
                "name": self._workspace.name,
                "selection": self._workspace.selection,
                "edit": last and {"author": last.author.name, "text": shortened(last.summary, 300)},
                "canRedo": bool(history.undone),
            }
        )
