"""The columns that most tables have."""

from __future__ import annotations

import pyarrow as pa

from jarlab.index import columns
from jarlab.index.facts import Facts
from jarlab.index.pool import Ints


def archive(facts: Facts, table: str) -> pa.Array:
    return archive_labels(facts, facts.per_row(table, facts.class_archives))


def archive_labels(facts: Facts, numbers: Ints) -> pa.Array:
    return columns.words(numbers, [one.label for one in facts.archives])


def owner(facts: Facts, table: str) -> pa.Array:
    return columns.coded(facts.per_row(table, facts.classes["name"]), facts.texts)


def member(facts: Facts, members: Ints) -> pa.Array:
    return columns.coded(members, facts.member_ids)


def member_part(facts: Facts, members: Ints, part: str) -> pa.Array:
    return columns.coded(facts.members[part].copy().take(members), facts.texts)
