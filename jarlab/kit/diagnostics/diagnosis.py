"""Each module's imports against what its class path really holds."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jarlab.errors import BadArchive, JarlabError, did_you_mean
from jarlab.formats.markup import Place
from jarlab.kit.builds.classpath import Library, libraries
from jarlab.kit.builds.loading import Build
from jarlab.kit.builds.model import Module, SourceSet
from jarlab.kit.diagnostics import providers
from jarlab.kit.diagnostics.contents import Contents, Import, Sources
from jarlab.kit.diagnostics.jdk import is_in_the_jdk
from jarlab.kit.projects.findings import Finding
from jarlab.maven import Coordinates
from jarlab.maven.model import Dependency


class Change(NamedTuple):
    """To a module's build file."""

    action: Literal["add", "set-scope", "set-version", "remove"]
    module: Module
    dependency: Dependency
    finding: Finding


class Diagnosis:
    def __init__(self, path: Path) -> None:
        self.build = Build(path)
        self.sources = cache(lambda module: Sources(self.build, module))
        self._jar = cache(Contents.of_jar)
        self._brought = cache(self._brought_by)
        self.findings = list(self.build.findings)
        self.changes: list[Change] = []
        self.libraries = {module: libraries(self.build, module) for module in self.build.modules}
        self._uses: Counter[Library] = Counter()
        for module in self.build.modules:
            self._check_imports(module)
            self.findings += module.findings
            self._mend_declarations(module)
        for module in self.build.modules:
            self.findings += self._unused(module)
        self.findings += self.build.tree.skipped

    def module_rows(self) -> Iterator[dict[str, Any]]:
        for module in self.build.modules:
            yield {
                "module": module.name,
                "file": module.file or None,
                "javaRelease": module.release,
                "sourceFiles": self.sources(module).files,
                "imports": len(self.sources(module).imports),
                "gaps": list(dict.fromkeys(module.gaps))[:5],
            }

    def library_rows(self) -> Iterator[dict[str, Any]]:
        for module, found in self.libraries.items():
            for each in found:
                yield {
                    "module": module.name,
                    "library": each.module.name if each.module else str(each.coordinates),
                    "scope": " ".join(sorted(each.scopes)),
                    "through": None if each.is_direct else each.through.coordinates.artifact,
                    "imports": self._uses[each],
                }

    def _contents(self, library: Library, module: Module) -> Contents:
        if library.module:
            return self.sources(library.module).contents[
                "test" if library.coordinates.classifier == "tests" else "main"
            ]
        return self._read(library.jar, module) if library.jar else Contents()

    def _read(self, jar: Path, module: Module) -> Contents:
        try:
            if jar.suffix == ".aar":
                raise BadArchive(f"The classes of {jar.name} are not read.")
            return self._jar(jar)
        except BadArchive as error:
            module.gaps.append(error.message)
            return Contents()

    def _check_imports(self, module: Module) -> None:
        own = self.sources(module)
        held = [(each, self._contents(each, module)) for each in self.libraries[module]]
        loose = [self._read(jar, module) for jar in module.jars]
        for each, _ in held:
            module.gaps += each.module.gaps[:1] if each.module else []
            module.generates_sources |= bool(each.module and each.module.generates_sources)
            module.has_processors |= bool(each.module and each.module.has_processors)
            loose += [self._read(jar, module) for jar in each.module.jars] if each.module else []
        module.has_processors |= any(contents.has_processor for _, contents in held)
        uses: dict[tuple[str, SourceSet], list[Import]] = defaultdict(list)
        for wanted in sorted(own.imports, key=lambda each: each.sources):
            uses[wanted.name, wanted.sources].append(wanted)
        for (name, sources), same in uses.items():
            wanted, seen = same[0], module.sees(sources)
            holders = [each for each, contents in held if contents.has(wanted)]
            visible = next((each for each in holders if each.scopes & seen), None)
            self._uses.update({visible or holders[0]: len(same)} if holders else {})
            ours = (own.contents["main"], own.contents[sources], *loose)
            if not (visible or is_in_the_jdk(name, module.release) or any(each.has(wanted) for each in ours)):
                finding = self._explain(module, wanted, holders[0] if holders else None)
                self.findings += [finding._replace(place=each.place) for each in same]

    def _explain(self, module: Module, wanted: Import, hidden: Library | None) -> Finding:
        def finding(rule: str, message: str) -> Finding:
            return Finding(rule, "high", wanted.place, message)

        if doubt := self._doubt(module, wanted):
            return Finding("unverified-import", "low", wanted.place, f"No known jar holds it. {doubt}")
        scope = "compile" if wanted.sources == "main" else "test"
        if hidden:
            name = hidden.module.name if hidden.module else hidden.coordinates.artifact
            scopes = " and ".join(sorted(hidden.scopes))
            message = f"{name} holds it, but as {scopes}, which {wanted.sources} code cannot see."
            found = finding("wrong-scope", message)
            if hidden.is_direct and module.tool == "maven":
                self.changes.append(Change("set-scope", module, hidden.through._replace(scope=scope), found))
            else:
                scope = "compile" if module.tool == "maven" else scope
                self.changes.append(
                    Change("add", module, Dependency(hidden.coordinates, scope, wanted.place), found)
                )
            return found
        if self.sources(module).contents["test"].has(wanted):
            return finding("missing-class", "It is a test class, which main code cannot see.")
        if provider := self._provider(module, wanted):
            found = finding(
                "missing-dependency", f"No dependency holds it. It comes with {str(provider).strip(':')}."
            )
            self.changes.append(Change("add", module, Dependency(provider, scope, wanted.place), found))
            return found
        near = [(each.coordinates.artifact, self._contents(each, module)) for each in self.libraries[module]]
        near += [(jar.name, self._read(jar, module)) for jar in module.jars]
        for name, contents in [("This module", self.sources(module).contents["main"]), *near]:
            if wanted.package in contents.packages:
                known = (
                    each for each in contents.classes if each.startswith(wanted.package) and "$" not in each
                )
                hint = did_you_mean(wanted.name, sorted(known), 1) or ""
                return finding("missing-class", f"{name} has the package, but not this class. {hint}".strip())
        return finding(
            "missing-dependency", "No dependency holds it, and jarlab knows no artifact that does."
        )

    def _doubt(self, module: Module, wanted: Import) -> str | None:
        if module.gaps:
            return module.gaps[0]
        if providers.is_well_known(wanted):
            return None
        packages = (each for contents in self.sources(module).contents.values() for each in contents.packages)
        is_ours = any(each.split(".")[:2] == wanted.name.split(".")[:2] for each in packages)
        return (
            "The build may generate it."
            if module.generates_sources or (module.has_processors and is_ours)
            else None
        )

    def _provider(self, module: Module, wanted: Import) -> Coordinates | None:
        for sibling in self.build.all_modules:
            if sibling is not module and self.sources(sibling).contents["main"].has(wanted):
                return sibling.coordinates
        present = {each.coordinates[:2] for each in self.libraries[module]}
        advised = [
            each.dependency.coordinates
            for each in self.changes
            if each.module is module and each.action == "add"
        ]
        starter = providers.starter_for(wanted, module)
        try:
            self.build.repository.check_allowed()
        except JarlabError:
            return None
        for each in [
            *advised,
            *([starter] if starter else []),
            *providers.candidates(wanted, module, self.libraries[module]),
        ]:
            whole = each in advised or each == starter or each.group == "org.openjfx"
            if each[:2] not in present and any(jar.has(wanted) for jar in self._brought(module, each, whole)):
                return each
        return None

    def _brought_by(self, module: Module, candidate: Coordinates, whole: bool) -> list[Contents]:
        """What declaring it would add: its own jar, and if `whole`, those that come with it."""
        exclusions = frozenset(() if whole else ["*:*"])
        declared = Dependency(candidate, "compile", Place("", 0, ""), exclusions)
        trial = replace(module, dependencies=[declared], gaps=[], findings=[])
        return [
            self._contents(each, trial) for each in libraries(self.build, trial) if "compile" in each.scopes
        ]

    def _mend_declarations(self, module: Module) -> None:
        if module.pom is None:
            return
        model = self.build.poms.model(module.pom)
        for element in module.pom.root.all("dependencies/dependency"):
            declared = model.dependency(module.pom, element)
            counts = any(each.element is element for each in module.dependencies)
            for found in (each for each in module.findings if each.place == declared.place):
                if found.rule == "duplicate-dependency" and not counts:
                    self.changes.append(Change("remove", module, declared, found))
                elif found.rule == "missing-version" and (
                    known := providers.with_version(declared.coordinates, self.build)
                ):
                    self.changes.append(
                        Change("set-version", module, declared._replace(coordinates=known), found)
                    )

    def _unused(self, module: Module) -> Iterator[Finding]:
        """Only a plain library that nothing names, and that brings nothing that is named."""
        if not self.sources(module).files or module.generates_sources:
            return
        users = [
            module,
            *(
                other
                for other, found in self.libraries.items()
                if any(each.module is module for each in found)
            ),
        ]
        mentioned = set().union(*(self.sources(each).mentioned for each in users))
        scopes = {"compile", "test"} if self.sources(module).contents["test"].classes else {"compile"}
        needed = {need.key for each in self.libraries[module] for need in each.needs}
        for library in self.libraries[module]:
            is_plain = library.is_direct and library.jar and library.scopes <= scopes
            if not is_plain or library.through.place.file != module.file or library.through.key in needed:
                continue
            brought = [
                self._contents(each, module)
                for each in self.libraries[module]
                if each.through is library.through
            ]
            in_use = any(each.is_found_at_run_time or each.packages & mentioned for each in brought)
            if brought[0].classes and not in_use:
                message = "No source or resource names any of its packages. Reflection may still use it."
                yield Finding("unused-dependency", "low", library.through.place, message)
