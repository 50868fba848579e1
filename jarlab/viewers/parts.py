"""The explorer, and its parts as viewers of their own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from jarlab.errors import InvalidParams
from jarlab.viewers import rowsets, stills
from jarlab.viewers.pane import Pane
from jarlab.viewers.panes.code import CodePane
from jarlab.viewers.panes.diff import DiffPane
from jarlab.viewers.panes.frame import Frame
from jarlab.viewers.panes.graph import GraphPane, Kind
from jarlab.viewers.panes.table import TablePane
from jarlab.viewers.panes.tree import TreePane
from jarlab.viewers.panes.treemap import TreemapPane
from jarlab.viewers.session import Session
from jarlab.viewers.texts import Form
from jarlab.viewers.widget import Height, Viewer
from jarlab.workspace import Workspace, registry
from jarlab.workspace.showing import Showing

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class Explorer(Viewer):
    """The package tree beside code, graphs, tables, sizes and changes."""

    def __init__(self, ws: Workspace | None = None, *, height: Height = None) -> None:
        workspace = _open(ws)
        super().__init__("explorer", *_explorer(workspace), [workspace], 620 if height is None else height)

    def _still(self) -> dict[str, str]:
        tree, code = self._panes["tree"].still(), self._panes["code"].still()
        return {**tree, "text/html": stills.table([], [[tree["text/html"], code["text/html"]]])}


def serve_explorer(workspace: Workspace, comm: Any, note: str | None = None) -> None:
    """Run an explorer over a plain Jupyter comm, for a front end that is no ipywidget."""
    frame, panes = _explorer(workspace)
    frame.shown(Showing(note=note))
    session = Session(frame, panes, [workspace], comm.send)
    comm.on_msg(lambda message: session.receive(message["content"]["data"]))
    comm.on_close(lambda message: session.close())


def _explorer(workspace: Workspace) -> tuple[Frame, dict[str, Pane]]:
    tabs = {
        "code": CodePane(workspace),
        "graph": GraphPane(workspace, "calls"),
        "table": TablePane(workspace, rowsets.named(workspace, "strings"), free=True),
        "treemap": TreemapPane(workspace),
        "diff": DiffPane(workspace),
    }
    beside = {"tree": TreePane(workspace), "usages": TablePane(workspace, None)}
    return Frame(workspace, list(tabs), takes_sql=True), tabs | beside


class _Part(Viewer):
    def __init__(
        self,
        name: str,
        pane: Pane,
        workspace: Workspace | None,
        height: Height,
        *,
        takes_sql: bool = False,
        other: Workspace | None = None,
    ) -> None:
        panes = {name: pane, "usages": TablePane(workspace, None)}
        watched = [one for one in (other, workspace) if one]
        super().__init__(
            name, Frame(workspace, (), takes_sql), panes, watched, 420 if height is None else height
        )


class TreeViewer(_Part):
    """Packages, classes, members and resources, with search."""

    def __init__(self, ws: Workspace | None = None, *, height: Height = None) -> None:
        workspace = _open(ws)
        super().__init__("tree", TreePane(workspace), workspace, height)


class CodeViewer(_Part):
    """The selected class. `form` is `source`, `attached`, `outline` or `bytecode`."""

    def __init__(self, ws: Workspace | None = None, form: Form = "source", *, height: Height = None) -> None:
        workspace = _open(ws)
        super().__init__("code", CodePane(workspace, form), workspace, height)


class GraphViewer(_Part):
    """`calls` or `inheritance` around the selection, the map of `packages`, or a networkx graph."""

    def __init__(
        self,
        ws: Workspace | None = None,
        graph: Kind | nx.Graph[Any] = "calls",
        *,
        height: Height = None,
    ) -> None:
        import networkx as nx

        if not isinstance(graph, str | nx.Graph):
            raise InvalidParams(f"A {type(graph).__name__} is no graph.", "Give a name, or a networkx graph.")
        workspace = _open(ws) if isinstance(graph, str) else _open_if_any(ws)
        super().__init__("graph", GraphPane(workspace, graph), workspace, height)


class TableViewer(_Part):
    """A table by its name, a query, or a DataFrame. Without any, the user or an agent picks."""

    def __init__(
        self,
        ws: Workspace | None = None,
        table: str | pd.DataFrame | pd.Series | None = None,
        *,
        height: Height = None,
    ) -> None:
        import pandas as pd

        if isinstance(table, pd.DataFrame | pd.Series):
            workspace = _open_if_any(ws)
            source = rowsets.of_frame(table, workspace)
        elif isinstance(table, str | None):
            workspace, text = _open(ws), "classes" if table is None else table
            source = (rowsets.named if text.isidentifier() else rowsets.queried)(workspace, text)
        else:
            raise InvalidParams(f"A {type(table).__name__} is no table.", "Give a name, SQL or a DataFrame.")
        free = table is None
        super().__init__("table", TablePane(workspace, source, free), workspace, height, takes_sql=free)


class TreemapViewer(_Part):
    """The size of the classes, by package."""

    def __init__(self, ws: Workspace | None = None, *, height: Height = None) -> None:
        workspace = _open(ws)
        super().__init__("treemap", TreemapPane(workspace), workspace, height)


class DiffViewer(_Part):
    """Two texts; the class selected in `new` beside that of `old`; or the edits to one workspace."""

    def __init__(
        self, old: Workspace | str | None = None, new: Workspace | str | None = None, *, height: Height = None
    ) -> None:
        if isinstance(old, str) and isinstance(new, str):
            super().__init__("diff", DiffPane(None, (old, new)), None, height)
        elif isinstance(old, str) or isinstance(new, str):
            raise InvalidParams(
                "A text can be compared only with another text.", "Give two texts or two workspaces."
            )
        else:
            workspace, other = (_open(old), None) if new is None else (_open(new), _open(old))
            super().__init__("diff", DiffPane(workspace, other), workspace, height, other=other)


def _open(workspace: Workspace | None) -> Workspace:
    if not isinstance(workspace, Workspace | None):
        raise InvalidParams(f"A {type(workspace).__name__} is no workspace.", "jarlab.open makes one.")
    workspace = workspace or registry.get()
    workspace.snapshot  # noqa: B018 (it raises for one that is closed)
    return workspace


def _open_if_any(workspace: Workspace | None) -> Workspace | None:
    return _open(workspace) if workspace is not None or registry.current() else None
