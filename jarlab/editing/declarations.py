"""One lookup for all the steps of an edit, filled at one go where the edit is large."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from jarlab.editing.interning import shared_texts
from jarlab.editing.lookup import Lookup
from jarlab.index.declaration import Declaration, Signature
from jarlab.index.facts import Facts
from jarlab.index.platform import behind_stub, is_stub
from jarlab.index.snapshot import Snapshot

# Declaring all classes together takes about as long as declaring a third of them one by one.
_SHARE_THAT_PAYS = 3


def lookup_of(snapshot: Snapshot, classes_needed: int = 0) -> Lookup:
    facts = snapshot.facts
    if classes_needed * _SHARE_THAT_PAYS > len(facts.classes):
        snapshot.cached("all declared", lambda: snapshot.keep_declarations(_all_declarations(facts)))
    return snapshot.cached("member lookup", lambda: Lookup(partial(_at_run_time, snapshot)))


def _at_run_time(snapshot: Snapshot, name: str) -> Declaration | None:
    declared = snapshot.declaration(name)
    return behind_stub(snapshot, declared) if declared and is_stub(declared) else declared


def _all_declarations(facts: Facts) -> Iterator[Declaration]:
    interfaces = facts.texts.texts(facts.tables["interfaces"]["name"])
    return map(
        Declaration,
        facts.class_names,
        facts.classes["access"].tolist(),
        [name or None for name in facts.texts.texts(facts.classes["superclass"])],
        (tuple(interfaces[start:end]) for start, end in _spans(facts, "interfaces")),
        _members(facts, "methods"),
        _members(facts, "fields"),
    )


def _members(facts: Facts, table: str) -> Iterator[dict[Signature, int]]:
    rows = facts.tables[table]
    declared = facts.members[rows["member"]]
    names, descriptors = (shared_texts(facts.texts, declared[part]) for part in ("name", "descriptor"))
    members = list(zip(zip(names, descriptors, strict=True), rows["access"].tolist(), strict=True))
    return (dict(members[start:end]) for start, end in _spans(facts, table))


def _spans(facts: Facts, table: str) -> Iterator[tuple[int, int]]:
    return pairwise([0, *facts.ends[table].tolist()])
