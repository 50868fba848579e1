"""What an agent's thread shares with the analyst's cells: the variables, stdout and stderr."""

from __future__ import annotations

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from jarlab import progress

_MOST_OUTPUT = 1 << 22

_without_kernel: dict[str, Any] = {"__name__": "__main__"}
_output: ContextVar[io.StringIO | None] = ContextVar("output", default=None)
_streams_lock = threading.Lock()


def namespace() -> dict[str, Any]:
    """The analyst's variables; without a kernel, those of earlier `run_python` calls."""
    shell = _shell()
    variables: dict[str, Any] = shell.user_ns if shell else _without_kernel
    return variables


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if progress.in_kernel() else None


class _SharedStream:
    """Stands in for stdout or stderr, which a cell may be writing to at the same time."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream
        self.users = 0

    def write(self, text: str) -> int:
        output = _output.get()
        if output is None:
            return int(self.stream.write(text) or 0)
        room = _MOST_OUTPUT - output.tell()
        if room >= 0:
            output.write(text if len(text) <= room else f"{text[:room]}\n(Further output was dropped.)\n")
        return len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def captured(output: io.StringIO) -> Iterator[None]:
    def show(message: dict[str, Any]) -> None:
        if text := message["content"].get("data", {}).get("text/plain"):
            print(text)

    _output.set(output)
    if shell := _shell():
        shell.display_pub.register_hook(show)  # It holds for this thread alone, and ends with it.
    with _shared("stdout"), _shared("stderr"):
        yield


@contextmanager
def _shared(name: str) -> Iterator[None]:
    with _streams_lock:
        stream = getattr(sys, name)
        shared = stream if isinstance(stream, _SharedStream) else _SharedStream(stream)
        shared.users += 1
        setattr(sys, name, shared)
    try:
        yield
    finally:
        with _streams_lock:
            shared.users -= 1
            if not shared.users and getattr(sys, name) is shared:
                setattr(sys, name, shared.stream)
