"""Where the resolver looks: the classes that a name may stand for, now or before a rename."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Protocol

from jarlab.errors import JarlabError
from jarlab.formats.access import PUBLIC
from jarlab.index import spelling
from jarlab.index.jdk import jdk_image
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, simple_name

_STANDARD = ("java.", "javax.", "org.w3c.", "org.xml.", "org.ietf.")


class Former(Protocol):
    """An edited snapshot has this as `former`, so that a name still resolves until another takes it."""

    @property
    def classes(self) -> Mapping[str, str]:
        """From each name that was given up to the current one."""

    def spellings(self, member: Symbol) -> Iterable[Symbol]:
        """Those that the member has had."""

    def bearers(self, name: str) -> list[Symbol]:
        """The members that have had the name."""

    def updated(self, written: str) -> str:
        """With the current names for the classes in a descriptor."""


def class_finders(snapshot: Snapshot, referenced: bool) -> Iterator[Callable[[str], list[str]]]:
    """Ways to find the classes that a name fits: the nearest and cheapest first."""
    if not snapshot.is_scanned:
        yield lambda name: [name] if snapshot.locate_by_path(name) else []
        promised = by_last_word(snapshot, "promised", snapshot.likely_class_names)
        yield lambda name: [one for one in _ending_with(promised, name) if snapshot.locate_by_path(one)]
    yield lambda name: [name] if snapshot.locate(name) else []
    former = former_names(snapshot)
    renamed = former.classes if former else {}
    yield lambda name: [renamed[name]] if name in renamed else []
    yield lambda name: _ending_with(by_last_word(snapshot, "listed", snapshot.class_names), name)
    yield lambda name: sorted(
        {renamed[one] for one in _ending_with(by_last_word(snapshot, "former", renamed.keys), name)}
    )
    yield lambda name: [one for one in _nested_spellings(name) if snapshot.declaration(one)][:1]

    def named_by_code(name: str) -> list[str]:
        found = _ending_with(by_last_word(snapshot, "named", snapshot.facts.referenced_classes), name)
        found = [name] if name in found else found
        return [one for one in found if referenced or snapshot.declaration(one)]

    yield named_by_code
    yield lambda name: [f"java.lang.{name}"] if snapshot.declaration(f"java.lang.{name}") else []


def standard_classes(snapshot: Snapshot, name: str) -> list[str]:
    """Java's public classes that have the simple name, whether or not the code names them."""
    if not (name.isidentifier() and name[0].isupper()):
        return []
    try:
        image = jdk_image()
        names = [f"{package}.{name}" for package in image.packages() if package.startswith(_STANDARD)]
        found = [one for one in names if image.module_of(one.replace(".", "/"))]
    except JarlabError:  # An app is read without any JDK.
        return []
    return [one for one in found if (declared := snapshot.declaration(one)) and declared.access & PUBLIC]


def is_package(snapshot: Snapshot, name: str) -> bool:
    return any(one.startswith(f"{name}.") for one in snapshot.class_names())


def former_names(snapshot: Snapshot) -> Former | None:
    return getattr(snapshot, "former", None)


def _nested_spellings(name: str) -> list[str]:
    parts = name.split(".")
    return ["$".join([".".join(parts[:cut]), *parts[cut:]]) for cut in range(len(parts), 0, -1)][:8]


def last_word(name: str) -> str:
    return simple_name(name).rpartition("$")[2]


def by_last_word(snapshot: Snapshot, key: str, names: Callable[[], Iterable[str]]) -> dict[str, list[str]]:
    def build() -> dict[str, list[str]]:
        index = defaultdict(list)
        for name in names():
            index[last_word(name)].append(name)
        return index

    return snapshot.cached(("classes by last word", key), build)


def _ending_with(index: dict[str, list[str]], written: str) -> list[str]:
    return [name for name in index.get(last_word(written), ()) if spelling.ends_with_name(name, written)]


def declared_members(snapshot: Snapshot, owner: str) -> list[Symbol]:
    declared = snapshot.declaration(owner)
    return (
        [Symbol(owner, *signature) for signature in (*declared.methods, *declared.fields)] if declared else []
    )
