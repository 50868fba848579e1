import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import jarlab
from jarlab.analysis.libraries import reference as indexing
from jarlab.analysis.libraries.store import open_store
from tests.support.caches import empty_home, place
from tests.support.downloads import artifact
from tests.support.libraries import CLI, CSV, classes_of, versions_in
from tests.support.programs import make_jar
from tests.support.tools import call

SAMPLE = Path(__file__).parent / "stored" / "version1.sqlite"


@pytest.fixture
def jars():
    return {name: artifact(name).read_bytes() for name in (CLI, CSV)}


@pytest.fixture
def ws(jars, tmp_path, monkeypatch):
    app = make_jar(tmp_path / "app.jar", classes_of(CLI) | classes_of(CSV))
    empty_home(tmp_path / "home", monkeypatch)
    with jarlab.open(app) as workspace:
        yield workspace


@pytest.fixture
def index(tmp_path):
    return tmp_path / "home/jarlab/cache/libraries.sqlite"


def test_the_caches_are_the_default_and_each_file_is_indexed_once(ws, jars, tmp_path, monkeypatch, index):
    opened, open_reference = [], indexing.open_reference
    monkeypatch.setattr(indexing, "open_reference", lambda path: opened.append(path) or open_reference(path))
    assert ws.libraries().empty

    maven = tmp_path / "home/.m2/repository/commons-cli/commons-cli/1.5.0"
    cli = place(maven / "commons-cli-1.5.0.jar", jars[CLI])
    place(maven / "commons-cli-1.5.0-sources.jar", jars[CSV])
    place(tmp_path / "home/.m2/repository/org/robolectric/android-all/14/android-all-14.jar", jars[CSV])
    broken = place(maven / "commons-cli-1.5.0-broken.jar", b"<html>404</html>")
    assert versions_in(ws.libraries()) == {"commons-cli": ["1.5.0"]}

    gradle = tmp_path / "home/.gradle/caches/modules-2/files-2.1/org.apache.commons/commons-csv/1.8"
    csv = place(gradle / "0a1b/commons-csv-1.8.jar", jars[CSV])
    assert versions_in(ws.libraries()) == {"commons-cli": ["1.5.0"], "commons-csv": ["1.8"]}
    assert sorted(opened) == sorted([cli, broken, csv])

    csv.unlink()
    make_jar(cli, {"empty": ""})
    assert ws.libraries().empty
    assert opened[3:] == [cli]
    with closing(sqlite3.connect(index)) as database:
        assert database.execute("select count(*) from archives").fetchone() == (2,)


def test_a_tool_does_not_look_into_caches_outside_the_fence(ws, jars, tmp_path, monkeypatch):
    place(tmp_path / "home/.m2/repository/commons-cli/commons-cli/1.5.0/commons-cli-1.5.0.jar", jars[CLI])
    assert call("identify_libraries")["libraries"][0]["artifact"] == "commons-cli"

    monkeypatch.setenv("JARLAB_ALLOW", str(tmp_path / "allowed"))

    assert call("identify_libraries")["libraries"] == []
    with pytest.raises(jarlab.JarlabError, match="outside JARLAB_ALLOW"):
        call("identify_libraries", reference=[str(tmp_path / "home")])
    assert len(ws.libraries(tmp_path / "home")) == 1
    with pytest.raises(jarlab.JarlabError, match="outside JARLAB_ALLOW"):
        call("identify_libraries")


def test_a_bad_reference_is_named(ws, jars, tmp_path):
    broken = place(tmp_path / "jars/broken.jar", jars[CLI][:2000])
    (tmp_path / "empty").mkdir()
    for bad, code, words in (
        (tmp_path / "missing", "FILE_NOT_FOUND", "missing"),
        (tmp_path / "empty", "INVALID_PARAMS", "holds no jar"),
        (broken, "BAD_ARCHIVE", "broken.jar is a truncated zip"),
        ("commons-cli:commons-cli", "INVALID_PARAMS", "lack a version"),
        ("", "INVALID_PARAMS", "not a path"),
        (5, "INVALID_PARAMS", "reference holds a value of type int"),
    ):
        with pytest.raises(jarlab.JarlabError, match=words) as raised:
            ws.libraries(bad)
        assert raised.value.code == code

    place(tmp_path / "jars/cli.jar", jars[CLI])
    with pytest.warns(UserWarning, match="broken.jar is left out of the reference"):
        assert versions_in(ws.libraries(tmp_path / "jars")) == {"commons-cli": ["1.5.0"]}


def test_the_stored_sample_opens(ws, index):
    shutil.copy(SAMPLE, place(index))
    with open_store() as store:
        entry = store.entry(Path("/jars/meter-1.0.jar"))
        assert (entry.artifact, entry.version) == ("meter", "1.0")
        assert store.class_names(entry) == ["acme.meter.Meter"]
        assert set(store.coarse(entry).classes) == {0}


def test_a_newer_or_damaged_index_is_refused_untouched(ws, index):
    shutil.copy(SAMPLE, place(index))
    with closing(sqlite3.connect(index, isolation_level=None)) as database:
        database.execute("update format set version = 2")
    for data, words in ((index.read_bytes(), "version 2"), (b"no database" * 100, "delete it")):
        index.write_bytes(data)
        with pytest.raises(jarlab.JarlabError, match=words):
            ws.libraries()
        assert index.read_bytes() == data
        assert ws.libraries([]).empty
