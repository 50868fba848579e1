"""The tables that are asked for so often that each has a command, which runs `query`."""

from __future__ import annotations

import argparse

from jarlab.cli.tools import add_opening_options, run_tool_with
from jarlab.ops.registry import find

# What a reader needs at a glance. JSON has every column.
_SHOWN = {
    "findings": "severity, rule, reachable, member, line, value",
    "entry_points": "kind, verb, path, method, reason",
}


def show_table(table: str, about: str, arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        f"jarlab {table.replace('_', '-')}",
        description=f"{about} `jarlab query` filters and joins the same table, {table}.",
        allow_abbrev=False,
    )
    parser.add_argument("workspace", metavar="ARCHIVE", help="what to open; @ for the notebook's workspace")
    add_opening_options(parser)
    parser.add_argument("--json", action="store_true", help="print every column, as JSON")
    options = vars(parser.parse_args(arguments))
    sql = f"select {'*' if options['json'] else _SHOWN[table]} from {table}"
    return run_tool_with(find("query"), {**options, "sql": sql})
