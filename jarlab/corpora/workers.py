"""Where a run's tasks go: to processes of this machine, or to a Dask cluster."""

from __future__ import annotations

import pickle
import queue
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

from jarlab import settings
from jarlab.errors import Cancelled, InvalidParams, JarlabError
from jarlab.jvm import wire
from jarlab.jvm.subprocesses import (
    Subprocess,
    WorkerDied,
    processors,
)


class Workers:
    """Runs functions of this package, and hands back the futures in the order in which they finish."""

    def __init__(self, client: Any, *, in_process: bool = False) -> None:
        self._children: list[_Child] = []
        self._own = threading.local()
        self._is_closed = False
        self._finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._in_children = client is None and not in_process
        self._executor: Executor
        if client is None:
            self.count = int(settings.Limit("JARLAB_CORPUS_WORKERS", processors(), "workers").value) or 1
            self._executor = ThreadPoolExecutor(self.count, "jarlab-corpus")
        else:
            # A cluster that scales on demand has no workers yet.
            self.count = max(sum(client.nthreads().values()), 1)
            self._executor = client.get_executor(pure=False)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        # Pickled here, since Dask would take the named tuples apart to look for tasks of its own.
        task = pickle.dumps((function, arguments))
        future = self._executor.submit(self._in_child if self._in_children else run_task, task)
        future.add_done_callback(self._finished.put)
        return future

    def finished(self, seconds: float) -> Future[Any] | None:
        try:
            return self._finished.get(timeout=seconds)
        except queue.Empty:
            return None

    def close(self) -> None:
        self._is_closed = True
        for child in list(self._children):
            child.stop()
        if isinstance(self._executor, ThreadPoolExecutor):
            self._executor.shutdown(cancel_futures=True)
        else:
            self._executor.shutdown(wait=False)
        for child in self._children:
            child.close()

    def _in_child(self, task: bytes) -> bytes:
        child: _Child | None = getattr(self._own, "child", None)
        if child is None or not child.alive:
            child = self._own.child = _Child()
            self._children.append(child)
        if self._is_closed:
            child.stop()
        return child.run(task)


def check_client(client: Any) -> None:
    if client is None:
        return
    if not hasattr(client, "get_executor"):
        raise InvalidParams(
            f"client has the type {type(client).__name__}.",
            "Give a dask.distributed.Client, or leave it out. JARLAB_CORPUS_WORKERS sets how many processes "
            "of this machine scan.",
        )
    if client.asynchronous or client.status != "running":
        raise InvalidParams(
            "The Dask client is closed or asynchronous.", "Give one that is running and blocks."
        )


def run_task(task: bytes) -> bytes:
    function, arguments = pickle.loads(task)
    try:
        return pickle.dumps(function(*arguments))
    except JarlabError as error:
        return pickle.dumps(error)


def result(future: Future[Any]) -> Any:
    """What the task returned. `WorkerDied` means that it may be what killed its workers."""
    if future.cancelled():
        raise Cancelled("The cluster dropped the run.", "Run it again: it goes on where it stopped.")
    try:
        value = pickle.loads(future.result())
    except ImportError as error:
        raise InvalidParams(f"A worker failed: {error}.", "Install this jarlab on every worker.") from error
    except Exception as error:
        # By name, so that only those who use Dask import it.
        if type(error).__name__ == "KilledWorker":
            raise WorkerDied("Every Dask worker that took it died, perhaps for lack of memory.") from error
        raise
    if isinstance(value, JarlabError):
        raise value
    return value


class _Child(Subprocess):
    """A plain subprocess: multiprocessing would run the user's script again, or fork a kernel's threads."""

    def __init__(self) -> None:
        log = tempfile.TemporaryFile()  # noqa: SIM115
        # There is a process for each core already.
        super().__init__("jarlab.corpora.child", log, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        self._has_started = False

    def run(self, task: bytes) -> bytes:
        assert self._popen.stdin and self._popen.stdout
        try:
            if not self._has_started:
                wire.read(self._popen.stdout)
                self._has_started = True
            wire.write(self._popen.stdin, wire.encode(task))
            return bytes(wire.read(self._popen.stdout)[1])
        except (EOFError, OSError):
            message = f"A worker {self._ending()}"
        if not self._has_started and self._popen.returncode > 0:
            raise JarlabError(message, "It could not start, so check this installation with `jarlab doctor`.")
        raise WorkerDied(message)

    def close(self) -> None:
        self.stop()
        for stream in filter(None, (self._popen.stdin, self._popen.stdout, self._log)):
            stream.close()
