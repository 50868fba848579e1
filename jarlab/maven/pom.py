"""One POM file, without what it inherits."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from jarlab.errors import BadArchive
from jarlab.formats.markup import Document, Element, Malformed
from jarlab.formats.text import decode
from jarlab.maven.coordinates import Coordinates

# A POM inside an archive is untrusted, and its properties may double in length at each step.
_DEEPEST = 16
_LONGEST_VALUE = 500


def read_pom(path: Path) -> Document:
    return parse_pom(path.read_bytes(), str(path))


def parse_pom(data: bytes, name: str) -> Document:
    try:
        return Document(decode(data), name)
    except Malformed as error:
        raise BadArchive(
            f"{name} is not a readable POM: at line {error.place.line}, {error}.", "Replace or delete it."
        ) from None


def named(element: Element) -> Coordinates:
    """What a `project` or a `parent` is called."""
    group, version = (element.value(tag) or element.value(f"parent/{tag}") for tag in ("groupId", "version"))
    return Coordinates(group, element.value("artifactId"), version)


def relocation(pom: Document, old: Coordinates) -> Coordinates | None:
    """The artifact's new name, if the POM only says that it has moved."""
    said = pom.root.find("distributionManagement/relocation")
    new = Coordinates(*(moved or kept for moved, kept in zip(named(said), old, strict=True))) if said else old
    return None if new == old else new


def expanded(text: str, properties: Mapping[str, str]) -> str:
    """A `${name}` that is not known stays."""
    for _ in range(_DEEPEST if "$" in text else 0):
        text = re.sub(
            r"\$\{([^${}]+)\}",
            lambda name: properties.get(name[1], name[0])[:_LONGEST_VALUE],
            text[:_LONGEST_VALUE],
        )
    return text[:_LONGEST_VALUE]
