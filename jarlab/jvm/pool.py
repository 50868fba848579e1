"""The workers of this process. Each call has one to itself, so killing it harms no other call."""

from __future__ import annotations

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from jarlab import progress, settings
from jarlab.jvm.process import Process, launch_of
from jarlab.jvm.runtime import Runtime

WORKERS = settings.Limit("JARLAB_MAX_WORKERS", 8, "JVM workers")
_SPARE_SECONDS = 60


class Pool:
    """The worker used last stays warm for good; spare ones end after a minute without work."""

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._changed = threading.Condition()
        self._idle: list[Process] = []
        self._busy = 0
        self._reaper: threading.Timer | None = None

    @contextmanager
    def lease(self, runtime: Runtime) -> Iterator[Process]:
        """A worker for one call. Leaving the block by any exception kills it."""
        launch = launch_of(runtime)
        with self._changed:
            while self._busy >= WORKERS.value:
                self._changed.wait(0.05)
                progress.check_cancelled()
            self._busy += 1
        process = None
        try:
            process = self._take_idle(launch) or Process(runtime)
            yield process
        except BaseException:
            if process:
                process.kill()
            raise
        else:
            self._keep(process)
        finally:
            with self._changed:
                self._busy -= 1
                self._changed.notify()

    def idle_pids(self) -> list[int]:
        with self._changed:
            return [process.pid for process in self._idle]

    def stop_idle(self, keep: int = 0) -> None:
        with self._changed:
            while len(self._idle) > keep:
                self._idle.pop(0).kill()

    def _take_idle(self, launch: tuple[str, ...]) -> Process | None:
        with self._changed:
            for process in self._idle[::-1]:
                if process.launch == launch:
                    self._idle.remove(process)
                    if process.alive:
                        return process
                    process.kill()
        return None

    def _keep(self, process: Process) -> None:
        with self._changed:
            self._idle.append(process)
            if len(self._idle) > 1:
                if self._reaper:
                    self._reaper.cancel()
                self._reaper = threading.Timer(_SPARE_SECONDS, self.stop_idle, [1])
                self._reaper.daemon = True
                self._reaper.start()


POOL = Pool()
atexit.register(POOL.stop_idle)
if hasattr(os, "register_at_fork"):
    # A forked process has our workers' pipes but none of the threads that serve them.
    os.register_at_fork(after_in_child=POOL._forget)
