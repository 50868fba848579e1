"""What kind of thing an archive's entry is."""

from __future__ import annotations

from typing import Literal

from jarlab.errors import BadArchive, LimitExceeded
from jarlab.formats.containers.detect import ARCHIVE_SUFFIXES
from jarlab.formats.text import as_text
from jarlab.index.archive import Archive, Location

Kind = Literal["class", "dex", "source", "text", "binary", "archive"]

_SUFFIXES: dict[Kind, str] = {
    "class": "class class/",
    "dex": "dex",
    "source": "java kt kts scala groovy clj cljc cljs aidl",
    "archive": " ".join(suffix[1:] for suffix in ARCHIVE_SUFFIXES),
    "text": "xml properties txt mf sf json yml yaml md html htm css js sql xsd dtd csv svg proto toml",
    "binary": "png jpg jpeg gif webp ico so dll dylib jnilib exe gz arsc rsa dsa ec ttf otf woff woff2",
}
_KIND_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_LARGEST_TO_SNIFF = 4 << 20


def listed_entries(archive: Archive) -> list[Location]:
    """All but the folders."""
    container = archive.container
    return [
        Location(archive, position)
        for position, name in enumerate(container.names)
        if container.sizes[position] or not name.endswith("/")
    ]


def entry_kind(location: Location) -> Kind:
    """By its suffix, and by its content where the suffix says nothing."""
    if location.archive.is_loose_class:
        return "class"
    if location.archive.is_loose_dex:
        return "dex"
    if kind := _KIND_BY_SUFFIX.get(location.name.rpartition(".")[2].lower()):
        return kind
    try:
        return "text" if location.size <= _LARGEST_TO_SNIFF and as_text(location.read()) else "binary"
    except (BadArchive, LimitExceeded):
        return "binary"
