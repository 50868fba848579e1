"""Reading from Maven repositories over HTTP.

jgo knows the repositories and their metadata. Its own transfer is not used: it takes a server's failure for
a missing file, only warns of a bad checksum, and cannot be interrupted while it waits.
"""

from __future__ import annotations

import re
from pathlib import Path
from xml.etree.ElementTree import ParseError

from jgo.config import GlobalSettings
from jgo.maven import XML, MavenContext

from jarlab import settings
from jarlab.maven.artifacts import verify
from jarlab.maven.coordinates import Coordinates
from jarlab.maven.errors import ArtifactNotFound, DownloadFailed
from jarlab.maven.mvn import REPOSITORIES_SETTING
from jarlab.maven.transfer import fetch_text, save, without_password
from jarlab.maven.versions import version_key

_CHECKSUMS = {"sha1": 40, "sha256": 64}


def addresses() -> list[str]:
    built_in = MavenContext().remote_repos
    if chosen := settings.text(REPOSITORIES_SETTING):
        listed = [built_in.get(word, word) for word in chosen.replace(",", " ").split()]
    else:
        listed = list((built_in | GlobalSettings.load().repositories).values())
    return [address.rstrip("/") for address in listed]


def copy(wanted: Coordinates, target: Path) -> None:
    """Write the file to `target` from the first repository that has it, and check it there."""
    failures = []
    for address in addresses():
        try:
            url = _url(address, wanted)
            if save(url, target):
                _check(url, target)
                return
        except DownloadFailed as failure:
            failures.append(failure)
    if failures:
        raise failures[0]
    raise ArtifactNotFound(
        f"{wanted.file_name} is not in {' or '.join(map(without_password, addresses()))}.",
        f"If another repository has it, list that in {REPOSITORIES_SETTING}.",
    )


def versions(project: Coordinates) -> list[str]:
    """The published versions, oldest first."""
    found: set[str | None] = set()
    for address in addresses():
        if metadata := _metadata(f"{address}/{project.project_folder}"):
            found.update(metadata.values("versioning/versions/version"))
    return sorted(
        (name for name in found if name and project._replace(version=name).is_valid), key=version_key
    )


def _url(address: str, wanted: Coordinates) -> str:
    folder = f"{address}/{wanted.project_folder}/{wanted.version}"
    if wanted.version.endswith("-SNAPSHOT") and (metadata := _metadata(folder)):
        # A repository stores each build of a snapshot under its time and number.
        build = metadata.values("versioning/snapshot/timestamp") + metadata.values(
            "versioning/snapshot/buildNumber"
        )
        if len(build) == 2:
            version = wanted.version.replace("SNAPSHOT", f"{build[0]}-{build[1]}")
            return f"{folder}/{wanted._replace(version=version).checked().file_name}"
    return f"{folder}/{wanted.file_name}"


def _metadata(folder: str) -> XML | None:
    text = fetch_text(f"{folder}/maven-metadata.xml")
    try:
        return XML(text) if text else None
    except ParseError as error:
        raise DownloadFailed(f"the metadata in {without_password(folder)} is not XML.") from error


def _check(url: str, target: Path) -> None:
    """Compare with the repository's checksum, if it publishes one."""
    for algorithm, digits in _CHECKSUMS.items():
        published = fetch_text(f"{url}.{algorithm}")
        if published is None:
            continue
        # Bare, or as sha1sum or OpenSSL print it.
        expected = re.search(rf"\b[0-9a-f]{{{digits}}}\b", published.lower())
        if expected is None:
            raise DownloadFailed(f"{without_password(url)}.{algorithm} holds no checksum.")
        verify(target, algorithm, expected[0], "the repository")
        return
