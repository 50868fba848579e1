"""The members that must share a name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from jarlab.editing.interning import among
from jarlab.editing.renaming.kin import Kin, share_package
from jarlab.editing.renaming.lambdas import joined_by_lambdas
from jarlab.formats.access import BRIDGE, PUBLIC, STATIC
from jarlab.index.declaration import Signature
from jarlab.symbols import Symbol


def override_families(kin: Kin, members: Iterable[Symbol]) -> dict[Symbol, list[Symbol]]:
    """For each method that overrides or is overridden, the whole family. All of it shares one list."""
    owners: dict[Signature, dict[str, list[str]]] = defaultdict(dict)
    waiting: dict[str, set[Signature]] = defaultdict(set)
    for member in members:
        waiting[member.owner].add(member[1:])
    seen = defaultdict(set, {owner: set(signatures) for owner, signatures in waiting.items()})
    # Being relatives is mutual, so each pair of methods is looked at from one side.
    done: dict[str, set[Signature]] = defaultdict(set)
    while waiting:
        owner, signatures = waiting.popitem()
        own = kin.declared(owner)
        virtual = signatures & kin.virtual_methods(own)
        done[owner] |= virtual
        for relative in kin.relatives(owner) if virtual else ():
            other = relative.name
            shared = kin.virtual_methods(relative) & virtual
            for signature in shared and shared - done[other]:
                joined = owners[signature]
                if joined.get(owner, ()) is joined.get(other):
                    continue
                access, other_access = own.methods[signature], relative.methods[signature]
                if access & other_access & PUBLIC or kin.can_override(
                    owner, access, other, other_access, share_package(owner, other)
                ):
                    _join(joined, owner, other)
                    if other in kin.listed and signature not in seen[other]:
                        seen[other].add(signature)
                        waiting[other].add(signature)
    families: dict[Symbol, list[Symbol]] = {}
    for signature, joined in owners.items():
        for names in {id(names): names for names in joined.values()}.values():
            family = [Symbol(name, *signature) for name in sorted(names)]
            families.update(dict.fromkeys(family, family))
    return families


def companions(kin: Kin, members: Collection[Symbol]) -> list[tuple[Symbol, Symbol]]:
    """Pairs that are one thing in source, such as a bridge and its target, or a component's two members."""
    return [
        *_bridges(kin, {member.name for member in members}),
        *_components(kin, members),
        *joined_by_lambdas(kin, members),
    ]


def _join(families: dict[str, list[str]], one: str, other: str) -> None:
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
    calls = calls[members["descriptor"][calls["caller"]] != members["descriptor"][calls["callee"]]]
    for bridge, callee in zip(facts.symbols(calls["caller"]), facts.symbols(calls["callee"]), strict=True):
        declared = kin.lookup.declaring(callee)
        if declared and declared.name in kin.listed and kin.inherits(bridge.owner, declared.name):
            yield bridge, Symbol(declared.name, *callee[1:])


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
