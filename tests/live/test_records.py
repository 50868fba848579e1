import json
import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from jarlab import settings
from jarlab.live import records, wire
from jarlab.live.router import Router


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("JARLAB_HOME", str(tmp_path / ("long-" * 25)))


def announce(instance, **changes):
    """The record of a kernel that no longer listens."""
    server, address = wire.listen(instance)
    server.close()
    record = records.Record(instance, "k", os.getpid(), socket.gethostname(), address, "t", os.getcwd(), None)
    record._replace(**changes).write()
    return record


def test_a_home_too_long_for_a_socket_path_still_works():
    server, address = wire.listen("a")
    with (
        server,
        closing(wire.connect(address)) as client,
        closing(wire.Channel(server.accept()[0])) as kernel,
    ):
        client.send({"text": "é\n\ud800"})
        assert kernel.receive() == {"text": "é\n\ud800"}
    records.Record("a", "k", 0, "", address, "", "", None).remove()
    assert isinstance(address, int) or not Path(address).parent.exists()


def test_only_records_of_dead_processes_on_this_machine_are_cleared():
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    made = [announce("dead", pid=ended.pid), announce("away", pid=ended.pid, host="other"), announce("deaf")]
    assert Router().survey() == []
    assert [record.path.exists() for record in made] == [False, True, True]
    for record in made:
        record.remove()


def test_damaged_records_and_other_versions_are_passed_over():
    good = announce("good")
    fields = json.loads(good.path.read_text())
    others = {"cut": '{"version": 1', "list": "[]", "empty": ""}
    for name, change in {
        "newer": {"version": 2},
        "typed": {"pid": "1"},
        "moved": {"instance": "../x"},
    }.items():
        others[name] = json.dumps(fields | {"instance": name} | change)
    for name, text in others.items():
        (settings.runtime_dir() / f"{name}.json").write_text(text)
    assert records.announced(Path.cwd()) == [good]
    good.remove()
