"""The projects of a Gradle build, from the settings and the files that all of them share."""

from __future__ import annotations

from pathlib import Path

from jarlab.formats.markup import Malformed
from jarlab.formats.properties import properties
from jarlab.kit.builds.catalogs import read_catalog
from jarlab.kit.builds.gradle_project import Project
from jarlab.kit.builds.model import Module
from jarlab.kit.builds.scripts import Script, Statement, everywhere
from jarlab.kit.projects.findings import Finding
from jarlab.kit.projects.tree import Tree, readable
from jarlab.kit.walking import read_text
from jarlab.maven import Coordinates
from jarlab.maven.model import Poms


def script_in(folder: Path, stem: str) -> Path | None:
    return readable(folder / f"{stem}.gradle") or readable(folder / f"{stem}.gradle.kts")


class GradleBuild:
    def __init__(self, start: Path, tree: Tree, poms: Poms) -> None:
        self._tree = tree
        self.findings: list[Finding] = []
        root = next((folder for folder in (start, *start.parents) if script_in(folder, "settings")), start)
        if start not in (folders := self._folders(root)).values():
            root, folders = start, {":": start}
        catalog = self._catalog(root)
        scripts = {name: self._statements(folder, "build") for name, folder in folders.items()}
        settings = everywhere(self._statements(root, "settings"))
        is_supplied_otherwise = any(each.name in ("includeBuild", "maven", "google") for each in settings)
        projects: dict[str, Project] = {}
        for name, folder in sorted(folders.items()):
            file = tree.name(
                script_in(folder, "build") or script_in(root, "build") or folder / "build.gradle"
            )
            module = Module("gradle", folder, file, Coordinates("", name, ""))
            project = projects[name] = Project(module, catalog, list(folders), projects.get(":"))
            if found := readable(folder / "gradle.properties"):
                project.variables |= {key: value for key, value, _ in properties(read_text(found))}
            above = [each for each in sorted(folders) if f"{name}:".startswith(f"{each.rstrip(':')}:")]
            given = [inner for each in above for inner in _given_to(name, scripts[each], name == each)]
            project.read([*given, *scripts[name]])
            module.has_other_repositories |= is_supplied_otherwise
        for project in projects.values():
            project.finish(poms, projects)
        self.modules = [project.module for project in projects.values()]

    def _statements(self, folder: Path, stem: str) -> list[Statement]:
        path = script_in(folder, stem)
        return Script(read_text(path), self._tree.name(path)).statements if path else []

    def _folders(self, root: Path) -> dict[str, Path]:
        folders = {":": root}
        for statement in everywhere(self._statements(root, "settings")):
            names = [name for name in statement.strings() if "$" not in name]
            if statement.name == "include":
                folders |= {f":{name.strip(':')}": root / name.strip(":").replace(":", "/") for name in names}
            elif statement.name == "project" and ".projectDir" in statement.text and len(names) == 2:
                folders[names[0]] = root / names[1]
        return {name: real for name, folder in folders.items() if (real := readable(folder, folder=True))}

    def _catalog(self, root: Path) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in filter(None, map(readable, sorted(root.glob("gradle/*.versions.toml")))):
            try:
                found |= read_catalog(read_text(path), self._tree.name(path), path.name.partition(".")[0])
            except Malformed as error:
                self.findings.append(
                    Finding("malformed-catalog", "high", error.place, "Gradle cannot read it.")
                )
        return found


def _given_to(name: str, script: list[Statement], is_its_own: bool) -> list[Statement]:
    """What a project's script configures in that one, which is itself or lies below."""
    return [
        inner
        for each in script
        if each.name == "allprojects"
        or (each.name in ("subprojects", "configure") and not is_its_own)
        or (each.name == "project" and name in each.strings())
        for inner in each.block
    ]
