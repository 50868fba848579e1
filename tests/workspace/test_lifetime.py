import gc
import shutil
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import jarlab
from jarlab import progress
from jarlab.live import service
from jarlab.ops import Caller
from jarlab.sandbox import Sandbox
from tests.support.programs import make_jar, run
from tests.support.zoo import saying


def test_the_newest_open_workspace_is_current(zoo_jar):
    with jarlab.open(zoo_jar) as first:
        with jarlab.open(zoo_jar, name="second") as second:
            assert (jarlab.current(), jarlab.workspaces()[-2:]) == (second, [first, second])
            assert first.id != second.id
        assert jarlab.current() is first


def test_closing_gives_back_files_and_memory_but_not_frames(zoo_jar):
    ws = jarlab.open(zoo_jar)
    calls, facts = ws.calls, weakref.ref(ws.snapshot.facts)
    ws.call_graph()
    ws.close()
    ws.close()
    gc.collect()
    assert facts() is None
    assert str(zoo_jar) not in [file.path for file in psutil.Process().open_files()]
    assert "exec" in set(calls.callee_name)
    with pytest.raises(jarlab.JarlabError, match="is closed"):
        ws.arrow("calls")


def test_closing_a_large_workspace_does_not_wait_for_the_collector(zoo_jar, monkeypatch):
    monkeypatch.setattr("jarlab.workspace.editing._WORTH_A_COLLECTION", 2)
    with jarlab.open(zoo_jar) as ws:
        ws.call_graph()
        facts = weakref.ref(ws.snapshot.facts)
    assert facts() is None


def test_a_feed_lets_go_of_a_closed_workspace(zoo_jar, tmp_path, monkeypatch):
    monkeypatch.setenv("JARLAB_HOME", str(tmp_path))
    ws, feed = jarlab.open(zoo_jar), jarlab.feed()
    feed._receive(None, {"view": "shown", "before": None}, [])
    caller = Caller("agent", Sandbox.for_agent()).to_json()
    comment = {"tool": "comment", "arguments": {"symbol": "Lion", "text": "x"}, "whole": False}
    jarlab.agents._serve(comment | {"caller": caller}, ws.id, threading.Event(), service.answer)
    jarlab.agents._leave(ws.id)
    ws.close()
    ws = weakref.ref(ws)
    gc.collect()
    assert ws() is None
    feed.close()


def test_selection(zoo):
    assert zoo.selection is None
    zoo.selection = "Lion#sleep"
    with pytest.raises(jarlab.JarlabError):
        zoo.selection = "Nothing"
    assert zoo.selection == "zoo.Zoo$Lion.sleep()V"


def test_threads_share_one_table(zoo):
    with ThreadPoolExecutor(8) as threads:
        assert len({id(table) for table in threads.map(zoo.arrow, ["edges"] * 8)}) == 1


def test_a_scan_reports_progress_stops_when_asked_and_can_be_tried_again(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    entries = {f"C{n}.class": saying("x" * 60_000, f"C{n}") for n in range(200)}
    ws = jarlab.open(make_jar(tmp_path / "a.jar", entries))
    reports, cancel = [], threading.Event()

    def watch(*report):
        reports.append(report)
        cancel.set()

    with progress.watched(watch, cancel), pytest.raises(jarlab.JarlabError, match="cancelled"):
        ws.arrow("classes")
    [(_, done, total)] = reports
    assert 0 < done < total == len(ws.classes) == 200


def test_the_overview_keeps_names_as_text(tmp_path):
    entries = {
        "A.class": saying("x", "<img src=x>\x1b/A"),
        "META-INF/MANIFEST.MF": "Main-Class: <b>\n",
        "B.class": "?",
    }
    shown = jarlab.open(make_jar(tmp_path / "a.jar", entries), name="<i>")._repr_mimebundle_()
    assert [tag for tag in ("<img", "<b>", "<i>") if tag in shown["text/html"]] == []
    assert "&lt;img src=x&gt;" in shown["text/html"]
    assert "\x1b" not in shown["text/plain"]
    assert "Problems: 1" in shown["text/plain"]


def test_a_notebook_shows_the_mistake_and_not_jarlabs_frames(zoo_jar):
    cell = f"import jarlab\njarlab.open({str(zoo_jar)!r}).resolve('Animl')"
    code = f"from IPython import InteractiveShell; InteractiveShell.instance().run_cell({cell!r})"
    shown = run(sys.executable, "-c", code).splitlines()
    assert shown[0].startswith("Line 2: jarlab.open(")
    assert shown[1:] == ["CLASS_NOT_FOUND: No class Animl in zoo.jar.", "Did you mean zoo.Zoo$Animal?"]


def test_closed_workspaces_leave_no_handle_thread_or_snapshot(zoo_jar, tmp_path, monkeypatch):
    monkeypatch.setenv("JARLAB_HOME", str(tmp_path))

    def use(number):
        ws = jarlab.open(shutil.copy(zoo_jar, tmp_path / f"{number}.jar"))
        snapshots = [weakref.ref(ws.snapshot)]
        jarlab.call("rename_symbol", oldName="zoo.Zoo$Lion", newName="Leo")
        snapshots.append(weakref.ref(ws.snapshot))
        jarlab.call("query", sql="from edges")
        assert len(ws.calls) and ws.call_graph() and "Leo" in ws.outline("Leo")
        jarlab.call("close_workspace")
        return ws, snapshots

    def held():
        files = [file.path for file in psutil.Process().open_files()]
        return set(files), {thread for thread in threading.enumerate() if "inflate" not in thread.name}

    use(0)
    files, threads = held()
    closed = [use(number) for number in range(1, 3)]
    files_after, threads_after = held()
    assert files_after <= files and threads_after <= threads
    assert [snapshot() for _, snapshots in closed for snapshot in snapshots] == [None] * 4
