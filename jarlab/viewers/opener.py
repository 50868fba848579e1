"""The kernel's half of the explorer that JupyterLab's file browser opens."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import comm

from jarlab import live
from jarlab.viewers import serve_explorer
from jarlab.workspace import registry
from jarlab.workspace.opening import open_workspace

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

_COMM_TARGET = "jarlab.explorer"


def offer(path: str) -> Workspace:
    """Have the kernel's archive ready for the page. A page that is reloaded finds its edits still there."""
    workspace = next(iter(registry.workspaces()), None) or open_workspace(path)
    live.share()
    manager = comm.get_comm_manager()
    manager.register_target(_COMM_TARGET, lambda channel, _opening: serve_explorer(workspace, channel))
    return workspace


def print_cells(workspace: Workspace) -> None:
    """As JSON, the cells that bring a notebook to the same edits and the same selection."""
    symbol = f", {workspace.selection!r}" if workspace.selection else ""
    print(json.dumps([workspace.history_script().rstrip(), f"jarlab.view(ws{symbol})", "jarlab.feed()"]))
