"""Listing an archive's entries, and reading one."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator

from jarlab.analysis.jars.wording import entry_path, prefix, safe_lines
from jarlab.analysis.patterns import path_matcher
from jarlab.errors import EntryNotFound, InvalidParams, did_you_mean
from jarlab.formats.binary import describe, size_in_words
from jarlab.index.archive import Location
from jarlab.index.entries import entry_kind, listed_entries
from jarlab.index.snapshot import Snapshot
from jarlab.paging import Items, Lines
from jarlab.progress import Task
from jarlab.sources.java_literals import visible
from jarlab.sources.resources import entry_text
from jarlab.wording import counted


def matching_entries(snapshot: Snapshot, pattern: str | None) -> Iterator[tuple[str, Location]]:
    """Each with its path: an archive's own entries, then those of the archives that it bundles."""
    matches = path_matcher(pattern)
    for archive in snapshot.archives:
        start = prefix(snapshot, archive)
        for location in listed_entries(archive):
            if matches(path := start + location.name):
                yield path, location


def list_entries(snapshot: Snapshot, pattern: str | None, kind: str, limit: int) -> Items:
    found = list(matching_entries(snapshot, pattern))
    lines = []
    with Task("Listing entries", len(found)) as task:
        for path, location in found:
            if kind in ("all", its_kind := entry_kind(location)):
                shadowed = location.archive.container.find(location.name) != location.position
                notes = [
                    size_in_words(location.size),
                    its_kind != "class" and its_kind,
                    shadowed and "shadowed",
                ]
                lines.append(visible(f"{path}  ({', '.join(note for note in notes if note)})"))
            task.advance()
    header = f"{snapshot.name}: {counted(len(lines), 'entry', 'entries')}"
    header += ("" if kind == "all" else f" of kind {kind}") + (f" matching {pattern}" if pattern else "")
    if pattern and not found:
        names = {location.name.rpartition("/")[2] for _, location in matching_entries(snapshot, None)}
        header += f". {did_you_mean(pattern.rpartition('/')[2], sorted(names)) or ''}".rstrip()
    return Items(lines, visible(header), limit)


def read_entry(snapshot: Snapshot, entry: str, line_count: int | None) -> Lines:
    folder = entry.strip("/") + "/"
    container = snapshot.archives[0].container
    index = container.find(entry)
    is_file = index is not None and (container.sizes[index] or not entry.endswith("/"))
    if not is_file and any(name.startswith(folder) for name in container.names):
        raise InvalidParams(f"{entry} is a folder.", f"List it with jar_list and the pattern {folder}.")
    location = _locate(snapshot, entry)
    path = entry_path(snapshot, location)
    text = entry_text(snapshot, location)
    if text is None:
        return Lines("".join(f"{line}\n" for line in safe_lines(_description(path, location))))
    lines = counted(text.content.count("\n") + (text.content[-1:] not in "\n"), "line")
    header = f"{path} ({size_in_words(location.size)}, {lines}, {text.encoding})"
    holders = [one for one in snapshot.archives if one.container.find(location.name) is not None]
    if len(holders) > 1 and "!" not in entry:
        header += f". It is the first of {len(holders)} with this name; jar_list gives the path of each."
    return Lines(text.content, visible(header), line_count)


def _locate(snapshot: Snapshot, entry: str) -> Location:
    try:
        return snapshot.classpath.entry(entry)
    except EntryNotFound as error:
        # apktool and jadx show such files, which they make up from the table.
        if "res/values" in entry and any(one.packaging != "aar" for one in snapshot.android_packages):
            hint = "An app's values are compiled into its resource table: use query_resources."
            raise EntryNotFound(error.message, hint) from None
        raise


def _description(path: str, location: Location) -> Iterator[str]:
    data = location.read()
    what = describe(data)
    yield f"{path} is binary: {what}, {counted(len(data), 'byte')}."
    yield f"SHA-256: {hashlib.sha256(data).hexdigest()}"
    yield f"First bytes: {data[:16].hex(' ')}"
    if what == "a class file":
        yield "Read it with jar_class_outline, jar_read_source or jar_disassemble."
    elif what.endswith("archive"):
        yield f"To look inside, give any jar tool this archive's path followed by !{path}"
