"""Comparing two builds."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import TYPE_CHECKING, Literal

from jarlab.ops import Caller, Count, Effect, Lines, Rows, operation
from jarlab.ops.parameters import Library, camel_case

if TYPE_CHECKING:
    from jarlab.analysis.compare.comparison import Comparison
    from jarlab.index.snapshot import Snapshot


@operation(group="inspect", title="Compare versions", effect=Effect.READS)
def compare_versions(
    caller: Caller,
    old: str,
    new: str,
    client: str | None = None,
    show: Literal["breaking", "api", "all"] | None = None,
    match: bool = False,
    libs: list[Library] | None = None,
    symbol: str | None = None,
    limit: Count = 200,
) -> Rows | Lines:
    """List what changed between two builds, breaking changes first, and the uses in a client that will fail.

    Args:
        old: A path, Maven coordinates or a workspace id. So are new and client.
        show: all adds private code. Default: api; with client, those that hit it; with match, all.
        match: Pair classes and members by their code, for obfuscated builds.
        libs: Archives that hold missing supertypes, or maven.
        symbol: Give the diff of this class's or method's source instead, with every overload.
    """
    from jarlab.analysis.compare.summary import RANKS, counts

    before, after = (_side(caller, one, libs or []) for one in (old, new))
    comparison = _comparison(before, after, match, keep=_is_id(caller, old) and _is_id(caller, new))
    if symbol is not None:
        return Lines(comparison.source(symbol))
    notices = list(comparison.notices)
    lists: dict[str, list[dict[str, object]]] = {}
    facts: dict[str, object] = {"old": before.name, "new": after.name, "counts": counts(comparison)}
    ranks = RANKS[show or ("all" if match else "api")]
    changes = [one for one in comparison.changes if one.rank < ranks]
    hits: Counter[tuple[object, object]] = Counter()
    if client is not None:
        from jarlab.analysis.compare.impact import impact

        uses, doubts, _ = impact(comparison, _side(caller, client, []))
        notices += doubts
        facts["failingUses"] = len(uses)
        hits.update((one["symbol"], one["change"]) for one in uses)
        if not show:
            changes = [one for one in comparison.changes if (one.symbol.id, one.change) in hits]
            # One removed class can fill many pages with uses, so the causes come first.
            lists["changes"] = []
        lists["impact"] = _use_rows(uses, {(one.symbol.id, one.detail) for one in changes})
    hidden = ("owner", "kind", "public", *([] if match else ["new_symbol"]))
    lists["changes"] = [
        _brief(one.cells() | {"failing_uses": hits.get((one.symbol.id, one.change))}, *hidden)
        for one in changes
    ]
    return Rows(lists, facts | ({"notices": notices} if notices else {}), limit)


def _use_rows(
    uses: Sequence[Mapping[str, object]], told: Set[tuple[object, object]]
) -> list[dict[str, object]]:
    """Uses on one line make one row. `told` has the details that the rows of changes give already."""
    rows = (
        _brief(one, "owner", "offset", *(["detail"] if (one["symbol"], one["detail"]) in told else []))
        for one in uses
    )
    return list({tuple(row.items()): row for row in rows}.values())


def _comparison(old: Snapshot, new: Snapshot, match: bool, keep: bool) -> Comparison:
    """A workspace keeps its last one: two apps take seconds, and an agent asks page by page."""
    from jarlab.analysis.compare.comparison import Comparison

    kept: dict[bool, Comparison] = new.cached("last comparison", dict) if keep else {}
    found = kept.get(match)
    if found is None or found.old is not old:
        found = kept[match] = Comparison(old, new, match)
    return found


def _is_id(caller: Caller, text: str) -> bool:
    return bool(re.fullmatch(r"ws-[0-9a-f]+", text)) and not os.path.lexists(caller.sandbox.cwd / text)


def _side(caller: Caller, text: str, libs: list[str]) -> Snapshot:
    from jarlab.analysis.compare.inputs import open_side

    if _is_id(caller, text):
        from jarlab.workspace import registry

        return registry.get(text).snapshot
    return open_side(caller.sandbox.source(text), libs)


def _brief(row: Mapping[str, object], *hidden: str) -> dict[str, object]:
    """A null verdict stays, since it means unknown."""
    return {
        camel_case(name): value
        for name, value in row.items()
        if name not in hidden and (value not in (None, "") or name.endswith("_breaking"))
    }
