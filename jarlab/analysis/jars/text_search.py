"""Searching an archive's resources, sources and string constants, as grep would."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from jarlab import settings
from jarlab.analysis.jars.entries import matching_entries
from jarlab.analysis.jars.wording import clipped, entry_path, safe_lines, some
from jarlab.analysis.patterns import compile_query, path_matcher
from jarlab.errors import BadArchive, LimitExceeded
from jarlab.formats.android.model import BadResource
from jarlab.index.entries import entry_kind
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task
from jarlab.sources.java_literals import quoted
from jarlab.sources.resources import entry_text

_BYTES_AROUND_A_HIT = 100
# Each of an app's hundreds of XML files declares these, which would bury a search for addresses.
_ANDROID_NAMESPACE = re.compile(rb' ?xmlns:\w+="http://schemas\.android\.com/[\w./-]*"')


def search_text(
    snapshot: Snapshot, query: str, *, regex: bool, ignore_case: bool, path: str | None, constants: bool
) -> Iterator[str]:
    """A line for each hit, found only as it is asked for."""
    pattern = compile_query(query, regex=regex, ignore_case=ignore_case)
    hits = _in_entries(snapshot, pattern, path)
    if constants:
        hits = chain(hits, _in_constants(snapshot, pattern, path))
    searched = "text entries and string constants" if constants else "text entries"
    nothing = f"No hits in the {searched} of {snapshot.name}{f' that match {path}' if path else ''}."
    return safe_lines(hits, f"{nothing} For names in code, use jar_find_class or search_code.")


def _in_entries(snapshot: Snapshot, pattern: Any, path: str | None) -> Iterator[str]:
    unread, inflated = [], 0
    hides_namespaces = not re.search("xmlns|schemas", pattern.pattern, re.IGNORECASE)
    with Task(f"Searching {snapshot.name}") as task:
        for name, location in matching_entries(snapshot, path):
            task.advance()
            if entry_kind(location) in ("class", "dex", "archive"):
                continue
            try:
                text = entry_text(snapshot, location)
            except (BadArchive, BadResource, LimitExceeded):
                unread.append(name)
                continue
            inflated += location.size
            settings.TOTAL_SIZE.check(inflated, f"With {name}, the size of what was searched")
            data = text.content.encode() if text else b""
            if hides_namespaces:
                data = _ANDROID_NAMESPACE.sub(b"", data)
            for line, excerpt in _lines_with(pattern, data):
                yield f"{name}:{line}: {excerpt}"
    if unread:
        yield f"Not searched, being corrupt or too large: {some(unread, 5)}."


def _lines_with(pattern: Any, data: bytes) -> Iterator[tuple[int, str]]:
    """On bytes, because RE2 would encode text anew for each search."""
    line, position = 1, 0
    while position < len(data) and (hit := pattern.search(data, position)):
        start = max(position, data.rfind(b"\n", position, hit.start()) + 1)
        if start == len(data):
            return
        end = data.find(b"\n", hit.start())
        end = len(data) if end < 0 else end
        line += data.count(b"\n", position, start)
        yield line, _around(data[start:end], hit.start() - start).strip().replace("\t", " ")
        line, position = line + 1, end + 1


def _in_constants(snapshot: Snapshot, pattern: Any, path: str | None) -> Iterator[str]:
    from jarlab.analysis.search import search

    found = search(
        snapshot, pattern.pattern, "string", regex=True, ignore_case=not pattern.options.case_sensitive
    )
    matches = path_matcher(path)
    seen = set()
    for batch in found.to_batches(1000):
        for row in batch.to_pylist():
            if (key := (row["symbol"], row["line"], row["match"])) in seen:
                continue
            seen.add(key)
            if path and not any(map(matches, _spellings(snapshot, row["owner"]))):
                continue
            data = row["match"].encode()
            hit = pattern.search(data)
            # A line tells overloads apart in far fewer characters than a descriptor.
            symbol, line = clipped(row["symbol"], 400), row["line"]
            place = symbol if line is None else f"{symbol.partition('(')[0]} line {line}"
            if row["archive"] != snapshot.archives[0].label:
                place += f" (in {row['archive'].rpartition('!')[2]})"
            yield f"{place}: {quoted(_around(data, hit.start() if hit else 0))}"


def _spellings(snapshot: Snapshot, class_name: str) -> list[str]:
    """What a path may call a class. In a DEX, its entry says nothing about it."""
    location = snapshot.locate(class_name)
    entry = [entry_path(snapshot, location)] if location else []
    return [*entry, class_name, class_name.replace(".", "/") + ".class"]


def _around(data: bytes, position: int) -> str:
    start = max(0, min(position - _BYTES_AROUND_A_HIT, len(data) - 2 * _BYTES_AROUND_A_HIT))
    end = start + 2 * _BYTES_AROUND_A_HIT
    return f"{'…' * (start > 0)}{data[start:end].decode(errors='ignore')}{'…' * (end < len(data))}"
