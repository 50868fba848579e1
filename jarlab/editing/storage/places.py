"""Where journals lie. Opening an archive looks here, so this reads no file and hashes no archive."""

from __future__ import annotations

import os
import zlib
from pathlib import Path

from jarlab import settings
from jarlab.editing.storage.inputs import Inputs


def journal_folder() -> Path:
    return settings.data_dir() / "journals"


def journal_prefix(inputs: Inputs) -> str:
    """Only a hint: a journal's header tells for certain what it belongs to."""
    places = os.path.normcase("\0".join(map(str, inputs.sources)))
    return f"{zlib.crc32(places.encode('utf-8', 'backslashreplace')):08x}-"


def journal_paths(prefix: str = "") -> list[Path]:
    folder = journal_folder()
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return [folder / name for name in names if name.startswith(prefix) and name.endswith(".jsonl")]
