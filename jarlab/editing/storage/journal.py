"""The journal: every unsaved edit, on disk before its author hears of success.

Each workspace writes a file of its own and holds a lock on it, which the system releases when the process
dies. So a journal that can be locked is one that nobody is working on.
"""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jarlab import atomic
from jarlab.editing.history import shared_start
from jarlab.editing.record import Edit
from jarlab.editing.storage.edits import edit_to_json
from jarlab.editing.storage.fields import encoded
from jarlab.editing.storage.inputs import Inputs
from jarlab.editing.storage.places import journal_folder, journal_prefix
from jarlab.errors import WriteFailed
from jarlab.index.snapshot import Snapshot
from jarlab.stored import JOURNAL

if TYPE_CHECKING:
    from filelock import BaseFileLock


class Claim:
    """The lock on one journal."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock

        self.path = path
        self._lock: BaseFileLock = FileLock(path.with_suffix(".lock"), thread_local=False)

    def take(self) -> bool:
        from filelock import Timeout

        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        return True

    def release(self, *, delete: bool = False) -> None:
        with suppress(OSError):
            if delete:
                self.path.unlink(missing_ok=True)
        self._lock.release()
        with suppress(OSError):
            if delete:
                self.path.with_suffix(".lock").unlink()


class Journal:
    """The caller makes sure that only one thread uses it at a time."""

    def __init__(self, inputs: Inputs, base: Snapshot, saved: Sequence[Edit] = ()) -> None:
        self._inputs, self._base = inputs, base
        self.saved = saved
        """The edits that a saved file holds."""
        self._claim: Claim | None = None
        self._written: Sequence[Edit] = ()
        self._size = 0

    def record(self, edits: Sequence[Edit]) -> None:
        """Make this the history that recovery finds. After a failure it finds the one before."""
        try:
            # Someone may have cleared the data directory meanwhile.
            if self._claim is None or not self._claim.path.exists():
                self._start(edits)
            else:
                self._append(self._claim.path, self._step(self._written, edits))
        except (OSError, WriteFailed) as error:
            cause = error if isinstance(error, OSError) else error.__cause__
            raise WriteFailed(
                f"Nothing was changed, because the journal in {journal_folder()} could not be written: "
                f"{getattr(cause, 'strerror', None) or cause}.",
                "Free some space there and try again. Earlier edits are safe, and can be saved elsewhere.",
            ) from error
        self._written = edits

    def mark_saved(self, edits: Sequence[Edit]) -> None:
        self.saved = edits
        self._finish(delete=True)

    @property
    def has_unsaved(self) -> bool:
        is_saved = len(self._written) == len(self.saved) == shared_start(self._written, self.saved)
        return self._claim is not None and not is_saved

    def close(self) -> None:
        """Unsaved edits stay, to be recovered."""
        self._finish(delete=not self.has_unsaved)

    def _finish(self, *, delete: bool) -> None:
        if self._claim:
            self._claim.release(delete=delete)
        self._claim, self._written = None, ()

    def _start(self, edits: Sequence[Edit]) -> None:
        """The journal holds the saved edits too, so that it depends on no other file."""
        self._finish(delete=True)
        header = {**JOURNAL.stamp, **self._inputs.to_json(None)}
        header["saved"] = [edit.stamp for edit in self.saved]
        data = _line(header) + self._step((), edits)
        folder = journal_folder()
        folder.mkdir(0o700, parents=True, exist_ok=True)
        claim = Claim(folder / f"{journal_prefix(self._inputs)}{os.urandom(6).hex()}.jsonl")
        try:
            claim.take()
            atomic.write_bytes(claim.path, data, mode=0o600)
            atomic.sync_folder(folder)
        except BaseException:
            claim.release(delete=True)
            raise
        self._claim, self._size = claim, len(data)

    def _append(self, path: Path, line: bytes) -> None:
        with path.open("r+b", buffering=0) as file:
            try:
                file.truncate(self._size)
                file.seek(self._size)
                rest = memoryview(line)
                while rest:
                    rest = rest[file.write(rest) :]
                os.fsync(file.fileno())
            except BaseException:
                with suppress(OSError):
                    file.truncate(self._size)
                raise
        self._size += len(line)

    def _step(self, before: Sequence[Edit], edits: Sequence[Edit]) -> bytes:
        keep = shared_start(before, edits)
        return _line({"keep": keep, "add": [edit_to_json(edit, self._base) for edit in edits[keep:]]})


def _line(fields: dict[str, Any]) -> bytes:
    return encoded(json.dumps(fields, ensure_ascii=False, check_circular=False, separators=(",", ":")) + "\n")
