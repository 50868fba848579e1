"""One part of a viewer: its state, what a user can do to it, and how it looks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from jarlab.errors import NoWorkspace
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, parse_id
from jarlab.workspace.showing import Showing

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

Method = TypeVar("Method", bound=Callable[..., Any])


def action(method: Method) -> Method:
    """Let the browser call this. The pane is drawn again afterwards, unless it returns an answer."""
    vars(method)["is_action"] = True
    return method


@dataclass(frozen=True)
class Drawing:
    """`data` goes to the browser whole. Of a long list it gets only the rows in sight."""

    data: dict[str, Any]
    total: int = 0
    rows: Callable[[int, int], Sequence[Any]] = lambda start, stop: ()
    focus: int = 0
    """The row to bring into sight, if `jump` has changed."""
    jump: int = 0


class Pane:
    """Actions and hooks run one at a time, and must be quick.

    `draw` may take long. It runs on another thread on a shallow copy, so state is replaced, never mutated.
    """

    cancellable: ClassVar[bool] = False
    """Whether to stop a drawing that is out of date. Not where it fills a cache that the next one needs."""

    def __init__(self, workspace: Workspace | None) -> None:
        self._workspace = workspace

    @property
    def workspace(self) -> Workspace:
        if self._workspace is None:
            raise NoWorkspace(
                "This viewer has no workspace.", "Open one with jarlab.open, and view it again."
            )
        return self._workspace

    @property
    def snapshot(self) -> Snapshot:
        return self.workspace.snapshot

    @property
    def selection(self) -> Symbol | None:
        selected = self._workspace and self._workspace.selection
        return parse_id(selected) if selected else None

    @property
    def is_blank(self) -> bool:
        """Whether it shows nothing, whatever happens to the workspace."""
        return False

    def selected(self) -> None:
        """The selection has changed, or the viewer is new."""

    def edited(self) -> None:
        """The workspace has a new snapshot."""

    def shown(self, showing: Showing) -> None:
        """Someone has pointed the viewers at something."""

    def activity(self) -> str:
        """What to say while `draw` takes its time."""
        return "Loading"

    def draw(self) -> Drawing:
        raise NotImplementedError

    def still(self) -> dict[str, str]:
        """What a saved notebook keeps, by media type."""
        raise NotImplementedError
