import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest

import jarlab
from jarlab.errors import JarlabError
from tests.support.editing import make_traps, refused, rows
from tests.support.programs import make_jar


@pytest.fixture
def saved(ws, tmp_path):
    ws.rename({"Square": "Box", "Shape#area": "größe", ("Main#sum", 0): "start"})
    ws.comment("Box", "two\nlines \ud800")
    ws.revert(ws.rename("Slab", "Stone").id)
    return ws.save(tmp_path / "work" / "work.jarlab")


def test_a_saved_file_moves_with_its_inputs(ws, saved, traps, tmp_path):
    text = saved.read_text("utf-8")
    assert json.loads(text)["inputs"] == [
        {"path": "../traps.jar", "sha256": sha256(traps.read_bytes()).hexdigest()}
    ]
    assert '\n        ["lib.Shape", "area", "()I", "größe"]' in text
    shutil.copytree(saved.parent, tmp_path / "there" / "work")
    shutil.copy(traps, tmp_path / "there")
    for opening in (jarlab.load, jarlab.open):
        loaded = opening(tmp_path / "there" / "work" / "work.jarlab")
        assert loaded.snapshot.archives[0].path.parent.name == "there"
        assert loaded.outline("Square") == ws.outline("Box")
        assert rows(loaded) == rows(ws)
        assert loaded.history.equals(ws.history)
    assert loaded.save(tmp_path / "there" / "work" / "again.jarlab").read_text("utf-8") == text
    loaded.undo(4)
    assert "app.Square" in set(loaded.classes.name)


def test_a_changed_or_missing_input_is_named(saved, traps, tmp_path):
    moved = traps.rename(tmp_path / "moved.jar")
    with pytest.raises(JarlabError, match=r"missing.*traps\.jar"):
        jarlab.load(saved)
    assert jarlab.load(saved, source=moved).resolve("Square") == "app.Box"
    make_traps(traps, debug=False)
    with pytest.raises(JarlabError, match=r"traps\.jar .* has changed") as raised:
        jarlab.load(saved)
    assert raised.value.code == "SOURCE_CHANGED"


def test_directories_nested_archives_and_libraries_are_saved(traps, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(traps, "classes", "zip")
    make_jar(tmp_path / "outer.zip", {"in/traps.jar": traps.read_bytes()})
    ws = jarlab.open(["classes", "outer.zip!in/traps.jar", "classes"], libs=["traps.jar"], release=11)
    monkeypatch.chdir("classes")
    ws.rename("Slab", "Stone")
    loaded = jarlab.load(ws.save("work.jarlab"))
    assert loaded.class_copies.equals(ws.class_copies)
    assert (loaded.snapshot.classpath.libs[0].path, loaded.snapshot.classpath.release) == (traps, 11)
    Path("app/Tile.class").unlink()
    with pytest.raises(JarlabError, match=r"classes \(its .* has changed"):
        jarlab.load("work.jarlab")


def test_saving_replaces_only_earlier_states_of_the_same_work(ws, saved, traps, tmp_path):
    notes, link = tmp_path / "notes.txt", tmp_path / "link"
    notes.write_text("mine")
    link.hardlink_to(traps)
    for path in (traps, link):
        refused(ws, lambda: ws.save(path, overwrite=True), "is an input")  # noqa: B023
    refused(ws, lambda: ws.save(notes), "not a saved workspace")
    refused(ws, lambda: ws.save(tmp_path), "not a plain file")
    refused(ws, lambda: ws.save(""), "not a path")
    assert notes.read_text() == "mine"
    other = jarlab.load(saved)
    other.undo()
    other.rename("Tile", "Brick")
    other.save(saved)
    ws.rename("Words", "Text")
    refused(ws, lambda: ws.save(saved), "holds edits that this workspace lacks")
    assert jarlab.load(ws.save(saved, overwrite=True)).resolve("Words") == "app.Text"


def test_a_newer_format_is_refused_and_left_untouched(ws, saved):
    newer = saved.read_bytes().replace(b'"version": 1', b'"version": 2')
    saved.write_bytes(newer)
    for action in (lambda: jarlab.load(saved), lambda: ws.save(saved, overwrite=True)):
        assert refused(ws, action, "version 2").code == "UNSUPPORTED"
    assert saved.read_bytes() == newer


def test_a_file_that_an_editor_saved_again_loads(ws, saved):
    saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n"))
    assert rows(jarlab.open(saved)) == rows(ws)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"history": [', '<<<<<<< ours\n"history": [', "line 10 is not JSON"),
        ('"method": "comment"', '"method": "export_jar"', "no kind of edit"),
        ('"text":', '"a=print(1),b":', "not a word"),
        ('"app.Box"]', '"../Box"]', "cannot be the name"),
        ('"app.Box"]', '"app.Tile"]', "app.Tile to 2 things"),
        ('"()I", "größe"', '"()I", "perimeter"', "to 2 things"),
        ('["app.Square", "app.Box"]', '["app.Round", "app.Box"]', "do not hold"),
        ('["app.Square", "app.Box"]', '["app.Square"]', "entry 1 of the history: a row"),
        ('"id": 2', '"id": 1', "not above"),
        ('"edit_id": 3', '"edit_id": 9', "reverts no earlier"),
        ('"time": "2', '"time": "x', "not an ISO"),
        ('"comments": [', '"patches": [["app.Tile", "AAAA"]], "comments": [', "damaged"),
    ],
)
def test_a_damaged_file_says_what_is_wrong(saved, old, new, reason):
    text = saved.read_text("utf-8")
    assert old in text
    saved.write_text(text.replace(old, new), "utf-8")
    with pytest.raises(JarlabError, match=reason) as raised:
        jarlab.load(saved)
    assert raised.value.code == "BAD_SAVED_FILE"


def test_a_lone_surrogate_in_a_saved_name_is_spelled_as_rename_spells_it(ws, tmp_path):
    ws.rename("app.Square", "app.Box")
    saved = ws.save(tmp_path / "work.jarlab")
    saved.write_text(saved.read_text("utf-8").replace("app.Box", r"app.\ud800"), "utf-8")
    loaded = jarlab.load(saved)

    assert r"app.\ud800" in set(loaded.classes.name)
    assert loaded.snapshot.names.class_name("app.Square") == r"app.\ud800"


def test_an_archive_is_not_a_saved_file(traps):
    with pytest.raises(JarlabError, match=r"jarlab\.open an archive"):
        jarlab.load(traps)


def test_an_exported_jar_does_not_take_the_place_of_saved_work_or_of_another_file(ws, tmp_path):
    ws.rename("Square", "Box")
    saved, notes = ws.save(tmp_path / "work.jarlab"), tmp_path / "mapping.txt"
    notes.write_text("a -> b:\n")
    refused(ws, lambda: ws.export_jar(saved), "is a saved workspace")
    refused(ws, lambda: ws.export_jar(notes), "is no jar")
    assert len(jarlab.load(saved).history) == 1
    assert notes.read_text() == "a -> b:\n"
    ws.export_jar(notes, overwrite=True)
    assert ws.export_jar(notes).read_bytes().startswith(b"PK")
