"""Progress and cancellation for long work, whoever is watching: a notebook, a terminal or an agent."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from jarlab import settings
from jarlab.errors import Cancelled

Report = Callable[[str, int, int | None], None]
"""Called with a task's title, the units done, and their total where it is known."""

QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_REPORTS = 0.2

_watcher: ContextVar[tuple[Report, threading.Event] | None] = ContextVar("watcher", default=None)


@contextmanager
def watched(report: Report, cancel: threading.Event) -> Iterator[None]:
    """Send this context's progress to `report`, and stop its work once `cancel` is set."""
    token = _watcher.set((report, cancel))
    try:
        yield
    finally:
        _watcher.reset(token)


def check_cancelled() -> None:
    """Raise `Cancelled` if the watcher has asked for that. Call it while waiting."""
    watcher = _watcher.get()
    if watcher and watcher[1].is_set():
        raise Cancelled("The call was cancelled.")


@contextmanager
def holding(lock: threading.Lock | threading.RLock) -> Iterator[None]:
    """As `with lock`, but the wait for it can be cancelled."""
    while not lock.acquire(timeout=0.05):
        check_cancelled()
    try:
        yield
    finally:
        lock.release()


class Task:
    """A context manager around long work. Nothing shows unless it lasts over a second."""

    def __init__(self, title: str, total: int | None = None) -> None:
        self.title = title
        self.total = total
        self.done = 0
        self._next_report = time.monotonic() + QUIET_SECONDS
        self._display: Any = None
        self._terminal_width = 0

    def __enter__(self) -> Task:
        check_cancelled()
        return self

    def advance(self, units: int = 1) -> None:
        """Count work done, and stop here if cancelled. `advance(0)` serves while waiting."""
        self.done += units
        check_cancelled()
        now = time.monotonic()
        if now < self._next_report:
            return
        self._next_report = now + _SECONDS_BETWEEN_REPORTS
        if watcher := _watcher.get():
            watcher[0](self.title, self.done, self.total)
        elif not settings.flag("JARLAB_PROGRESS", default=True):
            return
        elif in_kernel():
            self._show_in_notebook()
        elif sys.stderr.isatty():
            self._show_on_terminal(self._line())

    def __exit__(self, *exception: object) -> None:
        if self._display:
            self._display.update({"text/plain": "", "text/html": ""}, raw=True)
        if self._terminal_width:
            self._show_on_terminal("")

    def _line(self) -> str:
        title = "".join(char if char.isprintable() else "?" for char in self.title)
        return f"{title}: {self.done:,} of {self.total:,}" if self.total else f"{title}…"

    def _show_on_terminal(self, line: str) -> None:
        import shutil

        # Spaces erase the last line, since Windows' older console would print an escape sequence.
        self._terminal_width = shutil.get_terminal_size().columns - 1
        print(f"{line:{self._terminal_width}.{self._terminal_width}}", end="\r", file=sys.stderr, flush=True)

    def _show_in_notebook(self) -> None:
        from html import escape

        amount = f' value="{self.done}" max="{self.total}"' if self.total else ""
        bundle = {
            "text/plain": self._line(),
            "text/html": f"<progress{amount}></progress> {escape(self._line())}",
        }
        if self._display:
            self._display.update(bundle, raw=True)
        else:
            self._display = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)


def in_kernel() -> bool:
    """Whether this process is a Jupyter kernel. It imports nothing to find out."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
