"""The project's build file, and the dependencies that generated code needs in it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from jarlab import sandbox
from jarlab.kit.generating.files import Generated
from jarlab.kit.generating.templates import Templates
from jarlab.kit.saved_text import Edit, SavedText

# The one line that lets a generator change a POM.
MARKER = "<!-- jarlab's generators add dependencies above this line. Remove it to stop them. -->"
_FILES = ("pom.xml", "build.gradle.kts", "build.gradle")
_COMMENT = re.compile(r"<!--.*?-->|<(dependencyManagement|exclusions)>.*?</\1>|^\s*//[^\n]*", re.S | re.M)
_BOOT_VERSION = re.compile(
    r"""spring-boot-starter-parent</artifactId>\s*<version>(\d+)|"""
    r"""springframework\.boot["')]+ version ["'](\d+)"""
)


class Dependency(NamedTuple):
    group: str
    artifact: str
    scope: str = ""

    @property
    def coordinates(self) -> str:
        return f"{self.group}:{self.artifact}"


def starter(name: str, scope: str = "") -> Dependency:
    return Dependency("org.springframework.boot", f"spring-boot-starter-{name}", scope)


WEB, JPA, VALIDATION = starter("web"), starter("data-jpa"), starter("validation")
TESTING, H2 = starter("test", "test"), Dependency("com.h2database", "h2", "runtime")
BASE = (WEB, JPA, VALIDATION, H2, TESTING)


class Build:
    def __init__(self, folder: Path | None) -> None:
        paths = [folder / name for name in _FILES if (folder / name).exists()] if folder else []
        self.exists = bool(paths)
        self.gradle = self.exists and paths[0].name != "pom.xml"
        self._file = SavedText.read(sandbox.in_force().read(paths[0])) if paths else None

    def start(self, templates: Templates, group: str, artifact: str) -> None:
        text = templates.render("pom.xml", group=group, artifact=artifact, marker=MARKER)
        self._file = SavedText(text)

    def with_dependencies(
        self, templates: Templates, needed: list[Dependency]
    ) -> tuple[Generated | None, list[Dependency]]:
        """The POM, where it changes, and the dependencies that are left for the user to add."""
        assert self._file
        stated = set(re.findall(r"[\w.-]+", _COMMENT.sub("", self._file.text)))
        missing = [each for each in needed if each.artifact not in stated]
        at = self._file.data.find(MARKER.encode())
        if not missing or at < 0 or self.gradle:
            return None, missing
        added = "".join(templates.render("dependency.xml", dependency=each) + " " * 8 for each in missing)
        text = self._file.edited([Edit(at, at, added)])
        return Generated("pom.xml", text, self._file.encoded(text), "replace"), []

    def warnings(self) -> list[str]:
        found = _BOOT_VERSION.search(self._file.text) if self._file else None
        if found and (major := found[1] or found[2]) != "3":
            return [f"The project uses Spring Boot {major}, and this code is written for 3."]
        return []
