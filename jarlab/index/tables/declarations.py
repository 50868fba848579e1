"""Classes, methods and fields."""

from __future__ import annotations

from functools import cache

import numpy as np
import pyarrow as pa

from jarlab.formats import access
from jarlab.formats.scan.kinds import RECORD_FLAG
from jarlab.index import columns
from jarlab.index.facts import Facts
from jarlab.index.pool import Ints
from jarlab.index.snapshot import Snapshot
from jarlab.index.tables import shared
from jarlab.index.tables.values import field_value
from jarlab.progress import Task
from jarlab.symbols import package_of

_KINDS = ("class", "annotation", "interface", "enum", "record")


def classes(snapshot: Snapshot) -> pa.Table:
    facts = snapshot.facts
    rows = facts.classes
    flags = rows["access"] | rows["declared"] & RECORD_FLAG
    tests = [flags & bit != 0 for bit in (access.ANNOTATION, access.INTERFACE, access.ENUM, RECORD_FLAG)]
    return columns.table(
        ("superclass", "version", "source_file"),
        name=columns.coded(rows["name"], facts.texts),
        package=columns.texts(map(package_of, facts.class_names)),
        kind=columns.words(np.select(tests, [1, 2, 3, 4]), _KINDS),
        access=_access(rows["declared"] | rows["access"] & access.SYNTHETIC, "class"),
        superclass=columns.coded(rows["superclass"], facts.texts),
        interfaces=columns.lists(
            facts.ends["interfaces"], facts.texts.join(facts.tables["interfaces"]["name"])
        ),
        version=columns.integers(rows["version"]),
        source_file=columns.coded(rows["source_file"], facts.texts),
        entry=columns.texts(facts.entry_names(rows["unit"])),
        size=columns.integers(rows["size"]),
        archive=shared.archive_labels(facts, facts.class_archives),
    )


def class_copies(snapshot: Snapshot) -> pa.Table:
    from hashlib import sha256

    facts = snapshot.facts
    units = facts.copies["unit"]
    digests, releases = {}, {}
    # The DEX files of a container are one entry.
    digest = cache(lambda location: sha256(location.read()).hexdigest())
    with Task("Hashing classes", len(units)) as task:
        for unit in dict.fromkeys(units.tolist()):
            location = facts.unit_location(unit)
            digests[unit] = digest(location)
            releases[unit] = location.archive.versions.get(location.position, ("", -1))[1]
            task.advance()
    return columns.table(
        ("release", "file_id"),
        name=columns.coded(facts.copies["name"], facts.texts),
        entry=columns.texts(facts.entry_names(units)),
        release=columns.integers(np.array([releases[unit] for unit in units.tolist()], np.int32)),
        sha256=columns.texts(digests[unit] for unit in units.tolist()),
        loaded=columns.booleans(facts.copy_is_loaded),
        file_id=columns.integers(facts.units["file_id"][units]),
        archive=shared.archive_labels(facts, facts.units["archive"][units]),
    )


def methods(snapshot: Snapshot) -> pa.Table:
    facts = snapshot.facts
    rows = facts.tables["methods"]
    file_ids = facts.per_row("methods", facts.units["file_id"][facts.classes["unit"]])
    return columns.table(
        ("file_id", "method_idx"),
        **_member_columns(facts, "methods", "method"),
        code_size=columns.integers(rows["code_size"]),
        file_id=columns.integers(file_ids),
        method_idx=columns.integers(np.where(file_ids < 0, -1, rows["index"])),
        archive=shared.archive(facts, "methods"),
    )


def fields(snapshot: Snapshot) -> pa.Table:
    facts = snapshot.facts
    rows = facts.tables["fields"][["member", "tag", "low", "high"]].tolist()
    return columns.table(
        ("value",),
        **_member_columns(facts, "fields", "field"),
        value=columns.texts(None if row[1] < 0 else field_value(facts, *row) for row in rows),
        archive=shared.archive(facts, "fields"),
    )


def _member_columns(facts: Facts, table: str, target: access.Target) -> dict[str, pa.Array]:
    rows = facts.tables[table]
    return {
        "id": shared.member(facts, rows["member"]),
        "owner": shared.owner(facts, table),
        "name": shared.member_part(facts, rows["member"], "name"),
        "descriptor": shared.member_part(facts, rows["member"], "descriptor"),
        "access": _access(rows["access"], target),
    }


def _access(flags: Ints, target: access.Target) -> pa.Array:
    flags = flags & 0xFFFF
    present = np.bincount(flags, minlength=1) > 0
    choices = [access.words(combination, target) for combination in np.flatnonzero(present).tolist()]
    return columns.words((np.cumsum(present) - 1)[flags], choices)
