"""Running a statement that a caller wrote."""

from __future__ import annotations

import json
import re
from typing import Any

from jarlab.errors import InvalidParams, NotAllowed
from jarlab.kit.database import guard
from jarlab.kit.database.session import Session, opened
from jarlab.kit.secrets import MASK
from jarlab.paging import Data, Rows

_CREDENTIAL_COLUMNS = ("password", "authentication_string")
_CREDENTIAL = re.compile(
    r"""((?:IDENTIFIED BY PASSWORD|\bUSING|' AS) ')(?:[^'\\]|\\.)*"""
    r"""|("(?:authentication_string|additional_password)": ?")(?:[^"\\]|\\.)*"""
    r"""|(' AS )0x[0-9A-Fa-f]+""",
    re.DOTALL,
)
_DEFINITIONS = """
    SELECT table_schema, table_name, view_definition FROM information_schema.views
    WHERE LOWER(table_name) IN %s
    UNION ALL
    SELECT routine_schema, routine_name, routine_definition FROM information_schema.routines
    WHERE LOWER(routine_name) IN %s"""
_LARGE_SCAN = 1000
_PLANS = ("EXPLAIN", "DESCRIBE", "DESC")


def query(sql: str, limit: int, seconds: float) -> Rows:
    found = guard.check(sql)
    with opened(seconds) as session:
        _check_stored(session, found)
        # A limit would be part of the query that is explained.
        columns, rows = session.first_rows(sql, limit + 1, tell_server=found[0].keyword not in _PLANS)
    cells = [[_cell(value) for value in row] for row in rows[:limit]]
    if _is_about_accounts(found, _schema_of(session)):
        cells = [[_without_hash(*pair) for pair in zip(columns, row, strict=True)] for row in cells]
    facts: Data = {"columns": columns}
    if len(rows) > limit:
        facts["note"] = (
            f"Only the first {limit:,} rows were fetched. For more, put LIMIT and OFFSET in the SQL."
        )
    return Rows({"rows": cells}, facts)


def explain(sql: str, as_json: bool) -> Rows | Data:
    found = guard.check(sql)
    if found[0].keyword not in ("SELECT", "WITH", "("):
        raise InvalidParams("explain_query takes a SELECT or WITH statement, without EXPLAIN before it.")
    with opened() as session:
        _check_stored(session, found)
        style = "FORMAT=JSON" if as_json else "FORMAT=TRADITIONAL"
        columns, rows = session.first_rows(f"EXPLAIN {style}\n{sql}", 1000, tell_server=False)
    if as_json:
        try:
            return {"plan": json.loads(rows[0][0])}
        except ValueError:  # Older servers leave the quotes of literals unescaped.
            return {"plan": rows[0][0]}
    steps = [dict(zip(columns, row, strict=True)) for row in rows]
    return Rows({"plan": steps, "notes": [note for step in steps for note in _notes(step)]})


def _notes(step: Data) -> list[str]:
    table, extra, count = step["table"], step["Extra"] or "", int(step["rows"] or 0)
    notes = {
        f"{table} is read whole: about {count:,} rows.": step["type"] == "ALL" and count >= _LARGE_SCAN,
        f"{table} is joined without an index.": step["type"] == "ALL" and "join buffer" in extra,
        f"The rows of {table} are sorted without an index.": "filesort" in extra,
        f"The step on {table} needs a temporary table.": "temporary" in extra,
    }
    return [note for note, holds in notes.items() if holds]


def _check_stored(session: Session, found: list[guard.Token]) -> None:
    """Look into the views and routines that the statement may reach, as far as the account can see them."""
    if found[0].keyword in ("SHOW", "DESCRIBE", "DESC") and not any(each.keyword == "(" for each in found):
        return
    seen: set[str] = set()
    schemas = {_schema_of(session)}
    while names := {token.name.lower() for token in found if token.name} - seen:
        seen |= names
        schemas |= names
        found = []
        spellings = sorted(name for name in seen if max(name) <= "\uffff")
        for schema, name, definition in session.rows(_DEFINITIONS, [spellings, spellings]):
            if schema.lower() in schemas:
                inside = list(guard.tokens(definition or ""))
                if reason := guard.side_effect(inside):
                    raise NotAllowed(f"The statement uses {schema}.{name}, in which {reason}.")
                found += inside


def _schema_of(session: Session) -> str:
    return (session.schema or "").lower()


def _cell(value: Any) -> Any:
    return f"0x{value.hex()}" if isinstance(value, bytes) else value


def _is_about_accounts(found: list[guard.Token], schema: str) -> bool:
    names = {schema, *(token.name.lower() for token in found)}
    return "mysql" in names or (found[0].keyword == "SHOW" and not names.isdisjoint(("grants", "user")))


def _without_hash(column: str, value: Any) -> Any:
    if value and column.lower() in _CREDENTIAL_COLUMNS:
        return MASK
    return _CREDENTIAL.sub(rf"\1\2\3{MASK}", value) if isinstance(value, str) else value
