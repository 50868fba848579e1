"""From what a user names (folders, globs, lists, URLs, coordinates) to the artifacts that it stands for."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import PurePath
from typing import Any, NamedTuple

from jarlab import maven
from jarlab.corpora import filesystems, registry
from jarlab.corpora.errors import ORDER
from jarlab.corpora.filesystems import FileSystem, failing_as
from jarlab.corpora.records import fingerprint
from jarlab.errors import FileNotFound, InvalidParams
from jarlab.formats.containers.detect import CODE_SUFFIXES
from jarlab.index.opening import distinct_labels
from jarlab.progress import Task

SUFFIXES = (*CODE_SUFFIXES, ".zip", ".aab", ".xapk", ".apks", ".apkm", ".dex")
PUBLISHED = "published"
"""The stamp of coordinates that no cache on this machine holds. A repository never changes a release."""

_WILDCARD = re.compile(r"[*?\[]")
_VERSION_KEYS = ("ETag", "etag", "md5Hash", "generation", "mtime", "LastModified", "last_modified", "created")
_USUAL_SIZE = 1 << 19


class Input(NamedTuple):
    path: str
    """An absolute path, a URL, or coordinates."""
    size: int | None = None
    stamp: str = ""
    """The same for as long as the file is not written to. Empty where only its content can tell."""
    filesystem: FileSystem | None = None
    is_coordinates: bool = False
    name: str = ""

    @property
    def shown_path(self) -> str:
        """As a table can hold it: a file's name need not be UTF-8."""
        return self.path if self.path.isascii() else os.fsencode(self.path).decode(errors="backslashreplace")

    @property
    def weight(self) -> int:
        """A guess at the work of scanning it, in bytes of archive."""
        return (_USUAL_SIZE if self.size is None else self.size) + (1 << 15)


def find(sources: Iterable[str], known: Collection[str]) -> list[Input]:
    """`known` are the paths that the corpus holds, which tell a source that has emptied from a typo."""
    found: dict[str, Input] = {}
    empty = []
    with Task("Listing archives") as task:
        for source in sources:
            with failing_as(FileNotFound, f"Could not list {source}", "The corpus was not changed."):
                inputs, covers = _expand(source)
                is_empty = True
                for one in inputs:
                    found[one.path], is_empty = one, False
                    task.advance()
            if is_empty and not any(map(covers, known)):
                empty.append(source)
    for source in empty:
        path = filesystems.local_path(source)
        if registry.is_corpus(path):
            raise InvalidParams(f"{source} is a corpus, not a source of archives.", ORDER)
        # Among others, an empty folder is no mistake, and a file that has gone from its folder is a problem.
        if found and _is_missing_file(path):
            found[path] = Input(path)
        elif not (found and os.path.isdir(path)):
            raise FileNotFound(
                f"There is no archive at {source}.",
                f"Give a file, coordinates, a glob, or a folder that holds {', '.join(SUFFIXES)}.",
            )
    files = {PurePath(one.path): one for one in found.values() if not one.is_coordinates}
    named = [files[path]._replace(name=label) for path, label in distinct_labels(list(files)).items()]
    named += [one._replace(name=one.path) for one in found.values() if one.is_coordinates]
    return sorted(_told_apart(named), key=lambda one: one.path)


def real_path(shown: str) -> str:
    """The reverse of `Input.shown_path`."""
    if os.path.lexists(shown):
        return shown
    return re.sub(r"\\x([89a-f][0-9a-f])", lambda found: chr(0xDC00 + int(found[1], 16)), shown)


