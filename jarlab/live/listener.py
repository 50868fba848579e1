"""The kernel's end of the link: threads that answer agents, also while a cell runs."""

from __future__ import annotations

import atexit
import os
import socket
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from jarlab import progress
from jarlab.errors import Cancelled, JarlabError, error_from_json, error_to_json
from jarlab.live import service, wire
from jarlab.live.agents import agents
from jarlab.live.records import Record
from jarlab.ops import notebook
from jarlab.paging import Data

_GREETING_SECONDS = 10
# A call needs the GIL back after every read and every Arrow or DuckDB call, and a busy cell hands it
# over only once in each switch interval: 5 ms by default.
_SWITCH_SECONDS_DURING_CALLS = 0.0002

_lock = threading.Lock()
_listener: Listener | None = None


def start() -> None:
    global _listener  # noqa: PLW0603
    with _lock:
        try:
            _listener = _listener or Listener(sys.modules["IPython"].get_ipython())
            _listener.note_activity()
        except (OSError, JarlabError) as error:
            advice = "Set JARLAB_HOME to a folder that you can write, or JARLAB_SHARE=0."
            warnings.warn(f"Agents cannot attach to this kernel: {error} {advice}", stacklevel=4)


class Listener:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        instance = os.urandom(6).hex()
        self._socket, address = wire.listen(instance)
        self._record = Record(
            instance,
            kernel=_kernel_id(),
            pid=os.getpid(),
            host=socket.gethostname(),
            address=address,
            token=os.urandom(32).hex(),
            cwd=os.getcwd(),
            # Jupyter Server sets the first, VS Code the second.
            notebook=os.environ.get("JPY_SESSION_NAME") or shell.user_ns.get("__vsc_ipynb_file__"),
        )
        self._record.write()
        self._channels: set[wire.Channel] = set()
        self._calls: dict[str, threading.Event] = {}
        self._cancelled_early: deque[str] = deque(maxlen=256)
        self._calls_lock = threading.Lock()
        self._usual_switch_seconds = sys.getswitchinterval()
        shell.events.register("pre_run_cell", self.note_activity)
        atexit.register(self._withdraw)
        if sys.platform != "win32":
            # A forked child that kept these open would make a dead kernel seem alive.
            os.register_at_fork(after_in_child=self._close_sockets)
        threading.Thread(target=self._accept, name="jarlab-link", daemon=True).start()

    def note_activity(self, _cell: object = None) -> None:
        try:
            os.utime(self._record.path)
        except OSError:
            with suppress(JarlabError):
                self._record.write()

    def _withdraw(self) -> None:
        if os.getpid() == self._record.pid:
            self._record.remove()

    def _close_sockets(self) -> None:
        self._socket.close()
        for channel in tuple(self._channels):
            channel.close()

    def _accept(self) -> None:
        while self._socket.fileno() >= 0:
            try:
                channel = wire.Channel(self._socket.accept()[0])
            except OSError:
                time.sleep(0.1)  # Out of file descriptors, perhaps.
                continue
            threading.Thread(target=self._serve, args=(channel,), name="jarlab-agent", daemon=True).start()

    def _serve(self, channel: wire.Channel) -> None:
        """One call at a time: an agent opens as many channels as it has calls under way."""
        self._channels.add(channel)
        if hasattr(self._shell, "set_thread_parent"):
            self._shell.set_thread_parent({})  # Keeps this thread's output out of the analyst's cells.
        deadline = time.monotonic() + _GREETING_SECONDS

        def waiting() -> None:
            if time.monotonic() > deadline:
                raise ConnectionError("no greeting came")

        try:
            channel.greet_agent(self._record.token, waiting)
            while True:
                request = channel.receive()
                if "cancel" in request:
                    self._cancel(request["cancel"])
                else:
                    self._answer(request, channel)
        except OSError:
            pass
        finally:
            self._channels.discard(channel)
            channel.close()
            agents._leave(channel)

    def _cancel(self, call: str) -> None:
        with self._calls_lock:
            if call in self._calls:
                self._calls[call].set()
            else:  # After a stall, the call and its cancellation are read in either order.
                self._cancelled_early.append(call)

    def _answer(self, request: Data, channel: wire.Channel) -> None:
        def report(title: str, done: int, total: int | None) -> None:
            try:
                channel.send({"progress": [title, int(done), None if total is None else int(total)]})
            except OSError:
                cancel.set()

        with self._under_way(request["id"]) as cancel:
            try:
                with progress.watched(report, cancel):
                    progress.check_cancelled()
                    reply = {"result": _result(request, channel, cancel)}
            except JarlabError as error:
                reply = {"error": error_to_json(error)}
            channel.send(reply)

    @contextmanager
    def _under_way(self, call: str) -> Iterator[threading.Event]:
        with self._calls_lock:
            if not self._calls:
                self._usual_switch_seconds = sys.getswitchinterval()
                sys.setswitchinterval(_SWITCH_SECONDS_DURING_CALLS)
            cancel = self._calls[call] = threading.Event()
            if call in self._cancelled_early:
                cancel.set()
        try:
            yield cancel
        finally:
            with self._calls_lock:
                del self._calls[call]
                if not self._calls:
                    sys.setswitchinterval(self._usual_switch_seconds)


def _result(request: Data, channel: wire.Channel, cancel: threading.Event) -> Any:
    if "tool" in request or "resource" in request:
        answer = partial(_outcome_elsewhere, channel) if request.get("elsewhere") else service.answer
        return agents._serve(request, channel, cancel, answer)
    if "claim" in request:
        return {"cell": notebook.claim(request["claim"], request["notebook"])}
    if "restrict" in request:
        agents._restrict(request["restrict"])
    held = service.answer(request)
    return (
        {"workspaces": held, "agents": agents.connected, "mode": agents.mode} if "status" in request else held
    )


def _outcome_elsewhere(channel: wire.Channel, _request: Data) -> Any:
    """Let the server run the call, and hear how that went."""
    try:
        channel.send({"allowed": True})
        outcome = channel.receive()
    except OSError:
        raise Cancelled("The agent left before the call had ended.") from None
    if "error" in outcome:
        raise error_from_json(outcome["error"])
    return outcome["result"]


def _kernel_id() -> str:
    from ipykernel.connect import get_connection_file

    try:
        return Path(get_connection_file()).stem.removeprefix("kernel-")
    except (RuntimeError, OSError):
        return str(os.getpid())
