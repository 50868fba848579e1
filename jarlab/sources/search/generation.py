"""One finished index, open for reading. Any thread may ask."""

from __future__ import annotations

import gc
import json
import sqlite3
import threading
import weakref
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jarlab.errors import JarlabError
from jarlab.formats.text import split_lines
from jarlab.sources.search.writing import DATABASE
from jarlab.stored import SOURCE_INDEX

if TYPE_CHECKING:
    from jarlab.sources.search.lines import Lines
    from jarlab.sources.search.names import Names

Numbers = NDArray[np.int64]
_MANY = 20_000


class BadIndex(JarlabError):
    code = "BAD_INDEX"


class Declared(NamedTuple):
    """A row of `symbols`."""

    id: int
    file: int
    kind: str
    owner: str
    name: str
    signature: str
    parameters: str
    start_line: int
    line: int
    end_line: int
    chunk: int


class Generation:
    def __init__(self, folder: Path, label: str) -> None:
        self.folder, self.label = folder, label
        self._lock = threading.Lock()
        try:
            address = f"{(folder / DATABASE).as_uri()}?mode=ro&immutable=1"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            weakref.finalize(self, self._database.close)
            self.about: dict[str, Any] = json.loads(self.rows("select json from about")[0][0])
            SOURCE_INDEX.check(self.about, folder / DATABASE)
        except (sqlite3.Error, LookupError, ValueError, TypeError) as error:
            raise self._damaged(error) from error
        self.rows("pragma cache_size = -32768")
        self.file_lines = lru_cache(maxsize=64)(lambda file: split_lines(self.text(file)))

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from error

    def text(self, file: int) -> str:
        return str(self.rows("select text from files where id = ?", file)[0][0])

    def lines_between(self, file: int, first: int, last: int) -> Sequence[str]:
        """Both count from 1, and are included."""
        return self.file_lines(file)[max(first, 1) - 1 : last]

    @cached_property
    def paths(self) -> list[str]:
        return [path for _, path in sorted(self.rows("select id, path from files"))]

    @cached_property
    def symbols(self) -> list[Declared]:
        """By id, so a type comes before its members."""
        return list(map(Declared._make, self.rows("select * from symbols order by id")))

    @cached_property
    def symbol_files(self) -> Numbers:
        return np.array([symbol.file for symbol in self.symbols], np.int64)

    @cached_property
    def chunk_symbols(self) -> Numbers:
        """It ascends."""
        return np.array(
            [symbol for (symbol,) in self.rows("select symbol from chunks order by id")], np.int64
        )

    def chunk_lines(self, chunk: int) -> tuple[int, int]:
        first, last = self.rows("select start_line, end_line from chunks where id = ?", chunk)[0]
        return first, last

    def symbols_in(self, file: int) -> list[Declared]:
        first, last = np.searchsorted(self.symbol_files, [file, file + 1])
        return self.symbols[first:last]

    @cached_property
    def names(self) -> Names:
        from jarlab.sources.search.names import Names

        names = Names(self.symbols)
        if len(self.symbols) > _MANY:
            # So many new objects make a full collection due, which would else halt one of the next queries.
            gc.collect()
        return names

    @cached_property
    def lines(self) -> Lines:
        from jarlab.sources.search.lines import Lines

        return Lines(self)

    def _damaged(self, error: Exception) -> BadIndex:
        return BadIndex(
            f"The index {self.label} in {self.folder} cannot be read: {error}.",
            "Index it again, or drop it with jarlab.sources.remove_version.",
        )
