import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from jarlab import progress
from jarlab.errors import Cancelled, JarlabError, Timeout
from jarlab.jvm import worker
from jarlab.jvm.engine import Engine, Pin
from jarlab.jvm.subprocesses import WorkerDied
from tests.support.programs import JAVA_SOURCES

PROBE = Engine("Probe", (), ("Probe",), folder=JAVA_SOURCES / "worker")
PRELUDE = f"""
import os, pathlib, sys, time
from jarlab.jvm import worker
from jarlab.jvm.engine import Engine
probe = Engine("Probe", (), ("Probe",), folder=pathlib.Path({str(PROBE.folder)!r}))
"""


def pid():
    return worker.call(PROBE, "pid", {})


def ends(process_id):
    try:
        process = psutil.Process(process_id)
        for _ in range(200):
            # An orphan stays a zombie where the container's first process reaps nothing.
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
            threading.Event().wait(0.05)
    except psutil.NoSuchProcess:
        return True
    return False


def start(script, **options):
    return subprocess.Popen(
        [sys.executable, "-c", PRELUDE + script], stdout=subprocess.PIPE, text=True, **options
    )


def test_values_events_and_classes_cross_unchanged(capfd):
    request = {"text": "nul\0 lone\ud800 astral😀", "bytes": bytes(range(256)), "empty": ["", b"", {}]}
    request |= {"scalars": [None, True, False, -(2**63), 0.5], "large": os.urandom(3 << 20)}
    events = []

    result = worker.call(PROBE, "echo", request, classes={"a/B": b"\xca\xfe"}.get, on_event=events.append)

    assert result == request
    assert [type(value) for value in result["scalars"]] == [type(None), bool, bool, int, float]
    assert events == [[-1, [-1, 2]], b"\xca\xfe", None]
    assert capfd.readouterr() == ("", "")


def test_the_worker_is_another_process_and_stays_warm_through_an_exception():
    before = pid()
    with pytest.raises(worker.EngineFailed, match="IllegalStateException: no good"):
        worker.call(PROBE, "fail", {})

    assert pid() == before != os.getpid()
    assert "jpype" not in sys.modules


def test_a_time_out_kills_the_worker_and_the_next_call_works():
    seen = []
    with pytest.raises(Timeout, match=r"0\.5 seconds"):
        worker.call(PROBE, "spin", {}, on_event=seen.append, timeout=0.5)

    assert ends(seen[0])
    assert pid() != seen[0]


def test_a_stuck_call_holds_up_no_other_and_its_cancel_harms_no_other():
    cancel, spinning, seen = threading.Event(), threading.Event(), []

    def stuck():
        with progress.watched(lambda *_: None, cancel):
            worker.call(PROBE, "spin", {}, on_event=lambda event: (seen.append(event), spinning.set()))

    with ThreadPoolExecutor() as threads:
        future = threads.submit(stuck)
        try:
            assert spinning.wait(60)
            other = pid()
        finally:
            cancel.set()
        with pytest.raises(Cancelled):
            future.result()

    assert ends(seen[0])
    assert pid() == other != seen[0]


def test_a_crash_is_an_error_with_the_last_output():
    with pytest.raises(WorkerDied, match=r"status 3.*last words"):
        worker.call(PROBE, "halt", {})

    assert pid()


def test_a_worker_killed_while_idle_is_replaced():
    before = pid()
    psutil.Process(before).kill()
    assert ends(before)
    threading.Event().wait(0.5)  # Its other threads outlast the first.

    assert pid() != before


def test_an_option_that_the_jvm_rejects_is_named(monkeypatch):
    monkeypatch.setenv("JARLAB_JVM_OPTIONS", "-XX:+NoSuchThing")

    with pytest.raises(WorkerDied, match="JARLAB_JVM_OPTIONS"):
        pid()


def test_an_engine_that_cannot_be_fetched_says_so_and_keeps_the_worker(monkeypatch):
    before = pid()
    monkeypatch.setenv("JARLAB_OFFLINE", "1")
    absent = PROBE._replace(jars=(Pin("example.absent:engine:1", "0" * 64),))

    with pytest.raises(JarlabError, match="JARLAB_OFFLINE"):
        worker.call(absent, "pid", {})
    assert pid() == before


def test_the_worker_dies_with_a_killed_parent_even_when_busy_and_forked():
    script = """
def announce(worker_pid):
    fork = os.fork() if hasattr(os, "fork") else os.getpid()
    if fork == 0:
        time.sleep(60)
        os._exit(0)
    print(worker_pid, fork, flush=True)
worker.call(probe, "spin", {}, on_event=announce)
"""
    with start(script) as parent:
        worker_pid, fork = map(int, parent.stdout.readline().split())
        parent.kill()
        try:
            assert ends(worker_pid)
        finally:
            if psutil.pid_exists(fork):
                psutil.Process(fork).kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process group signals")
def test_an_interrupt_of_the_process_group_leaves_an_idle_worker_warm():
    script = """
before = worker.call(probe, "pid", {})
try:
    print("ready", flush=True)
    time.sleep(60)
except KeyboardInterrupt:
    time.sleep(0.3)
    print(worker.call(probe, "pid", {}) == before)
"""
    default = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with start(default + script, start_new_session=True) as parent:
        assert parent.stdout.readline() == "ready\n"
        os.killpg(parent.pid, signal.SIGINT)

        assert parent.stdout.read() == "True\n"
