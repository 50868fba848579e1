"""A set of generated files, returned or written: all of them or none, and over nothing unasked."""

from __future__ import annotations

import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jarlab import atomic, sandbox
from jarlab.errors import InvalidParams, NotAllowed, WriteFailed
from jarlab.paging import Rows

_FILE_SUFFIXES = (".java", ".css", ".scss", ".html", ".fxml", ".md")


class Generated(NamedTuple):
    path: str
    """Relative, with slashes."""
    content: str
    data: bytes | None = None
    """What to write, where that is not `content` in UTF-8."""
    existing: Literal["refuse", "replace"] = "refuse"
    """What becomes of a different file in its place. `overwrite` turns `refuse` into `replace`."""


def java_path(class_name: str, root: str = "") -> str:
    """Where the class of that full name lies."""
    return "/".join(filter(None, [root, *class_name.split(".")])) + ".java"


def deliver(
    files: Iterable[Generated], folder: Path | None, overwrite: bool, facts: Mapping[str, Any] = {}
) -> Rows:
    """Without a folder, each file's `path` and `content`. With one, its `path` and `status`."""
    if folder is None:
        rows = [{"path": file.path, "content": file.content} for file in files]
        return Rows({"files": rows}, {"written": False, **facts})
    return Rows({"files": write(files, folder, overwrite)}, {"written": True, "path": str(folder), **facts})


def write(files: Iterable[Generated], folder: Path, overwrite: bool) -> list[dict[str, str]]:
    if folder.is_file() or (folder.suffix in _FILE_SUFFIXES and not folder.exists()):
        raise InvalidParams(
            f"{folder} names a file. Nothing was written.",
            "Give the folder to write under: the tool names its files itself.",
        )
    rows, changes, in_the_way = [], [], []
    for file in files:
        target, data = _target(folder, file.path), file.content.encode() if file.data is None else file.data
        old = _old_content(target)
        status = "created" if old is None else "unchanged" if old == data else "updated"
        rows.append({"path": file.path, "status": status})
        if status == "updated" and file.existing == "refuse" and not overwrite:
            in_the_way.append(file.path)
        if status != "unchanged":
            changes.append((target, old, data))
    if in_the_way:
        raise NotAllowed(
            f"{', '.join(in_the_way)} already exists in {folder}, and would change. Nothing was written.",
            "Set overwrite to allow that.",
        )
    _commit(changes)
    return rows


def _target(folder: Path, name: str) -> Path:
    # A link below the folder may lead out of the roots.
    return sandbox.in_force().write(folder / name)


def _old_content(target: Path) -> bytes | None:
    try:
        if not stat.S_ISREG(target.stat().st_mode):
            raise WriteFailed(f"{target} is not a plain file. Nothing was written.")
        return target.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise WriteFailed(f"Could not write {target}: {error.strerror}. Nothing was written.") from error


def _commit(changes: list[tuple[Path, bytes | None, bytes]]) -> None:
    new_folders = {folder for target, _, _ in changes for folder in target.parents if not folder.exists()}
    done = []
    try:
        for target, old, data in changes:
            atomic.write_bytes(target, data)
            done.append((target, old))
    except BaseException:
        for target, old in done:
            with suppress(OSError, WriteFailed):
                target.unlink() if old is None else atomic.write_bytes(target, old)
        for folder in sorted(new_folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        raise
