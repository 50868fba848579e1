"""Strings and resources that spell a name. A rename leaves them alone, so whoever renames must look."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from jarlab.editing.exporting.lookups import Lookups
from jarlab.editing.exporting.resources import is_followed
from jarlab.editing.interning import among, holding
from jarlab.editing.names import Names
from jarlab.errors import BadArchive, BadClass, LimitExceeded
from jarlab.formats import spel
from jarlab.formats.mutf8 import shown
from jarlab.formats.scan.kinds import IN_ANNOTATION
from jarlab.index.archive import Location
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, simple_name

_QUALIFIED = re.compile(r"(?<![\w$])[\w$]+(?:[./][\w$]+)+")
_TEXT_SUFFIXES = (
    *(".xml", ".properties", ".json", ".yml", ".yaml", ".toml", ".conf", ".cfg", ".ini", ".fxml", ".tld"),
    *(".jsp", ".factories", ".imports", ".handlers", ".txt"),
)
_RESOURCE_BUDGET = 16 << 20
_FEW_CLASSES = 24
_MOST_PARTS = 32
_LONGEST_SHOWN = 200
_LONGEST_BY_CHANCE = 2


class Mention(NamedTuple):
    text: str
    where: str
    """A member, a class or an entry."""


def mentions(
    snapshot: Snapshot, base: Snapshot, step: Names, classes: set[str], members: set[str], originals: Names
) -> tuple[list[Mention], list[tuple[str, str]]]:
    """Each is placed by the names after `step`. Apart from them, the literals that an export will change.

    A member's name, or a class's in the default package, counts only as a whole string, or within an
    annotation's expression.
    """
    facts = snapshot.facts
    rows = facts.tables["strings"]
    found = among(facts.texts, classes | members)
    if classes:
        numbers = np.flatnonzero(np.bincount(rows["text"])).astype(np.int32)
        numbers = holding(facts.texts, numbers, _hints(classes))
        texts = facts.texts.texts(numbers)
        found[numbers[np.array([not classes.isdisjoint(_names_in(text)) for text in texts], np.bool_)]] = True
    found[_expressions(snapshot, classes, members)] = True
    hits = np.flatnonzero(found[rows["text"]])
    owners = facts.texts.texts(facts.per_row("strings", facts.classes["name"])[hits])
    held = rows["member"][hits]
    holders = iter(facts.symbols(held[held >= 0]))
    places = [
        next(holders) if member >= 0 else Symbol(owner)
        for member, owner in zip(held.tolist(), owners, strict=True)
    ]
    strings = list(zip(facts.texts.texts(rows["text"][hits]), places, strict=True))
    followed = _followed(snapshot, strings, originals)
    left = [
        Mention(text[:_LONGEST_SHOWN], step.declared(at).id if at.descriptor else step.class_name(at.owner))
        for text, at in strings
        if not followed.get((text, at))
    ]
    changed = [(text, step.class_name(at.owner)) for text, at in strings if followed.get((text, at))]
    every = dict.fromkeys([*left, *_in_resources(base, classes)])
    # Only the first few are shown, and a string such as "a" mostly spells an obfuscated name by chance.
    return sorted(every, key=lambda one: len(one.text) <= _LONGEST_BY_CHANCE), changed


def _expressions(snapshot: Snapshot, classes: set[str], members: set[str]) -> list[int]:
    """The texts that Spring would evaluate, and that name one of the members, or a class as a bean."""
    facts = snapshot.facts
    rows = facts.tables["strings"]
    numbers = holding(facts.texts, rows["text"][rows["place"] == IN_ANNOTATION], spel.MARKS)
    texts = dict(zip(numbers.tolist(), facts.texts.texts(numbers), strict=True))
    named = {number: spel.names_in(text) for number, text in texts.items() if spel.is_expression(text)}
    beans = {spel.bean_name(simple_name(name)) for name in classes} if named else set()
    return [number for number, names in named.items() if names.members & members or names.roots & beans]


def _followed(
    snapshot: Snapshot, strings: list[tuple[str, Symbol]], originals: Names
) -> dict[tuple[str, Symbol], bool]:
    """Whether all that a method does with a literal is to look up the class."""

    def is_renamed(text: str) -> bool:
        return originals.class_name(text) != text

    lookups = Lookups(snapshot)
    found: dict[tuple[str, Symbol], bool] = {}
    for owner in {at.owner for text, at in strings if is_renamed(text)}:
        with suppress(BadArchive, BadClass):
            for load in lookups.loads(snapshot.find_class_bytes(owner) or b"", is_renamed):
                key = load.text, Symbol(owner, shown(load.method.name), shown(load.method.descriptor))
                found[key] = found.get(key, True) and load.is_lookup
    return found


def _hints(classes: Collection[str]) -> Collection[str]:
    """A few texts, one of which is in every string that names any of the classes."""
    if len(classes) <= _FEW_CLASSES:
        return {name.rpartition(".")[2] for name in classes}
    roots = {name.partition(".")[0] for name in classes}
    return [root + mark for root in roots for mark in "./"] if len(roots) <= _FEW_CLASSES else "./"


def _names_in(text: str) -> Iterator[str]:
    """The classes that `a.B.run`, `/a/B.class` or `La/B;` may stand for."""
    for match in _QUALIFIED.finditer(text):
        name, *parts = match[0].replace("/", ".").split(".")[:_MOST_PARTS]
        for part in parts:
            yield (name := f"{name}.{part}")
            if name[0] == "L":
                yield name[1:]


def _in_resources(base: Snapshot, classes: Collection[str]) -> Iterator[Mention]:
    if classes:
        index = base.cached("names in resources", lambda: _index_resources(base))
        for name in sorted(index.keys() & classes):
            yield from (Mention(name, entry) for entry in index[name])


def _index_resources(base: Snapshot) -> dict[str, list[str]]:
    index, budget = defaultdict(list), _RESOURCE_BUDGET
    for archive in base.archives:
        for position, entry in enumerate(archive.container.names):
            if (
                not entry.endswith(_TEXT_SUFFIXES)
                or is_followed(entry)
                or archive.container.sizes[position] > budget
            ):
                continue
            try:
                data = Location(archive, position).read()
            except (BadArchive, LimitExceeded):
                continue
            budget -= len(data)
            where = entry if len(base.archives) == 1 else f"{archive.label}!{entry}"
            for name in set(_names_in(data.decode("utf-8", "replace"))):
                index[name].append(where)
    return dict(index)
