"""Notebook widgets. Each can be shown alone or put in an ipywidgets layout, and all share `ws.selection`."""

from __future__ import annotations

import sys
from typing import Any

from jarlab.errors import InvalidParams
from jarlab.viewers.parts import (
    CodeViewer,
    DiffViewer,
    Explorer,
    GraphViewer,
    TableViewer,
    TreemapViewer,
    TreeViewer,
)
from jarlab.viewers.parts import serve_explorer as serve_explorer
from jarlab.viewers.widget import Height, Viewer
from jarlab.workspace import Workspace, registry

__all__ = [
    "CodeViewer",
    "DiffViewer",
    "Explorer",
    "GraphViewer",
    "TableViewer",
    "TreeViewer",
    "TreemapViewer",
    "view",
]


def view(ws: Any = None, symbol: str | None = None, *, height: Height = None) -> Viewer:
    """The explorer for a workspace, a drawing of a networkx graph, or a table viewer for a DataFrame.

    Args:
        ws: A workspace, a graph or a frame. The default is the current workspace, to which the symbols of a
            graph or a frame also belong.
        symbol: Select this first.
        height: Pixels, or a CSS length such as `"80vh"`.
    """
    is_workspace = isinstance(ws, Workspace | None)
    is_graph = _is_a(ws, "networkx", "Graph")
    if not (is_workspace or is_graph or _is_a(ws, "pandas", "DataFrame", "Series")):
        raise InvalidParams(
            f"A {type(ws).__name__} cannot be viewed.",
            "Give a workspace from jarlab.open, a networkx graph or a DataFrame.",
        )
    if symbol is not None:
        (ws if isinstance(ws, Workspace) else registry.get()).selection = symbol
    if is_workspace:
        return Explorer(ws, height=height)
    return GraphViewer(None, ws, height=height) if is_graph else TableViewer(None, ws, height=height)


def _is_a(subject: object, module: str, *classes: str) -> bool:
    """Without importing the module: nothing is of its classes before it is loaded."""
    return module in sys.modules and isinstance(
        subject, tuple(getattr(sys.modules[module], one) for one in classes)
    )
