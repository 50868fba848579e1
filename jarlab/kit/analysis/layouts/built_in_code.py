"""Faults in layouts that Java code builds."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from jarlab.formats.syntax_trees import arguments, children, field_text, line_of, text_of
from jarlab.kit.analysis.layouts.fxml import PANES
from jarlab.kit.analysis.layouts.resources import Resources
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.javasyntax.values import Values
from jarlab.kit.projects.findings import Finding
from jarlab.kit.projects.tree import place_of

_NUMBER = re.compile(r"\d+(\.\d+)?")


def faults(source: JavaSource, resources: Resources | None) -> Iterator[Finding]:
    values = Values(source)
    for call, name in values.calls():
        location = values.constant(arguments(call)[0]) if name == "getResource" and arguments(call) else None
        if resources and location and re.fullmatch(r"(?!.*\.(fxml|css).).+\.(fxml|css)", location):
            # A class loader, or another class, counts from elsewhere.
            own = field_text(call, "object").endswith("getClass()")
            if not resources.has(location, source.name if own else None):
                message = f"The project has no {location} there. Unless a library has, this gives null."
                yield Finding("missing-resource", "medium", place_of(source, call), message)
    for block in values.of_type("block", "constructor_body"):
        yield from _Block(values).faults(block)


class _Block:
    """Only statements that follow each other directly are compared, as they are sure to run together."""

    def __init__(self, values: Values) -> None:
        self._values = values
        self._parents: dict[str, tuple[str, str, Node]] = {}
        self._cells: dict[tuple[str, ...], Node] = {}
        self._sizes: dict[tuple[str, str], float] = {}

    def faults(self, block: Node) -> Iterator[Finding]:
        constraints = []
        for statement in children(block):
            calls = (
                children(statement, "method_invocation") if statement.type == "expression_statement" else []
            )
            is_plain = calls or statement.type == "local_variable_declaration"
            if not is_plain or re.search(r"\.(remove\w*|clear|setAll)\(", text_of(statement)):
                self._parents.clear()
                self._cells.clear()
            for call in calls:
                yield from self._addition(call)
                yield from self._size(call)
                constraints += [call] if field_text(call, "object") in PANES and arguments(call) else []
        for call in constraints:
            child, pane = text_of(arguments(call)[0]), field_text(call, "object")
            if (holder := self._parents.get(child, ("", "", call))[1]) in PANES - {pane}:
                message = f"{child} is in a {holder}, which ignores the constraints of a {pane}."
                yield Finding("ignored-constraint", "low", place_of(self._values.source, call), message)

    def _addition(self, call: Node) -> Iterator[Finding]:
        target, given = call.child_by_field_name("object"), arguments(call)
        if target is None or field_text(call, "name") not in ("add", "addAll"):
            return
        place = place_of(self._values.source, call)
        if field_text(target, "name") == "getChildren":
            target = target.child_by_field_name("object")
        elif self._values.type_of(target) == "GridPane" and len(given) >= 3:
            cell, given = (text_of(target), *map(text_of, given[1:3])), given[:1]
            if "".join(cell[1:]).isdecimal() and (first := self._cells.setdefault(cell, call)) != call:
                yield Finding("shared-cell", "medium", place, f"Line {line_of(first)} fills the same cell.")
        else:
            return
        for child in (text_of(each) for each in given if self._values.variable(each)):
            if earlier := self._parents.get(child):
                twice = earlier[0] == text_of(target)
                outcome = "adding it again throws" if twice else f"it now leaves {earlier[0] or 'this pane'}"
                message = (
                    f"{child} was added at line {line_of(earlier[2])}. A node has one place, so {outcome}."
                )
                yield Finding("node-added-twice", "high" if twice else "medium", place, message)
            self._parents[child] = (text_of(target), self._values.type_of(target), call)

    def _size(self, call: Node) -> Iterator[Finding]:
        setter = re.fullmatch("set(Min|Max)(Width|Height)", field_text(call, "name"))
        value, node = field_text(call, "arguments")[1:-1], field_text(call, "object")
        if setter and _NUMBER.fullmatch(value):
            side = setter[2]
            self._sizes[node, setter[1] + side] = float(value)
            if self._sizes.get((node, f"Min{side}"), 0) > self._sizes.get((node, f"Max{side}"), float("inf")):
                place = place_of(self._values.source, call)
                yield Finding("impossible-size", "medium", place, f"min{side} is above max{side}.")
