"""Finding and reading the journals that closed or killed workspaces left behind."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from jarlab.editing.errors import BadSavedFile
from jarlab.editing.record import Edit
from jarlab.editing.storage.edits import edits_from_json
from jarlab.editing.storage.fields import check_format, checked, field, parsed
from jarlab.editing.storage.inputs import Inputs
from jarlab.editing.storage.journal import Claim
from jarlab.editing.storage.places import journal_paths, journal_prefix
from jarlab.errors import JarlabError, SourceChanged, WriteFailed
from jarlab.formats.collector import collector_paused
from jarlab.index.snapshot import Snapshot
from jarlab.stored import JOURNAL


class Unsaved(NamedTuple):
    path: Path
    saved: list[str]
    """The stamps of the edits that its workspace had saved."""
    entries: list[dict[str, Any]]
    damage: str
    """Empty unless a line before the last could not be read. `entries` are then those before it."""

    @property
    def size(self) -> int:
        """Edits made, or else undone, since the last save."""
        stamps = [f"{entry.get('id')}@{entry.get('time')}" for entry in self.entries]
        return len(set(stamps) - set(self.saved)) or len(set(self.saved) - set(stamps))

    def edits(self, base: Snapshot) -> list[Edit]:
        return edits_from_json(self.entries, base)


def left_behind(inputs: Inputs, *, anywhere: bool = False) -> list[Unsaved | JarlabError]:
    """The newest first, with an error for each journal of these paths that cannot be used.

    `anywhere` adds those of the same content at other paths.
    """
    prefix = journal_prefix(inputs)
    found: list[Unsaved | JarlabError] = []
    for claim in _unclaimed(journal_paths("" if anywhere else prefix)):
        is_spent = False
        try:
            unsaved = read_journal(claim.path, inputs)
            is_spent = not (unsaved.size or unsaved.damage)
            found += [] if is_spent else [unsaved]
        except JarlabError as error:
            found += [error] if claim.path.name.startswith(prefix) else []
        finally:
            claim.release(delete=is_spent)
    return found


def discard(inputs: Inputs) -> int:
    """Delete those of these paths, unless a newer jarlab wrote them. Gives their number."""
    deleted = 0
    for claim in _unclaimed(journal_paths(journal_prefix(inputs))):
        is_known = True
        try:
            read_journal(claim.path, inputs)
        except JarlabError as error:
            is_known = isinstance(error, SourceChanged | BadSavedFile)
        finally:
            claim.release(delete=is_known)
        deleted += is_known
    return deleted


def set_aside(unsaved: Unsaved) -> str:
    """Keep a damaged journal for mending by hand, where it is no longer offered. Gives a notice."""
    kept = unsaved.path.with_suffix(".damaged")
    try:
        unsaved.path.replace(kept)
    except OSError as error:
        raise WriteFailed(f"Could not set {unsaved.path} aside, in which {unsaved.damage}.") from error
    return f"In the journal, {unsaved.damage}. The edits from there on are left out, and kept in {kept}."


@collector_paused()
def read_journal(path: Path, inputs: Inputs) -> Unsaved:
    try:
        with path.open("rb") as file:
            header = parsed(file.readline())
            check_format(header, JOURNAL, path)
            inputs.check_same(header, f"the unsaved edits in {path} were made")
            if header.get("release") != inputs.classpath.release:
                raise SourceChanged(
                    f"The unsaved edits in {path} were made with release={header.get('release')}.",
                    "Open the archive with that release.",
                )
            saved = [checked(stamp, str, "a stamp") for stamp in field(header, "saved", list)]
            return Unsaved(path, saved, *_entries(file.readlines()))
    except (BadSavedFile, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error.message
        raise BadSavedFile(f"The journal {path} cannot be read: {reason}.") from None


def _entries(lines: list[bytes]) -> tuple[list[dict[str, Any]], str]:
    entries: list[dict[str, Any]] = []
    for number, line in enumerate(lines, 2):
        try:
            step = parsed(line)
            added = [checked(entry, dict, "an edit") for entry in field(step, "add", list)]
            entries[field(step, "keep", int) :] = added
        except BadSavedFile:
            # A last line that was cut off belongs to an edit that was never acknowledged.
            is_torn = number == len(lines) + 1 and not line.endswith(b"\n")
            return entries, "" if is_torn else f"line {number} is damaged"
    return entries, ""


def _unclaimed(paths: list[Path]) -> Iterator[Claim]:
    """Newest first. The caller releases each."""
    written = {}
    for path in paths:
        with suppress(OSError):
            written[path] = path.stat().st_mtime_ns
    for path in sorted(written, key=written.__getitem__, reverse=True):
        claim = Claim(path)
        try:
            is_free = claim.take()
        except OSError:
            continue
        if is_free and path.exists():
            yield claim
        elif is_free:
            claim.release(delete=True)
