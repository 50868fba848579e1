"""What `jarlab.diff` gives, and a workspace's linkage."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from jarlab.code import Code
from jarlab.errors import InvalidParams
from jarlab.index.classpath import Sources
from jarlab.index.snapshot import Snapshot
from jarlab.workspace.base import WorkspaceBase

if TYPE_CHECKING:
    import pandas as pd

_CHANGES = "symbol owner change binary_breaking source_breaking kind public detail missing new_symbol"
_NOT_TEXT = {
    "binary_breaking": "boolean",
    "source_breaking": "boolean",
    "public": "bool",
    "offset": "Int32",
    "line": "Int32",
}
_PLAIN_ROWS = 10


class Linking(WorkspaceBase):
    def linkage(self) -> pd.DataFrame:
        """What would fail to link at run time, one row for each use, and the classes that are there twice.

        Code that never runs is listed too, such as a library's support for an optional dependency.
        """
        from jarlab.analysis import catalog
        from jarlab.analysis.unread import warn_of_unread

        warn_of_unread(self.snapshot)
        return catalog.frame(self.snapshot, "linkage")


class Diff:
    """Two builds compared, as they were at that moment. `jarlab.diff` makes one."""

    def __init__(
        self, old: WorkspaceBase | Sources, new: WorkspaceBase | Sources, libs: Sources, match: bool
    ) -> None:
        from jarlab.analysis.compare.comparison import Comparison

        self._workspaces = [one for one in (old, new) if isinstance(one, WorkspaceBase)]
        if libs and len(self._workspaces) == 2:
            raise InvalidParams(
                "libs is for paths and coordinates.", "Give it to jarlab.open for a workspace."
            )
        if not isinstance(match, bool):
            raise InvalidParams(f"match is a {type(match).__name__}.", "Give True or False.")
        snapshots = _snapshot(old, libs), _snapshot(new, libs)
        names = (
            one.name if isinstance(one, WorkspaceBase) else its.name
            for one, its in zip((old, new), snapshots, strict=True)
        )
        self._title = " → ".join(names)
        self._comparison = Comparison(*snapshots, match)

    @property
    def changes(self) -> pd.DataFrame:
        """One row for each change to a class, member or module, the breaking ones first.

        `binary_breaking` and `source_breaking` are null where the class in `missing` would have to tell.
        """
        return _frame([one.cells() for one in self._comparison.changes], _CHANGES.split())

    def impact(self, client: WorkspaceBase | Sources) -> pd.DataFrame:
        """The uses in `client`, which was compiled against the old build, that fail with the new one."""
        from jarlab.analysis.compare.impact import COLUMNS, impact

        self._check_open()
        rows, notices, _ = impact(self._comparison, _snapshot(client, ()))
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        return _frame(rows, COLUMNS)

    def source(self, symbol: str) -> Code:
        """A unified diff of a class or member, decompiled from each build."""
        self._check_open()
        return self._comparison.source(symbol)

    def __repr__(self) -> str:
        from jarlab.analysis.compare import summary

        return "\n".join(summary.lines(self._comparison, self._title, 3, _PLAIN_ROWS))

    def _repr_html_(self) -> str:
        from jarlab.analysis.compare import summary

        return summary.html(self._comparison, self._title)

    def _check_open(self) -> None:
        for workspace in self._workspaces:
            workspace.snapshot  # noqa: B018 (it raises for one that is closed)


def _snapshot(given: WorkspaceBase | Sources, libs: Sources) -> Snapshot:
    from jarlab.analysis.compare.inputs import open_side

    return given.snapshot if isinstance(given, WorkspaceBase) else open_side(given, libs)


def _frame(rows: Sequence[Mapping[str, Any]], names: Sequence[str]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(
        {name: pd.Series([row[name] for row in rows], dtype=_NOT_TEXT.get(name, "str")) for name in names}
    )
