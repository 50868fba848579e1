"""What the JVM's workers and a corpus's have in common, as their parent sees them."""

from __future__ import annotations

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from jarlab.errors import JarlabError

# These are meant for the user's own programs: a debugger's port, an agent, a tiny heap.
_FOREIGN_VARIABLES = ("CLASSPATH", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS")
_LOG_TAIL = 600


class WorkerDied(JarlabError):
    code = "WORKER_DIED"


class Subprocess:
    """A module of jarlab in a process of its own, with pipes for `wire` and a `log` for its stderr.

    The module gets our process id as its first argument, for `child.Parent`.
    """

    def __init__(
        self, module: str, log: IO[bytes], *arguments: str, cwd: Path | None = None, **variables: str
    ) -> None:
        self._log = log
        self._popen = subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(os.getpid()), *arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=cwd,
            env=_environment() | variables,
            **_apart_from_our_signals(),
        )

    @property
    def pid(self) -> int:
        return self._popen.pid

    @property
    def alive(self) -> bool:
        return self._popen.poll() is None

    def stop(self) -> None:
        self._popen.kill()
        self._popen.wait()

    def _ending(self) -> str:
        """Once its pipe has closed: its exit status and its last words."""
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(timeout=1)
        self.stop()
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LOG_TAIL))
        last_words = " ".join(self._log.read().decode(errors="replace").split())
        return f"ended with status {self._popen.returncode}. {last_words}".strip()


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _environment() -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name not in _FOREIGN_VARIABLES}
    # The worker imports what we would, except from the working directory, which may hold anything.
    folders = [*filter(os.path.isabs, sys.path[1:]), str(Path(__file__).parents[2])]
    return environment | {"PYTHONPATH": os.pathsep.join(folders)}


def _apart_from_our_signals() -> dict[str, Any]:
    # Ctrl-C and Jupyter's interrupt go to a whole process group, and must not end other callers' work.
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}
