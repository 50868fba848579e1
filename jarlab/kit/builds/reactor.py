"""The modules of a Maven build, and the faults that show in their POMs alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from jarlab.errors import BadArchive, InvalidParams, JarlabError
from jarlab.formats.markup import Document, Malformed, Place
from jarlab.kit.builds.model import GENERATORS, Module, SourceSet, release_number
from jarlab.kit.projects.findings import Finding
from jarlab.kit.projects.tree import Tree, readable
from jarlab.kit.walking import read_text
from jarlab.maven import ArtifactNotFound, Coordinates
from jarlab.maven.model import Model, Poms
from jarlab.maven.pom import named

_FOLDERS: dict[SourceSet, str] = {"main": "sourceDirectory", "test": "testSourceDirectory"}
_RELEASE = ("maven.compiler.release", "maven.compiler.source", "java.version")


class Reactor:
    """Reads upwards too, so that one module can be checked alone and still know its siblings."""

    def __init__(self, start: Path, tree: Tree, poms: Poms) -> None:
        self._tree, self._poms = tree, poms
        self._read: dict[Path, Document | None] = {}
        self.findings: list[Finding] = []
        self.modules: list[Module] = []
        self._is_whole = True
        self._pending = [start]
        while self._pending:
            if (path := self._pending.pop(0)) not in self._read:
                self._load(path)
        self._link_parents()
        self.modules = [self._module(pom) for pom in self._read.values() if pom]

    def _load(self, path: Path) -> None:
        self._read[path] = None
        try:
            pom = Document(read_text(path), self._tree.name(path))
            if pom.root.tag != "project":
                raise Malformed(pom.place(pom.root), "its root is not <project>")
        except Malformed as error:
            self.findings.append(
                Finding("malformed-pom", "high", error.place, f"Maven cannot read it: {error}.")
            )
            self._is_whole = False
            return
        self._read[path], self._poms.folders[pom] = pom, path.parent
        self._poms.local.setdefault(named(pom.root)[:2], pom)
        if options := readable(path.parent / ".mvn/maven.config"):
            self._poms.user_properties |= dict(re.findall(r"-D\s*([\w.-]+)=(\S+)", read_text(options)))
        for element in (*pom.root.all("modules/*"), *pom.root.all("profiles/profile/modules/*")):
            if found := _pom_at(path.parent, element.text.strip()):
                self._pending.append(found)
            elif "$" not in element.text:
                message = "There is no POM for this module, or it lies outside the roots."
                self.findings.append(
                    Finding("missing-module", "high", pom.place(element, whole=True), message)
                )
        if above := _parent_path(pom, path):
            self._pending.append(above)

    def _link_parents(self) -> None:
        for path, pom in self._read.items():
            parent = self._read.get(_parent_path(pom, path) or Path()) if pom else None
            if pom and parent and (element := pom.root.find("parent")):
                wanted, actual = named(element), named(parent.root)
                same_version = (
                    wanted.version in ("", actual.version) or "$" in wanted.version + actual.version
                )
                if wanted[:2] == actual[:2] and same_version:
                    self._poms.parents[pom] = parent

    def _module(self, pom: Document) -> Module:
        model, folder = self._poms.model(pom), self._poms.folders[pom]
        module = Module("maven", folder, pom.name, model.coordinates, managed=model.managed, pom=pom)
        module.lineage = model.lineage
        module.gaps += [] if self._is_whole else ["A POM of the build is malformed."]
        for sources, tag in _FOLDERS.items():
            written = next((model.expand(each.text.strip()) for each in model.all(f"build/{tag}")), "")
            module.sources[sources] = [folder / (written or f"src/{sources}/java")]
        plugins = model.all("build/plugins/plugin")
        compilers = [
            each
            for each in (*plugins, *model.all("build/pluginManagement/plugins/plugin"))
            if each.value("artifactId") == "maven-compiler-plugin"
        ]
        releases = [each.value(f"configuration/{tag}") for each in compilers for tag in ("release", "source")]
        releases += [f"${{{name}}}" for name in _RELEASE]
        module.release = next(filter(None, (release_number(model.expand(each)) for each in releases)), None)
        module.has_processors = any(each.find("configuration/annotationProcessorPaths") for each in compilers)
        module.generates_sources = any(re.search(GENERATORS, each.value("artifactId")) for each in plugins)
        module.has_other_repositories = any(
            part.find("repositories/repository") for each, part in model.parts if each in self._poms.folders
        )
        for place, error in model.failures:
            unavailable(module, place, error)
        self._add_dependencies(module, model)
        module.findings += _duplicates(pom, model)
        return module

    def _add_dependencies(self, module: Module, model: Model) -> None:
        for each in model.dependencies:
            coordinates = each.coordinates
            if each.scope == "system" and each.element:
                jar = readable(module.folder / model.expand(each.element.value("systemPath")))
                module.jars += [jar] if jar else []
                module.gaps += [] if jar else [f"The file of {coordinates.artifact} cannot be read."]
                continue
            module.dependencies.append(each)
            if model.failures:
                continue
            if not coordinates.version:
                message = f"{coordinates.artifact} has no version, and no parent or BOM gives one."
                module.findings.append(Finding("missing-version", "high", each.place, message))
            for name in _undefined_properties(str(coordinates)):
                message = f"No POM defines the property {name}."
                module.findings.append(Finding("undefined-property", "high", each.place, message))


def unavailable(module: Module, place: Place, error: JarlabError) -> None:
    """A fault of the project only where no repository has the file. Otherwise jarlab just cannot tell."""
    said = error.message
    is_absent = isinstance(error, ArtifactNotFound) and not module.has_other_repositories
    if is_absent or isinstance(error, BadArchive | InvalidParams):
        hint = re.search(r"Did you mean[^?]*\?", error.suggestion or "")
        module.findings.append(
            Finding("unresolved-artifact", "high", place, f"{said} {hint[0]}" if hint else said)
        )
    module.gaps.append(said)


def _duplicates(pom: Document, model: Model) -> Iterator[Finding]:
    last: dict[Coordinates, int] = {}
    for element in reversed(pom.root.all("dependencies/dependency")):
        each = model.dependency(pom, element)
        if (line := last.get(name := each.coordinates._replace(version=""))) is not None:
            message = f"{name.artifact} is declared again at line {line}, and that one counts."
            yield Finding("duplicate-dependency", "medium", each.place, message)
        last.setdefault(name, element.line)


def _parent_path(pom: Document, path: Path) -> Path | None:
    """Where the parent is looked for, if the POM there has the parent's name."""
    written = pom.root.find("parent/relativePath")
    relative = written.text.strip() if written else ".."
    found = _pom_at(path.parent, relative) if relative and pom.root.find("parent") else None
    return found if found and pom.root.value("parent/artifactId") in read_text(found) else None


def _pom_at(folder: Path, relative: str) -> Path | None:
    place = folder / relative.replace("\\", "/")
    return readable(place / "pom.xml") or readable(place)


def _undefined_properties(text: str) -> list[str]:
    """Leaving out those that the environment, the user's settings or an extension give."""
    return re.findall(r"\$\{(?!env\.|os\.|settings\.|java\.home)([^}]*)\}", text)
