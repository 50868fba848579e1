"""What a method's body says for certain about its behaviour."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from jarlab.formats.syntax_trees import children, field_text, text_of, walk
from jarlab.kit.javasyntax.declarations import Declaration

_NAME = r"([\w$]+)"
_NOT_NULL = rf"(?:(?:java \. util \. )?Objects \. )?requireNonNull \( {_NAME}(?: , \"[^\"]*\")? \)"
# A test of a parameter, a value that meets it, and words for that value. No sample meets any.
_CONDITIONS = (
    (rf"{_NAME} == null|null == {_NAME}", "null", "Null"),
    (rf"{_NAME} < 0(?:\.0)?", "-1", "Negative"),
    (rf"{_NAME} (?:<= 0|== 0)(?:\.0)?|{_NAME} < 1", "0", "Zero"),
    (rf"{_NAME}(?: \. trim \( \))? \. (?:isEmpty|isBlank) \( \)", '""', "Empty"),
)
_NUMERIC = ("byte", "short", "int", "long", "float", "double")


class Guard(NamedTuple):
    parameter: str
    value: str
    word: str
    exception: str


class Behaviour(NamedTuple):
    guards: list[Guard]
    """The checks that come before anything else."""
    stored: dict[str, str]
    """Each field that is set to a parameter."""
    plain: bool
    """Whether it does nothing but those two."""


def behaviour(member: Declaration) -> Behaviour:
    parameters = {each.name: each.type for each in member.parameters}
    guards: list[Guard] = []
    compact = member.node.type == "compact_constructor_declaration"
    stored = {name: name for name in parameters if compact}
    for statement in children(member.body):
        words = _words(statement)
        assigned = re.fullmatch(rf"(this \. )?{_NAME} = (?:{_NAME}|{_NOT_NULL}) ;", words)
        checked = re.fullmatch(f"{_NOT_NULL} ;", words)
        if (
            assigned
            and (assigned[3] or assigned[4]) in parameters
            and (assigned[1] or assigned[2] not in parameters)
        ):
            stored[assigned[2]] = assigned[3] or assigned[4]
            guards += [Guard(assigned[4], "null", "Null", "NullPointerException")] * bool(assigned[4])
        elif checked and checked[1] in parameters:
            guards.append(Guard(checked[1], "null", "Null", "NullPointerException"))
        elif found := list(_guards(statement, parameters)):
            guards += [guard for guard in found if guard]
            if None in found:
                return Behaviour(guards, stored, plain=False)
        elif words != "super ( ) ;":
            return Behaviour(guards, stored, plain=False)
    return Behaviour(guards, stored, plain=member.body is not None)


def returned_field(method: Declaration) -> str | None:
    """Of a getter that does nothing else."""
    found = (
        re.fullmatch(rf"\{{ return (?:this \. )?{_NAME} ; \}}", _words(method.body)) if method.body else None
    )
    return found[1] if found and not method.parameters else None


def _guards(statement: Node, parameters: dict[str, str]) -> Iterator[Guard | None]:
    """Those of `if (a || b) throw new E(...)`, up to a None for the first test that is not understood."""
    then = statement.child_by_field_name("consequence")
    if statement.type != "if_statement" or then is None or statement.child_by_field_name("alternative"):
        return
    inside = children(then) if then.type == "block" else [then]
    thrown = children(inside[0]) if len(inside) == 1 and inside[0].type == "throw_statement" else []
    if not thrown or thrown[0].type != "object_creation_expression":
        return
    for test in _words(children(statement.child_by_field_name("condition"))[0]).split(" || "):
        for pattern, value, word in _CONDITIONS:
            found = re.fullmatch(pattern, test)
            name = next(filter(None, found.groups())) if found else ""
            fits = {"Null": parameters.values(), "Empty": ("String",)}.get(word, _NUMERIC)
            if parameters.get(name, "") in fits:
                yield Guard(name, value, word, field_text(thrown[0], "type"))
                break
        else:
            yield None
            return


def _words(node: Node) -> str:
    """The tokens, with a space between and no comments."""
    tokens, end = [], 0
    for part in walk(node):
        if (
            part.start_byte >= end
            and not part.is_extra
            and (not part.child_count or part.type == "string_literal")
        ):
            tokens.append(text_of(part))
            end = part.end_byte
    return " ".join(tokens)
