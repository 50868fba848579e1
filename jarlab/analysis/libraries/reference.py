"""From what a user names as the reference to its indexed archives."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path

from jarlab import maven, sandbox
from jarlab.analysis.libraries.features import features
from jarlab.analysis.libraries.licenses import license_of
from jarlab.analysis.libraries.metadata import named_library, own_coordinates
from jarlab.analysis.libraries.store import Entry, Store, stamp_of
from jarlab.errors import BadArchive, FileNotFound, InvalidParams, LimitExceeded, SourceChanged, Unsupported
from jarlab.formats.containers.zip import Zip
from jarlab.index.archive import Archive
from jarlab.index.classpath import ClassPath
from jarlab.index.opening import split_source
from jarlab.index.snapshot import Snapshot
from jarlab.maven.caches import Cache, caches
from jarlab.paging import plain
from jarlab.progress import Task, check_cancelled

_SUFFIXES = (".jar", ".aar")
_NOT_THE_LIBRARY = re.compile(r"-(sources|javadoc|tests|test-sources)\.jar$")
# No app bundles it, but it holds copies of ICU, OkHttp and more, and would be named in their place.
_ANDROID_ITSELF = "android-all-"
# Shading drops the classes for later releases, or leaves them where they no longer count.
_BASE_RELEASE = 8


def indexed(store: Store, reference: Sequence[str] | None) -> list[Entry]:
    """The reference's archives. Those that are new to the store, or have changed, are indexed first."""
    folders = dict(_default_files() if reference is None else _named_files(reference))
    entries, stale = {}, []
    for path in folders:
        # A dangling link, or a file that a build has just removed.
        with suppress(OSError):
            stamp, entry = stamp_of(path), store.entry(path)
            if entry and entry.stamp == stamp:
                entries[path] = entry
            else:
                stale.append(Entry(path, stamp))
    if stale:
        store.forget_missing()
        with Task("Indexing the reference", len(stale)) as task:
            for entry in stale:
                entries[entry.path] = _index(store, entry)
                task.advance()
    if reference is not None:
        _report_faults([entry for entry in entries.values() if entry.fault], folders)
    return [_placed(entries[path], folders[path]) for path in sorted(entries) if not entries[path].fault]


def open_reference(path: Path | str) -> Snapshot:
    """An archive's own code. That of an aar is in the jars that it holds."""
    classpath = ClassPath(path, release=_BASE_RELEASE)
    first = classpath.archives[0]
    return Snapshot(classpath, None if first.packaging == "aar" else [first])


def digest_of(archive: Archive) -> str:
    if not isinstance(archive.container, Zip):
        return ""
    digest = sha256()
    for chunk in archive.container.blob.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def _default_files() -> Iterator[tuple[Path, Path | None]]:
    box = sandbox.current()
    for cache in caches():
        if box is None or box.reaches(cache.root):
            paths = _archives_in(cache.root)
            yield from ((path, cache.root) for path in paths if not path.name.startswith(_ANDROID_ITSELF))


def _named_files(reference: Sequence[str]) -> Iterator[tuple[Path, Path | None]]:
    """Each file, with the folder in which it was found."""
    box = sandbox.current()
    for source in reference:
        is_coordinates = maven.is_coordinates(source) and not os.path.exists(source)
        # A tool may be using the analyst's reference, which no argument's check has seen.
        if box and (is_coordinates or not box.reaches(source)):
            box.source(source)
        if is_coordinates:
            yield maven.fetch(source).absolute(), None
            continue
        path, within = split_source(source)
        if within:
            raise InvalidParams(f"The reference {source} lies within an archive.", "Unpack it first.")
        if not path.is_dir():
            yield path, None
        elif found := list(_archives_in(path)):
            yield from ((file, path) for file in found)
        else:
            raise InvalidParams(
                f"The reference {path} holds no jar or aar.",
                "Give archives, coordinates or a folder of jars.",
            )


def _archives_in(folder: Path) -> Iterator[Path]:
    box = sandbox.current()
    for parent, _, names in os.walk(folder.absolute()):
        check_cancelled()
        for name in names:
            if name.lower().endswith(_SUFFIXES) and not _NOT_THE_LIBRARY.search(name):
                path = Path(parent, name)
                if box is None or not path.is_symlink() or box.reaches(path):
                    yield path


def _index(store: Store, entry: Entry) -> Entry:
    try:
        snapshot = open_reference(entry.path)
        with closing(snapshot.classpath):
            entry = _described(entry, snapshot.classpath.archives[0])
            store.add(entry, snapshot.class_names(), features(snapshot))
    except (BadArchive, Unsupported) as error:
        store.add(entry := entry._replace(fault=plain(error.message)), [], None)
    except (FileNotFound, LimitExceeded, SourceChanged) as error:
        # Not stored: permissions and limits change while the file does not.
        return entry._replace(fault=error.message)
    return entry


def _described(entry: Entry, archive: Archive) -> Entry:
    if coordinates := own_coordinates(archive):
        named = (*coordinates[:3], license_of(archive, coordinates, is_whole=True))
    elif library := named_library(archive):
        named = (library.group, library.artifact, library.versions[0], library.license)
    else:
        named = ("", entry.path.stem, "", "")
    return Entry(entry.path, entry.stamp, digest_of(archive), *plain(named))


def _placed(entry: Entry, folder: Path | None) -> Entry:
    """A folder that is laid out as a repository tells the groups of its files."""
    if folder and not entry.group:
        for cache in (Cache(folder, "gradle"), Cache(folder, "maven")):
            if found := cache.identify(entry.path):
                return entry._replace(group=found.group, artifact=found.artifact, version=found.version)
    return entry


def _report_faults(faulty: list[Entry], folders: dict[Path, Path | None]) -> None:
    if named := next((entry for entry in faulty if folders[entry.path] is None), None):
        raise BadArchive(f"The reference cannot be read: {named.fault}", "Replace it, or leave it out.")
    if faulty:
        more = f" So are {len(faulty) - 1:,} more archives." if len(faulty) > 1 else ""
        warnings.warn(f"{faulty[0].path} is left out of the reference: {faulty[0].fault}{more}", stacklevel=2)
