"""The folder that an export writes into, and what it may replace there."""

from __future__ import annotations

import os
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from jarlab import atomic
from jarlab.code import Code
from jarlab.errors import NotAllowed, WriteFailed

BANNER = "// Exported by jarlab"


class Unit(NamedTuple):
    """The text of one file."""

    root: str
    path: PurePosixPath
    """Relative, and safe on every platform."""
    banner: str
    """Comment lines that say where the text came from."""
    code: Code


class Folder:
    def __init__(self, directory: Path, *, overwrite: bool = False) -> None:
        try:
            directory.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise WriteFailed(
                f"Could not make the directory {directory}: {reason}.", "Name another."
            ) from error
        self.directory, self._overwrite = directory.resolve(), overwrite
        self.files: dict[str, Path] = {}

    def write(self, unit: Unit) -> None:
        path = self.directory / unit.path
        if not Path(os.path.realpath(path.parent)).is_relative_to(self.directory):
            raise NotAllowed(f"{path.parent} is a link that leads out of {self.directory}.")
        if not self._overwrite and os.path.lexists(path) and not _exported_before(path):
            raise WriteFailed(
                f"{path} exists and does not come from an export, so it was kept.",
                "Export to another directory, or pass overwrite.",
            )
        atomic.write_bytes(path, f"{unit.banner}{unit.code.rstrip()}\n".encode(), durable=False)
        self.files[unit.root] = path


def _exported_before(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(BANNER)) == BANNER.encode()
    except OSError:
        return False
