"""Writing a file so that a reader sees the old one or the whole new one, never a part."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from jarlab.errors import WriteFailed

TEMPORARY = r"\.jarlab-[0-9a-f]{16}\.tmp"
"""Matches what `temporary_name` gives."""

_SECONDS_FOR_READERS = 2.0 if sys.platform == "win32" else 0.0


def temporary_name() -> str:
    return f".jarlab-{os.urandom(8).hex()}.tmp"


@contextmanager
def replacing(path: Path, *, durable: bool = True, mode: int | None = None) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` once the block ends without an error.

    `durable=False` skips the flush to disk, for files that can be made again. Without a `mode`, which the
    umask trims, it gets the permissions of the file that it replaces.
    """
    temporary = path.with_name(temporary_name())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        kept = _permissions(path) if mode is None else None
        created = mode or kept or 0o666
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, created)) as file:
            if kept is not None:
                with suppress(OSError):  # Not every file system has permissions.
                    temporary.chmod(kept)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _replace(temporary, path)
    except OSError as error:
        raise WriteFailed(
            f"Could not write {path}: {error.strerror or error}.",
            "Check the folder's permissions and free space"
            f"{', and that no program has the file open' if sys.platform == 'win32' else ''}. "
            "No existing file was changed.",
        ) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_bytes(path: Path, data: bytes, *, durable: bool = True, mode: int | None = None) -> None:
    with replacing(path, durable=durable, mode=mode) as file:
        file.write(data)


def sync_folder(folder: Path) -> None:
    """A file's new name survives a power cut only once its folder is flushed. Windows has no such call."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _permissions(path: Path) -> int | None:
    if not path.is_file():
        return None
    # Renaming over a file needs no right to write to it, so the file's own protection is asked here.
    if not os.access(path, os.W_OK):
        raise WriteFailed(f"{path} is read-only.", "Choose another path, or make it writable.")
    return path.stat().st_mode & 0o777


def _replace(temporary: Path, path: Path) -> None:
    """Windows refuses while either file is open: in a reader, say, or in a virus scanner."""
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while True:
        try:
            return os.replace(temporary, path)
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.01)
