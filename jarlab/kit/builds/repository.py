"""Published POMs and jars, for the length of one call."""

from __future__ import annotations

from pathlib import Path

from jarlab import maven, sandbox, settings
from jarlab.errors import JarlabError, NotAllowed
from jarlab.formats.markup import Document
from jarlab.maven import Coordinates, DownloadFailed, mvn
from jarlab.maven.pom import parse_pom


class Repository:
    """Addresses that a project names are never asked: only those of jarlab's and the user's own settings."""

    def __init__(self, download: bool = True) -> None:
        self._is_online = download and not settings.offline()
        self._failures: dict[Coordinates, JarlabError] = {}

    def file(self, wanted: Coordinates) -> Path:
        if wanted in self._failures:
            raise self._failures[wanted]
        self.check_allowed()
        if path := maven.find_local(wanted):
            return path
        if not self._is_online:
            raise DownloadFailed(f"No local cache holds {wanted.file_name}, and it was not downloaded.")
        try:
            if wanted.packaging == "pom" and mvn.is_needed():
                mvn.prefetch_dependencies(wanted)
            return maven.fetch(wanted)
        except (maven.ArtifactNotFound, DownloadFailed) as error:
            # With the network down, each further file would wait for the same time-out.
            self._is_online = not isinstance(error, DownloadFailed)
            self._failures[wanted] = error
            raise

    def pom(self, wanted: Coordinates) -> Document:
        return parse_pom(self.file(wanted).read_bytes(), wanted.file_name)

    @staticmethod
    def check_allowed() -> None:
        try:
            sandbox.in_force().library("maven")
        except NotAllowed:
            raise NotAllowed("JARLAB_ALLOW is set, so the Maven repository is not read.") from None
