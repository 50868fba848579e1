"""The functions that `import jarlab` exports."""

from __future__ import annotations

from jarlab import live
from jarlab.errors import JarlabError
from jarlab.index.classpath import Sources
from jarlab.workspace import Workspace
from jarlab.workspace.opening import open_workspace
from jarlab.workspace.registry import current, workspaces

__all__ = ["JarlabError", "Workspace", "current", "open", "workspaces"]


def open(
    source: Sources, *, libs: Sources = (), release: int | None = None, name: str | None = None
) -> Workspace:
    """Open archives as a workspace. This only lists their entries: each table is built on first use.

    Inside a Jupyter kernel it also offers the kernel to `jarlab mcp`, unless `JARLAB_SHARE=0`.

    Args:
        source: A path, Maven coordinates (`group:artifact:version`), or a list of them in class path
            order. A path is an archive, a class file, a directory, or `app.jar!lib/nested.jar`.
        libs: The same, for code that serves resolution but is not listed. `"maven"` stands for the
            dependencies that the source declares.
        release: The Java release to pick in a multi-release jar. The default is the newest.
        name: What to call the workspace. The default is the file's name.
    """
    workspace = open_workspace(source, libs=libs, release=release, name=name)
    live.share()
    return workspace
