"""Writing the edited classes back into an archive that runs as the original did."""

from __future__ import annotations

import stat
import zipfile
from pathlib import Path
from typing import NamedTuple

from jarlab import atomic
from jarlab.editing.exporting.merging import merged
from jarlab.editing.exporting.rewriting import Rewriter, write
from jarlab.editing.snapshot import edited
from jarlab.editing.storage.detect import is_saved_file
from jarlab.errors import InvalidParams, NotAllowed, Unsupported
from jarlab.formats.collector import collector_paused
from jarlab.formats.containers.zip import Zip
from jarlab.index.archive import Archive
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task


class Exported(NamedTuple):
    path: Path
    changed_classes: int
    notices: list[str]
    """What was removed or added, and what needs attention."""


def export_jar(snapshot: Snapshot, path: Path, *, overwrite: bool = False) -> Exported:
    """Several inputs become one jar. An input, or a file that is no jar, needs `overwrite`."""
    if any(archive.dex_entries for archive in snapshot.archives):
        raise Unsupported(
            f"{snapshot.name} holds DEX code, and only class files can be exported as a jar.",
            "Use export_mappings to take the names to jadx, or export_source for the code.",
        )
    if path.is_dir():
        raise InvalidParams(f"{path} is a directory.", f"Name the file to write, such as {path / 'out.jar'}.")
    replaces_input = snapshot.classpath.is_input(path)
    if replaces_input and not overwrite:
        raise NotAllowed(
            f"{path} is an input of this workspace, and the edits are kept relative to it.",
            "Choose another path, or set overwrite.",
        )
    if not overwrite and path.is_file() and path.stat().st_size and not zipfile.is_zipfile(path):
        what = "a saved workspace" if is_saved_file(path) else "no jar"
        raise NotAllowed(f"{path} exists, and is {what}.", "Choose another path, or set overwrite.")
    inputs = _inputs(snapshot)
    total = sum(len(archive.class_entries) for archive in snapshot.archives)
    with Task(f"Exporting {snapshot.name}", total) as task, collector_paused():
        rewriter = Rewriter(edited(snapshot), task)
        with atomic.replacing(path, mode=_mode(inputs)) as file:
            if len(inputs) == 1:
                write(rewriter.entries(inputs[0]), file, inputs[0])
            else:
                write(merged(inputs, rewriter), file, None)
    rewriter.notices += rewriter.literals.notices()
    if replaces_input:
        rewriter.notices.append(f"{path.name} was replaced. Saved work for the old file does not fit it.")
    return Exported(path, rewriter.changed_classes, rewriter.notices)


def _inputs(snapshot: Snapshot) -> list[Archive]:
    """Those that the user named. A folder of jars stands for its jars."""
    found = []
    for archive in snapshot.archives:
        if archive.parent is None:
            jars = [inner for inner in snapshot.archives if inner.parent is archive]
            is_unpacked = any(name.startswith(("META-INF/", "WEB-INF/")) for name in archive.container.names)
            holds_only_jars = jars and archive.is_folder and not (archive.class_entries or is_unpacked)
            found += jars if holds_only_jars else [archive]
    return found


def _mode(inputs: list[Archive]) -> int | None:
    """A jar that starts with a launch script is run by its name."""
    first = inputs[0]
    if len(inputs) > 1 or not isinstance(first.container, Zip):
        return None
    was_executable = first.path and first.path.exists() and first.path.stat().st_mode & stat.S_IXUSR
    return 0o777 if was_executable or first.container.blob.read(0, 2) == b"#!" else None
