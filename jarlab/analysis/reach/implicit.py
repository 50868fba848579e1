"""What the JVM and unlisted code call when a class is initialised, and once it has instances."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from jarlab.analysis.arrays import Numbers, Relation, distinct, marked, pack, starts_of_runs
from jarlab.analysis.dispatch import OBJECT
from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.reach.linking import Linker
from jarlab.analysis.reach.parts import Names, Sites, Targets, picked, stacked
from jarlab.analysis.reach.rules import rule_sets
from jarlab.formats.access import ENUM, FINAL, PRIVATE, PROTECTED, PUBLIC, STATIC
from jarlab.formats.scan import kinds
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

# Java Object Serialization Specification, 2.3, 2.5 and 3.4 to 3.7.
_SERIALIZATION_HOOKS = (
    ("writeObject", "(Ljava/io/ObjectOutputStream;)V"),
    ("readObject", "(Ljava/io/ObjectInputStream;)V"),
    ("readObjectNoData", "()V"),
    ("writeReplace", "()Ljava/lang/Object;"),
    ("readResolve", "()Ljava/lang/Object;"),
)
_ON_ANOTHER_THREAD = {
    *("java.lang.Runnable.run", "java.lang.Thread.run", "java.util.TimerTask.run"),
    *(
        f"java.util.concurrent.{name}"
        for name in ("Callable.call", "RecursiveTask.compute", "RecursiveAction.compute")
    ),
}


def initialisers(linker: Linker, names: Names) -> Targets:
    """By class. JVMS 5.5: a class starts its superclasses, and those interfaces that have default methods."""
    classes, above = linker.lineage.join(np.flatnonzero(linker.is_own))
    classes = np.flatnonzero(linker.is_own)[classes]
    has_defaults = marked(len(linker.is_own), linker.owner[linker.is_default])
    starts = (classes == above) | (
        ~linker.is_interface[classes] & (~linker.is_interface | has_defaults)[above]
    )
    classes, methods = _declaring(linker, classes[starts], above[starts], ("<clinit>", "()V"))
    return Targets(classes, methods, np.full(len(methods), names.via("initializer")))


def static_field_sites(snapshot: Snapshot, linker: Linker) -> Sites:
    """The group is the class that declares the field."""
    facts, types = snapshot.facts, hierarchy(snapshot)
    rows = facts.tables["field_refs"]
    rows = rows[rows["flags"] & kinds.FIELD_STATIC != 0]
    owners = linker.class_of_text[facts.members["owner"]]
    fields = distinct(rows["field"])
    inherited = fields[
        linker.is_own[owners[fields]] & ~marked(len(owners), facts.tables["fields"]["member"])[fields]
    ]
    for member, field in zip(inherited.tolist(), facts.symbols(inherited), strict=True):
        above = filter(None, map(types.declaration, types.supertypes(field.owner)))
        owners[member] = next((linker.numbers[one.name] for one in above if field[1:] in one.fields), -1)
    return Sites(linker.method_of_member[rows["member"]], owners[rows["field"]], rows["offset"], rows["line"])


def creation_sites(snapshot: Snapshot, linker: Linker) -> Sites:
    """The group is the class."""
    rows = snapshot.facts.tables["type_refs"]
    rows = rows[rows["use"] == kinds.USE_NEW]
    return Sites(
        linker.method_of_member[rows["member"]],
        linker.class_of_text[rows["type"]],
        rows["offset"],
        rows["line"],
    )


def first_uses(linker: Linker, sites: Sites, targets: Targets) -> Sites:
    """In each method, the first site that initialises a class. Its own class and those above are done."""
    sites = picked(sites, marked(len(linker.is_own), targets.group)[sites.group])
    own = linker.owner[sites.caller]
    done = (own == sites.group) | (linker.is_subtype(own, sites.group) & ~linker.is_interface[sites.group])
    sites = picked(sites, ~done)
    sites = picked(sites, np.lexsort((sites.offset, pack(sites.caller, sites.group))))
    return picked(sites, starts_of_runs(pack(sites.caller, sites.group)))


def callbacks(snapshot: Snapshot, linker: Linker, names: Names) -> Targets:
    """By class: the methods that code outside the listed classes can call on an instance."""
    found = stacked([*_hooks(snapshot, linker, names), *_overrides(snapshot, linker, names)])
    found = picked(found, linker.is_own[linker.owner[found.method]])
    found = picked(found, np.lexsort((found.via == names.via("callback"), pack(found.group, found.method))))
    return picked(found, starts_of_runs(pack(found.group, found.method)))


def _overrides(snapshot: Snapshot, linker: Linker, names: Names) -> Iterator[Targets]:
    own = np.flatnonzero(linker.is_own)
    rows, above = linker.lineage.join(own)
    classes, listed, methods = own[rows], linker.listed_methods, np.arange(len(linker.owner) - 1)
    can_be_overridden = (linker.flags[:-1] & (PRIVATE | STATIC) == 0) & ~linker.is_constructor[
        linker.signature[:-1]
    ]
    can_be_overridden &= linker.flags[:-1] & (PUBLIC | PROTECTED) != 0

    foreign = can_be_overridden & (methods >= listed) & (linker.flags[:-1] & FINAL == 0)
    foreign &= marked(len(linker.signatures), linker.signature[:listed])[linker.signature[:-1]]
    # It is protected, so only the class's own code calls it.
    foreign &= methods != linker.method(Symbol(OBJECT, "clone", "()Ljava/lang/Object;"))
    rows, overridden = Relation.of(len(linker.names), linker.owner[:-1][foreign], methods[foreign]).join(
        above
    )
    selected = linker.select(classes[rows], linker.signature[overridden])
    words = np.zeros(len(methods), np.int32)
    for method in distinct(overridden[linker.is_own[linker.owner[selected]]]).tolist():
        words[method] = names.via(_via(snapshot, linker.symbol(method)))
    yield Targets(classes[rows], selected, words[overridden])

    # Any method may override one of a supertype that is missing.
    orphans = distinct(classes[linker.is_missing[above]])
    rows, above = linker.lineage.join(orphans)
    visible = can_be_overridden & (methods < listed)
    inner, candidates = Relation.of(len(linker.names), linker.owner[:-1][visible], methods[visible]).join(
        above
    )
    receivers = orphans[rows[inner]]
    selected = linker.select(receivers, linker.signature[candidates])
    yield Targets(receivers, selected, np.full(len(selected), names.via("callback")))


def _via(snapshot: Snapshot, overridden: Symbol) -> str:
    if f"{overridden.owner}.{overridden.name}" in _ON_ANOTHER_THREAD:
        return "thread"
    if overridden.owner == "java.io.Externalizable":
        return "serialization"
    return next(filter(None, (rules.callback_via(overridden) for rules in rule_sets(snapshot))), "callback")


def _hooks(snapshot: Snapshot, linker: Linker, names: Names) -> Iterator[Targets]:
    def targets(classes: Numbers, methods: Numbers, word: str) -> Targets:
        return Targets(classes, methods, np.full(len(methods), names.via(word)))

    def below(name: str) -> Numbers:
        return linker.below.one(linker.numbers[name]) if name in linker.numbers else np.zeros(0, np.int32)

    classes = below("java.io.Serializable")
    rows, above = linker.lineage.join(classes)
    for hook in _SERIALIZATION_HOOKS:
        yield targets(*_declaring(linker, classes[rows], above, hook), "serialization")
    classes = below("java.io.Externalizable")
    yield targets(*_declaring(linker, classes, classes, ("<init>", "()V")), "serialization")
    if (finalize := linker.signature_numbers.get(("finalize", "()V"))) is not None:
        classes = np.flatnonzero(linker.is_own)
        methods = linker.select(classes, np.full(len(classes), finalize))
        overriding = linker.owner[methods] != linker.numbers[OBJECT]
        yield targets(classes[overriding], methods[overriding], "finalizer")
    # `Enum.valueOf`, `EnumSet` and `EnumMap` call `values` by reflection.
    classes = np.flatnonzero(snapshot.facts.classes["access"] & ENUM)
    rows, above = linker.lineage.join(classes)
    enums = (linker.names[one] for one in above.tolist())
    values = [linker.method(Symbol(one, "values", f"()[L{one.replace('.', '/')};")) for one in enums]
    yield targets(classes[rows], np.array(values, np.int32), "callback")


def _declaring(
    linker: Linker, classes: Numbers, owners: Numbers, signature: tuple[str, str]
) -> tuple[Numbers, Numbers]:
    """Those of `classes` whose entry in `owners` is listed and declares the method, with that method."""
    number = linker.signature_numbers.get(signature, len(linker.signatures))
    methods = linker.declared(owners, np.full(len(owners), number))
    found = linker.is_own[linker.owner[methods]]
    return classes[found], methods[found]
