"""Artifacts as files: a copy on this machine if there is one, else a download."""

from __future__ import annotations

from pathlib import Path

from jarlab.maven.caches import caches
from jarlab.maven.coordinates import Coordinates
from jarlab.maven.errors import DownloadFailed


def fetch(
    coordinates: str | Coordinates,
    *,
    classifier: str = "",
    packaging: str | None = None,
    sha256: str | None = None,
) -> Path:
    """The artifact's file. With `sha256`, only a file with that digest will do.

    Without `packaging` it is the jar, or else what the artifact's POM says it is: an aar, say.
    """
    wanted = _wanted(coordinates, classifier, packaging)
    if path := find_local(wanted, sha256=sha256):
        return path
    from jarlab.maven.download import download

    return download(wanted, sha256)


def find_local(
    coordinates: str | Coordinates,
    *,
    classifier: str = "",
    packaging: str | None = None,
    sha256: str | None = None,
) -> Path | None:
    """What `fetch` would give without downloading, or None."""
    wanted = _wanted(coordinates, classifier, packaging)
    for kind in [wanted.packaging] if wanted.packaging else ["jar", "aar", "war", "ear"]:
        for cache in caches():
            for path in cache.copies(wanted._replace(packaging=kind)):
                if sha256 is None or digest(path, "sha256") == sha256.lower():
                    return path
    return None


def dependencies(coordinates: str | Coordinates) -> list[Path]:
    """The files that Maven would put beside the artifact on a program's class path, nearest first."""
    from jarlab.maven.resolution import resolve

    return resolve(_wanted(coordinates, "", None))


def digest(path: Path, algorithm: str) -> str:
    import hashlib

    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def verify(path: Path, algorithm: str, expected: str, authority: str) -> None:
    """Of a file that has just arrived. `authority` is what gave the checksum, such as "the repository"."""
    if (actual := digest(path, algorithm)) != expected.lower():
        name = algorithm.upper().replace("SHA", "SHA-")
        raise DownloadFailed(f"its {name} checksum is {actual}, and {authority} says {expected}.")


def _wanted(coordinates: str | Coordinates, classifier: str, packaging: str | None) -> Coordinates:
    wanted = Coordinates.parse(coordinates) if isinstance(coordinates, str) else coordinates
    if classifier:
        # The sources of an aar are a jar.
        wanted = wanted._replace(classifier=classifier, packaging="jar")
    return wanted._replace(packaging=packaging or wanted.packaging).checked()
