"""Filling a generation's database. docs/formats.md describes it."""

from __future__ import annotations

import json
import re
import sqlite3
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from jarlab.formats.mutf8 import shown
from jarlab.formats.text import unix_lines
from jarlab.sources.search.declarations import Declaration, parse_file
from jarlab.sources.search.words import tokens
from jarlab.stored import SOURCE_INDEX

DATABASE = "index.sqlite"

# Nobody reads the file before the catalog points at it, so it needs no journal.
_SCHEMA = """
pragma journal_mode = off;
pragma synchronous = off;
create table about (json text);
create table files (id integer primary key, path text unique, digest text, text text);
create table problems (path text, code text, message text);
create table symbols (
    id integer primary key, file int, kind text, owner text, name text, signature text, parameters text,
    start_line int, line int, end_line int, chunk int
);
create table chunks (id integer primary key, symbol int, start int, end int, start_line int, end_line int);
create virtual table words using fts5(name, owner, signature, body, content='', tokenize='porter unicode61');
create table targets (id integer primary key, owner text, name text, descriptor text);
create table mentions (
    target int, file int, line int, declares int, primary key (target, file, line, declares)
) without rowid;
create table reaches (declared int, named int, primary key (declared, named)) without rowid;
"""


class Mention(NamedTuple):
    """A line that names a symbol, as the bytecode has it."""

    symbol: str
    line: int
    declares: bool


class Writer:
    def __init__(self, folder: Path) -> None:
        self._database = sqlite3.connect(folder / DATABASE, check_same_thread=False)
        self._database.executescript(_SCHEMA)
        self.folder = folder
        self.notices: list[str] = []
        self.files = self._symbols = self._chunks = 0
        self.targets: dict[str, int] = {}
        """The number of each symbol that is mentioned, by its id."""

    def add(self, path: str, text: str, mentions: Iterable[Mention] = (), digest: str = "") -> None:
        """`digest` stands for what the text was decompiled from."""
        text = unix_lines(shown(text))
        data = text.encode()
        self._insert("files", [(self.files, path, digest, text)])
        declarations, error_at = parse_file(path, data)
        line_ends = [found.start() for found in re.finditer(rb"\n", data)]
        if error_at is not None:
            line = bisect_left(line_ends, error_at) + 1
            self.problem(path, "SYNTAX", f"Line {line} does not parse. The file is searchable as text.")
        for declaration in declarations:
            self._declare(declaration, data, line_ends)
        self._insert("mentions", [(self.target(one.symbol), self.files, *one[1:]) for one in set(mentions)])
        self.files += 1

    def problem(self, path: str, code: str, message: str) -> None:
        self._insert("problems", [(shown(path), code, shown(message))])

    def target(self, symbol_id: str) -> int:
        return self.targets.setdefault(symbol_id, len(self.targets))

    def link(self, targets: list[tuple[int, str, str, str]], reaches: list[tuple[int, int]]) -> None:
        """Each target's parts, and for each declaration the targets by which code can reach it."""
        self._insert("targets", targets)
        self._insert("reaches", reaches)

    def finish(self, about: Mapping[str, Any]) -> None:
        database = self._database
        (symbols,) = database.execute("select count(*) from symbols where name != ''").fetchone()
        notices = [*about.get("notices", ()), *self.notices]
        counts = {"files": self.files, "symbols": symbols, "chunks": self._chunks}
        self._insert("about", [(json.dumps({**SOURCE_INDEX.stamp, **about, **counts, "notices": notices}),)])
        database.execute("insert into words (words) values ('optimize')")
        database.execute("create index targets_by_name on targets (name)")
        database.commit()

    def close(self) -> None:
        self._database.close()

    def _declare(self, declaration: Declaration, data: bytes, line_ends: list[int]) -> None:
        kind, owner, name, signature, parameters, extent, name_at, chunks = declaration
        if not chunks:
            return

        def line(position: int) -> int:
            return bisect_left(line_ends, position) + 1

        # The last run that holds the name shows most of what follows it.
        head = self._chunks + max(0, sum(chunk.start <= name_at for chunk in chunks) - 1)
        lines = line(extent.start), line(name_at), line(extent.end - 1)
        about = kind, owner, name, signature, ",".join(parameters)
        self._insert("symbols", [(self._symbols, self.files, *about, *lines, head)])
        named = tokens(name), tokens(owner.rpartition(".")[2]), tokens(signature)
        for start, end in chunks:
            self._insert("chunks", [(self._chunks, self._symbols, start, end, line(start), line(end - 1))])
            self._database.execute(
                "insert into words (rowid, name, owner, signature, body) values (?, ?, ?, ?, ?)",
                (self._chunks, *named, tokens(data[start:end].decode(errors="replace"))),
            )
            self._chunks += 1
        self._symbols += 1

    def _insert(self, table: str, rows: list[Any]) -> None:
        if rows:
            self._database.executemany(f"insert into {table} values ({','.join('?' * len(rows[0]))})", rows)
