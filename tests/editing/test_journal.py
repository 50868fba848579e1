import os
import shutil
import signal
import subprocess
import sys
import warnings

import pytest

import jarlab
from jarlab.errors import JarlabError
from tests.support.editing import make_traps, refused, rows


def journals(home):
    return sorted((home / "data" / "journals").glob("*.jsonl"))


def reopened(path, count):
    with pytest.warns(UserWarning, match=rf"has {count} unsaved edit.*ws\.recover"):
        return jarlab.open(path)


def quietly(path):
    with warnings.catch_warnings(action="error"):
        return jarlab.open(path)


def child(home, code, *arguments):
    return subprocess.Popen(
        [sys.executable, "-c", "import sys, jarlab\nws = jarlab.open(sys.argv[1])\n" + code, *arguments],
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, "JARLAB_HOME": str(home)},
    )


def test_every_acknowledged_edit_survives_a_kill(traps, own_home):
    code = "for n in range(10**6): print(ws.rename('Slab', f'Slab{n}').id, flush=True)"
    with child(own_home, code, traps) as process:
        acknowledged = [process.stdout.readline() for _ in range(25)]
        quietly(traps)
        process.kill()
        acknowledged += process.stdout.readlines()
    assert process.returncode == (1 if sys.platform == "win32" else -signal.SIGKILL)
    ws = reopened(traps, r"\d+")
    ws.recover()
    assert len(ws.history) - len(acknowledged) in (0, 1)
    assert ws.resolve("Slab") == f"app.Slab{len(ws.history) - 1}"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on the size of a file")
def test_an_edit_that_the_disk_has_no_room_for_is_refused_and_nothing_is_lost(traps, own_home, tmp_path):
    code = """
import os, resource
def fails(action):
    try:
        action()
    except jarlab.JarlabError as error:
        print(error.code, len(ws.history), ws.resolve("Slab"), flush=True)
def room(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
room(10)
fails(lambda: ws.rename("Slab", "Never"))
room(2000)
ws.rename("Slab", "Stone")
ws.save(sys.argv[2])
ws.rename("Tile", "Brick")
fails(lambda: ws.comment("Slab", "long " * 1000))
room(200)
fails(lambda: ws.save(sys.argv[2]))
room(2000)
ws.rename("Words", "Text")
os._exit(0)
"""
    with child(own_home, code, traps, tmp_path / "work.jarlab") as process:
        assert process.stdout.read().splitlines() == [
            "WRITE_FAILED 0 app.Slab",
            *["WRITE_FAILED 2 app.Stone"] * 2,
        ]
    ws = reopened(tmp_path / "work.jarlab", 2)
    assert len(ws.history) == 1
    ws.recover()
    assert {"app.Stone", "app.Brick", "app.Text"} < set(ws.classes.name)
    assert not ws.snapshot.comments


def test_recovery_keeps_authors_times_and_what_was_undone(ws, traps, own_home, tmp_path):
    ws.rename("Slab", "Stone")
    ws.rename("Tile", "Undone")
    ws.undo()
    ws.comment("Tile", "kept")
    history, tables = ws.history, rows(ws)
    ws.close()
    for _ in range(2):
        with reopened(traps, 2) as again:
            assert again.recover().summary == "Recovered 2 unsaved edits"
            assert again.history.equals(history)
            assert rows(again) == tables
            assert len(journals(own_home)) == 1
    with quietly(shutil.copy(traps, tmp_path / "moved.jar")) as moved:
        moved.recover()
        assert rows(moved) == tables
        moved.save(tmp_path / "work.jarlab")
    assert not list((own_home / "data" / "journals").iterdir())
    assert quietly(traps).recover().summary == "There are no unsaved edits to recover"


def test_a_torn_last_line_costs_nothing_and_a_damaged_one_is_kept(ws, traps, own_home):
    for name in ("Slab", "Tile", "Words"):
        ws.rename(name, f"{name}2")
    ws.close()
    [journal] = journals(own_home)
    journal.write_bytes(journal.read_bytes() + b'{"keep":3,"add":[{"id":4,"summary":"\xc3')
    with reopened(traps, 3) as again:
        assert not again.recover().notices
        again.comment("Slab", "one")
        again.comment("Slab", "two")
    [journal] = journals(own_home)
    journal.write_bytes(journal.read_bytes().replace(b'{"keep":3', b'\0\0keep":3'))
    again = reopened(traps, 3)
    assert "line 3 is damaged" in again.recover().notices[0]
    assert b"two" in journal.with_suffix(".damaged").read_bytes()


def test_two_workspaces_on_one_archive_lose_nothing(traps, own_home):
    one, two = quietly(traps), quietly(traps)
    one.rename("Slab", "Stone")
    one.rename("Shape#area", "size")
    quietly(traps)
    two.rename("Shape#area", "size")
    two.rename("Slab#weight", "mass")
    one.close()
    two.close()
    ws = reopened(traps, 4)
    ws.rename("Words", "Stone")
    ws.rename("Tile", "Brick")
    older = min(journals(own_home), key=lambda path: b"app.Slab to" not in path.read_bytes())
    os.utime(older, (0, 0))
    assert "recover again" in ws.recover().notices[0]
    assert refused(ws, ws.recover, "no longer fits").code == "EDIT_IN_THE_WAY"
    ws.revert(1)
    ws.recover()
    assert (ws.resolve("Slab#weight"), ws.resolve("Tile#area")) == ("app.Stone.mass()I", "app.Stone.size()I")
    assert ws.resolve("Tile") == "app.Brick"
    assert len(journals(own_home)) == 1


def test_edits_to_another_version_or_from_a_newer_jarlab_are_kept_but_not_applied(ws, traps, own_home):
    ws.rename("Slab", "Stone")
    ws.close()
    [journal] = journals(own_home)
    make_traps(traps, debug=False)
    with pytest.warns(UserWarning, match="has changed since the unsaved edits"):
        changed = jarlab.open(traps)
    assert refused(changed, changed.recover, "has changed").code == "SOURCE_CHANGED"
    written = journal.read_bytes()
    journal.write_bytes(newer := written.replace(b'"version":1', b'"version":2'))
    refused(changed, changed.recover, "version 2")
    assert (changed.discard_unsaved(), journal.read_bytes()) == (0, newer)
    journal.write_bytes(written)
    assert changed.discard_unsaved() == 1
    quietly(traps)


def test_the_journal_is_written_anew_if_it_is_deleted(ws, traps, own_home):
    ws.rename("Slab", "Stone")
    journals(own_home)[0].unlink()
    ws.rename("Tile", "Brick")
    ws.close()
    reopened(traps, 2)
    with pytest.raises(JarlabError, match="closed"):
        ws.rename("Words", "Text")
