"""The name of an artifact, and of its file."""

from __future__ import annotations

import re
from typing import NamedTuple

from jarlab.errors import InvalidParams

# Each part becomes a folder's name, a piece of a URL and an argument of mvn. So it may hold no
# separator and nothing that cmd.exe reads, and cannot be `..`.
_PART = r"[A-Za-z0-9_](?:[A-Za-z0-9_+~-]|\.(?=[A-Za-z0-9_+~-])){0,150}"
_PACKAGINGS = ("jar", "aar", "war", "ear", "zip", "pom", "apk", "jmod")
_SCOPES = ("compile", "provided", "runtime", "system", "test")
_EXAMPLE = "Write group:artifact:version, as in com.google.guava:guava:33.0.0-jre."


class Coordinates(NamedTuple):
    group: str
    artifact: str
    version: str
    classifier: str = ""
    packaging: str = ""
    """Empty for the artifact's main file, whatever its kind."""

    @staticmethod
    def parse(text: str) -> Coordinates:
        """Gradle's `g:a:v[:classifier][@packaging]`, or Maven's `g:a:packaging[:classifier]:v[:scope]`."""
        named, _, packaging = text.strip().partition("@")
        parts = named.split(":")
        if len(parts) > 3 and parts[2] in _PACKAGINGS:
            packaging = parts.pop(2)
            if parts[-1] in _SCOPES:
                parts.pop()
            parts[2:] = reversed(parts[2:])
        if len(parts) == 2:
            raise InvalidParams(f"The coordinates {text!r} lack a version.", _EXAMPLE)
        if len(parts) not in (3, 4):
            raise InvalidParams(f"{text!r} are not Maven coordinates.", _EXAMPLE)
        return Coordinates(*parts)._replace(packaging=packaging).checked()

    @property
    def is_valid(self) -> bool:
        return all(re.fullmatch(_PART, part) for part in (*self[:3], *filter(None, self[3:])))

    def checked(self) -> Coordinates:
        if not self.is_valid:
            raise InvalidParams(f"{str(self)!r} are not valid Maven coordinates.", _EXAMPLE)
        return self

    @property
    def pom(self) -> Coordinates:
        return self._replace(classifier="", packaging="pom")

    @property
    def file_name(self) -> str:
        stem = "-".join(filter(None, (self.artifact, self.version, self.classifier)))
        return f"{stem}.{self.packaging or 'jar'}"

    @property
    def project_folder(self) -> str:
        """Where a Maven repository keeps every version."""
        return f"{self.group.replace('.', '/')}/{self.artifact}"

    @property
    def repository_path(self) -> str:
        return f"{self.project_folder}/{self.version}/{self.file_name}"

    def __str__(self) -> str:
        named = ":".join(self[:4] if self.classifier else self[:3])
        return named if self.packaging in ("", "jar") else f"{named}@{self.packaging}"


def is_coordinates(text: str) -> bool:
    """Whether `text` is meant as coordinates rather than as a path. It may still lack a version."""
    if text.count(":") == 0 or text.lower().endswith(tuple(f".{suffix}" for suffix in _PACKAGINGS)):
        return False
    # With a single letter before the only colon, it is a path on a Windows drive.
    return re.fullmatch(rf"(?!\w:[^:]*$){_PART}(?::{_PART})+(?:@\w+)?", text.strip()) is not None
