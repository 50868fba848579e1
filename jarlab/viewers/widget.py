"""What makes a session of panes an ipywidget."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import anywidget

from jarlab.errors import InvalidParams, JarlabError, Unsupported
from jarlab.viewers import stills
from jarlab.viewers.pane import Pane
from jarlab.viewers.panes.frame import Frame
from jarlab.viewers.session import Session

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

Height = int | str | None
"""Pixels, or a CSS length."""


@cache
def bundle(name: str) -> str:
    try:
        return files(__package__).joinpath("static", f"{name}.js").read_text(encoding="utf-8")
    except FileNotFoundError:
        raise Unsupported(
            "This copy of jarlab was installed without the viewers' front ends.",
            "Install it again, or run `npm ci` and `npm run build` in extension/.",
        ) from None


class Viewer(anywidget.AnyWidget):
    _session: Session | None = None

    def __init__(
        self,
        script: str,
        frame: Frame,
        panes: Mapping[str, Pane],
        workspaces: Sequence[Workspace],
        height: Height,
    ) -> None:
        if isinstance(height, bool) or not (
            isinstance(height, str) or (isinstance(height, int) and height > 0)
        ):
            raise InvalidParams(
                f"The height is {height!r}.", 'Give pixels, such as 600, or a length such as "80vh".'
            )
        self._esm = bundle(script)
        length = height if isinstance(height, str) else f"{height}px"
        super().__init__(layout={"height": length, "width": "100%", "min_width": "0", "margin": "0"})
        self._panes = panes
        self._session = session = Session(frame, panes, workspaces, self.send)
        self.on_msg(lambda widget, message, buffers: session.receive(message))

    def close(self) -> None:
        """Stop following the workspace, and remove the viewer from the page."""
        session, self._session = self._session, None
        if session:
            session.close()
        super().close()

    def _still(self) -> dict[str, str]:
        return next(iter(self._panes.values())).still()

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if self._session is None:
            return stills.html("", "This viewer is closed."), {}
        self._session.settle()
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        try:
            still = self._still()
        except JarlabError as error:
            still = stills.html("", str(error))
        return {**data, **still}, metadata
