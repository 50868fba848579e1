"""Read-only SQL over the tables, in a DuckDB that can reach neither files nor the network."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait

import duckdb
import pyarrow as pa

from jarlab import settings
from jarlab.analysis import catalog
from jarlab.errors import InvalidParams, JarlabError, LimitExceeded, NotAllowed, Timeout
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task

_READS = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)
_LOCK_DOWN = """
    set enable_progress_bar = false;
    set enable_external_access = false;
    set lock_configuration = true
"""
_MISSING_TABLE = re.compile(r'Table with name "?(.+?)"? does not exist')
_MISSING_COLUMN = re.compile(r'Referenced column (".+?") ')
_ONLY_COLUMNS = re.compile(r"\s*(show|desc|describe)\b", re.IGNORECASE)
_CATALOG = re.compile(
    r"\b(show|information_schema|duckdb_(tables|views|columns)|sqlite_master)\b", re.IGNORECASE
)
# A word that SQL reserves is a column name in most tables, so queries may use it bare where that is clear.
_BARE_OFFSET = re.compile(r"(?<![.\w])offset\b(?!\s*[\d($?])", re.IGNORECASE)
_QUOTED = re.compile(r"""('(?:[^']|'')*'|"(?:[^"]|"")*"|--[^\n]*|/\*.*?(?:\*/|\Z)|\$\$.*?\$\$)""", re.DOTALL)


def run_sql(
    snapshot: Snapshot,
    query: str,
    *,
    offset: int = 0,
    limit: int | None = None,
    timeout: float | None = None,
    more_tables: Mapping[str, Callable[[], pa.Table]] = {},
) -> pa.Table:
    """Run one statement. A table is built only if the statement turns out to need it.

    With a `limit`, the same query gives its rows in the same order each time, so pages fit together.
    The `timeout` counts the query's own seconds, not those spent building tables.
    """
    query = checked(query)
    with connect(limit) as database:
        lock_down(database)
        missing = {*catalog.table_names(), *more_tables}
        if asks_for_catalog(query):
            named = set() if _ONLY_COLUMNS.match(query) else set(re.findall(r"\w+", query.lower()))
            for name in missing - named:
                database.register(
                    name, more_tables[name]() if name in more_tables else catalog.empty_table(snapshot, name)
                )
        while True:
            try:
                return interruptibly(database, query, offset, limit, timeout)
            except duckdb.Error as error:
                wanted = missing_table(error)
                if wanted is None:
                    raise explained(error, query) from None
                name = wanted.lower()
                if name not in missing:
                    raise catalog.no_such_table(wanted, more_tables) from None
            missing.remove(name)
            database.register(
                name, more_tables[name]() if name in more_tables else catalog.table(snapshot, name)
            )


def connect(limit: int | None) -> duckdb.DuckDBPyConnection:
    """A database of its own for each query: nothing that one does can reach the next."""
    config: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
        "memory_limit": f"{int(settings.TABLE_SIZE.value)}B",
        **({} if limit is None else {"threads": 1}),
    }
    return duckdb.connect(config=config)


def lock_down(database: duckdb.DuckDBPyConnection, spill_folder: str = "") -> None:
    database.execute(f"set temp_directory = {literal(spill_folder)}; {_LOCK_DOWN}")


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def asks_for_catalog(query: str) -> bool:
    return bool(_ONLY_COLUMNS.match(query) or _CATALOG.search(query))


def missing_table(error: duckdb.Error) -> str | None:
    match = _MISSING_TABLE.search(str(error)) if isinstance(error, duckdb.CatalogException) else None
    return match[1] if match else None


def checked(query: str) -> str:
    if not isinstance(query, str) or "\0" in query:
        raise InvalidParams("The query must be text without NUL characters.", "Write chr(0) for one.")
    query = query.encode("utf-8", "backslashreplace").decode()
    try:
        try:
            statements = duckdb.extract_statements(query)
        except duckdb.ParserException:
            parts = _QUOTED.split(query)
            parts[::2] = [_BARE_OFFSET.sub('"offset"', part) for part in parts[::2]]
            query = "".join(parts)
            statements = duckdb.extract_statements(query)
    except duckdb.Error as error:
        raise explained(error) from None
    if not statements:
        raise InvalidParams("The query is empty.", "Try SHOW TABLES.")
    if len(statements) > 1 or statements[0].type not in _READS:
        raise NotAllowed("Only one statement that reads is allowed.", "Use SELECT, WITH, SHOW or DESCRIBE.")
    return query


def interruptibly(
    database: duckdb.DuckDBPyConnection, query: str, offset: int, limit: int | None, timeout: float | None
) -> pa.Table:
    def run() -> pa.Table:
        rows = database.sql(query)
        return (rows if limit is None else rows.limit(limit, offset)).to_arrow_table()

    started, least_memory = time.monotonic(), math.inf
    with ThreadPoolExecutor(1, "jarlab-sql") as thread, Task("Running the query") as task:
        result = thread.submit(run)
        try:
            while not wait([result], 0.05).done:
                task.advance(0)
                # DuckDB's own limit leaves out the result, which may take as much again.
                least_memory = min(least_memory, memory := _resident_size())
                settings.TABLE_SIZE.check((memory - least_memory) / 2, "The result of this query")
                if timeout is not None and time.monotonic() - started > timeout:
                    raise Timeout(
                        f"The query ran for over {timeout:g} s.", "Narrow it, or give a longer timeout."
                    )
        finally:
            while not result.done():
                database.interrupt()
                wait([result], 0.05)
        try:
            return result.result()
        finally:
            del result  # Its error points back to this frame, and the cycle would hold the snapshot.


def _resident_size() -> int:
    import psutil

    return psutil.Process().memory_info().rss


def explained(error: duckdb.Error, query: str = "") -> JarlabError:
    if isinstance(error, duckdb.PermissionException):
        return NotAllowed(str(error), "SQL here reads the tables only: no files, no network.")
    if isinstance(error, duckdb.OutOfMemoryException):
        return LimitExceeded(
            str(error).partition("\n")[0], f"Narrow the query, or raise {settings.TABLE_SIZE.variable}."
        )
    # Java's habit: in SQL, double quotes make a column's name.
    if (column := _MISSING_COLUMN.search(str(error))) and column[1] in query:
        return InvalidParams(
            str(error), f"{column[1]} names a column. Text takes single quotes: '{column[1][1:-1]}'."
        )
    return InvalidParams(
        str(error), "SHOW TABLES lists the tables, and DESCRIBE with a table's name lists its columns."
    )
