"""Files that version 1 of each format wrote. Every later jarlab must read them."""

import shutil
from pathlib import Path

import pytest

import jarlab
from jarlab.editing.storage.inputs import Inputs
from jarlab.editing.storage.places import journal_folder, journal_prefix
from jarlab.index.classpath import ClassPath
from tests.support.downloads import COMMONS_LANG, artifact

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def library(tmp_path, own_home):
    return shutil.copy(artifact(COMMONS_LANG), tmp_path / "library.jar")


def assert_holds_the_sample(ws):
    assert list(ws.history.kind) == ["rename", "comment", "return_constant", "rename", "revert"]
    assert list(ws.history.author) == ["analyst", "an-agent", "analyst", "analyst", "analyst"]
    assert "isLatin(char letter)" in ws.outline("Letters")
    assert "Always true now" in ws.outline("Letters")
    assert ws.methods.set_index("id").code_size["org.apache.commons.lang3.Letters.isLatin(C)Z"] == 2
    assert ws.resolve("BitField") == "org.apache.commons.lang3.BitField"


def test_saved_workspace(library, tmp_path):
    assert_holds_the_sample(jarlab.load(shutil.copy(STORED / "version1.jarlab", tmp_path)))


def test_journal(library):
    journal_folder().mkdir(parents=True)
    name = f"{journal_prefix(Inputs(ClassPath(library)))}sample.jsonl"
    shutil.copy(STORED / "version1.jsonl", journal_folder() / name)
    with pytest.warns(UserWarning, match="5 unsaved edits"):
        ws = jarlab.open(library)
    ws.recover()
    assert_holds_the_sample(ws)
