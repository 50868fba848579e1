"""A viewer's half in the kernel. extension/src/shell.ts is the other.

The browser sends `{id, pane, action, arguments}` and gets `{reply, result | error}`. Unasked, it gets
`{busy: {pane: activity}}`, then `{pane, drawing | error}`, and at the end `{gone}`.
"""

from __future__ import annotations

import copy
import logging
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from jarlab.errors import InvalidParams, JarlabError
from jarlab.formats.mutf8 import shown
from jarlab.progress import watched
from jarlab.viewers.pane import Drawing, Pane
from jarlab.viewers.panes.frame import Frame
from jarlab.workspace.showing import Showing, watch

if TYPE_CHECKING:
    from jarlab.workspace import Workspace
    from jarlab.workspace.base import Event

Message = dict[str, Any]

_WINDOW = 80
_DRAWINGS_AT_ONCE = 3


class _Slot:
    """A pane, and what the browser has of it."""

    def __init__(self, pane: Pane) -> None:
        self.pane = pane
        self.stale = True
        self.version = 0
        self.drawn: tuple[int, Drawing] | None = None
        self.start = 0
        self.cancel = threading.Event()
        self.turns = threading.Semaphore(_DRAWINGS_AT_ONCE)


class Session:
    """No work is done on the caller's thread, and none for a pane that nobody sees."""

    def __init__(
        self,
        frame: Frame,
        panes: Mapping[str, Pane],
        workspaces: Sequence[Workspace],
        send: Callable[[Message], None],
    ) -> None:
        """The last of `workspaces` is the one whose selection counts."""
        self._frame, self._send = frame, send
        self._slots = {name: _Slot(pane) for name, pane in {"frame": frame, **panes}.items()}
        self._lock = threading.Condition()
        self._jobs: deque[Callable[[], None]] = deque()
        self._working = False
        self._views = 0
        self._gone: str | None = None
        for pane in panes.values():
            pane.selected()
        self._stops: list[Callable[[], object]] = [
            one._observe(partial(self._on_event, one)) for one in workspaces
        ]
        self._stops += [watch(one, self._on_showing) for one in workspaces[-1:]]

    def receive(self, message: Message) -> None:
        self._enqueue(partial(self._answer, message))

    def settle(self) -> None:
        """Wait until the panes' state reflects all that has happened."""
        with self._lock:
            self._lock.wait_for(lambda: not self._working)

    def close(self, reason: str = "This viewer is closed.") -> None:
        with self._lock:
            self._gone = self._gone or reason
            for stop in self._stops:
                stop()
            for slot in self._slots.values():
                slot.cancel.set()
                slot.version, slot.drawn = slot.version + 1, None
            self._send({"gone": self._gone})

    def _on_event(self, workspace: Workspace, event: Event) -> None:
        if event == "closed":
            self.close(shown(f"The workspace {workspace.name} is closed. Open it again to go on."))
        else:
            self._enqueue(
                partial(self._tell_all, methodcaller("selected" if event == "selection" else "edited"))
            )

    def _on_showing(self, showing: Showing) -> bool:
        can_show = self._frame.can_show(showing)
        if can_show:
            self._enqueue(partial(self._tell_all, lambda pane: pane.shown(showing)))
        return can_show

    def _tell_all(self, tell: Callable[[Pane], None]) -> None:
        for slot in self._slots.values():
            tell(slot.pane)
            slot.stale |= not slot.pane.is_blank

    def _enqueue(self, job: Callable[[], None]) -> None:
        with self._lock:
            self._jobs.append(job)
            if not self._working:
                self._working = True
                threading.Thread(target=self._work, name="jarlab-viewer", daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._lock:
                # Drawing waits for the last of a burst, such as the keys of a word.
                job = self._jobs.popleft() if self._jobs else None
                if job is None:
                    self._working = False
                    self._lock.notify_all()
                    self._draw_what_is_stale()
                    return
            try:
                with watched(lambda *progress: None, threading.Event()):
                    job()
            except Exception as error:
                self._send({"pane": "frame", "error": _explained(error)})

    def _answer(self, message: Message) -> None:
        try:
            if self._gone:
                self._send({"gone": self._gone})
                return
            reply = {"result": self._act(message["pane"], message["action"], message.get("arguments", {}))}
        except Exception as error:
            reply = {"error": _explained(error)}
        self._send({"reply": message.get("id"), **reply})

    def _act(self, pane: str, name: str, arguments: Mapping[str, Any]) -> Any:
        slot = self._slots[pane]
        if name == "attach":
            self._views += 1
            for one in self._slots.values():
                one.stale = True
            return None
        if name == "detach":
            self._views = max(self._views - 1, 0)
            return None
        if name == "rows":
            slot.start = max(int(arguments["start"]), 0)
            return slot.drawn and _window(*slot.drawn, slot.start)
        method = getattr(slot.pane, name, None)
        if method is None or not hasattr(method, "is_action"):
            raise InvalidParams(f"A viewer cannot {name}.", "Reload the page.")
        result = method(**arguments)
        slot.stale |= result is None
        return result

    def _draw_what_is_stale(self) -> None:
        if not self._views or self._gone:
            return
        due = {
            name: slot for name, slot in self._slots.items() if slot.stale and self._frame.is_in_sight(name)
        }
        if due:
            self._send({"busy": {name: slot.pane.activity() for name, slot in due.items()}})
        for name, slot in due.items():
            if slot.pane.cancellable:
                slot.cancel.set()
                slot.cancel = threading.Event()
            slot.stale, slot.version = False, slot.version + 1
            arguments = (name, copy.copy(slot.pane), slot.version, slot.cancel)
            threading.Thread(target=self._draw, args=arguments, name="jarlab-drawing", daemon=True).start()

    def _draw(self, name: str, pane: Pane, version: int, cancel: threading.Event) -> None:
        slot = self._slots[name]

        def send(message: Message) -> None:
            with self._lock:
                if version == slot.version:
                    self._send(message)

        def report(title: str, done: int, total: int | None) -> None:
            send({"busy": {name: shown(f"{title}: {done:,} of {total:,}" if total else title)}})

        with slot.turns, watched(report, cancel):
            if version != slot.version:
                return
            try:
                drawing = pane.draw()
                jumped = slot.drawn is None or slot.drawn[1].jump != drawing.jump
                start = max(drawing.focus - _WINDOW // 3, 0) if jumped else slot.start
                window = _window(version, drawing, start)
            except Exception as error:
                send({"pane": name, "error": _explained(error)})
                return
        with self._lock:
            if version == slot.version:
                slot.drawn, slot.start = (version, drawing), start
                place = {"total": drawing.total, "focus": drawing.focus, "jump": drawing.jump}
                send({"pane": name, "drawing": {**drawing.data, **place, **window}})


def _window(version: int, drawing: Drawing, start: int) -> Message:
    start = max(min(start, drawing.total - _WINDOW), 0)
    return {
        "version": version,
        "start": start,
        "rows": drawing.rows(start, min(start + _WINDOW, drawing.total)),
    }


def _explained(error: Exception) -> str:
    if isinstance(error, JarlabError):
        return shown(str(error))
    logging.getLogger("jarlab").debug("A viewer failed", exc_info=error)
    return shown(f"jarlab failed here with {type(error).__name__}: {error}")