def file_stamp(status: os.stat_result) -> str:
    # Reproducible builds and `cp -p` keep the size and mtime of a changed file, but cannot keep its ctime.
    return fingerprint(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def _expand(source: str) -> tuple[Iterable[Input], Callable[[str], bool]]:
    """The source's archives, and a test for the paths that it would stand for."""
    if filesystems.is_url(source):
        return _expand_url(source)
    path = filesystems.local_path(source)
    if os.path.isdir(path):
        return _walk(path), lambda known: known.startswith(os.path.join(path, ""))
    if os.path.lexists(path):
        return [_local(path)], path.__eq__
    if maven.is_coordinates(source):
        return [_published(source)], path.__eq__
    if _WILDCARD.search(source):
        # The working directory's own name is no pattern.
        pattern = filesystems.as_typed(source).replace(os.sep, "/")
        matches = sorted(map(os.path.abspath, glob.glob(pattern, recursive=True)))
        inputs = (one for match in matches for one in _matched(match, pattern))
        return inputs, lambda known: _folder_of_glob_exists(pattern) and _matches(known, path)
    if "!" in source:
        raise InvalidParams(f"There is no file {path}.", "A corpus takes whole archives, not a.jar!b.jar.")
    return [], lambda _: False


def _is_missing_file(path: str) -> bool:
    """If its folder is missing too, that may be a disk that is not mounted."""
    is_file = path.lower().endswith(SUFFIXES) and not _WILDCARD.search(os.path.basename(path))
    return is_file and os.path.isdir(os.path.dirname(path))


def _matched(path: str, pattern: str) -> Iterable[Input]:
    if os.path.isdir(path):
        return _walk(path) if pattern.endswith(("*", "/")) and not pattern.endswith("**") else []
    return [_local(path)] if _is_wanted(path, pattern) else []


def _is_wanted(path: str, pattern: str) -> bool:
    """`lib/*` means the archives there, and not their checksums and POMs. `lib/*.hpi` means what it says."""
    return not pattern.endswith("*") or path.lower().endswith(SUFFIXES)


def _matches(path: str, pattern: str) -> bool:
    return fnmatchcase(path.replace(os.sep, "/"), pattern.replace(os.sep, "/").replace("**/", "*"))


def _folder_of_glob_exists(pattern: str) -> bool:
    return os.path.isdir(os.path.dirname(_WILDCARD.split(pattern)[0]) or ".")


def _walk(folder: str) -> Iterator[Input]:
    def refuse(error: OSError) -> None:
        # Skipping the folder would drop its artifacts from the corpus.
        raise FileNotFound(
            f"Could not list {error.filename}: {error.strerror}.", "The corpus was not changed."
        )

    for parent, _, names in os.walk(folder, onerror=refuse):
        yield from (_local(os.path.join(parent, name)) for name in names if name.lower().endswith(SUFFIXES))


def _local(path: str) -> Input:
    try:
        status = os.stat(path)
    except OSError:
        return Input(path)  # The scan tells why, in `problems`.
    return Input(path, status.st_size, file_stamp(status))


def _published(source: str) -> Input:
    coordinates = maven.Coordinates.parse(source)
    if path := maven.find_local(coordinates):
        return _local(str(path))._replace(path=str(coordinates), is_coordinates=True)
    stamp = "" if coordinates.version.endswith("SNAPSHOT") else PUBLISHED
    return Input(str(coordinates), stamp=stamp, is_coordinates=True)


def _expand_url(url: str) -> tuple[Iterable[Input], Callable[[str], bool]]:
    filesystem, path = filesystems.open_url(url)
    prefix = filesystems.url_prefix(url, path, filesystem)
    whole = prefix + path
    listed: dict[str, dict[str, Any]]
    if filesystem.isfile(path):
        listed = {path: filesystem.info(path)}
    elif _WILDCARD.search(path):
        listed = {
            name: one for name, one in filesystem.glob(path, detail=True).items() if _is_wanted(name, path)
        }
    else:
        everything = filesystem.find(path, detail=True)
        listed = {name: one for name, one in everything.items() if name.lower().endswith(SUFFIXES)}
    inputs = []
    for name, details in listed.items():
        if details["type"] == "file":
            versions = [str(details[key]) for key in _VERSION_KEYS if key in details]
            stamp = fingerprint(details["size"], versions[0]) if versions else ""
            inputs.append(Input(prefix + name, details["size"], stamp, filesystem))
    return inputs, lambda known: known.startswith(f"{whole}/") or _matches(known, whole)


def _told_apart(inputs: list[Input]) -> Iterator[Input]:
    """Labels leave out a path's root and escape its bytes, so in theory two can still be alike."""
    taken: set[str] = set()
    for one in inputs:
        name = one.name
        while name in taken:
            name += "'"
        taken.add(name)
        yield one._replace(name=name)
