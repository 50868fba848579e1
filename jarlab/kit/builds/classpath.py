"""A module's libraries: nearest version first for Maven, highest for Gradle.

Unlike `maven.resolution`, which serves a published artifact and fails where a POM does, this follows scopes,
sibling modules and managed versions, and goes on past what cannot be had.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from jarlab.errors import JarlabError
from jarlab.kit.builds.loading import Build
from jarlab.kit.builds.model import Module
from jarlab.kit.builds.reactor import unavailable
from jarlab.maven import ArtifactNotFound, Coordinates
from jarlab.maven.model import Dependency, Key, reraised_if_cancelled
from jarlab.maven.pom import relocation
from jarlab.maven.resolution import with_one_version
from jarlab.maven.versions import compare_versions, version_key
from jarlab.progress import Task

_MOST_ROUNDS = 10


@dataclass(eq=False)
class Library:
    coordinates: Coordinates
    through: Dependency
    """The module's own declaration that brings it."""
    is_direct: bool
    scopes: set[str] = field(default_factory=set)
    needs: list[Dependency] = field(default_factory=list)
    asked: set[str] = field(default_factory=set)
    """Every version that something wants."""
    module: Module | None = None
    jar: Path | None = None
    error: JarlabError | None = None


def libraries(build: Build, module: Module) -> list[Library]:
    """What cannot be had is noted in the module's gaps and findings."""
    pinned: dict[Key, str] = {}
    with Task(f"Resolving the dependencies of {module.name}") as task:
        for _ in range(_MOST_ROUNDS):
            found = _Walk(build, module, pinned, task).found
            higher = {
                key: version
                for key, library in found.items()
                for version in sorted(library.asked, key=version_key)
                if module.tool == "gradle" and compare_versions(version, library.coordinates.version) > 0
            }
            if higher.items() <= pinned.items():
                break
            pinned |= higher
        for library in found.values():
            _fetch(build, module, library)
            task.advance()
    return list(found.values())


def _fetch(build: Build, module: Module, library: Library) -> None:
    coordinates = library.coordinates
    if library.module:
        return
    if not coordinates.is_valid:
        module.gaps.append(
            f"The version of {coordinates.artifact} is not known: {coordinates.version or 'none'}."
        )
        return
    try:
        if coordinates.packaging in ("", "aar"):
            library.jar = build.repository.file(coordinates)
    except JarlabError as error:
        # To Gradle a dependency that is only a POM is as good as any.
        is_only_a_pom = module.tool == "gradle" and isinstance(error, ArtifactNotFound) and not library.error
        library.error = None if is_only_a_pom else reraised_if_cancelled(error)
    else:
        # Maven takes a jar without a POM to have no dependencies.
        library.error = None if library.jar and isinstance(library.error, ArtifactNotFound) else library.error
    if library.error and library.is_direct:
        unavailable(module, library.through.place, library.error)
    elif library.error:
        module.gaps.append(library.error.message)


def _as_range(version: str) -> str:
    if version in ("+", "latest.release", "latest.integration", "LATEST", "RELEASE"):
        return "[0,)"
    prefix = version.rstrip("+").rstrip(".")
    return f"[{prefix},{prefix}.99999]" if version.endswith("+") else version


class _Walk:
    def __init__(self, build: Build, module: Module, pinned: dict[Key, str], task: Task) -> None:
        self._build, self._module, self._pinned = build, module, pinned
        self.found: dict[Key, Library] = {}
        pending = deque((each, each, each.scope, each.exclusions) for each in module.dependencies)
        while pending:
            wanted, through, scope, excluded = pending.popleft()
            if (library := self.found.get(wanted.key)) is None:
                library = self.found[wanted.key] = self._library(wanted, through)
                task.advance()
            if wanted.coordinates.is_valid and _as_range(wanted.coordinates.version)[0] != "[":
                library.asked.add(wanted.coordinates.version)
            # In Maven the scope of a direct dependency stands, even if it is the narrower.
            is_settled = module.tool == "maven" and library.is_direct and wanted is not through
            if scope not in library.scopes and not is_settled:
                library.scopes.add(scope)
                for each, narrowed in self._inherited(library, scope, excluded):
                    pending.append((each, through, narrowed, excluded | each.exclusions))

    def _inherited(
        self, library: Library, scope: str, excluded: frozenset[str]
    ) -> Iterator[tuple[Dependency, str]]:
        for each in library.needs:
            own = each.scope if each.passed_as is None else each.passed_as
            if own not in ("compile", "runtime") or each.is_among(excluded):
                continue
            hides = own == "runtime" and (scope == "compile" or self._module.tool == "gradle")
            narrowed = "runtime" if hides else scope
            if rule := self._module.managed.get(each.key):
                version = rule.coordinates.version or each.coordinates.version
                each = each._replace(  # noqa: PLW2901
                    coordinates=each.coordinates._replace(version=version),
                    exclusions=each.exclusions | rule.exclusions,
                )
                narrowed = rule.scope if rule.scope and self._module.tool == "maven" else narrowed
            yield each, narrowed

    def _library(self, wanted: Dependency, through: Dependency) -> Library:
        coordinates = wanted.coordinates._replace(
            version=self._pinned.get(wanted.key, wanted.coordinates.version)
        )
        coordinates = coordinates._replace(version=_as_range(coordinates.version))
        library = Library(coordinates, through, is_direct=wanted is through)
        for sibling in self._build.all_modules:
            if sibling.coordinates[:3] == coordinates[:3]:
                library.module, library.needs = sibling, sibling.dependencies
                return library
        if coordinates.is_valid or coordinates.version.startswith(("[", "(")):
            try:
                self._read_pom(library)
            except JarlabError as error:
                library.error = reraised_if_cancelled(error)
        return library

    def _read_pom(self, library: Library) -> None:
        poms = self._build.poms
        self._build.repository.check_allowed()
        library.coordinates = with_one_version(library.coordinates)
        pom = poms.published(library.coordinates)
        if moved := relocation(pom, library.coordinates):
            library.coordinates, pom = moved, poms.published(moved)
        model = poms.model(pom)
        library.needs = model.dependencies
        if model.failures:
            raise JarlabError(model.failures[0][1].message)
