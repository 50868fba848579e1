"""One worker process, as its parent sees it."""

from __future__ import annotations

import queue
import shlex
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from jarlab import settings
from jarlab.errors import InvalidParams, WriteFailed
from jarlab.jvm import wire
from jarlab.jvm.runtime import Runtime
from jarlab.jvm.subprocesses import Subprocess, WorkerDied, processors

_OPTIONS_SETTING = "JARLAB_JVM_OPTIONS"
_OPTIONS = (
    "-XX:-UsePerfData",  # It would write to the temporary directory, and a kill would leave that behind.
    "-XX:-CreateCoredumpOnCrash",
    "-XX:ReservedCodeCacheSize=240m",  # With one compiler the default is only 48 MB.
    "-Xss16m",
    "-Djava.awt.headless=true",
    # Generated names must not depend on how the user's language changes case.
    "-Duser.language=en",
    "-Duser.country=US",
)
_FEW_PROCESSORS = 4


class Process(Subprocess):
    """Threads do all the reading and writing, so that the caller can always give up on a stuck worker."""

    def __init__(self, runtime: Runtime) -> None:
        self.launch = launch_of(runtime)
        self.engines: set[str] = set()
        """The fingerprints of those that are loaded."""
        folder = work_folder()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            log = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        except OSError as error:
            raise WriteFailed(
                f"The JVM worker cannot write to {folder}: {error.strerror}.",
                "Set JARLAB_HOME to a folder that you can write to.",
            ) from error
        super().__init__("jarlab.jvm.child", log, *self.launch, cwd=folder)
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        for pump, stream in ((self._read, self._popen.stdout), (self._write, self._popen.stdin)):
            threading.Thread(target=pump, args=(stream,), name="jarlab-jvm", daemon=True).start()

    def send(self, message: Any) -> None:
        self._outbox.put(wire.encode(message))

    def receive(self, seconds: float) -> Any:
        """The next message, or None where none came in time."""
        try:
            message = self._inbox.get(timeout=max(seconds, 0))
        except queue.Empty:
            return None
        if message is None:
            raise self._obituary()
        return message

    def kill(self) -> None:
        self._outbox.put(None)
        self.stop()
        self._log.close()

    def _read(self, stream: IO[bytes]) -> None:
        with stream, suppress(EOFError, OSError, ValueError):
            while True:
                self._inbox.put(wire.read(stream))
        self._inbox.put(None)

    def _write(self, stream: IO[bytes]) -> None:
        with stream, suppress(OSError):
            while (encoded := self._outbox.get()) is not None:
                wire.write(stream, encoded)

    def _obituary(self) -> WorkerDied:
        return WorkerDied(
            f"The JVM worker {self._ending()}",
            f"The next call starts a new one. JARLAB_JAVA picks another runtime, and {_OPTIONS_SETTING} "
            "takes options such as -Xmx4g.",
        )


def work_folder() -> Path:
    return settings.cache_dir() / "engines"


def launch_of(runtime: Runtime) -> tuple[str, ...]:
    """The JVM library and its options. A warm worker serves only calls that would start the same."""
    try:
        chosen = shlex.split(settings.text(_OPTIONS_SETTING) or "", posix=sys.platform != "win32")
    except ValueError as error:
        raise InvalidParams(f"{_OPTIONS_SETTING} cannot be split into options: {error}.") from error
    options = list(_OPTIONS)
    if not any(option.startswith("-XX:+Use") and option.endswith("GC") for option in chosen):
        # Engines make short-lived garbage, for which an unbounded young generation takes gigabytes.
        options += "-XX:+UseParallelGC", f"-XX:MaxNewSize={min(64 * processors(), 768)}m"
    if processors() <= _FEW_PROCESSORS:
        # The optimising compiler takes more time from the engines than it gives back.
        options.append("-XX:TieredStopAtLevel=1")
    return (str(runtime.jvm_library), *options, *chosen)
