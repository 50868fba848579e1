"""From a file to its mappings."""

from __future__ import annotations

import os
from pathlib import Path

from jarlab import settings
from jarlab.errors import FileNotFound
from jarlab.formats.binary import describe
from jarlab.formats.collector import collector_paused
from jarlab.formats.containers import Container
from jarlab.formats.containers.blob import FileBlob
from jarlab.formats.containers.detect import open_container
from jarlab.formats.containers.files import Directory
from jarlab.formats.mappings.catalog import CATALOG, FORMATS, detect
from jarlab.formats.mappings.model import BadMappings, Mappings
from jarlab.formats.mappings.parsing import Malformed, Parser
from jarlab.formats.text import as_text, split_lines

_KNOWN = f"The formats are {', '.join(FORMATS)}."
_ENIGMA_SUFFIX = ".mapping"
# As Yarn's jars and Forge's zips hold them.
_PACKED_NAMES = ("mappings/mappings.tiny", "config/joined.tsrg")


def read_mappings(path: str | os.PathLike[str]) -> Mappings:
    """From a file in any format, a folder of Enigma files, or a zip of either."""
    path = Path(path).expanduser()
    if not path.exists():
        raise FileNotFound(f"There is no file {path.absolute()}.", "Give the path of a mapping file.")
    if path.is_dir():
        return _read_container(Directory(path, path.name))
    blob = FileBlob(path)
    try:
        if blob.read(0, 4) == b"PK\3\4":
            return _read_container(open_container(blob, path.name, path.name))
        settings.ENTRY_SIZE.check(blob.size, path.name)
        return parse_mappings(_text(blob.read(0, blob.size), path.name), path.name)
    finally:
        blob.close()


def parse_mappings(text: str, label: str = "The mapping") -> Mappings:
    lines = split_lines(text)
    name = detect(lines)
    if name is None:
        raise BadMappings(f"{label} is empty, or holds only comments.", _KNOWN)
    parser = Parser(Mappings(format=name))
    _parse(parser, lines, label)
    return parser.mappings


def _read_container(container: Container) -> Mappings:
    for name in _PACKED_NAMES:
        if (index := container.find(name)) is not None:
            label = f"{container.label}!{name}"
            return parse_mappings(_text(container.read(index), label), label)
    parser = Parser(Mappings(format="Enigma"))
    for index, name in enumerate(container.names):
        if name.endswith(_ENIGMA_SUFFIX) and not name.rpartition("/")[2].startswith("._"):
            _parse(parser, split_lines(_text(container.read(index), name)), name)
    if not parser.mappings.classes:
        raise BadMappings(
            f"{container.label} holds no Enigma files (*{_ENIGMA_SUFFIX}), and no {_PACKED_NAMES[0]}.",
            "Give the mapping file itself.",
        )
    return parser.mappings


def _text(data: bytes, label: str) -> str:
    text = as_text(data)
    if text is None:
        raise BadMappings(f"{label} is {describe(data)}, not a mapping file.", _KNOWN)
    return text.content.rstrip("\x1a")


@collector_paused()
def _parse(parser: Parser, lines: list[str], label: str) -> None:
    name = parser.mappings.format
    try:
        CATALOG[name].read(parser, lines)
    except Malformed as error:
        line = lines[parser.number - 1]
        shown = repr(line if len(line) <= 120 else line[:120] + "…")
        understood = len(parser.mappings.classes) > 1 or CATALOG[name].opening
        raise BadMappings(
            f"{label}, line {parser.number}: {error}. The line is {shown}.",
            f"The file was read as {name}." if understood else f"Is this a mapping file? {_KNOWN}",
        ) from None
