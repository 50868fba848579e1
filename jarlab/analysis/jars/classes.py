"""Finding classes by a full, simple or partial name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable

from jarlab.analysis.jars.wording import prefix, some
from jarlab.analysis.patterns import compile_query, path_matcher
from jarlab.analysis.unread import unread_notice
from jarlab.editing.snapshot import edited
from jarlab.errors import InvalidParams, nearest
from jarlab.formats.mutf8 import shown
from jarlab.index.snapshot import Snapshot
from jarlab.index.spelling import class_spellings
from jarlab.paging import Items
from jarlab.sources.java_literals import visible
from jarlab.symbols import simple_name
from jarlab.wording import counted


def find_classes(snapshot: Snapshot, name: str, limit: int) -> Items:
    """Best first: whole names, then beginnings, pieces and initials; anonymous classes after the rest."""
    if not name.strip(" "):
        raise InvalidParams("The name is empty.", "Give part of a class's name, or * for all.")
    wanted = class_spellings(shown(name.strip(" ")))[-1]
    rank, names = _ranker(wanted), snapshot.class_names()
    former = edited(snapshot).former.classes_once_called(wanted)
    ranked = ((0 if each in former else rank(each), each, row) for row, each in enumerate(names))
    hits = sorted((place, _depth(each), each, row) for place, each, row in ranked if place is not None)
    header = f"{snapshot.name}: {counted(len(hits), 'class', 'classes')} matching {name}"
    if not hits and (near := nearest(simple_name(wanted), filter(_is_named, names), key=simple_name)):
        header += f". Did you mean {' or '.join(near)}?"
    if not hits and (unread := unread_notice(snapshot)):
        header += f"{'' if header.endswith('?') else '.'} {unread}"

    classes = snapshot.table("classes")
    access, kinds, labels = (classes[column].to_pylist() for column in ("access", "kind", "archive"))
    places = {archive.label: prefix(snapshot, archive).removesuffix("!") for archive in snapshot.archives}
    copies, lines = _archives_with_copies(snapshot), []
    for *_, each, row in hits:
        words = [word for word in access[row].split() if kinds[row] == "class" or word.startswith("p")]
        place = places.get(labels[row], labels[row])
        others = [places.get(label) or label for label in copies.get(each, ()) if label != labels[row]]
        more = (place and f", in {place}") + (f", also in {some(others, 3)}" if others else "")
        more += f", was {former[each]}" if each in former else ""
        lines.append(visible(f"{each}  ({' '.join([*words, kinds[row]])}{more})"))
    return Items(lines, visible(header), limit)


def _archives_with_copies(snapshot: Snapshot) -> dict[str, dict[str, None]]:
    """By class, the labels of the archives that hold a copy which is not loaded, in class path order."""
    facts = snapshot.facts
    copies = facts.copies[~facts.copy_is_loaded]
    numbers = facts.units["archive"][copies["unit"]].tolist()
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for name, number in zip(facts.texts.texts(copies["name"]), numbers, strict=True):
        found[name][facts.archives[number].label] = None
    return found


def _ranker(wanted: str) -> Callable[[str], int | None]:
    if "*" in wanted or "?" in wanted:
        matches = path_matcher(wanted.replace(".", "/"))
        return lambda name: 0 if matches(name.replace(".", "/")) else None
    exact = "." + wanted.replace("$", ".")
    folded = exact.lower()
    # As in an IDE, OM and ObjMap both find ObjectMapper.
    humps = re.findall(r"[A-Z][a-z0-9]*", wanted)
    is_initials = len(humps) > 1 and "".join(humps) == wanted
    initials = compile_query(f"[.]{'[a-z0-9]*'.join(humps)}[^.]*$", regex=True) if is_initials else None

    def rank(name: str) -> int | None:
        dotted = "." + name.replace("$", ".")
        lower = dotted.lower()
        if folded[1:] not in lower:
            return 5 if initials and initials.search(dotted.encode()) else None
        last = lower[lower.rindex(".") :]
        tests = (dotted.endswith(exact), lower.endswith(folded), last.startswith(folded), folded[1:] in last)
        if tests[0] or _is_named(name):
            return (*tests, True).index(True)
        return 6

    return rank


def _is_named(name: str) -> bool:
    """Compilers number anonymous and local classes."""
    return not re.search(r"\$\d", name)


def _depth(name: str) -> tuple[int, int]:
    """A top-level class with a short name is the likelier to be meant."""
    return name.count("$"), len(simple_name(name))
