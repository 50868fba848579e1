"""The tables that are asked for so often that each has a command, which runs `query`."""

from __future__ import annotations

import argparse

from jarlab.analysis.unread import GIVE_CODE, NO_CLASSES
from jarlab.cli.arguments import add_opening_options
from jarlab.cli.output import BROKEN, show
from jarlab.cli.tools import answer
from jarlab.errors import BadArchive, InvalidParams
from jarlab.ops.registry import find

# What a reader needs at a glance. JSON has every column.
_SHOWN = {
    "findings": "severity, rule, reachable, member, line, value",
    "entry_points": "kind, verb, path, method, reason",
    "linkage": "problem, symbol, coalesce(member, owner) as used_in, line, archive, detail",
}
# They take two builds to tell, so no row of `linkage` has them.
_ONLY_OF_IMPACT = ("lost_supertype", "missing_module")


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
    as_json = options.pop("json")
    sql = f"select {'*' if as_json else _SHOWN[table]} from {table}"
    result = answer(find("query"), {**options, "sql": sql})
    assert isinstance(result, dict)
    if not result.get("hasCode", True):
        why = f"There is nothing to check: {result['unread']}"
        raise InvalidParams(why, GIVE_CODE) if why.endswith(NO_CLASSES) else BadArchive(why)
    show(result, as_json=as_json)
    if not fatal:
        return 0
    column = result["columns"].index("problem")
    problems = {row[column] for row in result["rows"]}
    return BROKEN if problems & fatal or ("error" in fatal and problems - {"duplicate_class"}) else 0
