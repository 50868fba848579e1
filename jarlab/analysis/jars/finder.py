"""Finding archives on this machine, by their name or by a class in them."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from jarlab import sandbox
from jarlab.analysis.jars.looking import SUFFIXES, Looker
from jarlab.analysis.jars.wording import some
from jarlab.analysis.patterns import path_matcher
from jarlab.errors import FileNotFound, InvalidParams, NotAllowed
from jarlab.maven import Coordinates
from jarlab.maven.caches import Cache, caches
from jarlab.maven.identity import repository_around
from jarlab.maven.versions import version_key
from jarlab.progress import Task
from jarlab.wording import counted

_BUILD_FOLDERS = ("target", "build/libs", "libs", "lib", "build/outputs")
_COMPANION = re.compile(r"-(sources|javadoc|tests|test-sources)\.jar$")


class Found(NamedTuple):
    path: Path
    coordinates: Coordinates | None

    def line(self, query: str, within: str = "", holds: str = "") -> str:
        """It starts with what the other tools take. `holds` is the class or package that fits."""
        notes = [str(self.coordinates)] if self.coordinates and not within else []
        notes += [f"holds {holds}"] if holds not in ("", query) else []
        return f"{self.path}{within}" + (f"  ({', '.join(notes)})" if notes else "")


def find_archives(query: str, folder: Path | None = None, classifiers: bool = False) -> Iterator[str]:
    """A line for each whose name or coordinates fit, then for each that holds such a class, package or jar.

    Without `folder` it searches the project's build folders and then the caches of build tools.
    """
    query = query.strip()
    if not query:
        raise InvalidParams("The query is empty.", "Give part of a jar's name, coordinates, or a class.")
    if folder and not os.path.exists(folder):
        raise FileNotFound(f"There is no folder {folder}.")
    return _report(query, folder, classifiers)


def _report(query: str, folder: Path | None, classifiers: bool) -> Iterator[str]:
    looker, is_empty = Looker(query), True
    for line in _search(query, folder, classifiers, looker):
        is_empty = False
        yield line
    if is_empty:
        where = f"in {folder}" if folder else "in the build folders or the caches"
        advice = (
            "Give a class's whole name, simple or full, or a glob such as *Factory."
            if _is_like_a_class(query)
            else "Any jar tool also takes group:artifact:version, and fetches it."
        )
        yield f"No jar {where} fits {query}. {advice}"
    if unread := looker.unread:
        yield f"Could not look through {counted(len(unread), 'archive')}: {some(unread, 3)}"


def _search(query: str, folder: Path | None, classifiers: bool, looker: Looker) -> Iterator[str]:
    matches, is_class = path_matcher(query), _is_like_a_class(query)
    others: list[tuple[Found, bool]] = []
    any_named = False
    for archives, is_cache in _archives_by_place(folder):
        named: list[Found] = []
        for found in archives:
            if not classifiers and _has_classifier(found):
                continue
            if matches(found.path.name) or (found.coordinates and matches(str(found.coordinates))):
                named.append(found)
            else:
                others.append((found, is_cache))
        any_named |= bool(named)
        for found in sorted(named, key=lambda found: _project(found)[1] != query.lower()):
            hits = dict(looker.into(found.path, classes=is_class)) if is_class or not is_cache else {}
            yield from (found.line(query, *hit) for hit in ({"": ""} | hits).items())
    # Opening every jar of a cache is slow, so a name that was found spares them, unless it may be a class.
    classes = is_class or not any_named
    rest = [found for found, is_cache in others if classes or not is_cache]
    with Task(f"Looking for {query}", len(rest)) as task:
        for found in rest:
            task.advance()
            yield from (found.line(query, *hit) for hit in looker.into(found.path, classes=classes))


def _is_like_a_class(query: str) -> bool:
    return re.search(r"(^|[./*])[A-Z]", query) is not None


def _archives_by_place(folder: Path | None) -> Iterator[tuple[list[Found], bool]]:
    """With whether the place is a cache that was not asked for."""
    box = sandbox.current()
    known = [cache for cache in caches() if box is None or box.reaches(cache.root)]
    seen: set[Path] = set()
    places = [(place, False) for place in ([folder] if folder else _build_folders(box))]
    for place, is_cache in places + [(cache.root, True) for cache in known if not folder]:
        if box and not box.reaches(place):
            continue
        paths = [path for path in _walk(place) if path not in seen]
        seen.update(paths)
        archives = [_identified(path, known) for path in paths if not box or _allowed(path, box)]
        archives.sort(key=_version_key, reverse=True)
        yield sorted(archives, key=_project), is_cache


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
            yield from (Path(folder, name) for name in files if name.lower().endswith(SUFFIXES))


def _allowed(path: Path, box: sandbox.Sandbox) -> bool:
    return not os.path.islink(path) or (box.reaches(path) and os.path.isfile(path))


def _identified(path: Path, known: list[Cache]) -> Found:
    """A repository that it comes upon joins `known`, so that one POM is read and not each."""
    found = next(filter(None, (cache.identify(path) for cache in known)), None)
    if found is None and (repository := repository_around(path)) and repository not in known:
        known.append(repository)
        found = repository.identify(path)
    return Found(path, found)


def _has_classifier(found: Found) -> bool:
    return bool(found.coordinates.classifier if found.coordinates else _COMPANION.search(found.path.name))


def _project(found: Found) -> tuple[str, str]:
    if found.coordinates:
        return found.coordinates.group, found.coordinates.artifact.lower()
    return "", re.split(r"-\d|\.\w+$", found.path.name.lower())[0]


def _version_key(found: Found) -> tuple[Any, Path]:
    in_name = re.search(r"-(\d.*)", found.path.stem)
    version = found.coordinates.version if found.coordinates else in_name[1] if in_name else ""
    return version_key(version), found.path
