"""What the analyst is looking at."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from jarlab.errors import InvalidParams, did_you_mean
from jarlab.ops import Data, Effect, Index, Rows, operation
from jarlab.ops.shell import namespace
from jarlab.progress import in_kernel

if TYPE_CHECKING:
    from jarlab.editing.record import Edit

_MOST_COLUMNS = 20
_MOST_EDITS = 5
_ROWS_AT_ONCE = 64
# A library that nobody has imported has made no value, so none is imported to find out.
_KINDS = {"DataFrame": "pandas", "Series": "pandas", "Graph": "networkx"}


@operation(group="notebook", title="See the analyst's context", effect=Effect.READS)
def get_context(variable: str | None = None, offset: Index = 0) -> Rows:
    """Tell what the analyst has in their notebook: the current workspace, the selected symbol, recent
    edits, and their DataFrames and graphs. Call it first when they say "this".

    Args:
        variable: One of those DataFrames or graphs, to get its rows or edges.
    """
    from jarlab.corpora.registry import corpora
    from jarlab.workspace import registry

    # Only these kinds are offered: other variables may hold the analyst's secrets.
    variables = namespace().copy().items()
    shared = {name: value for name, value in variables if _kind(value) and not name.startswith("_")}
    if variable is not None:
        if variable not in shared:
            raise InvalidParams(
                f"The analyst has no DataFrame or graph named {variable}.",
                did_you_mean(variable, shared) or "get_context without a variable lists them.",
            )
        return _contents(variable, shared[variable], offset)
    workspace = registry.current()
    facts: Data = {
        "workspaceId": workspace and workspace.id,
        "name": workspace and workspace.name,
        "selection": workspace and workspace.selection,
        "recentEdits": [_edit(edit) for edit in workspace._history.edits[-_MOST_EDITS:]] if workspace else [],
    }
    if opened := corpora():
        facts["corpora"] = [{"workspaceId": one.id, "directory": one.directory} for one in opened]
    if not in_kernel():
        facts["note"] = "No notebook is attached. Any that shares a workspace shows in list_workspaces."
    return Rows({"variables": [_describe(name, value) for name, value in shared.items()]}, facts)


def _edit(edit: Edit) -> Data:
    time = edit.time.isoformat(timespec="seconds")
    return {"editId": edit.id, "time": time, "author": edit.author.name, "summary": edit.summary}


def _kind(value: object) -> str | None:
    for kind, library in _KINDS.items():
        if issubclass(type(value), getattr(sys.modules.get(library), kind, ())):
            return kind
    return None


def _describe(name: str, value: Any) -> Data:
    described: Data = {"name": name, "type": type(value).__name__}
    if _kind(value) == "Graph":
        return described | {"nodes": value.number_of_nodes(), "edges": value.number_of_edges()}
    columns = {"columns": list(value.columns[:_MOST_COLUMNS])} if _kind(value) == "DataFrame" else {}
    return described | {"shape": value.shape} | columns


def _contents(name: str, value: Any, offset: int) -> Rows:
    facts = _describe(name, value)
    if _kind(value) == "Graph":
        isolated: Iterator[Any] = ((node, None, {}) for node, degree in value.degree if not degree)
        rows = [*value.edges(data=True), *isolated]  # A list, since a running cell may change the graph.
        return Rows({"rows": rows}, facts | {"columns": ["source", "target", "attributes"]})
    frame = value.iloc[offset:]
    frame = frame.to_frame() if _kind(value) == "Series" else frame
    # Row numbers left over from a filter say nothing; any other index, such as groupby's, is data.
    if any(frame.index.names) or frame.index.dtype.kind != "i":
        frame = frame.reset_index(allow_duplicates=True)
    return Rows({"rows": _frame_rows(frame)}, facts | {"columns": list(frame.columns)}, first=offset)


def _frame_rows(frame: Any) -> Iterator[list[Any]]:
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        rows = frame.iloc[start : start + _ROWS_AT_ONCE].astype(object)
        yield from rows.where(rows.notna(), None).to_numpy().tolist()
