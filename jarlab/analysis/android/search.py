"""Finding resources by id, name or value."""

from __future__ import annotations

import re

import pyarrow as pa
import pyarrow.compute as pc

from jarlab.analysis import catalog
from jarlab.formats.mutf8 import shown
from jarlab.index.packages import apps
from jarlab.index.snapshot import Snapshot

_READ_ALL_THE_SAME = ("BAD_HEADER", "BAD_CRC")
_ID = re.compile(r"[@?]?(?:0x)?([0-9a-f]{8})|0x([0-9a-f]{7})|([0-9]{8,10})", re.IGNORECASE)
_FULL_NAME = re.compile(r"(?:[@?]\+?)?(?:[\w.]+:)?([\w-]+)/([\w.$]+)|(?:[\w.]+\.)?R[.$](\w+)\.(\w+)")
_OF_ANDROID = re.compile(r"[@?]?\+?android(?::|\.R\b)")


def resource_types(snapshot: Snapshot) -> list[str]:
    return sorted(catalog.table(snapshot, "resources")["type"].unique().to_pylist())


def table_faults(snapshot: Snapshot) -> list[str]:
    """Why resources may be missing from the answer."""
    catalog.table(snapshot, "resources")
    return [
        f"{problem.entry} of {part.archive.label} is damaged, so resources may be missing. {problem.message}"
        for app in apps(snapshot)
        for part in app.parts
        for problem in list(part.archive.container.problems)
        if problem.entry == part.table_entry and problem.code not in _READ_ALL_THE_SAME
    ]


def find_resources(snapshot: Snapshot, query: str, kind: str | None) -> pa.Table:
    """The resource of that id or full name. Failing that, all that hold the text: whole names first."""
    table = catalog.table(snapshot, "resources")
    if kind:
        table = table.filter(pc.equal(table["type"], kind))
    query = shown(query.strip())
    names, values = (table[column].cast(pa.large_string()) for column in ("name", "value"))
    exact = None
    if match := _ID.fullmatch(query):
        exact = pc.equal(table["id"], int(query) if query.isdigit() else int(match[1] or match[2], 16))
    # Android's own resource is not the app's of the same name.
    elif (match := _FULL_NAME.fullmatch(query)) and not _OF_ANDROID.match(query):
        # Java spells the dots in a style's name as underscores.
        spelled = names if match[1] else pc.replace_substring(names, ".", "_")
        exact = pc.and_(
            pc.equal(table["type"], match[1] or match[3]), pc.equal(spelled, match[2] or match[4])
        )
    if exact is not None and pc.any(exact).as_py():
        return table.filter(exact)
    whole = pc.equal(names, query)
    partly = pc.or_(*(pc.match_substring(texts, query, ignore_case=True) for texts in (names, values)))
    return pa.concat_tables([table.filter(whole), table.filter(pc.and_not(partly, whole))])
