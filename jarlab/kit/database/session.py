"""One connection for one tool call: read-only, with a deadline, and closed afterwards."""

from __future__ import annotations

import contextvars
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import pymysql
from pymysql.cursors import SSCursor

from jarlab import progress
from jarlab.errors import Cancelled, JarlabError, NotAllowed, Timeout
from jarlab.kit.database import address
from jarlab.kit.database.address import PASSWORD, URL, USER, Address, DatabaseUnreachable

_CONNECT_SECONDS = 10
_GRACE_SECONDS = 5
_BAD_LOGIN = (1045, 1698, 1820, 1862)
_BAD_SCHEMA = (1044, 1049)
_NO_SCHEMA = 1046
_READ_ONLY = 1792
# These change how quotes, backslashes or whole statements are read, which `guard` relies on.
_OTHER_SYNTAX = re.compile(
    r"ANSI.*|NO_BACKSLASH_ESCAPES|ORACLE|MSSQL|DB2|MAXDB|POSTGRESQL|MYSQL\d+|NO_\w+_OPTIONS"
)


class DatabaseError(JarlabError):
    code = "DATABASE_ERROR"


class Session:
    def __init__(self, connection: pymysql.Connection[Any], schema: str | None) -> None:
        self.connection, self.schema = connection, schema
        self.is_mariadb = "mariadb" in str(self.rows("SELECT VERSION()")[0][0]).lower()

    def rows(self, sql: str, arguments: Sequence[object] | None = None) -> list[tuple[Any, ...]]:
        with self.connection.cursor() as cursor:
            cursor.execute(sql, arguments)
            return list(cursor.fetchall())

    def first_rows(
        self, sql: str, most: int, *, tell_server: bool
    ) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The columns and up to `most` rows. The rest is never fetched, so this ends the session's use."""
        if tell_server:
            self.rows(f"SET SESSION sql_select_limit = {most}")
        cursor = self.connection.cursor(SSCursor)
        cursor.execute(sql)
        found = [column[0] for column in cursor.description or ()], list(cursor.fetchmany(most))
        # The driver would read to the end of the result before it let go of it.
        vars(cursor)["_result"].unbuffered_active = False
        return found


@contextmanager
def opened(seconds: float = 60) -> Iterator[Session]:
    place = address.configured()
    connection = _connect(place, seconds + _GRACE_SECONDS)
    watch = _Watch(place, connection, seconds)
    try:
        session = Session(connection, place.schema)
        _restrict(session, seconds)
        yield session
    except pymysql.MySQLError as error:
        if watch.stopped is None:
            raise _failure(error) from None
    finally:
        watch.end()
        with suppress(pymysql.MySQLError, OSError):
            connection.close()
    # SLEEP and BENCHMARK answer as if all were well when they are interrupted.
    if watch.stopped:
        raise watch.stopped


def _restrict(session: Session, seconds: float) -> None:
    modes = session.rows("SELECT @@SESSION.sql_mode")[0][0].split(",")
    plain = ",".join(mode for mode in modes if not _OTHER_SYNTAX.fullmatch(mode))
    session.rows("SET SESSION sql_mode = %s, sql_quote_show_create = 1", [plain])
    # The server's own limit is for when this process dies before it can stop the statement.
    latest = seconds + _GRACE_SECONDS
    own = (
        f"max_statement_time = {latest}"
        if session.is_mariadb
        else f"max_execution_time = {latest * 1000:.0f}"
    )
    session.rows(f"SET SESSION {own}")
    # Under SERIALIZABLE a plain SELECT would lock the rows that it reads.
    session.rows("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
    session.rows("START TRANSACTION READ ONLY")


class _Watch:
    """Stops the statement from a second connection at the deadline, or once the caller cancels."""

    def __init__(self, place: Address, connection: pymysql.Connection[Any], seconds: float) -> None:
        self.stopped: JarlabError | None = None
        self._done = threading.Event()
        arguments = (self._run, place, connection.thread_id(), seconds)  # type: ignore[no-untyped-call]
        threading.Thread(target=contextvars.copy_context().run, args=arguments, daemon=True).start()

    def end(self) -> None:
        self._done.set()

    def _run(self, place: Address, victim: int, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        try:
            while time.monotonic() < deadline:
                if self._done.wait(0.02):
                    return
                progress.check_cancelled()
            self.stopped = Timeout(
                f"The database did not answer within {seconds:g} seconds, and the statement was stopped.",
                "Narrow the statement, or raise timeout.",
            )
        except Cancelled as error:
            self.stopped = error
        with suppress(JarlabError, pymysql.MySQLError), _connect(place, _GRACE_SECONDS) as other:
            other.cursor().execute(f"KILL {victim:d}")


def _connect(place: Address, read_seconds: float) -> pymysql.Connection[Any]:
    try:
        return pymysql.connect(
            **place.driver_options(),
            charset="utf8mb4",
            connect_timeout=_CONNECT_SECONDS,
            read_timeout=read_seconds,
            # Dates and decimals stay as the server spells them: 0000-00-00 and 38 digits fit no Python type.
            conv={
                kind: code for kind, code in pymysql.converters.conversions.items() if _is_kept(kind, code)
            },
        )
    except (pymysql.MySQLError, OSError, ValueError, RuntimeError) as error:
        number = error.args[0] if error.args else None
        advice = f"Check the host, port and sslMode in {URL}, and that the server is running."
        if number in _BAD_LOGIN:
            advice = f"Check {USER} and {PASSWORD}."
        elif number in _BAD_SCHEMA:
            advice = f"Check the schema at the end of {URL}, and that {USER} may use it."
        reason = error.args[-1] if error.args else type(error).__name__
        raise DatabaseUnreachable(
            f"Could not connect to the database at {place}: {reason}.", advice
        ) from None


def _is_kept(kind: object, converter: object) -> bool:
    return isinstance(kind, type) or converter in (int, float)


def _failure(error: pymysql.MySQLError) -> JarlabError:
    number, message = (error.args[0], error.args[-1]) if error.args else (0, "no reason given")
    if number == _READ_ONLY:
        return NotAllowed("The statement would write, perhaps through a stored function.")
    advice = f"Write schema.table, or name a schema at the end of {URL}." if number == _NO_SCHEMA else None
    return DatabaseError(f"The database answered with error {number}: {str(message).rstrip('.')}.", advice)
