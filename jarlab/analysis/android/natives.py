"""An app's native libraries by ABI, and the `native` methods that each may serve."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from jarlab import settings
from jarlab.editing.snapshot import edited
from jarlab.formats.access import NATIVE
from jarlab.formats.android.jni import ON_LOAD, jni_exports, jni_names
from jarlab.index.archive import Location
from jarlab.index.packages import App, apps, reporting
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task
from jarlab.symbols import Symbol


class Library(NamedTuple):
    name: str
    abi: str
    entry: str
    size: int
    sha256: str | None
    exports: frozenset[str] | None
    """Its JNI functions. None where it cannot be read."""
    archive: str


class Binding(NamedTuple):
    method: str
    owner: str
    library: str | None
    abi: str | None
    via: str | None
    symbol: str | None
    archive: str


def library_entries(app: App) -> Iterator[tuple[str, Location]]:
    """Each with its ABI."""
    for part in app.parts:
        archive = part.archive
        folder = "jni" if archive.packaging == "aar" else f"{part.folder}lib"
        pattern = re.compile(re.escape(folder) + r"/([^/]+)/[^/]+\.so")
        for index, name in enumerate(archive.container.names):
            if (match := pattern.fullmatch(name)) and archive.container.find(name) == index:
                yield match[1], Location(archive, index)


def libraries(snapshot: Snapshot) -> list[Library]:
    return snapshot.cached("android libraries", lambda: list(_libraries(snapshot)))


def bindings(snapshot: Snapshot) -> Iterator[Binding]:
    """For each ABI, the libraries that export the method's name, or else all that could register it."""
    if not snapshot.is_android:
        return
    renames = edited(snapshot)
    by_abi = defaultdict(list)
    for library in libraries(snapshot):
        by_abi[library.abi].append(library)
    for method, archive in _native_methods(snapshot):
        # A rename does not reach into the libraries.
        compiled = renames.original(method)
        served = [match for abi in sorted(by_abi) for match in _serving(compiled, by_abi[abi])]
        for library, via, symbol in served:
            yield Binding(method.id, method.owner, library.name, library.abi, via, symbol, archive)
        if not served:
            yield Binding(method.id, method.owner, None, None, None, None, archive)


def _libraries(snapshot: Snapshot) -> Iterator[Library]:
    found = [entry for app in apps(snapshot) for entry in library_entries(app)]
    inflated = 0
    with Task("Reading native libraries", len(found)) as task:
        for abi, location in found:
            digest = exports = None
            with reporting(location.archive, location.name):
                inflated += location.size
                settings.TOTAL_SIZE.check(inflated, "The size of the native libraries")
                data = location.read()
                digest = hashlib.sha256(data).hexdigest()
                exports = jni_exports(data)
            name = location.name.rpartition("/")[2]
            yield Library(name, abi, location.name, location.size, digest, exports, location.archive.label)
            task.advance()


def _native_methods(snapshot: Snapshot) -> Iterator[tuple[Symbol, str]]:
    facts = snapshot.facts
    rows = facts.tables["methods"]
    is_native = rows["access"] & NATIVE != 0
    archives = facts.per_row("methods", facts.class_archives)[is_native].tolist()
    labels = (facts.archives[number].label for number in archives)
    return zip(facts.symbols(rows["member"][is_native]), labels, strict=True)


def _serving(method: Symbol, candidates: list[Library]) -> list[tuple[Library, str, str | None]]:
    names = jni_names(method)
    found: list[tuple[Library, str, str | None]] = []
    for library in candidates:
        if symbol := next((name for name in names if name in (library.exports or ())), None):
            found.append((library, "export", symbol))
    return found or [
        (library, "unreadable" if library.exports is None else ON_LOAD, None)
        for library in candidates
        if library.exports is None or ON_LOAD in library.exports
    ]
