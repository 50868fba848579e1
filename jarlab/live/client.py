"""The server's end of the link to one kernel."""

from __future__ import annotations

import os
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from jarlab import progress
from jarlab.errors import JarlabError, Timeout, error_from_json
from jarlab.live import wire
from jarlab.live.records import Record
from jarlab.paging import Data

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
