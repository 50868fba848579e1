"""Choosing a refactoring, checking its arguments, and showing or writing its result."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from jarlab.errors import InvalidParams, Unsupported
from jarlab.formats.diffs import patch
from jarlab.formats.syntax_trees import line_of, text_of, walk
from jarlab.kit.codegen.given import source_of
from jarlab.kit.codegen.refactoring import renaming, tidying
from jarlab.kit.generating.files import Generated, write
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.saved_text import Edit
from jarlab.ops.parameters import camel_case
from jarlab.paging import Rows

# javac reads these before it looks for the end of a comment or a literal. The grammar does not.
_HIDDEN_SYNTAX = re.compile(r"(?<!\\)(?:\\\\)*\\u+00(0[aAdD]|2[2aAfF]|5[cC])")


class Request(NamedTuple):
    old_name: str | None
    new_name: str | None
    value: str | None
    line: int | None


# Each with the arguments that it needs. Those that need any also take `line`.
_REFACTORINGS: dict[str, tuple[Callable[..., list[Edit]], tuple[str, ...]]] = {
    "rename": (renaming.rename, ("old_name", "new_name")),
    "extract_constant": (tidying.extract_constant, ("value", "new_name")),
    "organize_imports": (tidying.organize_imports, ()),
    "add_braces": (tidying.add_braces, ()),
}


def run(refactoring: str, path: Path | None, code: str | None, request: Request, apply: bool) -> Rows:
    if refactoring not in _REFACTORINGS:
        raise Unsupported(f"There is no refactoring {refactoring!r}.", f"Use {', '.join(_REFACTORINGS)}.")
    function, needed = _REFACTORINGS[refactoring]
    given = {name: value for name, value in request._asdict().items() if value is not None}
    for name in Request._fields:
        if name in needed and name not in given:
            raise InvalidParams(f"{refactoring} needs {camel_case(name)}.")
        if name in given and name not in needed and not (needed and name == "line"):
            raise InvalidParams(f"{refactoring} takes no {camel_case(name)}.")
    if apply and path is None:
        raise InvalidParams("apply needs a path to write to.")
    source = source_of(path, code)
    _refuse_hidden_syntax(source)
    edits = function(source, **given)
    text = source.edited(edits)
    if (line := JavaSource(text).syntax_error()) is not None:
        raise Unsupported(f"{refactoring} would break the syntax at line {line}. Nothing was changed.")
    changed = text != source.text
    if path is not None and apply and changed:
        write([Generated(path.name, text, source.encoded(text), "replace")], path.parent, overwrite=True)
    name = path.name if path else "code"
    facts: dict[str, Any] = {"changed": changed, "written": apply and changed}
    facts["diff"] = patch(source.text, text, name, name)
    return Rows({}, facts if path else facts | {"code": text})


def _refuse_hidden_syntax(source: JavaSource) -> None:
    for node in walk(source.root):
        found = (
            _HIDDEN_SYNTAX.search(text_of(node)) if node.is_extra or node.type == "string_literal" else None
        )
        ends = {"line_comment": ("0a", "0d"), "block_comment": ("2a", "2f")}.get(node.type, ("22", "5c"))
        if found and any(each.lower() in ends for each in _HIDDEN_SYNTAX.findall(text_of(node))):
            raise Unsupported(
                f"At line {line_of(node)}, a \\u escape may end a comment or a string for javac.",
                "Write the character itself.",
            )
