"""One POM file, without what it inherits."""

from __future__ import annotations

import html
import re
from pathlib import Path
from xml.etree.ElementTree import ParseError

from jgo.maven import POM

from jarlab.errors import BadArchive
from jarlab.formats.text import decode
from jarlab.maven.coordinates import Coordinates


class Pom(POM):
    heir: Pom | None = None
    """The child for whose sake this parent was read. Built-in properties describe the child."""

    @staticmethod
    def read(path: Path) -> Pom:
        return Pom.parse(path.read_bytes(), str(path))

    @staticmethod
    def parse(data: bytes, name: str) -> Pom:
        # Maven's parser knows HTML's entities, and old POMs spell their developers' names with them.
        text = re.sub(r"&\w+;", lambda entity: html.escape(html.unescape(entity[0])), decode(data))
        try:
            return Pom(text.strip())
        except (ParseError, RecursionError) as error:
            raise BadArchive(f"{name} is not a readable POM: {error}.", "Replace or delete it.") from error

    @property
    def packaging(self) -> str:
        return self.value("packaging") or "jar"

    @property
    def properties(self) -> dict[str, str]:
        return (self.heir or self).built_in_properties | super().properties

    @property
    def built_in_properties(self) -> dict[str, str]:
        """Those that jgo leaves out."""
        built_in: dict[str, str | None] = {}
        for field, value in {"groupId": self.groupId, "version": self.version}.items():
            inherited = self.value(f"parent/{field}")
            built_in |= {field: value, f"pom.{field}": value}
            built_in |= {f"parent.{field}": inherited, f"project.parent.{field}": inherited}
        return {name: value for name, value in built_in.items() if value}

    def value(self, path: str) -> str | None:
        """jgo asserts that an element stands once; a file from an archive may repeat it."""
        return next(iter(self.values(path)), None)

    def coordinates_at(self, path: str) -> Coordinates:
        """What the element at `path` names. Parts that it leaves out are empty."""
        return Coordinates(
            *(self.value(f"{path}/{key}") or "" for key in ("groupId", "artifactId", "version"))
        )

    def relocation(self, old: Coordinates) -> Coordinates | None:
        """The artifact's new name, if this POM only says that it has moved."""
        named = self.coordinates_at("distributionManagement/relocation")
        new = Coordinates(*(moved or kept for moved, kept in zip(named, old, strict=True)))
        return None if new == old else new
