"""Where the file is that a class was compiled from."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from jarlab import sandbox, settings
from jarlab.errors import BadArchive, FileNotFound, JarlabError, LimitExceeded
from jarlab.formats.classfile import ClassFile
from jarlab.formats.containers import Container
from jarlab.formats.text import decode, unix_lines
from jarlab.index.archive import Archive, Location
from jarlab.index.classpath import ClassPath

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

_BEFORE_THE_BODY = re.compile(
    r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|\bpackage\s+([\w$`.]+)|\b(?:import|class|interface)\s'
)
_RELEASE_FOLDER = re.compile(r"(?:^|/)(?:META-INF/versions/|java-?)(\d+)/")
_GRADLE_HASH = re.compile(r"[0-9a-f]{30,40}")

ByFileName = dict[str, dict[str, int]]
"""The entries of each file name, with their positions."""
_indexes: WeakKeyDictionary[Container, ByFileName] = WeakKeyDictionary()


class SourceFile(NamedTuple):
    origin: str
    """`archive!entry`."""
    text: str

    @property
    def suffix(self) -> str:
        return self.origin.rpartition(".")[2].lower()


class Search:
    """For the source of one class. With `download`, that of an archive opened by coordinates is fetched."""

    def __init__(self, snapshot: Snapshot, sources_jar: str | None = None, *, download: bool = False) -> None:
        self._snapshot, self._sources_jar, self._download = snapshot, sources_jar, download
        self.notices: list[str] = []
        """Why sources that seemed to be there could not be used."""

    def find(self, class_name: str, parsed: ClassFile) -> SourceFile | None:
        location = self._snapshot.locate(class_name) or self._snapshot.locate_library(class_name)
        for container in self._containers(location.archive if location else None):
            try:
                if found := _find_in(container, parsed, location):
                    return found
            except (BadArchive, LimitExceeded) as error:
                self.notices.append(f"The source in {container.label} cannot be read: {error.message}")
        if self._sources_jar:
            self.notices.append(f"{self._sources_jar} holds no source for {class_name}.")
        return None

    def entry(self, name: str) -> SourceFile | None:
        for archive in self._snapshot.archives:
            for container in self._containers(archive):
                if (index := container.find(name)) is not None:
                    return _read(container, index)
        return None

    def _containers(self, archive: Archive | None) -> Iterator[Container]:
        if archive:
            yield archive.container
        if self._sources_jar:
            yield self._open(self._sources_jar)
        yield from (each.container for each in self._snapshot.archives if _only_sources(each))
        for path in self._companions(archive) if archive else _platform_sources():
            fence = sandbox.current()
            if fence is None or fence.reaches(path):
                try:
                    yield self._open(str(path))
                except (BadArchive, FileNotFound, LimitExceeded) as error:
                    self.notices.append(error.message)

    def _open(self, source: str) -> Container:
        status = os.stat(source) if os.path.isfile(source) else None
        if status is None:
            return ClassPath(source).archives[0].container
        key = ("sources", source, status.st_mtime_ns, status.st_size)
        return self._snapshot.cached(key, lambda: ClassPath(source).archives[0].container)

    def _companions(self, archive: Archive) -> Iterator[Path]:
        if archive.path:
            name = f"{archive.path.stem}-sources.jar"
            folders = [archive.path.parent]
            if _GRADLE_HASH.fullmatch(archive.path.parent.name):
                # Gradle keeps each file of a version in a folder named for that file's hash.
                folders += sorted(archive.path.parent.parent.glob("*"))
            if beside := [folder / name for folder in folders if os.path.isfile(folder / name)]:
                yield beside[0]
                return
        if archive.coordinates or not archive.path:
            yield from self._from_maven(archive)

    def _from_maven(self, archive: Archive) -> Iterator[Path]:
        from jarlab import maven

        def identify() -> maven.Coordinates | None:
            return maven.coordinates_of(re.split("[!/]", archive.label)[-1], archive.container)

        def fetch(coordinates: str) -> Path | JarlabError:
            try:
                return maven.fetch(coordinates, classifier="sources")
            except (maven.ArtifactNotFound, maven.DownloadFailed) as error:
                return error

        named = archive.coordinates
        coordinates = named or self._snapshot.cached(("coordinates", archive), identify)
        if coordinates and (local := maven.find_local(coordinates, classifier="sources")):
            yield local
        elif named and self._download:
            # Asked once, so that a dead network does not cost its time-out for every class.
            fetched = self._snapshot.cached(("fetched sources", named), lambda: fetch(named))
            if isinstance(fetched, Path):
                yield fetched
            else:
                self.notices.append(f"The sources of {named} are not at hand. {fetched}")


def _read(container: Container, index: int) -> SourceFile:
    settings.TEXT_SIZE.check(container.sizes[index], container.names[index])
    return SourceFile(
        f"{container.label}!{container.names[index]}", unix_lines(decode(container.read(index)))
    )


def _platform_sources() -> list[Path]:
    from jarlab.jvm.runtime import platform_image

    path = platform_image().with_name("src.zip")
    return [path] if os.path.isfile(path) else []


def _only_sources(archive: Archive) -> bool:
    """A sources jar or a source tree that was opened along with the classes."""
    return archive.parent is None and not archive.class_entries


def _by_file_name(container: Container) -> ByFileName:
    index = _indexes.get(container)
    if index is None:
        index = {}
        for position, entry in enumerate(container.names):
            if not entry.endswith(".class"):
                index.setdefault(entry.rpartition("/")[2], {})[entry] = position
        _indexes[container] = index
    return index


def _find_in(container: Container, parsed: ClassFile, location: Location | None) -> SourceFile | None:
    folder, _, simple = parsed.name.rpartition("/")
    name = re.split(r"[/\\]", parsed.source_file or f"{simple.partition('$')[0]}.java")[-1]
    entries = _by_file_name(container).get(name, {}) if "." in name else {}
    files = []
    for entry in _of_the_release(list(entries), parsed, location):
        file = _read(container, entries[entry])
        if name.endswith((".java", ".kt")):
            # Kotlin need not, and many a sources jar does not, keep a file in its package's folder.
            fits = _package(file.text) == folder.replace("/", ".")
        else:
            fits = f"/{entry}".endswith(f"/{folder}/{name}" if folder else name)
        if fits:
            files.append(file)
    return max(files, key=lambda file: _likeness(file, parsed)) if len(files) > 1 else next(iter(files), None)


def _of_the_release(entries: list[str], parsed: ClassFile, location: Location | None) -> list[str]:
    """A multi-release jar has several classes of one name, and each has a source file of its own."""
    if not entries or location is None:
        return entries
    release = location.archive.versions.get(location.position, ("", None))[1]
    releases = {
        entry: int(found[1]) if (found := _RELEASE_FOLDER.search(entry)) else None for entry in entries
    }
    same = [entry for entry in entries if releases[entry] == release]
    if same or len(location.archive.places(parsed.name)) > 1:
        return same
    return [entry for entry in entries if release or "META-INF/versions/" not in entry]


def _package(text: str) -> str:
    for found in _BEFORE_THE_BODY.finditer(text):
        if found[0][0].isalpha():
            return (found[1] or "").replace("`", "")
    return ""


def _likeness(file: SourceFile, parsed: ClassFile) -> tuple[bool, int, int]:
    """Kotlin's source sets may each have a file of one name: what is expected, and what is actual."""
    simple = re.escape(parsed.name.rpartition("/")[2].partition("$")[0])
    expected = re.search(rf"\bexpect (?:\w+ ){{1,4}}{simple}\b", file.text)
    words = set(re.findall(r"\w+", file.text))
    return not expected, sum(method.name in words for method in parsed.methods), -len(file.origin)
