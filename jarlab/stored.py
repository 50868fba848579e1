"""What jarlab keeps on disk for later releases to read: each format's name and version, and their check."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from jarlab.errors import Unsupported


class Format(NamedTuple):
    name: str
    version: int
    """The one that is written, and the latest that is read."""

    @property
    def stamp(self) -> dict[str, Any]:
        return {"format": self.name, "version": self.version}

    def check(self, fields: object, place: object) -> None:
        """Refuse what a later jarlab wrote at `place`.

        Fields with no such stamp raise `ValueError`, which each store reports as it does other damage.
        """
        if not isinstance(fields, Mapping) or fields.get("format") != self.name:
            raise ValueError(f'"format" is not "{self.name}"')
        version = fields.get("version")
        if type(version) is not int or version < 1:
            raise ValueError(f'"version" is {"missing" if version is None else "not a whole number from 1"}')
        if version > self.version:
            raise Unsupported(
                f"{place} is in version {version} of its format, and this jarlab reads up to {self.version}.",
                "Upgrade jarlab. Nothing was changed.",
            )


WORKSPACE = Format("jarlab workspace", 1)
JOURNAL = Format("jarlab journal", 1)
CORPUS = Format("jarlab corpus", 1)
LIBRARY_INDEX = Format("jarlab library index", 1)
SOURCE_CATALOG = Format("jarlab source catalog", 1)
SOURCE_INDEX = Format("jarlab source index", 1)
SOURCE_VECTORS = Format("jarlab source vectors", 1)
RULES = Format("jarlab rules", 1)
