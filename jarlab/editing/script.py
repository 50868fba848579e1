"""A history as Python."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from jarlab.editing.record import Edit

_WIDTH = 100
# Written without their keywords, as a person would.
_POSITIONAL = ("symbol", "new_name", "text", "path")


def script(opening: Mapping[str, Any], edits: Sequence[Edit]) -> str:
    """`opening` holds the arguments of `jarlab.open`. Every text stands as a literal, and none as code."""
    reverted = {edit.reverts for edit in edits}
    lines = ["import jarlab", "", f"ws = jarlab.open({_arguments(opening, ('source',))})"]
    for edit in edits:
        target = f"edit_{edit.id} = " if edit.id in reverted else ""
        arguments = f"edit_{edit.reverts}.id" if edit.reverts else _arguments(edit.arguments, _POSITIONAL)
        lines.append(f"{target}ws.{edit.method}({arguments})")
    return "\n".join(lines) + "\n"


def _arguments(arguments: Mapping[str, Any], positional: Sequence[str]) -> str:
    written = list(_each(arguments, positional))
    line = ", ".join(written)
    return line if len(line) <= _WIDTH or "\n" in line else "".join(f"\n    {one}," for one in written) + "\n"


def _each(arguments: Mapping[str, Any], positional: Sequence[str]) -> Iterator[str]:
    leading = True
    for name, value in arguments.items():
        leading = leading and name in positional
        yield _literal(value) if leading else f"{name}={_literal(value)}"


def _literal(value: object) -> str:
    if isinstance(value, float) and not repr(value)[-1].isdigit():
        return f"float({str(value)!r})"
    if isinstance(value, list) and len(repr(value)) > _WIDTH:
        return "[\n" + "".join(f"    {item!r},\n" for item in value) + "]"
    return repr(value)
