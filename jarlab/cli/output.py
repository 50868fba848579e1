"""Results as a terminal should show them."""

from __future__ import annotations

import json
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from jarlab.errors import JarlabError, error_to_json
from jarlab.paging import Data, compact

BROKEN = 3
"""Not 1, so that a script can tell what `--fail-on` names from an archive that could not be read."""

# Controls that a terminal obeys, and the marks that reorder text. Tab and line ends are kept.
_UNSAFE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")
_PAGING = ("hasMore", "nextOffset", "truncated", "next")
_WIDEST_PADDING = 100


def show(result: Data | str, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result))
        return
    text = result if isinstance(result, str) else "\n".join(_lines(result))
    print(escaped(text), end="" if text.endswith("\n") else "\n")
    for doubt in ("unfinished", "unread"):
        if isinstance(result, dict) and "rows" in result and doubt in result:
            print(escaped(f"jarlab: warning: {result[doubt]}"), file=sys.stderr)
    if isinstance(result, dict) and "next" in result:
        print(f"There is more. Next page: {compact(result['next'])}", file=sys.stderr)


def show_error(error: JarlabError, *, as_json: bool) -> None:
    text = json.dumps(error_to_json(error)) if as_json else escaped(f"jarlab: {error.code}: {error}")
    print(text, file=sys.stderr)


def escaped(text: str) -> str:
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def _lines(data: Data) -> Iterator[str]:
    data = {name: value for name, value in data.items() if name not in _PAGING}
    if "columns" in data and "rows" in data:
        yield from _table(data["columns"], data["rows"])
        return
    for name, value in data.items():
        if value and isinstance(value, list | dict):
            yield f"{name}:"
            yield from (f"  {line}" for line in _block(value))
        elif isinstance(value, str) and "\n" in value:
            yield f"{name}:"
            yield from (f"  {line}" for line in value.rstrip("\n").split("\n"))
        else:
            yield f"{name}: {_cell(value)}".rstrip()


def _block(value: list[Any] | Data) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _lines(value)
    elif not all(isinstance(row, dict) for row in value):
        yield from map(_cell, value)
    elif any(_is_block(name, cell) for row in value for name, cell in row.items()):
        for row in value:
            yield from (*_lines(row), "")
    else:
        columns = list(dict.fromkeys(name for row in value for name in row))
        yield from _table(columns, [[row.get(name) for name in columns] for row in value])


def _is_block(name: str, value: Any) -> bool:
    """Whether it is too much for a table's cell: a mapping, a path, the code of a method, or a file."""
    if isinstance(value, dict) or (name == "steps" and isinstance(value, list)):
        return True
    return name in ("smali", "context", "content") and "\n" in str(value)


def _table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterator[str]:
    heading, *body = [[_cell(value) for value in row] for row in (columns, *rows)]
    widths = [min(max(map(len, cells)), _WIDEST_PADDING) for cells in zip(heading, *body, strict=True)]
    # Columns that a terminal wraps cannot be read. A pipe keeps one line for each row, for grep.
    last_starts = sum(width + 2 for width in widths[:-1])
    if (
        body
        and heading
        and sys.stdout.isatty()
        and last_starts + len(heading[-1]) > shutil.get_terminal_size().columns
    ):
        yield from _records(heading, body)
        return
    for row in (heading, ["-" * width for width in widths], *body):
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def _records(heading: Sequence[str], body: Sequence[Sequence[str]]) -> Iterator[str]:
    width = max(map(len, heading))
    for number, row in enumerate(body):
        yield from [""] if number else []
        yield from (f"{name:<{width}}  {cell}" for name, cell in zip(heading, row, strict=True) if cell)


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    text = value if isinstance(value, str) else compact(value)
    return escaped(text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t"))
