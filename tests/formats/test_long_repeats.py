"""Each of these once took time that grew with the square of its length: minutes at this size."""

import pytest

import jarlab
from jarlab.editing.patching.errors import PatchRefused
from jarlab.editing.patching.listing import is_listing, read_listing
from jarlab.formats.mappings import BadMappings, parse_mappings

MANY = 1_000_000


def test_a_query_with_comments_that_never_close(tmp_path):
    with jarlab.open(tmp_path) as ws, pytest.raises(jarlab.JarlabError, match="unterminated"):
        ws.sql("select offset " + "/* " * (MANY // 4))


@pytest.mark.parametrize(("start", "piece"), [("", "/* "), ('"', '\\"')])
def test_a_body_with_comments_or_texts_that_never_close(start, piece):
    assert is_listing("iconst_0\n" + start + piece * MANY)


@pytest.mark.parametrize(("start", "piece"), [("ldc ", "1"), ("ldc methodtype ", "L")])
def test_a_listing_with_an_endless_constant(start, piece):
    with pytest.raises(PatchRefused, match=r"Expected a constant|is not a descriptor"):
        read_listing(start + piece * MANY + "x")


@pytest.mark.parametrize(
    "start", ["", "a -> b:\n", "a -> b:\n int a -> b\n", "a -> b:\n void a() -> b\n", "v1\ta\tb\n"]
)
def test_a_mapping_that_is_mostly_comments(start):
    end = "CLASS\tc\td" if start.startswith("v1") else "c -> d:"

    assert parse_mappings(start + "#\n" * (MANY // 4) + end).classes[-1].names == ("c", "d")


@pytest.mark.parametrize(
    ("start", "piece", "end", "cause"),
    [
        ("CLASS a\n METHOD a ()V\n", "  ARG 1\n", "", "so many parameters"),
        ("c ", "a.", "a = b", "so long a name"),
    ],
)
def test_a_mapping_that_no_class_file_could_fit(start, piece, end, cause):
    with pytest.raises(BadMappings, match=cause):
        parse_mappings(start + piece * MANY + end)
