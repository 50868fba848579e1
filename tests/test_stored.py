import os
import re
import stat
import sys
from pathlib import Path

import pytest

from jarlab import JarlabError, atomic, stored

needs_modes = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")


def test_the_formats_page_gives_every_format_with_its_version():
    page = (Path(__file__).parent.parent / "docs/formats.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (`jarlab [^|]*) \| (\d+) \|", page)
    listed = {(name, int(version)) for names, version in rows for name in re.findall("`(.*?)`", names)}
    assert listed == {each for each in vars(stored).values() if isinstance(each, stored.Format)}


@pytest.mark.parametrize("version", [None, 0, True, "1", 1.0])
def test_a_version_that_is_no_count_is_damage(version):
    with pytest.raises(ValueError, match="version"):
        stored.CORPUS.check(stored.CORPUS.stamp | {"version": version}, "here")


def test_an_earlier_version_is_read_and_a_later_one_refused():
    second = stored.Format("a", 2)
    second.check({"format": "a", "version": 1}, "here")
    with pytest.raises(JarlabError, match="here is in version 3") as raised:
        second.check({"format": "a", "version": 3}, "here")
    assert raised.value.code == "UNSUPPORTED"


@needs_modes
@pytest.mark.parametrize("mode", [0o600, 0o777])
def test_a_replaced_file_keeps_its_permissions(zoo, tmp_path, mode):
    for write in (zoo.save, zoo.export_jar, zoo.export_mappings):
        path = tmp_path / write.__name__
        path.touch()
        path.chmod(mode)
        write(path, overwrite=True)
        assert stat.S_IMODE(path.stat().st_mode) == mode


def test_a_file_that_may_not_be_written_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # No mode stops root.
    with pytest.raises(JarlabError, match="read-only"):
        atomic.write_bytes(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
