"""Opening archives, as a workspace or as a bare snapshot."""

from __future__ import annotations

from jarlab.index.classpath import ClassPath, Sources
from jarlab.index.snapshot import Snapshot
from jarlab.workspace import Workspace, registry


def open_snapshot(source: Sources, *, libs: Sources = (), release: int | None = None) -> Snapshot:
    """Its files close when it is collected, or on `snapshot.classpath.close()`."""
    return Snapshot(ClassPath(source, libs, release))


def open_workspace(
    source: Sources, *, libs: Sources = (), release: int | None = None, name: str | None = None
) -> Workspace:
    """The new workspace becomes the current one."""
    workspace = Workspace(open_snapshot(source, libs=libs, release=release), name)
    registry.make_current(workspace)
    return workspace
