"""The server's end of the link to one kernel."""

from __future__ import annotations

import os
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import Any

from jarlab import progress
from jarlab.errors import Cancelled, JarlabError, Timeout, error_from_json, error_to_json
from jarlab.live import wire
from jarlab.live.records import Record
from jarlab.paging import DEFAULT_CHARS, Data, compact

_CANCEL_SECONDS = 30


class KernelGone(JarlabError):
    code = "KERNEL_GONE"


class Kernel:
    def __init__(self, record: Record) -> None:
        self.record = record
        self._idle: deque[wire.Channel] = deque()

    def ask(self, request: Data, report: progress.Report | None = None, seconds: float | None = None) -> Any:
        """The kernel's answer. Cancelling this context, or running out of `seconds`, stops it there too."""
        waiting, call = self._patience(seconds), os.urandom(8).hex()
        try:
            channel = self._channel(waiting)
            try:
                channel.send({"id": call, **request})
                while "progress" in (reply := channel.receive(waiting)):
                    if report:
                        report(*reply["progress"])
                    waiting()
            except BaseException:
                channel.close()
                threading.Thread(target=self._cancel, args=(call,), daemon=True).start()
                raise
        except OSError as error:
            self.close()
            raise KernelGone(
                f"The kernel {self.record.title} has stopped or restarted, and its workspaces are gone.",
                "Call list_workspaces to see what is open now, or open_jar to open the archive again.",
            ) from error
        self._idle.append(channel)
        if "error" in reply:
            raise error_from_json(reply["error"])
        return reply["result"]

    def oversee(self, request: Data, run: Callable[[], Data | str]) -> Data | str:
        """Run a call in this process, if the kernel's mode allows it, and have the kernel record it."""
        waiting = self._patience(None)
        with ExitStack() as unless_reused:
            try:
                channel = unless_reused.enter_context(closing(self._channel(waiting)))
                channel.send({"id": os.urandom(8).hex(), **request, "elsewhere": True})
                reply = channel.receive(waiting)
            except OSError:
                # The mode has ended with its kernel. The next call that needs a workspace says so.
                return run()

            def finish(outcome: Data | None) -> None:
                with suppress(OSError, Cancelled):
                    if outcome:
                        channel.send(outcome)
                        channel.receive(waiting)
                    self._idle.append(channel)
                    unless_reused.pop_all()

            if "error" in reply:
                finish(None)
                raise error_from_json(reply["error"])
            try:
                result = run()
            except JarlabError as error:
                finish({"error": error_to_json(error)})
                raise
            finish({"result": (result if isinstance(result, str) else compact(result))[:DEFAULT_CHARS]})
            return result

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _channel(self, waiting: Callable[[], None]) -> wire.Channel:
        with suppress(IndexError):
            return self._idle.pop()
        channel = wire.connect(self.record.address)
        try:
            channel.greet_kernel(self.record.token, waiting)
        except BaseException:
            channel.close()
            raise
        return channel

    def _cancel(self, call: str) -> None:
        with suppress(OSError, Timeout), closing(self._channel(self._patience(_CANCEL_SECONDS))) as channel:
            channel.send({"cancel": call})

    def _patience(self, seconds: float | None) -> Callable[[], None]:
        started = time.monotonic()

        def waiting() -> None:
            progress.check_cancelled()
            if seconds is not None and time.monotonic() - started > seconds:
                raise Timeout(f"The kernel {self.record.title} did not answer within {seconds:g} s.")

        return waiting
