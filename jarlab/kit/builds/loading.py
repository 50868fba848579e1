"""From a path to the modules of the build that it belongs to."""

from __future__ import annotations

from pathlib import Path

from jarlab.errors import InvalidParams
from jarlab.kit.builds.gradle import GradleBuild, script_in
from jarlab.kit.builds.model import Module
from jarlab.kit.builds.reactor import Reactor
from jarlab.kit.builds.repository import Repository
from jarlab.kit.projects.findings import Finding
from jarlab.kit.projects.tree import Tree, readable
from jarlab.maven import Coordinates
from jarlab.maven.model import Poms

_GRADLE = (".gradle", ".gradle.kts")


class Build:
    """`path` is a project's folder or its build file. Maven's wins where a folder has both."""

    def __init__(self, path: Path, download: bool = True) -> None:
        self.folder = path if Tree(path).is_folder else path.parent
        self.tree, self.repository = Tree(self.folder), Repository(download)
        self.poms = Poms(self.repository.pom)
        self.findings: list[Finding] = []
        is_file = path != self.folder
        if is_file and not path.name.endswith((".xml", ".pom", *_GRADLE)):
            raise InvalidParams(f"{path} is not a build file.", "Give the project's folder.")
        read: Reactor | GradleBuild
        if not path.name.endswith(_GRADLE) and (pom := readable(path if is_file else path / "pom.xml")):
            read = Reactor(pom, self.tree, self.poms)
        elif script_in(self.folder, "build") or script_in(self.folder, "settings"):
            read = GradleBuild(self.folder, self.tree, self.poms)
        else:
            self.all_modules = self.modules = [self._without_build_file()]
            return
        self.findings, self.all_modules = read.findings, read.modules
        self.modules = [each for each in read.modules if self._is_wanted(each)]
        """Those in the folder. The others only lend their classes."""

    def _is_wanted(self, module: Module) -> bool:
        top = self.all_modules[0]
        listed = [each.text.strip() for each in top.pom.root.all("modules/*")] if top.pom else []
        beside = {(top.folder / name).resolve() for name in listed}
        return module.folder.is_relative_to(self.folder) or module.folder in beside

    def _without_build_file(self) -> Module:
        if below := self.tree.paths("pom.xml", *_GRADLE):
            nearest = min(below, key=lambda path: len(path.parts)).parent
            raise InvalidParams(f"{self.folder} has no build file.", f"There is one in {nearest}.")
        for root in (each.parent for each in (self.folder, *self.folder.parents) if each.name == "src"):
            is_built = readable(root / "pom.xml") or script_in(root, "build")
            if is_built and not self.tree.paths(".jar"):
                raise InvalidParams(f"{self.folder} has no build file.", f"Its project is {root}.")
        if not self.tree.paths(".java"):
            raise InvalidParams(f"{self.folder} has no pom.xml, Gradle script or Java source.")
        module = Module("none", self.folder, "", Coordinates("", self.folder.name, ""))
        module.jars, module.sources = self.tree.paths(".jar"), {"main": [self.folder], "test": []}
        return module
