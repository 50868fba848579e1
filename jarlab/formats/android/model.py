"""The records that each form of XML and of resource table is read into."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from jarlab.errors import JarlabError

ANDROID_NAMESPACE = "http://schemas.android.com/apk/res/android"
# Android Lint objects to a layout that is 10 deep.
DEEPEST_XML = 200

# The keys of a bag's items that are not attributes (ResTable_map).
FORMAT_KEY, MIN_KEY, MAX_KEY = range(0x01000000, 0x01000003)
QUANTITY_KEYS = dict(
    zip(("other", "zero", "one", "two", "few", "many"), range(0x01000004, 0x0100000A), strict=True)
)


class BadResource(JarlabError):
    """A manifest, a resource, a signature or a native library that cannot be read."""

    code = "BAD_RESOURCE"


class Type(IntEnum):
    """Res_value's `dataType`."""

    NULL = 0
    REFERENCE = 1
    ATTRIBUTE = 2
    STRING = 3
    FLOAT = 4
    DIMENSION = 5
    FRACTION = 6
    DYNAMIC_REFERENCE = 7
    DYNAMIC_ATTRIBUTE = 8
    INT_DEC = 0x10
    INT_HEX = 0x11
    BOOLEAN = 0x12
    ARGB8 = 0x1C
    RGB8 = 0x1D
    ARGB4 = 0x1E
    RGB4 = 0x1F


class Value(NamedTuple):
    type: int
    data: int = 0
    """32 bits, unsigned."""
    text: str = ""
    """A string; or for a reference in source, which has no id yet, `type/name`."""

    @property
    def is_reference(self) -> bool:
        return self.type in (Type.REFERENCE, Type.DYNAMIC_REFERENCE)


class Bag(NamedTuple):
    """An array, a style, a plural or an attribute. A key is a resource id, or a name in source."""

    items: list[tuple[int | str, Value]]
    parent: Value | None = None


class Resource(NamedTuple):
    id: int | None
    """None in source, as in an aar."""
    type: str
    name: str
    config: str
    """Qualifiers as a folder's name spells them, such as `fr-rCA-v21`. Empty for the default."""
    value: Value | Bag


class Table(NamedTuple):
    resources: list[Resource]
    faults: list[str]
    """What was left out."""


class Attribute(NamedTuple):
    namespace: str
    name: str
    """As the file has it, which for an attribute with an id may be a lie."""
    id: int
    value: Value
    raw: str | None = None
    """The text before compiling, where it was kept."""


@dataclass
class Element:
    name: str
    namespace: str = ""
    attributes: list[Attribute] = field(default_factory=list)
    children: list[Element | str] = field(default_factory=list)
    prefixes: dict[str, str] = field(default_factory=dict)
    """By namespace: those declared here."""

    def elements(self, *names: str) -> list[Element]:
        return [child for child in self.children if isinstance(child, Element) and child.name in names]


def check_depth(depth: int) -> None:
    if depth > DEEPEST_XML:
        raise BadResource(f"Its elements are nested more than {DEEPEST_XML} deep.")


def signed(word: int) -> int:
    return word - (word >> 31 << 32)
