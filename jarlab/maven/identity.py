"""Which artifact a jar is."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from jarlab.errors import JarlabError
from jarlab.formats.properties import properties
from jarlab.formats.text import decode
from jarlab.maven.caches import Cache, caches
from jarlab.maven.coordinates import Coordinates

if TYPE_CHECKING:
    from jarlab.formats.containers import Container

_LARGEST_POM = 1 << 20


def coordinates_of(path: str | os.PathLike[str], container: Container | None = None) -> Coordinates | None:
    """By its place in a repository, else by its `pom.properties`. A nested jar gives its name as `path`."""
    place = Path(os.path.abspath(path))
    if found := next(filter(None, (cache.identify(place) for cache in caches())), None):
        return found
    if (repository := repository_around(place)) and (found := repository.identify(place)):
        return found
    if container is None:
        return None
    # A fat jar holds the pom.properties of everything that was shaded into it.
    embedded = embedded_coordinates(container)
    named = [found for found in embedded if re.match(rf"{re.escape(found.artifact)}(\W|$)", place.name)]
    candidates = named or [found for found in embedded if _names_most_classes(found, container)]
    if named or len(candidates) == 1:
        return max(candidates, key=lambda found: len(found.artifact))
    return None


def repository_around(path: Path) -> Cache | None:
    """Nothing in a path marks where the group's folders begin, but the POM beside the file names them."""
    project = path.parent.parent
    pom = path.parent / f"{project.name}-{path.parent.name}.pom"
    with suppress(OSError, JarlabError):
        # A link could lead out of the folders that may be read.
        if pom.is_file() and not pom.is_symlink() and pom.stat().st_size <= _LARGEST_POM:
            from jarlab.maven.pom import named, read_pom

            group = tuple(named(read_pom(pom).root).group.split("."))
            if project.parts[1:-1][-len(group) :] == group:
                return Cache(project.parents[len(group)], "maven")
    return None


def embedded_coordinates(container: Container) -> list[Coordinates]:
    """What each `pom.properties` in the archive says."""
    found = set()
    for index, name in enumerate(container.names):
        if not (name.endswith("/pom.properties") and "META-INF/maven/" in name):
            continue
        try:
            text = decode(container.read(index))
        except JarlabError:
            continue
        fields = {one.key: one.value.strip() for one in properties(text)}
        found.add(Coordinates(*(fields.get(key, "") for key in ("groupId", "artifactId", "version"))))
    return sorted(coordinates for coordinates in found if coordinates.is_valid)


def _names_most_classes(coordinates: Coordinates, container: Container) -> bool:
    words = set(re.findall(r"[a-z]{3,}", f"{coordinates.group} {coordinates.artifact}".lower()))
    words -= {"com", "org", "net"}
    classes = [name.lower() for name in container.names if name.endswith(".class")]
    return 2 * sum(any(word in name for word in words) for name in classes) >= len(classes)
