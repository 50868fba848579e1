"""The table `linkage`: what would fail to link on a class path, and which classes it holds twice."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa

from jarlab.analysis.compare.build import UNREADABLE
from jarlab.analysis.compare.failures import Failure, Failures
from jarlab.analysis.compare.linking import Linker
from jarlab.analysis.compare.loading import ERRORS, Fault
from jarlab.analysis.hierarchy import hierarchy
from jarlab.formats.classfile import ClassFile
from jarlab.index import columns
from jarlab.index.archive import Location
from jarlab.index.declaration import read_declaration
from jarlab.index.platform import is_android_platform
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol


def class_file(snapshot: Snapshot, name: str) -> ClassFile | None:
    with suppress(*UNREADABLE):
        data = snapshot.find_class_bytes(name)
        return ClassFile(data) if data else None
    return None


def linkage(snapshot: Snapshot) -> pa.Table:
    facts, shadowed = snapshot.facts, _shadowed(snapshot)
    linker = Linker(hierarchy(snapshot).declaration)
    found = Failures(facts, linker, lambda name: class_file(snapshot, name)).find()
    rows = [
        (_explained(snapshot, shadowed, one), facts.location(facts.class_rows[one.user.owner]).archive.label)
        for one in dict.fromkeys(found)
        if one.fault.problem != "unknown" and not _depends_on_the_device(snapshot, one.fault)
    ]
    rows += _duplicates(snapshot, shadowed)
    return columns.table(
        ("error", "member", "offset", "line"),
        problem=columns.texts(one.fault.problem for one, _ in rows),
        error=columns.texts(ERRORS.get(one.fault.problem) for one, _ in rows),
        symbol=columns.texts(one.fault.symbol.id for one, _ in rows),
        owner=columns.texts(one.user.owner for one, _ in rows),
        member=columns.texts(one.user.id if one.user.name else None for one, _ in rows),
        detail=columns.texts(one.fault.detail for one, _ in rows),
        offset=columns.integers(np.array([one.offset for one, _ in rows], np.int32)),
        line=columns.integers(np.array([one.line for one, _ in rows], np.int32)),
        archive=columns.texts(label for _, label in rows),
    )


def _depends_on_the_device(snapshot: Snapshot, fault: Fault) -> bool:
    """An app asks for the API level before it uses Android's newer parts, and jarlab knows only one level."""
    owner = fault.symbol.owner
    return snapshot.is_android and is_android_platform(owner) and owner not in snapshot.facts.class_rows


def _shadowed(snapshot: Snapshot) -> dict[str, list[Location]]:
    """By class, the definitions that lose to another. Those for other Java releases do not compete."""
    facts, found = snapshot.facts, defaultdict(list)
    copies = facts.copies[~facts.copy_is_loaded]
    for name, unit in zip(facts.texts.texts(copies["name"]), copies["unit"].tolist(), strict=True):
        location, row = facts.unit_location(unit), facts.class_rows.get(name)
        if row is not None and location.position not in location.archive.versions:
            winner = facts.location(row)
            if location.archive is not winner.archive or winner.position not in winner.archive.versions:
                found[name].append(location)
    for name in facts.class_names if snapshot.classpath.libs else ():
        if library := snapshot.locate_library(name):
            found[name].append(library)
    return {name: copies for name, copies in found.items() if not name.endswith("package-info")}


def _duplicates(snapshot: Snapshot, shadowed: dict[str, list[Location]]) -> Iterator[tuple[Failure, str]]:
    facts = snapshot.facts
    for name, copies in shadowed.items():
        winner = facts.location(facts.class_rows[name])
        for copy in copies:
            relation = "shadowed by"
            with suppress(*UNREADABLE):
                if not (copy.is_dex or winner.is_dex):
                    relation = "identical to" if copy.read() == winner.read() else "differs from"
            fault = Fault(
                "duplicate_class", Symbol(name), f"{relation} the one loaded from {winner.archive.label}"
            )
            yield Failure(Symbol(name), fault), copy.archive.label


def _explained(snapshot: Snapshot, shadowed: dict[str, list[Location]], failure: Failure) -> Failure:
    """Which archive lacks the member, and whether a copy that has it is on the class path all the same."""
    fault = failure.fault
    if fault.problem == "missing_class" and not fault.detail:
        why = snapshot.cached(("lack", fault.symbol), lambda: _why_absent(snapshot, fault.symbol.owner))
        return failure._replace(fault=fault._replace(detail=why))
    if fault.problem not in ("missing_method", "missing_field"):
        return failure

    def explain() -> str:
        owner = fault.symbol.owner
        location = snapshot.locate(owner) or snapshot.locate_library(owner)
        detail = f"not in {location.archive.label if location else 'the platform'}"
        for copy in shadowed.get(owner, ()):
            with suppress(*UNREADABLE):
                declared = read_declaration(copy.read())
                if fault.symbol[1:] in (declared.methods | declared.fields):
                    return f"{detail}, which shadows {copy.archive.label}, where it is"
        return detail

    return failure._replace(fault=fault._replace(detail=snapshot.cached(("lack", fault.symbol), explain)))


def _why_absent(snapshot: Snapshot, name: str) -> str:
    """Nothing, unless the user has supplied the class in a form that is of no use."""
    if corrupt := snapshot.locate_by_path(name) or snapshot.locate_library(name):
        return f"it is in {corrupt.archive.label}, but cannot be read"
    source = name.partition("$")[0].replace(".", "/") + ".java"
    archives = (*snapshot.archives, *snapshot.classpath.libs)
    holder = next((one for one in archives if one.container.find(source) is not None), None)
    return f"{holder.label} has only its source" if holder else ""
