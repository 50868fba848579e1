"""Opening archives or saved work, as a workspace or as a bare snapshot."""

from __future__ import annotations

import os

from jarlab.editing.storage.detect import is_saved_file
from jarlab.errors import InvalidParams
from jarlab.index.classpath import ClassPath, Sources
from jarlab.index.snapshot import Snapshot
from jarlab.sandbox import real_path
from jarlab.workspace import Workspace, registry


def open_snapshot(source: Sources, *, libs: Sources = (), release: int | None = None) -> Snapshot:
    """Its files close when it is collected, or on `snapshot.classpath.close()`."""
    return Snapshot(ClassPath(source, libs, release))


def open_workspace(
    source: Sources, *, libs: Sources = (), release: int | None = None, name: str | None = None
) -> Workspace:
    """The new workspace becomes the current one."""
    only = source[0] if isinstance(source, list | tuple) and len(source) == 1 else source
    if isinstance(only, str | os.PathLike) and is_saved_file(only):
        if release is not None:
            raise InvalidParams("A saved workspace keeps the release that it was opened with.")
        return load_workspace(only, libs=libs or None, name=name)
    workspace = Workspace(open_snapshot(source, libs=libs, release=release), name)
    registry.make_current(workspace)
    return workspace


def load_workspace(
    path: str | os.PathLike[str],
    *,
    source: Sources | None = None,
    libs: Sources | None = None,
    name: str | None = None,
) -> Workspace:
    """As `open_workspace`, from a file that `save` wrote."""
    from jarlab.editing.storage import saved

    loaded = saved.load(real_path(path), source, libs)
    workspace = Workspace(loaded.snapshot, name or loaded.name, loaded.edits)
    registry.make_current(workspace)
    return workspace
