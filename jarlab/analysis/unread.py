"""What the scan could not read. An empty table must not pass for a clean bill."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

from jarlab.wording import counted, listed

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

GIVE_CODE = "Give compiled code: not a jar of sources, or a folder that is yet to be built."
NO_CLASSES = "has no classes."
"""How the notice ends where nothing is damaged: the input is of the wrong kind."""
_READ_ALL_THE_SAME = ("BAD_HEADER", "BAD_CRC", "BAD_ENTRY_NAME", "MISSING_SUPERTYPE", "CIRCULAR_INHERITANCE")


def unread_notice(snapshot: Snapshot) -> str | None:
    met = [problem for _, problem in snapshot.facts.faults]
    met += [
        problem
        for archive in snapshot.archives
        for problem in list(archive.container.problems)
        # What a device would not load either.
        if not (problem.code == "SKIPPED" and snapshot.is_android)
    ]
    unread = sorted({problem.entry for problem in met if problem.code not in _READ_ALL_THE_SAME})
    has_code = len(snapshot.facts.classes) > 0
    if not unread:
        return None if has_code else f"{snapshot.name} {NO_CLASSES}"
    return (
        f"{snapshot.name} {'was read only in part' if has_code else 'has no readable class'}. "
        f"{counted(len(unread), 'entry', 'entries')} could not be read in full: {listed(unread, 3)}. "
        "The table problems says why."
    )


def warn_of_unread(snapshot: Snapshot) -> None:
    """For a method that the user calls."""
    if notice := unread_notice(snapshot):
        warnings.warn(notice, stacklevel=3)
