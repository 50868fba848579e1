"""The agents in this kernel: who is here, what each has called, and what they may do."""

from __future__ import annotations

import itertools
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Literal, get_args

from jarlab import paging
from jarlab.errors import Cancelled, InvalidParams, JarlabError
from jarlab.live import replay
from jarlab.ops import Caller, Effect
from jarlab.ops.registry import find
from jarlab.paging import Data

if TYPE_CHECKING:
    import pandas as pd

Mode = Literal["edit", "read-only", "paused"]
MODES: tuple[Mode, ...] = get_args(Mode)
"""From the most that agents may do to the least."""

_READING = (Effect.READS, Effect.OPENS, Effect.NAVIGATES)
_MOST_CALLS = 1000
_LONGEST_OUTCOME = 2000


class AgentPaused(JarlabError):
    code = "AGENT_PAUSED"


class ReadOnly(JarlabError):
    code = "READ_ONLY"


@dataclass
class Call:
    id: int
    agent: str
    tool: str
    """Or a resource's URI."""
    arguments: Data
    """As the agent gave them."""
    effect: Effect
    replayed: Data
    """The arguments that mean the same in this kernel, at any later time."""
    cancel: threading.Event
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    status: Literal["running", "done", "failed", "refused", "cancelled"] = "running"
    seconds: float | None = None
    outcome: str = ""
    """The start of the result, or the error."""
    edit: tuple[str, int] | None = None
    """The ids of the workspace and of the edit that it made there."""

    @property
    def cell(self) -> str:
        return replay.cell(self.tool, self.replayed, refused=self.status == "refused")


class Agents:
    """`jarlab.agents`."""

    def __init__(self) -> None:
        self._mode: Mode = "edit"
        self._calls: deque[Call] = deque(maxlen=_MOST_CALLS)
        self._running: dict[int, Call] = {}
        self._ids = itertools.count(1)
        self._callers: dict[object, Caller] = {}
        self._observers: list[Callable[[], None]] = []
        self._lock = threading.Lock()

    @property
    def mode(self) -> Mode:
        """`"edit"`, `"read-only"` or `"paused"`. Setting it cancels the calls that it no longer allows."""
        return self._mode

    @mode.setter
    def mode(self, mode: Mode) -> None:
        self._set_mode(lambda: _known(mode))

    @property
    def connected(self) -> list[str]:
        """The name of each client that has called into this kernel and is still there."""
        with self._lock:
            return list({caller.session: caller.name for caller in self._callers.values()}.values())

    @property
    def calls(self) -> pd.DataFrame:
        """The latest thousand calls, oldest first. `cell` is Python that makes the call again."""
        import pandas as pd

        columns = ["id", "time", "agent", "tool", "arguments", "status", "seconds", "outcome", "cell"]
        rows = [[getattr(call, name) for name in columns] for call in self._latest()]
        return pd.DataFrame(rows, columns=columns)

    def __repr__(self) -> str:
        return f"<Agents: mode {self._mode!r}, connected {self.connected!r}>"

    def _latest(self) -> list[Call]:
        with self._lock:
            return list(self._calls)

    def _restrict(self, mode: Mode) -> None:
        """Agents hold the link too, so what comes over it can only take rights away."""
        self._set_mode(lambda: max(self._mode, _known(mode), key=MODES.index))

    def _set_mode(self, choose: Callable[[], Mode]) -> None:
        with self._lock:
            self._mode = choose()
            for call in self._running.values():
                if self._refusal(call):
                    call.cancel.set()
        self._announce()

    def _serve(
        self, request: Data, connection: object, cancel: threading.Event, answer: Callable[[Data], Any]
    ) -> Any:
        """Answer an agent's request if the mode allows it, and record it either way."""
        caller, started = Caller.from_json(request["caller"]), time.monotonic()
        tool, arguments = request.get("tool") or request["resource"], request.get("arguments", {})
        effect = find(tool).effect if "tool" in request else Effect.READS
        replayed = replay.pinned(tool, arguments, caller) if "tool" in request else {}
        with self._lock:
            call = Call(next(self._ids), paging.plain(caller.name), tool, arguments, effect, replayed, cancel)
            self._callers[connection] = caller._replace(name=call.agent)
            self._calls.append(call)
            self._running[call.id] = call
            refusal = self._refusal(call)
        try:
            if refusal:
                raise refusal
            self._announce()
            result = answer(request)
            call.seconds = time.monotonic() - started
            _note_result(call, result)
        except JarlabError as raised:
            error = (isinstance(raised, Cancelled) and self._refusal(call)) or raised
            call.seconds = time.monotonic() - started
            _note_error(call, error)
            raise error from None
        finally:
            with self._lock:
                del self._running[call.id]
            self._announce()
        return result

    def _leave(self, connection: object) -> None:
        with self._lock:
            caller = self._callers.pop(connection, None)
        if caller:
            self._announce()

    def _refusal(self, call: Call) -> JarlabError | None:
        if self._mode == "paused":
            return AgentPaused(
                "The analyst has paused agents in this notebook.",
                "Stop, and ask them to resume when they are ready. No tool can lift the pause.",
            )
        if self._mode == "read-only" and call.effect not in _READING:
            return ReadOnly(
                f"The analyst has set agents to read-only, and {call.tool} {call.effect.value}.",
                "Tell them what you would change. Only they can allow it.",
            )
        return None

    def _observe(self, observer: Callable[[], None]) -> Callable[[], None]:
        """Call `observer` after each change, on the thread that made it. Gives a function that stops it."""
        self._observers = [*self._observers, observer]

        def stop() -> None:
            self._observers = [other for other in self._observers if other is not observer]

        return stop

    def _announce(self) -> None:
        for observer in self._observers:
            observer()


def _known(mode: Mode) -> Mode:
    if mode not in MODES:
        raise InvalidParams(f"There is no mode {mode!r}.", f"Use {', '.join(map(repr, MODES))}.")
    return mode


def _note_result(call: Call, result: Data | str) -> None:
    text = result if isinstance(result, str) else paging.compact(result)
    if call.effect is Effect.EDITS and isinstance(result, dict) and result.get("editId"):
        call.edit = (result["workspaceId"], result["editId"])
    # The status comes last, because a viewer on another thread goes by it.
    call.outcome, call.status = _start_of(text), "done"


def _note_error(call: Call, error: JarlabError) -> None:
    is_refusal = error.code in (AgentPaused.code, ReadOnly.code, "NOT_ALLOWED")
    call.outcome = _start_of(paging.plain(f"{error.code}: {error.message}"))
    call.status = "refused" if is_refusal else "cancelled" if isinstance(error, Cancelled) else "failed"


def _start_of(text: str) -> str:
    return text if len(text) <= _LONGEST_OUTCOME else f"{text[:_LONGEST_OUTCOME]}…"


agents = Agents()
