"""The tool that writes an edited archive."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jarlab.ops import Data, Effect, WritePath, operation

if TYPE_CHECKING:
    from jarlab.workspace import Workspace


@operation(group="edit", title="Export a jar", effect=Effect.WRITES)
def export_jar(workspace: Workspace, output_path: WritePath, overwrite: bool = False) -> Data:
    """Write the archive with every rename and patch, as a jar that runs.

    Args:
        overwrite: Replace one of the workspace's own inputs, or a file that is no jar.
    """
    from jarlab.editing import exporting

    exported = exporting.export_jar(workspace.snapshot, output_path, overwrite=overwrite)
    return {
        "path": str(exported.path),
        "size": exported.path.stat().st_size,
        "changedClasses": exported.changed_classes,
        "notices": exported.notices,
    }
