"""Reading JSON that anyone may have written."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, TypeVar

from jarlab.editing.errors import BadSavedFile
from jarlab.stored import Format

T = TypeVar("T")

_KINDS: dict[type, str] = {str: "text", int: "a whole number", list: "a list", dict: "an object"}


def parsed(data: bytes) -> dict[str, Any]:
    try:
        found = json.loads(data)
    except json.JSONDecodeError as error:
        raise BadSavedFile(f"line {error.lineno} is not JSON ({error.msg})") from None
    except (ValueError, RecursionError):
        raise BadSavedFile("it is not JSON in UTF-8") from None
    return checked(found, dict, "the whole")


def encoded(text: str) -> bytes:
    """A lone surrogate becomes an escape that JSON reads back."""
    return text.encode("utf-8", "backslashreplace")


def checked(value: object, kind: type[T], what: str) -> T:
    if type(value) is not kind:
        raise BadSavedFile(f"{what} is {'missing' if value is None else f'not {_KINDS[kind]}'}")
    return value


def field(fields: dict[str, Any], name: str, kind: type[T], default: T | None = None) -> T:
    return checked(fields.get(name, default), kind, f'"{name}"')


def check_format(fields: dict[str, Any], expected: Format, path: Path) -> None:
    try:
        expected.check(fields, path)
    except ValueError as error:
        raise BadSavedFile(str(error)) from None
