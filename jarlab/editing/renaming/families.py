"""The members that must share a name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from jarlab.editing.interning import among
from jarlab.editing.renaming.kin import Kin, share_package
from jarlab.formats.access import BRIDGE, PRIVATE, STATIC
from jarlab.index.declaration import Signature
from jarlab.symbols import Symbol


def override_families(kin: Kin, members: Iterable[Symbol]) -> dict[Symbol, list[Symbol]]:
    """For each method that overrides or is overridden, the whole family. All of it shares one list."""
    families: dict[Symbol, list[Symbol]] = {}
    waiting: dict[str, set[Signature]] = defaultdict(set)
    for owner, name, descriptor in members:
        if descriptor[0] == "(":
            waiting[owner].add((name, descriptor))
    seen = {owner: set(signatures) for owner, signatures in waiting.items()}
    while waiting:
        owner, signatures = waiting.popitem()
        own = kin.declared(owner).methods
        virtual = {signature for signature in signatures if not own[signature] & (PRIVATE | STATIC)}
        for relative in kin.relatives(owner) if virtual else ():
            if not (shared := relative.methods.keys() & virtual):
                continue
            other, together = relative.name, share_package(owner, relative.name)
            for signature in shared:
                if kin.can_override(owner, own[signature], other, relative.methods[signature], together):
                    _join(families, Symbol(owner, *signature), Symbol(other, *signature))
                    if other in kin.listed and signature not in seen.setdefault(other, set()):
                        seen[other].add(signature)
                        waiting[other].add(signature)
    return families


def companions(kin: Kin, members: Collection[Symbol]) -> list[tuple[Symbol, Symbol]]:
    """Pairs that are one thing in source: a bridge and its target, a record's field and its accessor."""
    return [*_bridges(kin, {member.name for member in members}), *_components(kin, members)]


def _join(families: dict[Symbol, list[Symbol]], one: Symbol, other: Symbol) -> None:
    larger, smaller = families.setdefault(one, [one]), families.setdefault(other, [other])
    if larger is not smaller:
        if len(larger) < len(smaller):
            larger, smaller = smaller, larger
        larger += smaller
        families.update(dict.fromkeys(smaller, larger))


def _bridges(kin: Kin, names: set[str]) -> Iterator[tuple[Symbol, Symbol]]:
    facts = kin.snapshot.facts
    methods, calls, members = facts.tables["methods"], facts.tables["calls"], facts.members
    is_bridge = np.zeros(len(members), np.bool_)
    is_bridge[methods["member"][methods["access"] & BRIDGE != 0]] = True
    calls = calls[(is_bridge & among(facts.texts, names)[members["name"]])[calls["caller"]]]
    calls = calls[members["name"][calls["caller"]] == members["name"][calls["callee"]]]
    for bridge, callee in zip(facts.symbols(calls["caller"]), facts.symbols(calls["callee"]), strict=True):
        declared = kin.lookup.declaring(callee) if callee.descriptor != bridge.descriptor else None
        if declared and declared.name in kin.listed and kin.inherits(bridge.owner, declared.name):
            yield bridge, callee._replace(owner=declared.name)


def _components(kin: Kin, members: Collection[Symbol]) -> Iterator[tuple[Symbol, Symbol]]:
    facts = kin.snapshot.facts
    record = facts.texts.find("java.lang.Record")
    if record < 0:
        return
    names = {member.name for member in members}
    for row in np.flatnonzero(facts.classes["superclass"] == record).tolist():
        declared = kin.declared(facts.class_names[row])
        for (name, descriptor), access in declared.fields.items():
            if name in names and not access & STATIC and (name, f"(){descriptor}") in declared.methods:
                yield Symbol(declared.name, name, descriptor), Symbol(declared.name, name, f"(){descriptor}")
