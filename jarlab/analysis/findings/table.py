"""The table of findings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
import pyarrow as pa

from jarlab.analysis.findings.matching import Match, matches
from jarlab.analysis.findings.rulefiles import SEVERITIES, Rule, is_built_in, load_rules, places_of
from jarlab.analysis.findings.slips import check_names
from jarlab.analysis.reach.application import application
from jarlab.analysis.reach.queries import reach
from jarlab.index import columns
from jarlab.index.pool import Pool
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task

_LAYOUT = "rule category severity message member target? value? offset:int? line:int? reachable:bool"
_LAYOUT += " entry_point? cwe:int? archive"


def findings(snapshot: Snapshot, rules: object = None) -> pa.Table:
    """The files are read each time, so that a rule that was just edited counts."""
    # An empty snapshot only tells the columns, which no rule file should be able to prevent.
    loaded = load_rules(places_of(rules)) if snapshot.archives else ()
    return snapshot.cached(("findings", loaded), lambda: _table(snapshot, loaded))


def _matches(snapshot: Snapshot, rules: Sequence[Rule]) -> Iterator[tuple[Rule, Match]]:
    with Task("Applying rules", len(rules)) as task:
        for rule in rules:
            if not is_built_in(rule):
                check_names(snapshot, rule)
            yield from ((rule, match) for match in matches(snapshot, rule))
            task.advance()


def _table(snapshot: Snapshot, rules: Sequence[Rule]) -> pa.Table:
    """Those with a path come first, then the application's own, and then the gravest."""
    found = [(rule, match, _path(snapshot, match)) for rule, match in _matches(snapshot, rules)]
    found.sort(
        key=lambda row: (
            not row[2],
            row[1].member.owner not in application(snapshot),
            SEVERITIES.index(row[0].severity),
            row[0].id,
            row[1].member,
            row[1].offset,
        )
    )
    facts, rows = snapshot.facts, []
    for rule, (member, *details), path in found:
        archive = facts.archives[facts.class_archives[facts.class_rows[member.owner]]].label
        described = rule.id, rule.category, rule.severity, rule.message, member.id
        rows.append((*described, *details, bool(path), path[0] if path else None, rule.cwe, archive))
    table = columns.from_rows(_LAYOUT, rows)
    ends = np.array(list(accumulate(len(path) for *_, path in found)), np.int32)
    paths = columns.lists(ends, Pool.of(step for *_, path in found for step in path))
    return table.add_column(table.column_names.index("cwe"), pa.field("path", paths.type, False), paths)


def _path(snapshot: Snapshot, match: Match) -> list[str]:
    """From an entry point to the method, and on to what it calls there."""
    steps = reach(snapshot).path_to(match.member) if match.member.kind == "method" else None
    is_call = match.offset >= 0 and match.target is not None and "(" in match.target
    return [step.method.id for step in steps] + [match.target or ""] * is_call if steps else []
