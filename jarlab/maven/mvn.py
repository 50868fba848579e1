"""Downloading through the user's own Maven, which knows their mirrors, proxies and passwords."""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from jarlab import settings
from jarlab.formats.text import decode
from jarlab.maven import user_settings
from jarlab.maven.coordinates import Coordinates
from jarlab.maven.errors import ArtifactNotFound, DownloadFailed
from jarlab.progress import Task

REPOSITORIES_SETTING = "JARLAB_MAVEN_REPOSITORIES"


def is_needed() -> bool:
    return (
        settings.text(REPOSITORIES_SETTING) is None
        and user_settings.redirects_downloads()
        and shutil.which("mvn") is not None
    )


def copy(wanted: Coordinates, target: Path) -> None:
    """Write the file to `target`, whose name must be the artifact's and whose folder must be empty."""
    # Maven runs in that folder. Naming it as "." keeps its path away from cmd.exe.
    _run(wanted, target.parent, "dependency:copy", "-DoutputDirectory=.")
    # A snapshot arrives under the name of its build.
    copied = next(target.parent.glob(f"*{target.suffix}"), None)
    if copied is None:
        raise DownloadFailed("mvn succeeded, but delivered no file.")
    copied.replace(target)


def prefetch_dependencies(wanted: Coordinates) -> None:
    """Fill the local repository in one run, rather than one for each POM and jar."""
    # What fails here is tried again file by file, and reported then.
    with tempfile.TemporaryDirectory() as folder, suppress(ArtifactNotFound, DownloadFailed):
        _run(wanted.pom, Path(folder), "dependency:get")


def _run(wanted: Coordinates, folder: Path, *arguments: str) -> None:
    parts = (*wanted.checked()[:3], wanted.packaging or "jar", wanted.classifier)
    command = [
        shutil.which("mvn") or "mvn",
        *("--batch-mode", "--quiet", "--strict-checksums", "--settings", str(user_settings.settings_file())),
        f"-Dmaven.repo.local={user_settings.local_repository()}",
        f"-Dartifact={':'.join(filter(None, parts))}",
        *arguments,
    ]
    with tempfile.TemporaryFile() as log, Task(f"Fetching {wanted} with mvn") as task:
        try:
            process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        except OSError as error:
            raise DownloadFailed(f"mvn could not be started ({error.strerror}).") from error
        try:
            while process.poll() is None:
                task.advance(0)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
        finally:
            _stop(process)
        if process.returncode:
            log.seek(0)
            raise _failure(decode(log.read()), wanted)


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        import psutil

        # On Windows the JVM is a child of mvn.cmd.
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        process.kill()
        process.wait()


def _failure(output: str, wanted: Coordinates) -> ArtifactNotFound | DownloadFailed:
    lines = [line.strip() for line in re.sub(r"\x1b\[\d*m", "", output).splitlines()]
    errors = [line.removeprefix("[ERROR]").strip() for line in lines if line.startswith("[ERROR]")]
    said = " ".join(filter(None, errors or lines)).partition(" -> [Help")[0]
    # The same words are used where the missing artifact is Maven's own plugin.
    name = re.escape(f"{wanted.group}:{wanted.artifact}:")
    missing = re.search(rf"(Could not find artifact|Failure to find) {name}|{name}\S+ was not found", said)
    # Maven's advice on installing a file stands between the goal's name and the cause.
    cause = said[missing.start() :] if missing else said
    return (ArtifactNotFound if missing else DownloadFailed)(f"mvn says: {cause[:600].rstrip('.')}.")
