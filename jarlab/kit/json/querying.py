"""Reading a document, and running a JSONPath over it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import jsonpath_rfc9535 as jsonpath

from jarlab.errors import InvalidParams, LimitExceeded
from jarlab.kit.json.bounded import Evaluator
from jarlab.kit.walking import read_text, require_one
from jarlab.paging import Data

_HABITS = {
    r" *\| *(?=\.)|\.\Z|(?<!\.)\.(?=\[)": "",
    r"\[\]": "[*]",
    r"\.(\d+)(?=[.\[]|\Z)": r"[\1]",
    r"(?<!\.)\.([\w@/-]*[@/-][\w@/-]*)": r"['\1']",
    r"(?<![=!<>])(=|===)(?![=~])": "==",
}


def document(path: Path | None, inline: Any) -> Any:
    require_one(path, inline)
    written = read_text(path) if path else inline
    if not isinstance(written, str):
        return written
    try:
        return json.loads(written.removeprefix("\ufeff"), parse_constant=_refuse)
    except ValueError as error:
        raise InvalidParams(f"{path or 'code'} is not valid JSON: {error}.", _cause(error)) from None
    except RecursionError:
        raise LimitExceeded(f"{path or 'code'} is nested too deeply.") from None


def _cause(error: ValueError) -> str | None:
    if not isinstance(error, json.JSONDecodeError):
        return None
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    causes = {
        "It is empty.": not before and not rest,
        "JSON has no comments.": rest.startswith(("//", "/*")),
        "Remove the code fence.": rest.startswith("```"),
        # From 3.13 on, Python points at the comma itself.
        "JSON has no comma after the last item.": re.match(r",\s*[]}]", before[-1:] + rest)
        or re.match(r",\s*[]}]", rest),
        "JSON's strings have double quotes.": rest.startswith("'"),
    }
    return next((cause for cause, holds in causes.items() if holds), None)


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number in JSON")


def matches(query: str, value: Any) -> Iterator[Data]:
    try:
        for node in Evaluator(len(str(value))).finditer(query, value):
            yield {"path": node.path(), "value": node.value}
    except (jsonpath.JSONPathRecursionError, RecursionError):
        raise LimitExceeded("The document or the query is nested too deeply.") from None
    except jsonpath.JSONPathError as error:
        raise InvalidParams(f"The query is not valid JSONPath: {error}.", _advice(query)) from None


def _advice(query: str) -> str:
    """The query itself, mended, where it has only the habits of jq and of older JSONPaths."""
    mended = query.strip()
    if not mended.startswith("$"):
        mended = "$" + ("" if mended.startswith((".", "[")) else ".") + mended
    for habit, standard in _HABITS.items():
        mended = re.sub(habit, standard, mended)
    try:
        jsonpath.compile(mended)
    except (jsonpath.JSONPathError, RecursionError):
        return "Write it like $.items[0].name, $..id, $['odd-name'] or $.items[?length(@.tags) > 1]."
    return f"Did you mean {mended}"
