"""Pointing a workspace's viewers at something, for callers that know nothing of viewers."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from jarlab.workspace.base import WorkspaceBase


class Showing(NamedTuple):
    symbol: str | None = None
    sql: str | None = None
    note: str | None = None
    author: str | None = None
    entry: str | None = None
    """A resource to show in place of a symbol."""
    use_of: str | None = None
    """Point at the first use of this id within `symbol`, and not at its declaration."""


Watcher = Callable[[Showing], bool]
"""Tells whether it can show that."""

_watchers: dict[Watcher, str] = {}


def show(workspace: WorkspaceBase, showing: Showing) -> int:
    """Select the symbol, if there is one, and move the viewers. Gives the number of those that moved."""
    if showing.symbol is not None:
        workspace.selection = showing.symbol
    return sum(watcher(showing) for watcher, watched in _watchers.copy().items() if watched == workspace.id)


def watch(workspace: WorkspaceBase, watcher: Watcher) -> Callable[[], object]:
    """Gives a function that stops it."""
    _watchers[watcher] = workspace.id
    return lambda: _watchers.pop(watcher, None)
