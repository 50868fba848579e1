"""The MCP resources."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from jarlab.ops import Data
from jarlab.ops.workspaces import sorted_names, summary
from jarlab.paging import plain

if TYPE_CHECKING:
    from jarlab.workspace import Workspace


def _workspace_resource(workspace: Workspace) -> Data:
    """The current workspace: its name, size and largest packages."""
    return summary(workspace) | {"selection": workspace.selection}


def _classes_resource(workspace: Workspace) -> Data:
    """The name of every class in the current workspace."""
    return {"workspaceId": workspace.id, "classes": sorted_names(workspace)}


RESOURCES: dict[str, Callable[[Workspace], Data]] = {
    "jarlab://workspace": _workspace_resource,
    "jarlab://classes": _classes_resource,
}


def read_resource(uri: str) -> Data:
    from jarlab.workspace import registry

    contents: Data = plain(RESOURCES[uri](registry.get()))
    return contents
