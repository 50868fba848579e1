"""Finding what a call is about: a workspace by its id, or an archive by its path."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from jarlab.errors import NoWorkspace
from jarlab.ops.declaration import Operation
from jarlab.paging import Data

if TYPE_CHECKING:
    from jarlab.corpora.corpus import Corpus
    from jarlab.index.snapshot import Snapshot
    from jarlab.workspace import Workspace


def look_up(operation: Operation, values: Data) -> tuple[Data, dict[str, str]]:
    """The function's workspaces and snapshots, and the ids by which its result names them."""
    found: Data = {}
    labels: dict[str, str] = {}
    for name, kind in operation.supplied.items():
        is_wanted = name in values or name not in operation.defaults
        if operation.needs_workspace:
            is_wanted = operation.needs_workspace(values)
        if kind == "Snapshot" and name in values:
            found[name] = _snapshot(values[name])
        elif kind == "Snapshot" or (kind == "Workspace" and is_wanted):
            argument = "workspace" if kind == "Snapshot" else name
            if operation.takes_corpus(name):
                subject = found[name] = workspace_or_corpus(values.get(argument))
            else:
                subject = workspace = _workspace(values.get(argument))
                found[name] = workspace.snapshot if kind == "Snapshot" else workspace
            labels[operation.parameters[argument].public] = subject.id
    return found, labels


def workspace_or_corpus(wanted: str | None) -> Workspace | Corpus:
    """Without an id, whichever was last opened or switched to."""
    from jarlab.corpora import registry

    return registry.find(wanted) or _workspace(wanted)


def _workspace(wanted: str | None) -> Workspace:
    from jarlab.corpora import registry as corpora
    from jarlab.workspace import registry

    if corpus := corpora.find(wanted):
        latest = registry.current()
        other = f" For {latest.name}, give workspaceId {latest.id}." if latest else ""
        raise _not_for_a_corpus(f"{corpus.id} ({corpus.name})", other)
    try:
        return registry.get(wanted)
    except NoWorkspace as error:
        if not corpora.corpora():
            raise
        held: list[Workspace | Corpus] = [*registry.workspaces(), *corpora.corpora()]
        listed = ", ".join(f"{one.id} ({one.name})" for one in held)
        raise NoWorkspace(error.message, f"These are open: {listed}.") from None


def _not_for_a_corpus(name: str, more: str = "") -> NoWorkspace:
    return NoWorkspace(
        f"{name} is a corpus of many archives, and this tool needs a workspace.",
        "Ask the corpus with query, as in: select artifact, name from classes where name like '%.Yaml'. "
        f"Give a path from its table artifacts to open_jar.{more}",
    )


def open_if_corpus(source: str | Sequence[str]) -> Corpus | None:
    from jarlab.corpora import registry

    only, *others = [source] if isinstance(source, str) else source or [""]
    if others or not registry.is_corpus(only):
        return None
    from jarlab.corpora.corpus import open_corpus

    return open_corpus(directory=only)


def open_source(
    source: str | Sequence[str], libs: Sequence[str] = (), release: int | None = None, name: str | None = None
) -> Workspace:
    """A new current workspace, for `open_jar` and for a command."""
    from jarlab.workspace.opening import open_workspace

    return open_workspace(source, libs=libs, release=release, name=name)


def _snapshot(source: str) -> Snapshot:
    """An agent asks about one jar many times in a row, so the last few stay scanned while unchanged."""
    from jarlab.editing.storage.detect import is_saved_file

    if is_saved_file(source):
        from jarlab.editing.storage import saved

        return saved.load(Path(source)).snapshot
    if os.path.isdir(source):
        from jarlab.corpora.registry import is_corpus

        if is_corpus(source):
            raise _not_for_a_corpus(source)
    # On Windows a file that is held open cannot be replaced, which would break the user's next build.
    if os.path.isfile(source) and sys.platform != "win32":
        status = os.stat(source)
        return _recent_snapshot(
            source, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        )
    return _open_snapshot(source)


@lru_cache(maxsize=3)
def _recent_snapshot(path: str, _version: tuple[int, ...]) -> Snapshot:
    return _open_snapshot(path)


def _open_snapshot(source: str) -> Snapshot:
    from jarlab.index.classpath import ClassPath
    from jarlab.index.snapshot import Snapshot

    return Snapshot(ClassPath(source))
