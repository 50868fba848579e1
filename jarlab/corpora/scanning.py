"""What a worker does with artifacts: hash them, or scan them into a part."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import pyarrow as pa

from jarlab import maven
from jarlab.analysis import catalog
from jarlab.corpora import inputs, parts, records
from jarlab.corpora.filesystems import failing_as
from jarlab.corpora.inputs import Input
from jarlab.corpora.records import Record
from jarlab.corpora.store import Store
from jarlab.errors import BadArchive, FileNotFound, JarlabError, LimitExceeded, Unsupported
from jarlab.formats.collector import collector_paused
from jarlab.formats.containers import Container
from jarlab.index import columns
from jarlab.index.classpath import ClassPath
from jarlab.index.snapshot import Snapshot
from jarlab.maven.artifacts import digest
from jarlab.maven.caches import Cache

_AGAIN = "again"
"""The condition of a failure that need not be the content's fault, so that the next run tries again."""

Tables = dict[str, pa.Table]


def identify(batch: Sequence[Input]) -> list[Record]:
    """Each artifact's digest and coordinates, with no scan. One that cannot be read has neither."""
    found = []
    for one in batch:
        record = Record(one.name, one.shown_path)
        try:
            with _fetched(one) as path:
                record = _hashed(one, path)
                with closing(ClassPath(path)) as classpath:
                    record = _with_coordinates(record, one, classpath.archives[0].container)
        except (JarlabError, OSError):
            pass  # If it comes to a scan, that reports it.
        found.append(record)
    return found


def scan(store: Store, batch: Sequence[Input], failure: JarlabError | None = None) -> parts.Written:
    """With a `failure`, the artifacts are not touched, and get that as their only row."""

    def fill(add: Callable[[str, pa.Table], None]) -> list[Record]:
        listed = []
        for one in batch:
            with collector_paused():
                record, tables = (
                    _failed(Record(one.name, one.shown_path), failure) if failure else _scanned(one)
                )
            for name, table in parts.with_artifact(tables, one.name).items():
                if len(table):
                    add(name, table)
            listed.append(record)
        return listed

    return parts.write_part(store, fill)


@contextmanager
def _fetched(one: Input) -> Iterator[Path]:
    if one.is_coordinates:
        yield maven.fetch(one.path)
    elif one.filesystem is None:
        yield Path(one.path)
    else:
        with tempfile.TemporaryDirectory(prefix="jarlab-") as folder:
            yield download(one, Path(folder))


def download(one: Input, folder: Path) -> Path:
    """The file keeps its name, which the `archive` column shows."""
    assert one.filesystem is not None
    path = folder / re.split(r"[/\\]", one.path)[-1]
    with failing_as(FileNotFound, f"Could not fetch {one.path}"):
        one.filesystem.get_file(one.path, str(path))
    return path


def _hashed(one: Input, path: Path) -> Record:
    with failing_as(FileNotFound, f"Could not read {path}"):
        status = path.stat()
        if not path.is_file():
            raise BadArchive(f"{path} is a device or a pipe, not a file.")
        stamp = inputs.file_stamp(status) if one.stamp == inputs.PUBLISHED else one.stamp
        record = Record(one.name, one.shown_path, digest(path, "sha256"), status.st_size, stamp=stamp)
    return _with_coordinates(record, one, None)


def _scanned(one: Input) -> tuple[Record, Tables]:
    """All of an artifact's tables or none, so that a failure leaves no rows behind."""
    record = _with_coordinates(Record(one.name, one.shown_path), one, None)
    try:
        with _fetched(one) as path:
            try:
                classpath = ClassPath(path)
            except (BadArchive, LimitExceeded, Unsupported):
                record = _hashed(one, path)
                raise
            with closing(classpath):
                # Hashed while it is open, so that the check below vouches for the digest too.
                record = _hashed(one, path)
                record = _with_coordinates(record, one, classpath.archives[0].container)
                snapshot = Snapshot(classpath)
                tables = {name: catalog.table(snapshot, name) for name in parts.STORED}
                classpath.check_unchanged()
    except JarlabError as error:
        return _failed(record, error)
    except Exception as error:
        # One odd archive in a million must not end the run.
        fault = JarlabError(f"jarlab failed on it: {type(error).__name__}: {error}.")
        fault.code = "INTERNAL_ERROR"
        return _failed(record, fault)
    problems = tables["problems"]
    is_limited = LimitExceeded.code in problems["code"].to_pylist()
    record = record._replace(classes=len(tables["classes"]), problems=len(problems))
    return record.stamped(record.stamp, records.limits() if is_limited else ""), tables


def _failed(record: Record, error: JarlabError) -> tuple[Record, Tables]:
    conditions = {BadArchive.code: "", Unsupported.code: "", LimitExceeded.code: records.limits()}
    row = "", error.code, str(error), os.path.basename(record.path)
    problem = columns.from_rows("entry code message archive", [row])
    record = record._replace(problems=1, error=error.code)
    return record.stamped(record.stamp, conditions.get(error.code, _AGAIN)), {"problems": problem}


def _with_coordinates(record: Record, one: Input, container: Container | None) -> Record:
    if record.coordinates:
        return record
    if one.is_coordinates:
        found: maven.Coordinates | None = maven.Coordinates.parse(one.path)
    elif container is None:
        return record
    else:
        found = maven.coordinates_of(one.path, container) or _by_layout(Path(one.path))
    if found is None:
        return record
    return record._replace(
        coordinates=str(found), group_id=found.group, artifact_id=found.artifact, version=found.version
    )


def _by_layout(path: Path) -> maven.Coordinates | None:
    """In a copy of a repository the folders spell the group, from just below one with a usual name."""
    roots = (folder for folder in path.parents if folder.name in ("maven2", "repository", "releases"))
    return next(filter(None, (Cache(root, "maven").identify(path) for root in roots)), None)
