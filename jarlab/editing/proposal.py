"""An edit before it is committed, and what its author is told afterwards."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from jarlab.code import printable
from jarlab.editing.change import Change
from jarlab.editing.names import Names

if TYPE_CHECKING:
    from jarlab.editing.renaming.mentions import Mention

_MOST_SHOWN = 8
_MOST_IN_JSON = 20


class Proposal(NamedTuple):
    change: Change
    summary: str
    arguments: Mapping[str, Any] = {}
    """For the history's script."""
    notices: Sequence[str] = ()
    step: Names = Names({}, {})
    """From the names before to those after."""
    skipped: Mapping[str, str] = {}
    mentions: Sequence[Mention] = ()
    uses: Sequence[str] = ()


class EditResult:
    def __init__(self, edit_id: int | None, proposal: Proposal) -> None:
        self.id = edit_id
        """Its id in `ws.history`. None where no edit was added, as when nothing changed."""
        self.summary = proposal.summary
        self.notices = list(proposal.notices)
        self.skipped = dict(proposal.skipped)
        """The ids that kept their names, each with the reason."""
        self.mentions = list(proposal.mentions)
        """The `text` of each string or resource that spells an old name, and `where` it is."""
        self.uses = list(proposal.uses)
        """What still uses a member that was removed."""
        self._step = proposal.step

    @cached_property
    def renamed(self) -> dict[str, str]:
        """From old ids to new ones, with the classes and members that followed."""
        members = {member.id: self._step.declared(member).id for member in self._step.members}
        return {**self._step.classes, **members}

    def _to_json(self) -> dict[str, Any]:
        """Long lists are cut, and then counted."""
        found: dict[str, Any] = {"editId": self.id, "summary": self.summary}
        lists: dict[str, Any] = {
            "notices": self.notices,
            "renamed": self.renamed,
            "skipped": self.skipped,
            "mentions": [mention._asdict() for mention in self.mentions],
            "uses": self.uses,
        }
        for name, values in lists.items():
            if values:
                cut = islice(values.items() if isinstance(values, dict) else values, _MOST_IN_JSON)
                found[name] = type(values)(cut)
            if len(values) > _MOST_IN_JSON:
                found[f"{name}Total"] = len(values)
        return found

    def __repr__(self) -> str:
        lines = [self.summary + (f" (edit {self.id})" if self.id else ""), *self.notices]
        for title, rows in (
            ("Not renamed as asked", [f"{symbol}: {reason}" for symbol, reason in self.skipped.items()]),
            ("Still spell an old name", [f"{text!r} in {where}" for text, where in self.mentions]),
            ("Still use it", self.uses),
        ):
            more = [f"and {len(rows) - _MOST_SHOWN:,} more"] if len(rows) > _MOST_SHOWN else []
            lines += [f"{title}:", *(f"  {row}" for row in rows[:_MOST_SHOWN] + more)] if rows else []
        return "\n".join(map(printable, lines))
