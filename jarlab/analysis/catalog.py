"""Every table by name: the snapshot's own, and those derived from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import pyarrow as pa

from jarlab.errors import InvalidParams, did_you_mean
from jarlab.index.snapshot import Snapshot
from jarlab.index.tables import TABLES

if TYPE_CHECKING:
    import pandas as pd


def _edges(snapshot: Snapshot) -> pa.Table:
    from jarlab.analysis.reach.queries import call_graph

    return call_graph(snapshot).table()


def _entry_points(snapshot: Snapshot) -> pa.Table:
    from jarlab.analysis.reach.entries import table

    return table(snapshot)


def _arguments(snapshot: Snapshot) -> pa.Table:
    from jarlab.analysis.values.arguments import all_arguments

    return all_arguments(snapshot)


def _findings(snapshot: Snapshot) -> pa.Table:
    from jarlab.analysis.findings.table import findings

    return findings(snapshot)


def _unresolved_calls(snapshot: Snapshot) -> pa.Table:
    from jarlab.analysis.reflection.unresolved import unresolved_calls

    return unresolved_calls(snapshot)


def _linkage(snapshot: Snapshot) -> pa.Table:
    from jarlab.analysis.compare.linkage import linkage

    return linkage(snapshot)


def _android(name: str) -> Callable[[Snapshot], pa.Table]:
    def build(snapshot: Snapshot) -> pa.Table:
        from jarlab.analysis.android import tables

        return getattr(tables, name)(snapshot)

    return build


def _check_android(snapshot: Snapshot) -> None:
    if snapshot.android_packages:
        from jarlab.analysis.android.checks import check

        check(snapshot)


def _check_hierarchy(snapshot: Snapshot) -> None:
    from jarlab.analysis.reach.checks import check

    check(snapshot)


def _problems(snapshot: Snapshot) -> pa.Table:
    for check in CHECKS:
        check(snapshot)
    return TABLES["problems"](snapshot)


ANDROID = (
    "components",
    "permissions",
    "resources",
    "resource_refs",
    "signers",
    "native_libraries",
    "native_methods",
)

DERIVED: dict[str, Callable[[Snapshot], pa.Table]] = {
    "arguments": _arguments,
    "edges": _edges,
    "findings": _findings,
    "entry_points": _entry_points,
    "linkage": _linkage,
    "problems": _problems,
    "unresolved_calls": _unresolved_calls,
    **{name: _android(name) for name in ANDROID},
}
"""Each must also work on a snapshot with no archives, which is how its columns are learnt."""

CHECKS: list[Callable[[Snapshot], None]] = [_check_android, _check_hierarchy]
"""Each runs before `problems` is built, and adds what it finds to an archive's `container.problems`."""


def late_problems(snapshot: Snapshot) -> set[str]:
    """What turned out to be faulty only when it was analysed. `problems` is built anew once this grows."""
    return snapshot.cached("late problems", set)


def _edition(snapshot: Snapshot, name: str) -> object:
    """What a table depends on beside the snapshot."""
    if name == "findings" and snapshot.archives:
        from jarlab.analysis.findings.rulefiles import load_rules

        return load_rules()
    return len(late_problems(snapshot)) if name == "problems" else None


def table_names() -> list[str]:
    return sorted({*TABLES, *DERIVED})


def table(snapshot: Snapshot, name: str) -> pa.Table:
    if name in DERIVED:
        return snapshot.cached(
            ("derived table", name, _edition(snapshot, name)), lambda: DERIVED[name](snapshot)
        )
    if name in TABLES:
        return snapshot.table(name)
    raise no_such_table(name)


def empty_table(snapshot: Snapshot, name: str) -> pa.Table:
    """The table's columns, at no cost."""
    return table(snapshot.cached("empty", lambda: Snapshot(snapshot.classpath, [])), name)


def frame(snapshot: Snapshot, name: str) -> pd.DataFrame:
    """The caller's own copy."""
    from jarlab.index.frames import private_copy, to_frame

    return private_copy(
        snapshot.cached(("frame", name, _edition(snapshot, name)), lambda: to_frame(table(snapshot, name)))
    )


def no_such_table(name: str, more: Iterable[str] = ()) -> InvalidParams:
    names = sorted({*table_names(), *more})
    hint = did_you_mean(str(name), names, limit=1)
    listed = f"The tables are {', '.join(names)}."
    return InvalidParams(f"There is no table {name}.", f"{hint} {listed}" if hint else listed)
