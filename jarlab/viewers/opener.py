"""The kernel's half of the explorer that JupyterLab's file browser opens."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import comm

from jarlab import live
from jarlab.errors import JarlabError
from jarlab.viewers import serve_explorer
from jarlab.workspace import registry
from jarlab.workspace.opening import open_workspace

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

_COMM_TARGET = "jarlab.explorer"


def offer(path: str) -> Workspace:
    """Have the kernel's archive ready for the page. A page that is reloaded finds its edits still there."""
    workspace, note = next(iter(registry.workspaces()), None), None
    if workspace is None:
        workspace = open_workspace(path)
        note = _resume(workspace)
    live.share()
    manager = comm.get_comm_manager()
    manager.register_target(_COMM_TARGET, lambda channel, _opening: serve_explorer(workspace, channel, note))
    return workspace


def _resume(workspace: Workspace) -> str | None:
    """A tab has no cell in which to call `recover`. Gives what to tell the analyst."""
    if workspace._unsaved_notice() is None:
        return None
    try:
        result = workspace._recover(tell_of_more=False)
    except JarlabError as error:
        return f"Earlier edits could not be recovered. {error}"
    return " ".join([f"{result.summary}.", *result.notices])


def print_cells(workspace: Workspace) -> None:
    """As JSON, the cells that bring a notebook to the same edits and the same selection."""
    symbol = f", {workspace.selection!r}" if workspace.selection else ""
    print(json.dumps([workspace.history_script().rstrip(), f"jarlab.view(ws{symbol})", "jarlab.feed()"]))


def mark_saved(workspace: Workspace, script: str) -> None:
    """A notebook on disk holds that script, so its edits need no recovery, unless more have come since."""
    with workspace._editing():
        if workspace.history_script().rstrip() == script:
            workspace._journal.mark_saved(workspace._history.edits)
