"""Configuration files, and the listed classes that they name."""

from __future__ import annotations

import re
from collections import defaultdict
from contextlib import suppress
from functools import cached_property

from jarlab.analysis.reach.remembering import remembered
from jarlab.errors import BadArchive, LimitExceeded
from jarlab.formats.properties import properties
from jarlab.formats.text import decode
from jarlab.index.archive import Location
from jarlab.index.snapshot import Snapshot
from jarlab.sources.dex_classes import current_name

_CONFIGURATION = (
    ".xml",
    ".properties",
    ".imports",
    ".factories",
    ".handlers",
    ".yml",
    ".yaml",
    ".conf",
    ".ini",
)
_ROOT = re.compile(r"^(?:BOOT-INF|WEB-INF)/classes/")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|(?<![^\r\n])[ \t]*+[#!][^\r\n]*", re.DOTALL)
_WORD = re.compile(r"[\w$.]+")
_LARGEST = 4 << 20


def resources(snapshot: Snapshot) -> Resources:
    return snapshot.cached("configuration files", lambda: Resources(snapshot))


class Resources:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @cached_property
    def files(self) -> dict[str, list[Location]]:
        """By the path that a class loader takes."""
        found = defaultdict(list)
        for archive in self._snapshot.archives:
            for position, name in enumerate(archive.container.names):
                if name.endswith(_CONFIGURATION) and "META-INF/maven/" not in name:
                    found[_ROOT.sub("", name)].append(Location(archive, position))
        return dict(found)

    @cached_property
    def factories(self) -> dict[str, list[str]]:
        """Spring's lists of classes, by the interface or annotation that asks for them."""
        found: dict[str, list[str]] = defaultdict(list)
        for text in self._texts("META-INF/spring.factories"):
            for key, value, _ in properties(text):
                found[current_name(self._snapshot, key)] += self._listed(value)
        for path in self.files:
            if match := re.fullmatch(r"META-INF/spring/([^/]+)\.imports", path):
                found[match[1]] += self.classes(path)
        return dict(found)

    @remembered
    def classes(self, path: str) -> list[str]:
        """Those that the files at a path name."""
        return self._listed("\n".join(_COMMENT.sub("", text) for text in self._texts(path)))

    def _listed(self, text: str) -> list[str]:
        names = (
            current_name(self._snapshot, word) for word in dict.fromkeys(_WORD.findall(text)) if "." in word
        )
        # Spring also takes `Outer.Inner` for `Outer$Inner`.
        spellings = (one for name in names for one in (name, "$".join(name.rsplit(".", 1))))
        return [name for name in spellings if name in self._snapshot.facts.class_rows]

    def _texts(self, path: str) -> list[str]:
        found = []
        for location in self.files.get(path, ()):
            with suppress(BadArchive, LimitExceeded):
                found.append(decode(location.read()) if location.size <= _LARGEST else "")
        return found
