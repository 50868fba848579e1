"""An artifact's transitive dependencies, chosen by Maven's rules.

The walk is not jgo's, which silently drops the dependencies of a POM that it cannot read, and knows neither
version ranges nor relocations.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from pathlib import Path

from jarlab import settings
from jarlab.errors import BadArchive, Unsupported
from jarlab.formats.markup import Document
from jarlab.maven import mvn, repositories
from jarlab.maven.artifacts import fetch, find_local
from jarlab.maven.caches import downloads
from jarlab.maven.coordinates import Coordinates
from jarlab.maven.errors import ArtifactNotFound, DownloadFailed
from jarlab.maven.model import Dependency, Model, Poms, key_of
from jarlab.maven.pom import read_pom, relocation
from jarlab.maven.user_settings import local_repository
from jarlab.maven.versions import version_key
from jarlab.progress import Task

_BY_HAND = "List the libraries' paths in libs instead."


def resolve(root: Coordinates) -> list[Path]:
    by_mvn = not settings.offline() and mvn.is_needed()

    def file(wanted: Coordinates) -> Path:
        nonlocal by_mvn
        if by_mvn and not find_local(wanted):
            mvn.prefetch_dependencies(root)
            by_mvn = False
        return fetch(wanted)

    paths = []
    with Task(f"Resolving the dependencies of {root}") as task:
        for found in _walk(root, Poms(lambda wanted: read_pom(file(wanted)))):
            if found.packaging != "pom":
                paths.append(file(found))
            task.advance()
    return paths


def _walk(root: Coordinates, poms: Poms) -> Iterator[Coordinates]:
    """Breadth first, since of two versions the one nearest to the root wins."""
    seen, relocated = set(), set()
    pending: deque[tuple[Coordinates, frozenset[str]]] = deque([(root, frozenset())])
    while pending:
        current, excluded = pending.popleft()
        if (key := key_of(current)) in seen:
            continue
        seen.add(key)
        current = with_one_version(current)
        pom = _pom_of(current, poms, required=current == root)
        if pom and current not in relocated and (moved := relocation(pom, current)):
            relocated.add(current)
            seen.remove(key)
            root = moved if current == root else root
            pending.appendleft((moved, excluded))
            continue
        if current != root:
            yield current
        for each in _passed_on(poms.model(pom), current) if pom else ():
            if not each.is_among(excluded):
                pending.append((each.coordinates, excluded | each.exclusions))


def _pom_of(artifact: Coordinates, poms: Poms, required: bool) -> Document | None:
    try:
        return poms.published(artifact)
    except (ArtifactNotFound, DownloadFailed) as error:
        # Maven takes a jar without a POM, such as one supplied by hand, to have no dependencies.
        absent = isinstance(error, ArtifactNotFound) or settings.offline()
        if required or not absent:
            raise
        return None


def _passed_on(model: Model, artifact: Coordinates) -> list[Dependency]:
    """The dependencies that a user of the artifact inherits."""
    for _, error in model.failures:
        if isinstance(error, BadArchive):
            raise Unsupported(f"Could not work out the dependencies of {artifact}: {error.message}", _BY_HAND)
        raise error
    return [
        each for each in model.dependencies if each.scope in ("compile", "runtime") and not each.is_optional
    ]


def with_one_version(wanted: Coordinates) -> Coordinates:
    if not wanted.version.startswith(("[", "(")):
        return wanted.checked()
    exact = wanted._replace(version=wanted.version.strip("[]"))
    if exact.is_valid:
        return exact
    from jgo.maven import parse_version_range, version_in_range

    project = wanted._replace(version="0").checked()
    try:
        bounds = parse_version_range(wanted.version)
    except ValueError as error:
        raise Unsupported(f"Cannot read the version range of {wanted}.", _BY_HAND) from error
    for version in reversed(_known_versions(project)):
        if version_in_range(version, bounds) and not version.endswith("-SNAPSHOT"):
            return wanted._replace(version=version)
    raise ArtifactNotFound(f"No known version satisfies {wanted}.", _BY_HAND)


def _known_versions(project: Coordinates) -> list[str]:
    if not settings.offline() and not mvn.is_needed():
        return repositories.versions(project)
    folders = [root / project.project_folder for root in (local_repository(), downloads())]
    local = [project._replace(version=path.name) for folder in folders for path in folder.glob("*")]
    return sorted((found.version for found in local if found.is_valid and find_local(found)), key=version_key)
