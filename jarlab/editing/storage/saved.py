"""The saved workspace: one text file with the inputs and the history."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from jarlab import atomic, settings
from jarlab.editing.errors import BadSavedFile
from jarlab.editing.record import Edit
from jarlab.editing.storage.detect import is_saved_file
from jarlab.editing.storage.edits import edit_to_json, edits_from_json
from jarlab.editing.storage.fields import check_format, encoded, field, parsed
from jarlab.editing.storage.inputs import Inputs, Place, allowed
from jarlab.editing.storage.replay import replayed
from jarlab.errors import FileNotFound, JarlabError, NotAllowed, Unsupported
from jarlab.index.classpath import ClassPath, Sources
from jarlab.index.snapshot import Snapshot
from jarlab.stored import WORKSPACE

_LINE = json.JSONEncoder(ensure_ascii=False).encode


class Loaded(NamedTuple):
    snapshot: Snapshot
    edits: list[Edit]
    name: str


def load(path: Path, source: Sources | None = None, libs: Sources | None = None) -> Loaded:
    """`source` and `libs` take the place of those that the file names."""
    with _reading(path):
        fields = _fields(path)
        inputs, named_libs = (
            [Place.from_json(one, path.parent) for one in field(fields, part, list, [])]
            for part in ("inputs", "libs")
        )
        if not inputs:
            raise BadSavedFile("it names no inputs")
        release = None if fields.get("release") is None else field(fields, "release", int)
        try:
            classpath = ClassPath(
                allowed(inputs) if source is None else source,
                allowed(named_libs, are_libs=True) if libs is None else libs,
                release,
            )
        except FileNotFound as error:
            raise FileNotFound(
                f"{path.name} needs an input that is missing. {error.message}",
                "Put it back, or say where it is now: jarlab.load(path, source=..., libs=...).",
            ) from None
        try:
            Inputs(classpath).check_same(fields, f"{path.name} was saved")
            base = Snapshot(classpath)
            edits = edits_from_json(field(fields, "history", list), base)
            return Loaded(replayed(base, edits), edits, field(fields, "name", str, ""))
        except BaseException:
            classpath.close()
            raise


def save(path: Path, name: str, inputs: Inputs, base: Snapshot, edits: Sequence[Edit]) -> None:
    fields = {**WORKSPACE.stamp, "name": name, **inputs.to_json(path.parent)}
    fields["history"] = [edit_to_json(edit, base) for edit in edits]
    atomic.write_bytes(path, encoded(_pretty(fields, "") + "\n"))
    atomic.sync_folder(path.parent)


def check_replaceable(
    path: Path, inputs: Inputs, base: Snapshot, known: Sequence[Edit], *, overwrite: bool
) -> None:
    """Unasked, only a file is replaced that holds no edit beyond those `known` to the workspace."""
    inputs.refuse_to_overwrite(path)
    if path.exists() and not path.is_file():
        raise NotAllowed(f"{path} is not a plain file.", "Give the name of a file, such as work.jarlab.")
    if not path.exists() or not path.stat().st_size:
        return
    problem = "exists, and is not a saved workspace"
    if is_saved_file(path):
        try:
            fields = _fields(path)
            inputs.check_same(fields, "")
            edits = edits_from_json(field(fields, "history", list), base)
        except Unsupported:
            raise
        except JarlabError:
            problem = "holds work on other inputs, or is damaged"
        else:
            stamps = {edit.stamp for edit in known}
            # A notebook that is run again makes the same edits anew.
            if all(one.stamp in stamps or any(one.change == edit.change for edit in known) for one in edits):
                return
            problem = "holds edits that this workspace lacks"
    if not overwrite:
        raise NotAllowed(f"{path} {problem}.", "Choose another path, or set overwrite.")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except BadSavedFile as error:
        raise BadSavedFile(
            f"{path} cannot be loaded: {error.message}.",
            "Mend it, or go back to an earlier copy."
            if is_saved_file(path)
            else "jarlab.load takes a file that ws.save wrote, and jarlab.open an archive.",
        ) from None


def _fields(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise FileNotFound(f"There is no file {path}.", "Give the path of a file that ws.save wrote.")
    try:
        settings.ENTRY_SIZE.check(path.stat().st_size, path.name)
        fields = parsed(path.read_bytes())
    except OSError as error:
        raise FileNotFound(f"Could not read {path}: {error.strerror}.") from error
    check_format(fields, WORKSPACE, path)
    return fields


def _pretty(value: object, indent: str) -> str:
    """JSON with one row of a list on each line, so that a diff shows one line for each name."""
    deeper = indent + "  "
    if isinstance(value, dict) and any(isinstance(part, dict | list) for part in value.values()):
        lines, marks = [f"{_LINE(key)}: {_pretty(part, deeper)}" for key, part in value.items()], "{}"
    elif isinstance(value, list) and value:
        lines, marks = [_pretty(row, deeper) if isinstance(row, dict) else _LINE(row) for row in value], "[]"
    else:
        return _LINE(value)
    return f"{marks[0]}\n{deeper}" + f",\n{deeper}".join(lines) + f"\n{indent}{marks[1]}"
