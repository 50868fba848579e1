"""Bringing a file into jarlab's cache: whole and verified, or not at all."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jarlab import settings
from jarlab.errors import WriteFailed
from jarlab.maven import mvn
from jarlab.maven.artifacts import digest, fetch, verify
from jarlab.maven.caches import downloads
from jarlab.maven.coordinates import Coordinates
from jarlab.maven.errors import ArtifactNotFound, DownloadFailed
from jarlab.maven.pom import read_pom, relocation

_ARCHIVES = ("jar", "aar", "war", "ear", "zip", "apk")
_STAGING = ".part-"
_SECONDS_UNTIL_ABANDONED = 24 * 3600


def download(wanted: Coordinates, sha256: str | None) -> Path:
    try:
        return _download_file(wanted, sha256)
    except ArtifactNotFound as error:
        if wanted.packaging or wanted.classifier:
            raise
        try:
            pom = read_pom(fetch(wanted.pom))
        except ArtifactNotFound:
            raise _with_known_versions(error, wanted) from None
        if moved := relocation(pom, wanted):
            return fetch(moved, packaging="jar", sha256=sha256)
        packaging = pom.root.value("packaging")
        if packaging == "pom":
            raise ArtifactNotFound(
                f"{wanted} is only a POM, and has no jar.", "Open one of the artifacts that it lists."
            ) from None
        if packaging in _ARCHIVES[1:]:
            return _download_file(wanted._replace(packaging=packaging), sha256)
        raise


def _download_file(wanted: Coordinates, sha256: str | None) -> Path:
    target = downloads() / wanted.repository_path
    by_hand = f"To supply the file by hand, save it as {target}."
    if settings.offline():
        pinned = " with the pinned checksum" if sha256 else ""
        raise DownloadFailed(
            f"No local cache holds {wanted.file_name}{pinned}, and JARLAB_OFFLINE forbids downloads.", by_hand
        )
    with _staging_folder() as folder:
        staged = folder / wanted.file_name
        try:
            _transfer(wanted, staged)
            _verify(staged, sha256)
        except (ArtifactNotFound, DownloadFailed) as error:
            message = f"Could not download {wanted}: {error.message}"
            raise type(error)(message, " ".join(filter(None, (error.suggestion, by_hand)))) from None
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            os.replace(staged, target)
        except PermissionError:
            # Windows cannot replace a file that another process has fetched meanwhile and opened.
            if not target.exists() or digest(target, "sha256") != digest(staged, "sha256"):
                raise
    return target


@contextmanager
def _staging_folder() -> Iterator[Path]:
    """A folder of this call's own, so that processes need no lock, on the cache's file system."""
    parent = downloads().parent
    try:
        parent.mkdir(parents=True, exist_ok=True)
        _sweep(parent)
        with tempfile.TemporaryDirectory(prefix=_STAGING, dir=parent, ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except OSError as error:
        raise WriteFailed(
            f"Could not write to {parent}: {error.strerror or error}.",
            "Check the folder's permissions and free space, or set JARLAB_HOME to another folder.",
        ) from error


def _sweep(parent: Path) -> None:
    """Remove what a killed process, such as a restarted kernel, was in the middle of."""
    for folder in parent.glob(f"{_STAGING}*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _SECONDS_UNTIL_ABANDONED:
                shutil.rmtree(folder)


def _transfer(wanted: Coordinates, staged: Path) -> None:
    if mvn.is_needed():
        mvn.copy(wanted, staged)
    else:
        from jarlab.maven import repositories

        repositories.copy(wanted, staged)


def _verify(staged: Path, sha256: str | None) -> None:
    if sha256:
        verify(staged, "sha256", sha256, "jarlab's pin")
    # Where a repository publishes no checksum, this keeps a proxy's login page out of the cache.
    if staged.suffix[1:] in _ARCHIVES and not zipfile.is_zipfile(staged):
        raise DownloadFailed("what arrived is not a zip archive.")
    if staged.suffix == ".pom" and b"<project" not in staged.read_bytes().replace(b"\0", b""):
        raise DownloadFailed("what arrived is not a POM.")


def _with_known_versions(error: ArtifactNotFound, wanted: Coordinates) -> ArtifactNotFound:
    from difflib import get_close_matches

    from jarlab.maven import repositories
    from jarlab.maven.versions import compare_versions

    with suppress(DownloadFailed):
        if not mvn.is_needed() and (versions := repositories.versions(wanted)):
            same = [
                one for one in versions if one != wanted.version and not compare_versions(one, wanted.version)
            ]
            near = " or ".join(same or get_close_matches(wanted.version, versions, cutoff=0))
            # Some old releases are named by their date, which sorts after every later version.
            newest = ([one for one in versions if not re.match(r"\d{8}", one)] or versions)[-1]
            advice = f"Did you mean version {near}? The newest is {newest}. {error.suggestion}"
            return ArtifactNotFound(error.message, advice)
    return error
