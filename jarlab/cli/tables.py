"""The tables that are asked for so often that each has a command, which runs `query`."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

from jarlab.cli.arguments import add_opening_options
from jarlab.cli.output import BROKEN, escaped
from jarlab.cli.tools import run_tool_with
from jarlab.errors import BadArchive
from jarlab.ops.registry import find
from jarlab.wording import counted, listed

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

# What a reader needs at a glance. JSON has every column.
_SHOWN = {
    "findings": "severity, rule, reachable, member, line, value",
    "entry_points": "kind, verb, path, method, reason",
    "linkage": "problem, symbol, coalesce(member, owner) as used_in, line, archive, detail",
}
# They take two builds to tell, so no row of `linkage` has them.
_ONLY_OF_IMPACT = ("lost_supertype", "missing_module")
_READ_ALL_THE_SAME = ("BAD_HEADER", "BAD_CRC", "BAD_ENTRY_NAME")


def show_table(table: str, about: str, arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        f"jarlab {table.replace('_', '-')}",
        description=f"{about} `jarlab query` filters and joins the same table, {table}.",
        allow_abbrev=False,
    )
    parser.add_argument("workspace", metavar="ARCHIVE", help="what to open; @ for the notebook's workspace")
    add_opening_options(parser)
    parser.add_argument("--json", action="store_true", help="print every column, as JSON")
    if table == "linkage":
        from jarlab.analysis.compare.loading import ERRORS

        about = f"exit with {BROKEN} if a row has this problem; error is any but duplicate_class; repeatable"
        choices = ["error", *(one for one in ERRORS if one not in _ONLY_OF_IMPACT), "duplicate_class"]
        parser.add_argument("--fail-on", action="append", choices=choices, help=about)
    options = vars(parser.parse_args(arguments))
    fatal = set(options.pop("fail_on", None) or ())
    sql = f"select {'*' if options['json'] else _SHOWN[table]} from {table}"
    result = run_tool_with(find("query"), {**options, "sql": sql}, _check_readable)
    if not fatal or isinstance(result, str):
        return 0
    column = result["columns"].index("problem")
    problems = {row[column] for row in result["rows"]}
    return BROKEN if problems & fatal or ("error" in fatal and problems - {"duplicate_class"}) else 0


def _check_readable(snapshot: Snapshot) -> None:
    """An empty table must not pass for a clean bill where the code was never read."""
    met = [problem for _, problem in snapshot.facts.faults]
    met += [problem for archive in snapshot.archives for problem in list(archive.container.problems)]
    unread = sorted({problem.entry for problem in met if problem.code not in _READ_ALL_THE_SAME})
    lost = f"{counted(len(unread), 'entry', 'entries')} could not be read in full: {listed(unread, 3)}."
    advice = "The table problems says why."
    if not len(snapshot.facts.classes):
        from jarlab.analysis.compare.comparison import no_classes

        if not unread:
            raise no_classes(snapshot)
        raise BadArchive(
            f"{snapshot.name} has no readable class, so there is nothing to check. {lost}", advice
        )
    if unread:
        print(escaped(f"jarlab: warning: Rows may be missing. {lost} {advice}"), file=sys.stderr)
