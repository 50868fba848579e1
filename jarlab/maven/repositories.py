"""Reading from Maven repositories over HTTP.

jgo knows the repositories and their metadata. Its own transfer is not used: it takes a server's failure for
a missing file, only warns of a bad checksum, and cannot be interrupted while it waits.
"""

from __future__ import annotations

import functools
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import ParseError

import requests
from jgo.config import GlobalSettings
from jgo.maven import XML, MavenContext, MavenVersion

from jarlab import settings
from jarlab.formats.text import decode
from jarlab.maven.artifacts import digest
from jarlab.maven.coordinates import Coordinates
from jarlab.maven.errors import ArtifactNotFound, DownloadFailed
from jarlab.maven.mvn import REPOSITORIES_SETTING
from jarlab.progress import Task, check_cancelled

_SECONDS_OF_SILENCE = 20
_SECONDS_BEFORE_RETRY = (0.2, 1.0)
_PASSING_FAILURES = (429, 502, 503, 504)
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
            if _save(url, target):
                _check(url, target)
                return
        except DownloadFailed as failure:
            failures.append(failure)
    if failures:
        raise failures[0]
    raise ArtifactNotFound(
        f"{wanted.file_name} is not in {' or '.join(map(_shown, addresses()))}.",
        f"If another repository has it, list that in {REPOSITORIES_SETTING}.",
    )


def versions(project: Coordinates) -> list[str]:
    """The published versions, oldest first."""
    found: set[str | None] = set()
    for address in addresses():
        if metadata := _metadata(f"{address}/{project.project_folder}"):
            found.update(metadata.values("versioning/versions/version"))
    return sorted(
        (name for name in found if name and project._replace(version=name).is_valid), key=MavenVersion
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
    text = _text(f"{folder}/maven-metadata.xml")
    try:
        return XML(text) if text else None
    except ParseError as error:
        raise DownloadFailed(f"the metadata in {_shown(folder)} is not XML.") from error


def _save(url: str, target: Path) -> bool:
    with _response(url) as response:
        if response is None:
            return False
        length = response.headers.get("Content-Length", "")
        with (
            Task(f"Downloading {target.name}", int(length) if length.isdecimal() else None) as task,
            target.open("wb") as file,
        ):
            for chunk in response.iter_content(1 << 16):
                file.write(chunk)
                task.advance(len(chunk))
                settings.TOTAL_SIZE.check(task.done, f"The download of {target.name}")
    return True


def _check(url: str, target: Path) -> None:
    """Compare with the repository's checksum, if it publishes one."""
    for algorithm, digits in _CHECKSUMS.items():
        published = _text(f"{url}.{algorithm}")
        if published is None:
            continue
        # Bare, or as sha1sum or OpenSSL print it.
        expected = re.search(rf"\b[0-9a-f]{{{digits}}}\b", published.lower())
        if expected is None:
            raise DownloadFailed(f"{_shown(url)}.{algorithm} holds no checksum.")
        if (actual := digest(target, algorithm)) != expected[0]:
            raise DownloadFailed(f"its checksum is {actual}, and the repository says {expected[0]}.")
        return


def _text(url: str) -> str | None:
    with _response(url) as response:
        if response is None:
            return None
        data = bytearray()
        for chunk in response.iter_content(1 << 16):
            data += chunk
            settings.ENTRY_SIZE.check(len(data), _shown(url))
        return decode(bytes(data)).strip()


@functools.cache
def _session(process: int) -> requests.Session:
    """Dependencies take hundreds of small requests, which can share a connection. A forked child cannot."""
    return requests.Session()


@contextmanager
def _response(url: str) -> Iterator[requests.Response | None]:
    """The answer, or None where there is no such file. Network errors in the block are reported too."""
    try:
        for pause in (*_SECONDS_BEFORE_RETRY, None):
            check_cancelled()
            response = _session(os.getpid()).get(url, stream=True, timeout=_SECONDS_OF_SILENCE)
            if pause is None or response.status_code not in _PASSING_FAILURES:
                break
            response.close()
            time.sleep(pause)
        with response:
            if response.status_code not in (200, 404, 410):
                raise DownloadFailed(f"{_shown(url)} answered with HTTP {response.status_code}.")
            yield response if response.status_code == 200 else None
    except requests.RequestException as error:
        raise DownloadFailed(f"the request for {_shown(url)} failed ({_cause(error)}).") from None


def _cause(error: BaseException) -> str:
    """The innermost error, which says `Connection refused` where the outer ones describe a pool."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return _shown(getattr(error, "strerror", None) or str(error))


def _shown(text: str) -> str:
    """Without the password that a URL may hold."""
    return re.sub(r"//[^/\s]*@", "//", text)
