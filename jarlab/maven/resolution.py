"""An artifact's transitive dependencies, chosen by Maven's rules.

jgo works out each POM's effective dependencies. The walk is ours, because jgo's silently drops the
dependencies of a POM that it cannot read, and knows neither version ranges nor relocations.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import ParseError

from jgo.maven import (
    POM,
    Artifact,
    Dependency,
    MavenContext,
    Model,
    PythonResolver,
    parse_version_range,
    version_in_range,
)

from jarlab import settings
from jarlab.errors import Unsupported
from jarlab.maven import mvn, repositories
from jarlab.maven.artifacts import fetch, find_local
from jarlab.maven.caches import downloads
from jarlab.maven.coordinates import Coordinates
from jarlab.maven.errors import ArtifactNotFound, DownloadFailed
from jarlab.maven.pom import Pom
from jarlab.maven.user_settings import local_repository
from jarlab.maven.versions import version_key
from jarlab.progress import Task

_BY_HAND = "List the libraries' paths in libs instead."
_MOST_READS_OF_A_PARENT = 200


def resolve(root: Coordinates) -> list[Path]:
    fetcher = _Fetcher(root)
    paths = []
    with Task(f"Resolving the dependencies of {root}") as task:
        for found in _walk(root, fetcher):
            if found.packaging != "pom":
                paths.append(fetcher.fetch(found))
            task.advance()
    return paths


def _walk(root: Coordinates, fetcher: _Fetcher) -> Iterator[Coordinates]:
    """Breadth first, since of two versions the one nearest to the root wins."""
    seen, relocated = set(), set()
    pending: deque[tuple[Coordinates, frozenset[str]]] = deque([(root, frozenset())])
    while pending:
        current, excluded = pending.popleft()
        key = (current.group, current.artifact, current.classifier)
        if key in seen:
            continue
        seen.add(key)
        current = with_one_version(current)
        pom = _pom_of(current, fetcher, required=current == root)
        if pom and current not in relocated and (moved := pom.relocation(current)):
            relocated.add(current)
            seen.remove(key)
            root = moved if current == root else root
            pending.appendleft((moved, excluded))
            continue
        if current != root:
            yield current
        for dependency in _passed_on(pom, current, fetcher) if pom else ():
            group, artifact = dependency.groupId, dependency.artifactId
            if not excluded & {f"{group}:{artifact}", f"{group}:*", f"*:{artifact}", "*:*"}:
                exclusions = {f"{project.groupId}:{project.artifactId}" for project in dependency.exclusions}
                pending.append((_coordinates(dependency.artifact), excluded | exclusions))


def _pom_of(artifact: Coordinates, fetcher: _Fetcher, required: bool) -> Pom | None:
    try:
        return Pom.read(fetcher.fetch(artifact.pom))
    except (ArtifactNotFound, DownloadFailed) as error:
        # Maven takes a jar without a POM, such as one supplied by hand, to have no dependencies.
        absent = isinstance(error, ArtifactNotFound) or settings.offline()
        if required or not absent:
            raise
        return None


def _passed_on(pom: Pom, artifact: Coordinates, fetcher: _Fetcher) -> list[Dependency]:
    """The dependencies that a user of the artifact inherits."""
    try:
        # Lenient, or a test dependency without a version would fail the whole POM.
        declared = Model(pom, _Context(fetcher), lenient=True).deps.values()
    except (AssertionError, AttributeError, ParseError, RuntimeError, TypeError, ValueError) as error:
        raise Unsupported(f"Could not work out the dependencies of {artifact}: {error}.", _BY_HAND) from error
    return [found for found in declared if found.scope in ("compile", "runtime") and not found.optional]


def _coordinates(artifact: Artifact) -> Coordinates:
    classifier = artifact.classifier or ("tests" if artifact.packaging == "test-jar" else "")
    # Types such as bundle and ejb are jars, and Gradle's POMs leave out that a dependency is an aar.
    packaging = artifact.packaging if artifact.packaging in ("pom", "aar", "war", "zip") else ""
    return Coordinates(
        artifact.groupId, artifact.artifactId, artifact.component.version, classifier, packaging
    )


def with_one_version(wanted: Coordinates) -> Coordinates:
    if not wanted.version.startswith(("[", "(")):
        return wanted.checked()
    exact = wanted._replace(version=wanted.version.strip("[]"))
    if exact.is_valid:
        return exact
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


class _Context(MavenContext):
    """Has jgo get parents and imported POMs through `fetch`, which checks their names and contents."""

    def __init__(self, fetcher: _Fetcher) -> None:
        super().__init__(resolver=fetcher)
        self._fetcher = fetcher
        self.repo_cache = None  # type: ignore[assignment]
        self._reads: Counter[Coordinates] = Counter()

    def pom_parent(self, pom: POM) -> POM | None:
        if not isinstance(pom, Pom):
            pom = Pom.read(Path(pom.source))
        if not pom.elements("parent"):
            return None
        parent = pom.coordinates_at("parent")
        self._reads[parent] += 1
        if self._reads[parent] > _MOST_READS_OF_A_PARENT:
            raise ValueError(f"{parent} is its own ancestor")
        inherited = Pom.read(self._fetcher.fetch(parent.pom))
        inherited.heir = pom
        return inherited


class _Fetcher(PythonResolver):
    def __init__(self, root: Coordinates) -> None:
        super().__init__()
        self._prefetch = root if not settings.offline() and mvn.is_needed() else None

    def fetch(self, wanted: Coordinates) -> Path:
        if self._prefetch and not find_local(wanted):
            mvn.prefetch_dependencies(self._prefetch)
            self._prefetch = None
        return fetch(wanted)

    def download(self, artifact: Artifact) -> Path:
        return self.fetch(_coordinates(artifact))
