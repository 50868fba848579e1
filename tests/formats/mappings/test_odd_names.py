"""Names that a class file may hold, and that look like a mapping format's own syntax."""

import pytest

from jarlab.errors import Unsupported
from jarlab.formats.mappings import parse_mappings, select, write_mappings


def tiny(*rows):
    return parse_mappings("\n".join(("tiny|2|0|source|target", *rows)).replace("|", "\t"))


@pytest.mark.parametrize(
    ("format", "rows"),
    [
        ("Simple", ["c|a(|B", "|f|I|a|b"]),
        ("JADX", ["c|a|B", "|f|Lx:y;|a|b"]),
        ("JADX", ["c|defpackage/a|B"]),
        ("ProGuard", ["c|a|B", "|f|Lx]y;|a|b"]),
        ("ProGuard", ["c|a|B", "|m|(Lint;)V|a|b"]),
        ("Enigma", ["c|a|ACC:B"]),
        ("TSRG", ["c|CLASS|B"]),
    ],
)
def test_what_would_be_read_as_something_else_is_not_written(format, rows):
    odd = tiny(*rows)

    with pytest.raises(Unsupported, match=f"{format} cannot spell.*TinyV2"):
        write_mappings(odd, format)
    assert parse_mappings(write_mappings(odd, "TinyV2")).classes == odd.classes


def test_enigma_keeps_a_package_that_starts_like_the_outer_class():
    odd = tiny("c|a|Cart", "c|a$b|Cart$in/Item")

    assert select(parse_mappings(write_mappings(odd, "Enigma"))).classes == odd.classes
