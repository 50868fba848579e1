"""Comments, undo, mappings and saving."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from jarlab.errors import InvalidParams
from jarlab.ops import Count, Data, Effect, Lines, ReadPath, WritePath, operation

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

Format = Literal["TinyV1", "TinyV2", "ProGuard", "SRG", "TSRG", "TSRG2", "Enigma", "JADX", "Simple"]


@operation(group="edit", title="Comment", effect=Effect.EDITS)
def comment(workspace: Workspace, symbol: str, text: str) -> Data:
    """Set the note that outlines and source show on a class, method or field.

    Args:
        text: It replaces any earlier comment. Empty text removes that.
    """
    return workspace.comment(symbol, text)._to_json()


@operation(group="edit", title="Undo", effect=Effect.EDITS)
def undo(workspace: Workspace, steps: Count = 1) -> Data:
    """Take back your own latest edits. Those of the analyst and of other agents stay."""
    undone = workspace._undo_own(steps)
    return {"undone": [{"editId": edit.id, "summary": edit.summary} for edit in undone]}


@operation(group="edit", title="Save the workspace", effect=Effect.WRITES)
def save_workspace(workspace: Workspace, output_path: WritePath, overwrite: bool = False) -> Data:
    """Save the history of edits as a small text file, which open_jar loads.

    Args:
        output_path: Such as work.jarlab.
        overwrite: Replace a file that is not an earlier state of this work.
    """
    path = workspace.save(output_path, overwrite=overwrite)
    return {"path": str(path), "edits": len(workspace._history.edits)}


@operation(
    group="edit", title="Apply mappings", effect=Effect.EDITS, names={"from_workspace": "fromWorkspaceId"}
)
def apply_mappings(
    workspace: Workspace,
    path: ReadPath | None = None,
    from_workspace: Workspace | None = None,
    reverse: bool = False,
    source: str | None = None,
    target: str | None = None,
    force: bool = False,
) -> Data:
    """Take the names and comments of a mapping file of any format, or of another build, as one edit.

    Args:
        from_workspace: In place of path: carry its names and comments over to the same code here.
        reverse: Map the other way round. ProGuard's and R8's files need it to deobfuscate.
        source: The namespace that the workspace is in. Default: the file's first.
        target: The namespace to rename to. Default: the file's last.
        force: Also rename what the runtime finds by name, and move classes in spite of their access.
    """
    given = from_workspace if path is None else path
    if given is None or (path is not None and from_workspace is not None):
        raise InvalidParams("apply_mappings takes either path or fromWorkspaceId.")
    return workspace.apply_mappings(given, reverse, source=source, target=target, force=force)._to_json()


@operation(group="edit", title="Export mappings", effect=Effect.WRITES)
def export_mappings(
    workspace: Workspace,
    format: Format,
    output_path: WritePath,
    reverse: bool = False,
    overwrite: bool = False,
) -> Data:
    """Write the map from the archive's names to the current ones.

    Args:
        reverse: Map from the current names to the archive's.
        overwrite: Replace a file that is no mapping, or one that was applied.
    """
    path, notices = workspace._export_mappings(output_path, format, reverse=reverse, overwrite=overwrite)
    return {"path": str(path), "format": format, **({"notices": notices} if notices else {})}


@operation(group="edit", title="Retrace a stack trace", effect=Effect.READS)
def retrace(workspace: Workspace, text: str) -> Lines:
    """Translate a stack trace or a log of the unedited archive into the workspace's names."""
    return Lines(workspace.retrace(text))
