"""`jarlab diff`: two builds compared, with an exit status for CI."""

from __future__ import annotations

import argparse
import gc
import re
from pathlib import Path
from typing import TYPE_CHECKING

from jarlab.analysis.compare import summary
from jarlab.analysis.compare.comparison import Comparison
from jarlab.analysis.compare.inputs import open_side
from jarlab.cli import output
from jarlab.cli.output import BROKEN
from jarlab.formats.collector import collector_paused
from jarlab.paging import Data
from jarlab.sandbox import Sandbox, confined
from jarlab.wording import counted

if TYPE_CHECKING:
    from jarlab.analysis.compare.impact import Row


def diff(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    sandbox = Sandbox(Path.cwd())
    with confined(sandbox), collector_paused():
        libs = [sandbox.library(one) for one in options.libs]
        old, new = (open_side(sandbox.source(one), libs) for one in (options.old, options.new))
        comparison = Comparison(old, new, options.match)
        uses, is_partial = None, False
        if options.client:
            from jarlab.analysis.compare.impact import impact

            client = open_side([sandbox.source(one) for one in options.client])
            uses, doubts, is_partial = impact(comparison, client)
            comparison.notices.extend(doubts)
        for pattern in options.ignore:
            uses = _ignore(pattern, comparison, uses)
        # The process is about to end, and a last collection would take a tenth of its time.
        gc.freeze()
    default = "all" if options.match else "api" if uses is None else None
    ranks = summary.RANKS.get(options.show or default or "", 0)
    if options.json:
        report: Data = {"old": old.name, "new": new.name, "counts": summary.counts(comparison)}
        report |= {"notices": comparison.notices}
        report |= {"changes": [one.cells() for one in comparison.changes if one.rank < ranks]}
        output.show(report | ({} if uses is None else {"impact": uses}), as_json=True)
    else:
        lines = [*summary.lines(comparison, f"{old.name} → {new.name}", ranks)]
        output.show("\n".join(lines + ([] if uses is None else [*summary.use_lines(uses)])), as_json=False)
    verdicts = {
        "binary": any(one.binary for one in comparison.changes)
        if uses is None
        else any(one["error"] for one in uses),
        "source": any(one.source for one in comparison.changes),
        "unknown": any(one.missing for one in comparison.changes)
        if uses is None
        else is_partial or not all(one["error"] for one in uses),
        "any": bool(comparison.changes),
    }
    return BROKEN if any(verdicts[one] for one in options.fail_on) else 0


def _ignore(pattern: str, comparison: Comparison, uses: list[Row] | None) -> list[Row] | None:
    """Drops the changes that fit, and gives the other uses. A class stands for all that is inside it."""
    fits = re.compile(".*".join(map(re.escape, pattern.replace("#", ".").split("*"))) + r"($|[.$(:])").match
    kept = [one for one in comparison.changes if not fits(one.symbol.id)]
    count = len(comparison.changes) - len(kept)
    comparison.changes = kept
    comparison.notices.append(f"Ignored {counted(count, 'change')} to {pattern}.")
    return uses and [one for one in uses if not fits(str(one["symbol"]))]


def _parser() -> argparse.ArgumentParser:
    about = "List what changed between two builds, and what that breaks."
    parser = argparse.ArgumentParser("jarlab diff", description=about, allow_abbrev=False)
    parser.add_argument("old", metavar="OLD", help="an archive, a class directory or Maven coordinates")
    parser.add_argument("new", metavar="NEW", help="the same")
    about = f"exit with {BROKEN} if there is such a change; repeatable"
    choices = ("binary", "source", "unknown", "any")
    parser.add_argument("--fail-on", action="append", default=[], choices=choices, help=about)
    about = "list the uses in it that will fail; binary and unknown then count only those; repeatable"
    parser.add_argument("--client", action="append", metavar="ARCHIVE", help=about)
    about = (
        "which changes to list; all adds private code (default: api; all with --match; none with --client)"
    )
    parser.add_argument("--show", choices=summary.RANKS, help=about)
    about = "a package, class or member whose changes do not count; * stands for any text; repeatable"
    parser.add_argument("--ignore", action="append", default=[], metavar="NAME", help=about)
    about = "pair classes and members by their code, for obfuscated builds"
    parser.add_argument("--match", action="store_true", help=about)
    about = "an archive that holds supertypes, or maven for each side's declared dependencies; repeatable"
    parser.add_argument("--libs", action="append", default=[], metavar="ARCHIVE", help=about)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    return parser
