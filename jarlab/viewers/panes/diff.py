"""Two versions of a class, or two texts, side by side."""

from __future__ import annotations

from difflib import SequenceMatcher
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from jarlab.code import Code
from jarlab.editing.snapshot import edited
from jarlab.index.snapshot import Snapshot
from jarlab.sources.splicing import escaped
from jarlab.viewers import stills
from jarlab.viewers.document import Document
from jarlab.viewers.naming import pin, shortened
from jarlab.viewers.pane import Drawing, Pane, action
from jarlab.viewers.texts import Form, checked_form, class_document

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

_CONTEXT = 3
_STILL_ROWS = 30


class Side(NamedTuple):
    title: str
    document: Document


class Row(NamedTuple):
    """Line numbers from 0, or with `folded` the count of equal lines that it stands for."""

    old: int | None = None
    new: int | None = None
    changed: bool = False
    folded: int = 0


class DiffPane(Pane):
    def __init__(self, workspace: Workspace | None, old: Workspace | tuple[str, str] | None = None) -> None:
        """`old` is the workspace to compare with, or two texts. None is the workspace before its edits."""
        super().__init__(workspace)
        self._old = old
        self._form: Form = "source"
        self._unfolded = False
        self._jump = 0
        self._class: str | None = None

    def selected(self) -> None:
        selection = self.selection
        if selection and (name := pin(self.snapshot, selection).owner) != self._class:
            self._class, self._jump = name, self._jump + 1

    @action
    def switch(self, form: Form) -> None:
        self._form, self._jump = checked_form(form), self._jump + 1

    @action
    def unfold(self, unfolded: bool) -> None:
        self._unfolded, self._jump = unfolded, self._jump + 1

    def activity(self) -> str:
        return "Comparing"

    def draw(self) -> Drawing:
        forms = (
            {}
            if isinstance(self._old, tuple)
            else {"source": "Source", "outline": "Outline", "bytecode": "Bytecode"}
        )
        data = {"forms": forms, "form": self._form, "unfolded": self._unfolded}
        sides = self._sides(self._form)
        if sides is None:
            return Drawing({**data, "titles": [], "summary": "Select a class to compare."})
        old, new = (side.document for side in sides)
        rows = _rows(old, new, self._unfolded)

        def row(one: Row) -> dict[str, Any]:
            halves = [
                None if line is None else (line + 1, document.tokens(line))
                for line, document in ((one.old, old), (one.new, new))
            ]
            return {"halves": halves, "changed": one.changed, "folded": one.folded}

        return Drawing(
            {**data, "titles": [side.title for side in sides], "summary": _summary(rows)},
            len(rows),
            lambda start, stop: list(map(row, rows[start:stop])),
            next((at for at, one in enumerate(rows) if one.changed), 0),
            self._jump,
        )

    def still(self) -> dict[str, str]:
        sides = self._sides(self._form)
        if sides is None:
            return stills.html("", "No class is selected.")
        rows = _rows(sides[0].document, sides[1].document, unfolded=False)

        def column(side: Side, lines: list[int | None], sign: str) -> str:
            texts = [
                "…"
                if row.folded
                else ""
                if line is None
                else (sign if row.changed else "  ") + side.document.text(line)
                for row, line in zip(rows[:_STILL_ROWS], lines, strict=False)
            ]
            return stills.preformatted("\n".join(shortened(text, 80) or " " for text in texts))

        cells = [
            column(sides[0], [row.old for row in rows], "- "),
            column(sides[1], [row.new for row in rows], "+ "),
        ]
        return stills.html(stills.table([side.title for side in sides], [cells]), _summary(rows))

    def _sides(self, form: Form) -> tuple[Side, Side] | None:
        if isinstance(self._old, tuple):
            old, new = (
                Document(escaped(text if isinstance(text, Code) else Code(text, "text")))
                for text in self._old
            )
            return Side("Old", old), Side("New", new)
        if self._class is None:
            return None
        now = edited(self.snapshot)
        name = now.names.class_name(self._class)
        if self._old is None:
            return _side(now.base, self._class, form, "Original"), _side(self.snapshot, name, form, "Edited")
        before = self._old.snapshot
        old_name = name if before.locate(name) else edited(before).names.class_name(self._class)
        return _side(before, old_name, form, self._old.name), _side(
            self.snapshot, name, form, self.workspace.name
        )


def _side(snapshot: Snapshot, class_name: str, form: Form, where: str) -> Side:
    if snapshot.declaration(class_name) is None:
        return Side(f"{where}: no {class_name}", Document(Code("", "text")))
    return Side(f"{where}: {class_name}", class_document(snapshot, class_name, form))


def _rows(old: Document, new: Document, unfolded: bool) -> list[Row]:
    texts = [[one.text(at) for at in range(len(one))] if one.code else [] for one in (old, new)]
    rows: list[Row] = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, texts[0], texts[1]
    ).get_opcodes():
        pairs = zip_longest(range(old_start, old_end), range(new_start, new_end))
        run = [Row(*pair, changed=tag != "equal") for pair in pairs]
        head = _CONTEXT if rows else 0
        tail = 0 if (old_end, new_end) == tuple(map(len, texts)) else _CONTEXT
        if tag == "equal" and not unfolded and len(run) > head + tail + 1:
            run[head : len(run) - tail] = [Row(folded=len(run) - head - tail)]
        rows += run
    return rows


def _summary(rows: list[Row]) -> str:
    removed = sum(row.changed and row.old is not None for row in rows)
    added = sum(row.changed and row.new is not None for row in rows)
    return f"Lines: {removed:,} removed, {added:,} added" if removed or added else "No differences"
