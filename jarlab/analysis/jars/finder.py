"""Finding archives on this machine, by their name or by a class in them."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from jarlab import sandbox
from jarlab.analysis.patterns import path_matcher
from jarlab.errors import BadArchive, FileNotFound, InvalidParams, LimitExceeded, NotAllowed, SourceChanged
from jarlab.formats import dexheader
from jarlab.formats.containers.blob import FileBlob
from jarlab.formats.containers.zip import Zip
from jarlab.formats.containers.zipdirectory import locate
from jarlab.formats.mutf8 import shown
from jarlab.index.dexfiles import UNREADABLE
from jarlab.maven import Coordinates
from jarlab.maven.caches import Cache, caches
from jarlab.progress import Task

_SUFFIXES = (".jar", ".war", ".ear", ".aar", ".jmod", ".apk", ".aab")
_BUILD_FOLDERS = ("target", "build/libs", "libs", "lib", "build/outputs")
_LOADED_DEX = re.compile(r"([^/]+/dex/)?classes\d*\.dex")
_COMPANION = re.compile(r"-(sources|javadoc|tests|test-sources)\.jar$")


class Found(NamedTuple):
    path: Path
    coordinates: Coordinates | None
    holds: str = ""
    """The class or package for which it was found, unless that was its name."""

    def __str__(self) -> str:
        notes = ", ".join(
            str(note) for note in (self.coordinates, self.holds and f"holds {self.holds}") if note
        )
        return f"{self.path}  ({notes})" if notes else str(self.path)


def find_archives(query: str, folder: Path | None = None, classifiers: bool = False) -> Iterator[Found]:
    """Those whose name or coordinates fit, then those that hold such a class or package.

    Without `folder` it searches the project's build folders and then the caches of build tools.
    """
    query = query.strip()
    if not query:
        raise InvalidParams("The query is empty.", "Give part of a jar's name, coordinates, or a class.")
    if folder and not os.path.exists(folder):
        raise FileNotFound(f"There is no folder {folder}.")
    return _search(query, folder, classifiers)


def _search(query: str, folder: Path | None, classifiers: bool) -> Iterator[Found]:
    matches = path_matcher(query)
    others: list[Found] = []
    any_named = False
    for archives in _archives_by_place(folder):
        named: list[Found] = []
        for found in archives:
            if classifiers or not _has_classifier(found):
                fits = matches(found.path.name) or (found.coordinates and matches(str(found.coordinates)))
                (named if fits else others).append(found)
        any_named |= bool(named)
        yield from sorted(named, key=lambda found: _project(found)[1] != query.lower())
    # Opening every jar is slow, so a name that was found ends the search, unless it is spelled as a class.
    if any_named and not re.search(r"(^|[./])[A-Z]", query):
        return
    wanted = shown(query).removesuffix(".class").replace("/", ".").replace("$", ".").lower()
    with Task(f"Looking for {query}", len(others)) as task:
        for found in others:
            task.advance()
            if holds := _class_in(found.path, wanted):
                yield found._replace(holds=holds)


def _archives_by_place(folder: Path | None) -> Iterator[list[Found]]:
    box = sandbox.current()
    known = [cache for cache in caches() if box is None or box.reaches(cache.root)]
    seen: set[Path] = set()
    for place in [folder] if folder else [*_build_folders(box), *(cache.root for cache in known)]:
        if box and not box.reaches(place):
            continue
        paths = [path for path in _walk(place) if path not in seen]
        seen.update(paths)
        archives = [_identified(path, known) for path in paths if not box or _allowed(path, box)]
        archives.sort(key=lambda found: _version_key(found.path), reverse=True)
        yield sorted(archives, key=_project)


def _build_folders(box: sandbox.Sandbox | None) -> Iterator[Path]:
    """Those of the project, and of its modules."""
    roots = set(box.roots or ()) - {Path(tempfile.gettempdir()).resolve()} if box else set()
    for project in dict.fromkeys([box.cwd if box else Path.cwd(), *sorted(roots)]):
        for pattern in (*_BUILD_FOLDERS, *(f"*/{name}" for name in _BUILD_FOLDERS)):
            with suppress(NotAllowed, OSError):
                if box:
                    box.read(project)
                yield from (box.read(folder) if box else folder for folder in sorted(project.glob(pattern)))


def _walk(place: Path) -> Iterator[Path]:
    if os.path.isfile(place):
        yield place
    with Task(f"Listing {place}") as task:
        for folder, _, files in os.walk(place):
            task.advance()
            yield from (Path(folder, name) for name in files if name.lower().endswith(_SUFFIXES))


def _allowed(path: Path, box: sandbox.Sandbox) -> bool:
    return not os.path.islink(path) or (box.reaches(path) and os.path.isfile(path))


def _identified(path: Path, known: list[Cache]) -> Found:
    return Found(path, next(filter(None, (cache.identify(path) for cache in known)), None))


def _has_classifier(found: Found) -> bool:
    return bool(found.coordinates.classifier if found.coordinates else _COMPANION.search(found.path.name))


def _project(found: Found) -> tuple[str, str]:
    if found.coordinates:
        return found.coordinates.group, found.coordinates.artifact.lower()
    return "", re.split(r"-\d|\.\w+$", found.path.name.lower())[0]


def _version_key(path: Path) -> tuple[list[int], Path]:
    return [int(number) for number in re.findall(r"[0-9]+", path.name)], path


def _class_in(path: Path, wanted: str) -> str:
    """The class whose full or simple name is `wanted`, else the package of that name."""
    with suppress(BadArchive, FileNotFound, LimitExceeded, SourceChanged), closing(FileBlob(path)) as blob:
        extent = locate(blob)
        if not extent:
            return ""
        # Most jars are ruled out by one look through the raw bytes of their directory.
        last, directory = wanted.rpartition(".")[2], blob.read(extent.start, extent.size).lower()
        if last.isascii() and last.encode() not in directory and b"classes.dex" not in directory:
            return ""
        archive = Zip(blob, extent, path.name)
        entries = [name for name in archive.names if name.endswith(".class")]
        names = [re.sub(r"^((BOOT|WEB)-INF/)?classes/", "", name[:-6]).replace("/", ".") for name in entries]
        names += _dex_classes(archive)
        plain = [f".{name.lower().replace('$', '.')}" for name in names]
        classes = [name for name, spelled in zip(names, plain, strict=True) if spelled.endswith(f".{wanted}")]
        if classes:
            return min(classes, key=lambda name: ("$" in name, len(name)))
        if any(spelled.startswith(f".{wanted}.") for spelled in plain):
            return f"package {wanted}"
    return ""


def _dex_classes(archive: Zip) -> Iterator[str]:
    for position, entry in enumerate(archive.names):
        if _LOADED_DEX.fullmatch(entry):
            with suppress(*UNREADABLE):
                data = archive.read(position)
                for header in dexheader.header_offsets(data, entry):
                    yield from filter(None, dexheader.class_names(data, header))
