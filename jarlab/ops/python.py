"""Running an agent's Python beside the analyst's cells."""

from __future__ import annotations

import io
import threading
import time
from contextvars import copy_context
from typing import Annotated

from jarlab import progress
from jarlab.errors import Cancelled, JarlabError, Timeout
from jarlab.ops import Between, Effect, Lines, operation
from jarlab.ops.shell import captured, namespace

_FILE_NAME = "<run_python>"
_POLL_SECONDS = 0.02
_SECONDS_TO_STOP = 1.0
_OUTPUT_IN_ERRORS = 1000


class PythonError(JarlabError):
    code = "PYTHON_ERROR"


@operation(group="notebook", title="Run Python", effect=Effect.RUNS, open_world=True)
def run_python(code: str, timeout: Annotated[float, Between(0.01, 3600)] = 30) -> Lines:
    """Run Python in the analyst's namespace. Returns what it printed and its last expression's value.

    Args:
        code: Plain Python, without magics. `import jarlab; ws = jarlab.current()` gives the workspace.
        timeout: Seconds.
    """
    run = _Run(code)
    thread = threading.Thread(target=copy_context().run, args=(run,), name="jarlab-python", daemon=True)
    thread.start()
    deadline = time.monotonic() + timeout
    try:
        while not run.ended.wait(_POLL_SECONDS):
            progress.check_cancelled()
            if time.monotonic() > deadline:
                _interrupt(thread)
                stopped = run.ended.wait(_SECONDS_TO_STOP)
                fate = (
                    "was stopped"
                    if stopped
                    else "is in a call that cannot be interrupted, and stops after it"
                )
                raise Timeout(f"The code ran over {timeout:g} s and {fate}.{run.tail}", "Raise timeout.")
    except Cancelled:
        _interrupt(thread)
        raise
    if run.failure:
        raise PythonError(f"{run.failure}{run.tail}")
    return Lines(run.output.getvalue() or "(no output)")


class _Run:
    def __init__(self, code: str) -> None:
        self._code = code
        self.output = io.StringIO()
        self.failure: str | None = None
        self.ended = threading.Event()

    @property
    def tail(self) -> str:
        printed = self.output.getvalue()
        return f"\nIt had printed:\n{printed[-_OUTPUT_IN_ERRORS:]}" if printed else ""

    def __call__(self) -> None:
        import traceback

        try:
            with captured(self.output):
                _execute(self._code)
        except BaseException as error:  # sys.exit() too: it must not end the analyst's kernel.
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == _FILE_NAME]
            self.failure = "".join(traceback.format_exception_only(error)).strip()
            self.failure += f" (line {lines[-1]})" if lines else ""
        finally:
            self.ended.set()


def _execute(code: str) -> None:
    import ast

    tree, variables = ast.parse(code, _FILE_NAME), namespace()
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    exec(compile(tree, _FILE_NAME, "exec", dont_inherit=True), variables)
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), _FILE_NAME, "eval", dont_inherit=True), variables)
        if value is not None:
            print(value if isinstance(value, str) else repr(value))


def _interrupt(thread: threading.Thread) -> None:
    import ctypes

    if thread.is_alive():
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident or 0), ctypes.py_object(KeyboardInterrupt)
        )
