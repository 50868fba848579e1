"""The live list of what agents do in this kernel."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from html import escape
from typing import Any

from anywidget import AnyWidget

from jarlab import live
from jarlab.errors import JarlabError
from jarlab.live.agents import Call, agents
from jarlab.paging import Data, compact, plain
from jarlab.viewers.widget import bundle
from jarlab.workspace import registry

_CALLS_AT_ONCE = 40
_LONGEST_ARGUMENT = 400
_MOST_ARGUMENTS = 12


class Feed(AnyWidget):
    """Rows travel as messages, not as state, so a saved notebook does not grow with them."""

    def __init__(self) -> None:
        self._sent: dict[int, tuple[str, str | None]] = {}
        self._first = sys.maxsize
        self._stops: dict[str, Callable[[], None]] = {}
        self._turn = threading.RLock()
        self._esm = bundle("feed")  # Last, since it can fail, and `close` runs even then.
        super().__init__()
        self.on_msg(self._receive)

    def close(self) -> None:
        for stop in self._stops.values():
            stop()
        super().close()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/plain": "<The agents' calls>", "text/html": _still()}, metadata

    def _receive(self, _widget: object, message: Data, _buffers: object) -> None:
        reply: Data = {"view": message["view"]}
        calls = {call.id: call for call in agents._latest()}
        call = calls.get(message.get("call", 0))
        try:
            if "mode" in message:
                agents.mode = message["mode"]
            elif "before" in message:
                self._start_from(list(calls), message["before"])
            elif call is None:
                reply["problem"] = "That call is too old: only the latest thousand are kept."
            elif message["action"] == "cell":
                reply["cell"] = call.cell
            elif call.edit:
                registry.get(call.edit[0]).revert(call.edit[1])
        except JarlabError as error:
            reply["problem"] = plain(str(error))
        self.send(reply)

    def _start_from(self, ids: list[int], before: int | None) -> None:
        """A view has appeared, or wants the calls before the earliest that it has."""
        earlier = [each for each in ids if before is None or each < before][-_CALLS_AT_ONCE:]
        with self._turn:
            if "agents" not in self._stops:
                self._stops["agents"] = agents._observe(self._push)
            self._first = min(self._first, min(earlier, default=0))
            for each in earlier:
                self._sent.pop(each, None)
            self._push()

    def _push(self, *_event: object) -> None:
        with self._turn:
            calls = agents._latest()
            standing = self._standing_edits(calls)
            states: dict[int, tuple[str, str | None]] = {
                call.id: (call.status, _edit_state(call, standing))
                for call in calls
                if call.id >= self._first
            }
            changed = [call for call in calls if states.get(call.id) != self._sent.get(call.id)]
            self._sent = states
            rows = [_row(call, *states[call.id]) for call in changed]
            oldest = calls[0].id if calls else None
            self.send({"mode": agents.mode, "agents": agents.connected, "oldest": oldest, "calls": rows})

    def _standing_edits(self, calls: list[Call]) -> dict[str, set[int]]:
        """By workspace. An edit can also be undone in a cell or a viewer, so each is watched from now on."""
        edited = {call.edit[0] for call in calls if call.edit}
        standing, workspaces = {}, registry.workspaces()
        for closed in self._stops.keys() - {"agents", *(workspace.id for workspace in workspaces)}:
            del self._stops[closed]
        for workspace in workspaces:
            if workspace.id in edited:
                if workspace.id not in self._stops:
                    self._stops[workspace.id] = workspace._observe(self._push)
                history = workspace._history
                standing[workspace.id] = {edit.id for edit in history.edits} - history.reverted().keys()
        return standing


def feed() -> Feed:
    """A live list of each call by an agent, with a switch that makes agents read-only or pauses them.

    A call can be inserted as a cell, and an edit can be reverted. `jarlab.agents` has the same as data.
    """
    live.share()
    return Feed()


def _edit_state(call: Call, standing: dict[str, set[int]]) -> str | None:
    if call.edit is None or call.edit[0] not in standing:
        return None
    return "standing" if call.edit[1] in standing[call.edit[0]] else "reverted"


def _row(call: Call, status: str, edit: str | None) -> Data:
    return {
        "id": call.id,
        "time": call.time.isoformat(),
        "agent": _clipped(call.agent),
        "tool": call.tool,
        "arguments": _arguments(call),
        "status": status,
        "seconds": call.seconds,
        "outcome": call.outcome,
        "edit": edit,
    }


def _arguments(call: Call) -> list[tuple[str, str]]:
    given = list(plain(call.arguments).items())[:_MOST_ARGUMENTS]
    return [
        (_clipped(name), _clipped(value if isinstance(value, str) else compact(value)))
        for name, value in given
    ]


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_ARGUMENT else f"{text[:_LONGEST_ARGUMENT]}…"


def _still() -> str:
    """For a reader with no kernel."""

    def line(tag: str, *texts: str) -> str:
        # Jupyter typesets what stands between dollar signs, and leaves code alone.
        cells = (escape(text) if tag == "th" else f"<code>{escape(text)}</code>" for text in texts)
        return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"

    rows = [
        line("td", _clipped(call.agent), call.tool, ", ".join(map("=".join, _arguments(call))), call.status)
        for call in agents._latest()[-_CALLS_AT_ONCE:]
    ]
    if not rows:
        return "<p>With a running kernel, each call by an agent is listed here.</p>"
    return f"<table>{line('th', 'Agent', 'Tool', 'Arguments', 'Outcome')}{''.join(rows)}</table>"
