"""The folders in which jarlab, Maven, Gradle, Ivy and Coursier keep artifacts."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from jarlab import settings
from jarlab.maven.coordinates import Coordinates
from jarlab.maven.user_settings import local_repository

_TOP_LEVEL_GROUPS = {"androidx", "com", "dev", "io", "jakarta", "javax", "junit", "net", "org"}


class Cache(NamedTuple):
    root: Path
    layout: Literal["maven", "gradle", "ivy"]

    def copies(self, wanted: Coordinates) -> list[Path]:
        if self.layout == "maven":
            paths = [self.root / wanted.repository_path]
        else:
            # Gradle has a folder for each file's hash. Ivy has one for each type: jars, bundles, srcs.
            project = self.root / wanted.group / wanted.artifact
            folder = project / wanted.version if self.layout == "gradle" else project
            paths = [child / wanted.file_name for child in _folders_in(folder)]
        return [path for path in paths if os.path.isfile(path)]

    def identify(self, path: Path) -> Coordinates | None:
        """The coordinates that a file has by its place in this cache."""
        parts = path.parts[len(self.root.parts) :] if path.is_relative_to(self.root) else ()
        stem, _, packaging = path.name.rpartition(".")
        if self.layout == "maven" and len(parts) > 3:
            group, artifact, version = ".".join(parts[:-3]), parts[-3], parts[-2]
        elif self.layout == "gradle" and len(parts) == 5:
            group, artifact, version = parts[:3]
        elif self.layout == "ivy" and len(parts) == 4:
            group, artifact = parts[:2]
            version = stem.removeprefix(f"{artifact}-").removesuffix("-sources").removesuffix("-javadoc")
        else:
            return None
        classifier = stem[len(f"{artifact}-{version}-") :]
        found = Coordinates(group, artifact, version, classifier, packaging)
        return found if found.file_name == path.name and found.is_valid else None


def downloads() -> Path:
    """jarlab's own cache, in the layout of a Maven 2 repository."""
    return settings.cache_dir() / "downloads" / "maven2"


def caches() -> Iterator[Cache]:
    """In the order of search. Their folders need not exist."""
    home = Path.home()
    yield Cache(local_repository(), "maven")
    gradle = Path(settings.text("GRADLE_USER_HOME") or home / ".gradle")
    yield Cache(gradle / "caches" / "modules-2" / "files-2.1", "gradle")
    yield Cache(downloads(), "maven")
    yield Cache(home / ".ivy2" / "cache", "ivy")
    for protocol in _folders_in(_coursier_folder(home)):
        for host in _folders_in(protocol):
            for root in _repository_roots(host, depth=4):
                yield Cache(root, "maven")


def _coursier_folder(home: Path) -> Path:
    if chosen := settings.text("COURSIER_CACHE"):
        return Path(chosen)
    if sys.platform == "win32":
        return Path(settings.text("LOCALAPPDATA") or home / "AppData/Local", "Coursier/Cache/v1")
    if sys.platform == "darwin":
        return home / "Library/Caches/Coursier/v1"
    return Path(settings.text("XDG_CACHE_HOME") or home / ".cache", "coursier/v1")


def _repository_roots(folder: Path, depth: int) -> Iterator[Path]:
    """Coursier mirrors whole URLs, and nothing marks where a repository's address ends and groups begin."""
    children = _folders_in(folder)
    if folder.name == "maven2" or any(child.name in _TOP_LEVEL_GROUPS for child in children):
        yield folder
    elif depth:
        for child in children:
            yield from _repository_roots(child, depth - 1)


def _folders_in(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as children:
            return sorted(Path(child.path) for child in children if child.is_dir())
    except OSError:
        return []
