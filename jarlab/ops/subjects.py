"""Finding what a call is about: a workspace by its id, or an archive by its path."""

from __future__ import annotations

from jarlab.ops.registry import Operation
from jarlab.paging import Data


def look_up(operation: Operation, values: Data) -> tuple[Data, dict[str, str]]:
    """The function's workspaces and snapshots, and the ids by which its result names them."""
    found: Data = {}
    labels: dict[str, str] = {}
    for name, kind in operation.supplied.items():
        if kind == "Snapshot" and name in values:
            from jarlab.workspace.opening import open_snapshot

            found[name] = open_snapshot(values[name])
        elif kind == "Snapshot" or (
            kind == "Workspace" and (name in values or name not in operation.defaults)
        ):
            from jarlab.workspace import registry

            argument = "workspace" if kind == "Snapshot" else name
            workspace = registry.get(values.get(argument))
            found[name] = workspace.snapshot if kind == "Snapshot" else workspace
            labels[operation.parameters[argument].public] = workspace.id
    return found, labels
