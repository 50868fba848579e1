"""An index of compiled code, through the decompiler."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from jarlab.errors import InvalidParams
from jarlab.index.classpath import ClassPath
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task
from jarlab.sources.export import decompile_all, export_source
from jarlab.sources.export_folder import Folder, Unit
from jarlab.sources.search.store import Store, check_label
from jarlab.sources.search.writing import Mention, Writer
from jarlab.versions.building import Description, build, describe, problem_records
from jarlab.versions.constructors import constructor_spans
from jarlab.versions.links import link_mentions


class File(NamedTuple):
    path: str
    text: str
    mentions: Sequence[Mention]
    digest: str = ""


def decompile_classes(
    source: str, output: Path | None, version: str | None, index_after: bool | None, *, wait: bool
) -> Description:
    """Without `index_after`, it indexes where there is a label."""
    indexes = version is not None if index_after is None else index_after
    if indexes and version is None:
        raise InvalidParams("An index needs a label.", "Give it as version.")
    if indexes:
        check_label(version)
    elif output is None:
        raise InvalidParams(
            "The source would go nowhere.", "Give a version to index it as, or a folder to write."
        )
    with opened(source) as snapshot:
        written = {"output_dir": str(output)} if output else {}
        if output and not indexes:
            export = export_source(snapshot, output)
            return written | {"files": len(export.files), "problems": problem_records(export.failures)}
        about = {"source_type": "custom", "origin": source}
        return (
            index_snapshot(snapshot, str(version), about, Folder(output) if output else None, wait=wait)
            | written
        )


@contextmanager
def opened(source: str, libs: Iterable[str] = ()) -> Iterator[Snapshot]:
    """It is no workspace, so the analyst's current one stays."""
    with closing(ClassPath(source, list(libs))) as classpath:
        yield Snapshot(classpath)


def index_snapshot(
    snapshot: Snapshot, label: str, about: Description, output: Folder | None = None, *, wait: bool
) -> Description:
    def fill(writer: Writer) -> None:
        add_classes(writer, snapshot, output=output)

    return describe(build(Store(), label, about | {"bytecode": True}, fill, wait=wait))


def add_classes(
    writer: Writer, snapshot: Snapshot, classes: Iterable[str] | None = None, output: Folder | None = None
) -> None:
    """Its lines are those of the files in `output`, or without one those that `decompile_class` shows."""
    files = []

    def receive(unit: Unit) -> None:
        files.append(file_of(snapshot, unit, str(unit.path), with_banner=output is not None))
        if output:
            output.write(unit)

    for failure in decompile_all(snapshot, classes, receive, title="Decompiling", spans=True):
        writer.problem(*failure)
    add_files(writer, snapshot, files)


def file_of(snapshot: Snapshot, unit: Unit, path: str, *, with_banner: bool = False) -> File:
    banner = unit.banner if with_banner or unit.code.origin == "bytecode" else ""
    line_ends, first = [found.start() for found in re.finditer("\n", unit.code)], 1 + banner.count("\n")
    mentions = {
        Mention(span.symbol, first + bisect_left(line_ends, span.start), span.declaration)
        for span in (*unit.code.spans, *constructor_spans(snapshot, unit.code))
    }
    return File(path, f"{banner}{unit.code.rstrip()}\n", sorted(mentions))


def add_files(writer: Writer, snapshot: Snapshot, files: list[File]) -> None:
    """In order of path, since a decompiler's threads finish in any."""
    with Task("Indexing", len(files)) as task:
        for file in sorted(files):
            writer.add(*file)
            task.advance()
    link_mentions(writer, snapshot)
