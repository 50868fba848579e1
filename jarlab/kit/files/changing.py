"""Writing, copying and deleting."""

from __future__ import annotations

import itertools
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jarlab import atomic
from jarlab.errors import FileNotFound, InvalidParams, NotAllowed, WriteFailed
from jarlab.formats import text
from jarlab.kit.walking import read_bytes, reading, status
from jarlab.paging import Data
from jarlab.sandbox import Sandbox


def write(path: Path, content: str, *, append: bool, overwrite: bool, encoding: str | None) -> Data:
    existed = os.path.exists(path)
    if existed and not path.is_file():
        raise InvalidParams(f"{path} exists, and is not a regular file.")
    if existed and not (overwrite or append):
        raise NotAllowed(f"{path} exists already.", "Set overwrite to replace it.")
    before = read_bytes(path) if existed and append else b""
    if encoding is None:
        own = text.as_text(before)
        encoding = own.encoding if own else "UTF-8"
    data = before + _encoded(content, encoding)
    atomic.write_bytes(path, data)
    return {"path": path, "size": len(data), "created": not existed}


def _encoded(content: str, encoding: str) -> bytes:
    try:
        return content.encode(encoding)
    except UnicodeEncodeError as error:
        character = f"U+{ord(content[error.start]):04X}"
        raise InvalidParams(f"{encoding} cannot hold {character}. Nothing was written.") from None
    except (LookupError, ValueError):
        raise InvalidParams(f"There is no encoding {encoding}.", "Use UTF-8 or ISO-8859-1, say.") from None


def make_directory(path: Path) -> Data:
    existed = os.path.isdir(path)
    with _changing(path, "make"):
        path.mkdir(parents=True, exist_ok=True)
    return {"path": path, "created": not existed}


def back_up(path: Path, folder: Path) -> Data:
    status(path)
    if not path.is_file():
        raise InvalidParams(f"{path} is not a file.")
    with reading(path), path.open("rb") as source, _changing(path, "back up"):
        folder.mkdir(parents=True, exist_ok=True)
        copy = _reserve(folder, f"{path.name}.bak")
        try:
            with atomic.replacing(copy, mode=0o600) as target:
                shutil.copyfileobj(source, target)
            shutil.copystat(path, copy)
        except BaseException:
            copy.unlink()
            raise
    return {"path": path, "backup": copy, "size": status(copy).st_size}


def _reserve(folder: Path, name: str) -> Path:
    """Creating the file is the test for a free name, so two callers never get the same one."""
    for number in itertools.count():
        candidate = folder / (f"{name}.{number}" if number else name)
        with suppress(FileExistsError):
            candidate.touch(exist_ok=False)
            break
    return candidate


def delete(written: str, sandbox: Sandbox, *, recursive: bool) -> Data:
    path = sandbox.entry(written)
    if not os.path.lexists(path):
        raise FileNotFound(f"There is no file or directory {path}.")
    if path.is_symlink() or not path.is_dir():
        kind = "link" if path.is_symlink() else "file"
        with _changing(path, "delete"):
            path.unlink()
        return {"deleted": path, "kind": kind}
    kept = (*(sandbox.roots or ()), *(sandbox.fence or ()), sandbox.cwd, Path.home())
    if any(_is_or_holds(path, Path(os.path.realpath(folder))) for folder in kept):
        raise NotAllowed(f"{path} is or holds a root, the working directory or the home directory.")
    with _changing(path, "delete"):
        held = sum(len(folders) + len(files) for _, folders, files in os.walk(path))
        if held and not recursive:
            raise InvalidParams(
                f"{path} is not empty: it holds {held:,} files and directories.",
                "Set recursive to delete them too.",
            )
        (shutil.rmtree if recursive else os.rmdir)(path)
    return {"deleted": path, "kind": "directory", "entries": held}


def _is_or_holds(outer: Path, inner: Path) -> bool:
    """By identity, since on macOS a name in another case is the same folder."""
    return any(os.path.exists(folder) and folder.samefile(outer) for folder in (inner, *inner.parents))


@contextmanager
def _changing(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteFailed(f"Could not {verb} {path}: {error.strerror or error}.") from None
