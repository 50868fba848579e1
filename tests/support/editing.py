"""A program full of traps for renaming, and the checks that every edited workspace must pass."""

import functools
import tempfile
from pathlib import Path

import pytest

import jarlab
from tests.support.programs import JAVA_SOURCES, files_of, java, javac, make_jar

TABLES = ("classes", "methods", "fields", "calls", "field_refs", "type_refs", "strings", "annotations")
# These tell of the archive's entry, which an edit leaves as it is.
_OF_THE_ENTRY = ["archive", "entry", "size"]


@functools.cache
def _entries(debug):
    with tempfile.TemporaryDirectory() as folder:
        classes = files_of(javac(JAVA_SOURCES / "renaming", Path(folder), "-g" if debug else "-g:none"))
    return {**classes, "beans.xml": b'<bean class="app.Words"/>'}


def make_traps(path, *, debug=True, without=()):
    return make_jar(path, {name: data for name, data in _entries(debug).items() if name not in without})


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """No other test's journals, and no workspace left open."""
    monkeypatch.setattr("jarlab.settings.data_dir", lambda: tmp_path / "home" / "data")
    before = jarlab.workspaces()
    yield tmp_path / "home"
    for workspace in set(jarlab.workspaces()) - set(before):
        workspace.close()


@pytest.fixture
def traps(tmp_path, own_home):
    return make_traps(tmp_path / "traps.jar")


@pytest.fixture
def ws(traps):
    return jarlab.open(traps)


@functools.cache
def original_output():
    with tempfile.TemporaryDirectory() as folder:
        return java("-cp", make_traps(Path(folder, "traps.jar")), "app.Main")


def rows(ws):
    """Every table, in a form that compares well."""
    frames = {name: getattr(ws, name).drop(columns=_OF_THE_ENTRY, errors="ignore") for name in TABLES}
    return {name: sorted(map(repr, frame.to_numpy().tolist())) for name, frame in frames.items()}


def export(ws):
    """The exported jar, once a fresh scan of it has given the workspace's own tables."""
    path = Path(ws.snapshot.archives[0].path).with_name("exported.jar")
    path.unlink(missing_ok=True)
    ws.export_jar(path)
    with jarlab.open(path) as scanned:
        assert rows(ws) == rows(scanned)
    return path


def assert_runs_as_before(ws):
    assert java("-cp", export(ws), ws.resolve("app.Main")) == original_output()


def refused(ws, action, match):
    """The error, once it is clear that nothing changed."""
    before = ws.snapshot, len(ws.history)
    with pytest.raises(jarlab.JarlabError, match=match) as raised:
        action()
    assert (ws.snapshot, len(ws.history)) == before
    return raised.value
