"""Entries that overlap or lie about their size meet the limits together, before the work is done."""

import tracemalloc

import pytest

import jarlab
from tests.support import bombs
from tests.support.bombs import MEGABYTE


def opened(tmp_path, data):
    (tmp_path / "a.jar").write_bytes(data)
    return jarlab.open(tmp_path / "a.jar")


@pytest.mark.parametrize("suffix", [".class", ".bin"])
def test_undeclared_bytes_have_one_bound(tmp_path, monkeypatch, suffix):
    monkeypatch.setenv("JARLAB_MAX_ENTRY_SIZE", "14M")
    names = [f"C{number}{suffix}" for number in range(20)]
    ws = opened(tmp_path, bombs.sharing(bombs.zeros(1), 1, names))
    refused = [row.entry for row in ws.problems.itertuples() if "JARLAB_MAX_ENTRY_SIZE" in row.message]
    assert set(refused) == set(names[3:])
    assert [len(ws.read(name)) for name in names[:3] * 2] == [MEGABYTE] * 6


def test_entries_that_share_too_much_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("JARLAB_MAX_TOTAL_SIZE", "100K")
    assert len(opened(tmp_path, bombs.sharing(bombs.zeros(4), 0, "abc")).entries) == 3
    with pytest.raises(jarlab.JarlabError, match=r"overlap of the entries of a\.jar.*JARLAB_MAX_TOTAL_SIZE"):
        opened(tmp_path, bombs.sharing(bombs.zeros(4), 0, map(str, range(100))))


def test_resources_that_declare_too_much_are_not_read(tmp_path, monkeypatch):
    monkeypatch.setenv("JARLAB_MAX_TOTAL_SIZE", "2M")
    # Reading one would find that its checksum is wrong.
    assert set(opened(tmp_path, bombs.sharing(bombs.zeros(1), MEGABYTE, "ab")).problems.code) == {"BAD_CRC"}
    ws = opened(tmp_path, bombs.sharing(bombs.zeros(1), MEGABYTE, "abc"))
    assert list(ws.problems.code) == ["LIMIT_EXCEEDED"]


def test_entries_are_counted_before_they_are_listed(tmp_path, monkeypatch):
    monkeypatch.setenv("JARLAB_MAX_ENTRIES", "1000")
    opened(tmp_path, bombs.sharing(b"", 0, "a"))
    tracemalloc.start()
    try:
        with pytest.raises(jarlab.JarlabError, match="JARLAB_MAX_ENTRIES"):
            opened(tmp_path, bombs.crowded(100))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3 * 47 * 100_000  # A record has 47 bytes, and its objects several times as many.
