"""The index behind a workspace's code search. It is made on first use, and kept in the cache."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from jarlab import settings
from jarlab.errors import JarlabError
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task
from jarlab.sources.decompiler.choice import choose
from jarlab.sources.decompiler.dex.app import App
from jarlab.sources.decompiler.nests import find_bytes
from jarlab.sources.dex_classes import is_dex
from jarlab.sources.export import decompile_all
from jarlab.sources.export_folder import Unit
from jarlab.sources.search.generation import Generation
from jarlab.sources.search.store import Store, is_active
from jarlab.sources.search.writing import Mention, Writer
from jarlab.symbols import Symbol
from jarlab.versions.building import build
from jarlab.versions.classes import File, add_files, file_of

_MOST_KEPT = 8
_GRACE_SECONDS = 600


def workspace_index(snapshot: Snapshot) -> Generation:
    store = Store(settings.cache_dir() / "workspace-sources", _GRACE_SECONDS)
    held = snapshot.cached("source index", lambda: [_current(store, snapshot)])
    # Another workspace on the same files, with other edits, may have taken the label since.
    if not is_active(held[0]):
        held[0] = _current(store, snapshot)
    return held[0]


def _current(store: Store, snapshot: Snapshot) -> Generation:
    """After an edit, only the classes that it changed are decompiled again."""
    classpath = snapshot.classpath
    places = [(archive.label, archive.path) for archive in (*classpath.archives, *classpath.libs)]
    label = f"{''.join(filter(str.isprintable, snapshot.name))[:100]}@{_digest(places)[:8]}"
    digests = snapshot.cached("source digests", lambda: _digests(snapshot))
    content, earlier = _digest(sorted(digests.items())), None
    with suppress(JarlabError):
        earlier = store.get(label)
    if earlier and earlier.about["details"]["content"] == content:
        return earlier

    def fill(writer: Writer) -> None:
        files = list(_unchanged(earlier, set(digests.values()))) if earlier else []
        kept = {file.digest for file in files}

        def receive(unit: Unit) -> None:
            # What a decompiler failed at is tried again, and so is listed again.
            is_whole = unit.code.origin != "bytecode" and not unit.code.notices
            file = file_of(snapshot, unit, f"{unit.root.replace('.', '/')}.java")
            files.append(file._replace(digest=digests[unit.root] if is_whole else ""))

        changed = [name for name, digest in digests.items() if digest not in kept]
        for failure in decompile_all(snapshot, changed, receive, title="Decompiling", spans=True):
            writer.problem(*failure)
        add_files(writer, snapshot, files)

    about = {
        "source_type": "custom",
        "origin": snapshot.name,
        "bytecode": True,
        "details": {"content": content},
    }
    generation = build(store, label, about, fill, wait=False)
    _drop_the_oldest(store)
    return generation


def _digests(snapshot: Snapshot) -> dict[str, str]:
    """For each class, a hash of what the text of its whole nest depends on."""
    nests: dict[str, list[object]] = defaultdict(list)
    roots, comments = {}, defaultdict(list)
    for symbol_id, text in sorted(snapshot.comments.items()):
        comments[symbol_id].append(text)
        comments[symbol_id.rpartition(".")[0]].append(f"{symbol_id} {text}")
    with Task("Reading classes", len(snapshot.class_names())) as task:
        for name in snapshot.class_names():
            engine = choose(snapshot, name, None).engines[0]
            roots[name] = engine.outermost(snapshot, name)
            if is_dex(snapshot, name):
                code: object = App.of(snapshot).request
            else:
                code = hashlib.sha256(find_bytes(snapshot, name) or b"").digest()
            nests[roots[name]].append((name, engine.name, code, comments.get(name)))
            task.advance()
    digests = {root: _digest(parts) for root, parts in nests.items()}
    return {name: digests[root] for name, root in roots.items()}


def _unchanged(earlier: Generation, digests: set[str]) -> Iterator[File]:
    ids = {number: Symbol(*parts).id for number, *parts in earlier.rows("select * from targets")}
    mentions = defaultdict(list)
    for target, file, line, declares in earlier.rows("select * from mentions"):
        mentions[file].append(Mention(ids[target], line, bool(declares)))
    for file, path, digest, text in earlier.rows("select * from files"):
        if digest in digests:
            yield File(path, text, mentions[file], digest)


def _drop_the_oldest(store: Store) -> None:
    def created(label: str) -> str:
        try:
            return str(store.get(label).about["created"])
        except JarlabError:
            return ""

    for label in sorted(store.labels(), key=created)[:-_MOST_KEPT]:
        with suppress(JarlabError):
            store.remove(label)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
