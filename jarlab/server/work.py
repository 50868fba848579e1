"""Running a tool on a thread of its own, with progress for the client and cancellation from it."""

from __future__ import annotations

import math
import threading
from collections.abc import Awaitable, Callable
from typing import TypeVar

import anyio
import anyio.to_thread

from jarlab import progress

Value = TypeVar("Value")
Notify = Callable[[float, float | None, str | None], Awaitable[None]]

_SECONDS_BETWEEN_NOTICES = 0.5


async def run_watched(work: Callable[[progress.Report], Value], title: str, notify: Notify) -> Value:
    meter, cancel = _Meter(title), threading.Event()

    def run() -> Value | Exception:
        try:
            with progress.watched(meter.report, cancel):
                return work(meter.report)
        except Exception as error:
            return error  # Raised below, where no task group wraps it.

    try:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(meter.keep_telling, notify)
            # The default limiter has 40 threads, and the transport's reads and writes need them too.
            unlimited = anyio.CapacityLimiter(math.inf)
            outcome = await anyio.to_thread.run_sync(run, abandon_on_cancel=True, limiter=unlimited)
            tasks.cancel_scope.cancel()
    finally:
        cancel.set()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


class _Meter:
    """MCP wants one rising number for a call, which may run several tasks or count nothing."""

    def __init__(self, title: str) -> None:
        self._latest: tuple[str, int, int | None] = (title, 0, None)

    def report(self, title: str, done: int, total: int | None) -> None:
        self._latest = (title, done, total)

    async def keep_telling(self, notify: Notify) -> None:
        told, start, task = 0.0, 0.0, ""
        await anyio.sleep(progress.QUIET_SECONDS)
        while True:
            title, done, total = self._latest
            if title != task:
                task, start = title, told
            told = max(start + done, told + 0.001)
            await notify(told, max(start + total, told) if total else None, title)
            await anyio.sleep(_SECONDS_BETWEEN_NOTICES)
