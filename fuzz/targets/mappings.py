"""Mapping files in every format. What is read is written in each, and must then read back."""

from fuzz.choosing import choose, stretched
from jarlab.errors import JarlabError, Unsupported
from jarlab.formats.mappings import FORMATS, line_tables, losses, parse_mappings, select, write_mappings
from jarlab.formats.mappings.lines import read_line_table
from jarlab.formats.text import as_text


def seeds():
    from tests.formats.mappings.test_formats import R8, SHOP, THREE

    texts = [write_mappings(parse_mappings(text), name) for text in (SHOP, THREE, R8) for name in FORMATS]
    texts += [
        "PK: p q\nCL: p/a q/B\n",
        "p p.q = r\nc p.q.a = B\n",
        "tsrg2 a b\np/ q/\na b\n\tm ()V n\n\t\tstatic\n",
    ]
    return [text.encode() for text in texts]


def run(data):
    text = as_text(stretched(data))
    mappings = parse_mappings(text.content if text else "")
    name = choose(FORMATS, data)
    losses(mappings, name)
    for table in line_tables(select(mappings, reverse=True)).values():
        _read_back(read_line_table, table)
    selected = select(mappings)
    try:
        written = write_mappings(selected, name)
    except Unsupported as error:
        assert name != "TinyV2" or error.message.endswith((" '.", ' ".')), "it spells all but a last space"
        return
    if _renamed(selected):
        assert _renamed(select(_read_back(parse_mappings, written))) == _renamed(selected), written


def _read_back(read, text):
    try:
        return read(text)
    except JarlabError as error:
        raise AssertionError(f"jarlab wrote what it cannot read: {text!r}") from error


def _renamed(mappings):
    """The classes and methods that get a new name. Every format holds those."""
    names = {owner.names for owner in mappings.classes}
    names |= {(owner.names[0], *method.names) for owner in mappings.classes for method in owner.methods}
    return {one for one in names if one[-2] != one[-1]}
