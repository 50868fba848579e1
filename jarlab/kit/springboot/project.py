"""The project that a generator adds to: what it has already, and the files that are to join it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from jarlab.errors import Ambiguous, InvalidParams, nearest
from jarlab.kit.generating import names
from jarlab.kit.generating.files import Generated, deliver, java_path
from jarlab.kit.generating.templates import Templates
from jarlab.kit.javasyntax.declarations import Declaration, types
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.springboot.build import BASE, Build, Dependency
from jarlab.kit.walking import files_under
from jarlab.paging import Rows

TEMPLATES = Templates("jarlab.kit.springboot")
MAIN, TEST, RESOURCES = "src/main/java", "src/test/java", "src/main/resources"


class Existing(NamedTuple):
    """A top-level class of the project."""

    path: str
    source: JavaSource
    declaration: Declaration

    @property
    def full_name(self) -> str:
        return self.source.qualified(self.declaration.name)


class Project:
    """Without a folder it is empty, and a tool returns only its own files."""

    def __init__(self, folder: Path | None, package_name: str | None, overwrite: bool) -> None:
        if folder and folder.exists() and not folder.is_dir():
            raise InvalidParams(f"{folder} is a file.", "path is the project's folder, where pom.xml lies.")
        self.folder, self._overwrite, self._package_given = folder, overwrite, bool(package_name)
        self.build = Build(folder)
        if folder and not self.build.exists and (root := _project_around(folder)):
            raise InvalidParams(
                f"{folder} is among a project's sources.", f"path is the project's own folder: {root}."
            )
        self.notes: list[str] = []
        self._files: dict[str, Generated] = {}
        self._needed: dict[Dependency, None] = {}
        self._requires: list[str] = []
        home = self.application.source.package if self.application else ""
        self.package = names.package_name(package_name or home or "com.example.demo")
        if home and not f"{self.package}.".startswith(f"{home}."):
            self.notes.append(f"Spring scans only {home}, and will not find the classes in {self.package}.")

    @property
    def name(self) -> str:
        """The package's last part, as Maven and databases accept it."""
        return re.sub(r"\W", "_", self.package.rpartition(".")[2], flags=re.ASCII)

    @cached_property
    def _sources(self) -> list[Path]:
        if self.folder is None or not (self.folder / MAIN).is_dir():
            return []
        return list(files_under(self.folder / MAIN, ".java"))

    @cached_property
    def application(self) -> Existing | None:
        likely_first = sorted(self._sources, key=lambda path: "App" not in path.name)
        for found in (each for path in likely_first for each in self._classes_in(path)):
            if "SpringBootApplication" in found.declaration.annotations:
                return found
        return None

    def find(self, name: str, seen_from: JavaSource | None = None, within: str = "") -> Existing | None:
        """The class of that simple or full name. Among several, the one that `seen_from` means."""
        simple = name.rpartition(".")[2]
        paths = [path for path in self._sources if path.stem == simple]
        found = [each for path in paths for each in self._classes_in(path) if each.declaration.name == simple]
        found = [
            each for each in found if name in (simple, each.full_name) and each.full_name.startswith(within)
        ]
        imports = seen_from.imports if seen_from else []
        for prefer in (
            lambda each: each.full_name in imports,
            lambda each: seen_from and each.source.package == seen_from.package,
            lambda each: "Entity" in each.declaration.annotations,
            lambda each: each.full_name.startswith(f"{self.package}."),
        ):
            found = list(filter(prefer, found)) or found
        if len(found) > 1:
            listed = " and ".join(each.full_name for each in found)
            raise Ambiguous(f"The project has {listed}.", "Say which with packageName.")
        for each in found:
            each.source.checked()
        return found[0] if found else None

    def entity_like(self, name: str) -> Existing | None:
        """The entity of which `name` may be a misspelling or the plural."""
        near = nearest(name, {path.stem for path in self._sources}, cutoff=85)
        found = (each for path in self._sources if path.stem in near for each in self._classes_in(path))
        return next((each for each in found if "Entity" in each.declaration.annotations), None)

    def _classes_in(self, path: Path) -> Iterator[Existing]:
        assert self.folder
        source = JavaSource.read(path)
        for name, declaration in types(source).items():
            if "." not in name:
                yield Existing(path.relative_to(self.folder).as_posix(), source, declaration)

    def locate(self, subpackage: str, name: str) -> str:
        """The full name of the class that the project has under that name, else of the one to write."""
        found = self.find(name, within=f"{self.package}." * self._package_given)
        return found.full_name if found else f"{self.package}.{subpackage}.{name}"

    def java(self, template: str, full_name: str, root: str = MAIN, **values: Any) -> None:
        package, _, name = full_name.rpartition(".")
        text = TEMPLATES.render(f"{template}.java", package=package, name=name, **values)
        self.add(Generated(java_path(full_name, root), text))

    def lacks(self, full_name: str) -> bool:
        """Whether to write a class that the tool's own files need."""
        if self.folder is None:
            self._requires.append(full_name)
            return False
        return java_path(full_name, MAIN) not in self._files and self.find(full_name) is None

    def add(self, file: Generated) -> None:
        self._files[file.path] = file

    def pending(self, path: str) -> Generated:
        return self._files[path]

    def needs(self, *dependencies: Dependency) -> None:
        self._needed |= dict.fromkeys(dependencies)

    def finish(self, *, whole: bool = False) -> Rows:
        """`whole` gives the POM and the application class even without a folder."""
        facts: dict[str, Any] = {"packageName": self.package}
        missing = list(self._needed)
        if self.folder or whole:
            if not self.build.exists:
                group = re.sub(r"[^\w.]", "_", self.package.rpartition(".")[0], flags=re.ASCII)
                self.build.start(TEMPLATES, group or self.name, self.name)
                missing = list(dict.fromkeys([*BASE, *missing]))
            if self.application is None:
                self.java("Application", f"{self.package}.{names.pascal(self.name)}Application")
            pom, missing = self.build.with_dependencies(TEMPLATES, missing)
            if pom:
                self.add(pom)
        extras = {
            "missingDependencies": [each.coordinates for each in missing],
            "requires": [name for name in self._requires if java_path(name, MAIN) not in self._files],
            "notes": self.notes + self.build.warnings(),
        }
        facts |= {key: list(dict.fromkeys(values)) for key, values in extras.items() if values}
        return deliver(self._files.values(), self.folder, self._overwrite, facts)


def _project_around(folder: Path) -> Path | None:
    found = re.fullmatch(r"(.*?/)src/(main|test)(/(java|resources)(/.*)?)?", folder.as_posix())
    return Path(found[1]) if found else None
