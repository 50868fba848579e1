"""What a name or an expression stands for, as far as its own file says."""

from __future__ import annotations

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from jarlab.formats.java_escapes import unescaped
from jarlab.formats.syntax_trees import ancestors, arguments, children, field_text, text_of, walk
from jarlab.formats.text import unix_lines
from jarlab.kit.javasyntax.source import JavaSource

_DECLARING = ("variable_declarator", "formal_parameter", "resource", "enhanced_for_statement")
_SCOPES = {
    *("block", "constructor_body", "switch_block", "for_statement", "try_with_resources_statement"),
    *("lambda_expression", "method_declaration", "constructor_declaration", "record_declaration"),
    *("class_body", "interface_body", "enum_body", "program"),
}
_NEVER_TEXT = re.compile(
    "int|long|short|byte|float|double|boolean|Integer|Long|Short|Byte|Float|Double|Boolean|Big(Decimal|Integer)"
    "|UUID|Instant|Local(Date)?(Time)?"
)
_NUMERIC_CALLS = re.compile(r"size|length|ordinal|(parse|get)(Int|Long|Double)|\w+Millis")
_SAME_TEXT = (
    "toString",
    "trim",
    "strip",
    "stripIndent",
    "getBytes",
    "toCharArray",
    "toLowerCase",
    "toUpperCase",
)
_MOST_STEPS = 2000

Part = str | Node
"""Text that is written in the code, or an expression whose value is not known."""


class Variable(NamedTuple):
    node: Node
    scope: Node

    @property
    def declaration(self) -> Node:
        return self.node.parent or self.node if self.node.type == "variable_declarator" else self.node

    @property
    def is_field(self) -> bool:
        return self.declaration.type in ("field_declaration", "constant_declaration")


class Values:
    def __init__(self, source: JavaSource) -> None:
        self.source = source
        self._nodes: dict[str, list[Node]] = defaultdict(list)
        self._imports, self._package = set(source.imports), source.package
        self._variables: dict[str, list[Variable]] = defaultdict(list)
        self._writes: dict[str, list[tuple[Node, Node]]] = defaultdict(list)
        for node in walk(source.root):
            self._nodes[node.type].append(node)
            if node.type in _DECLARING and (name := field_text(node, "name")):
                own = node.type == "enhanced_for_statement"
                scope = (
                    node if own else next((up for up in ancestors(node) if up.type in _SCOPES), source.root)
                )
                self._variables[name].append(Variable(node, scope))
            elif node.type == "assignment_expression":
                self._note_write(node.child_by_field_name("left"), node.child_by_field_name("right"))
            elif node.type == "method_invocation" and field_text(node, "name") == "append":
                target = node.child_by_field_name("object")
                while target and target.type == "method_invocation":
                    target = target.child_by_field_name("object")
                self._note_write(target, next(iter(arguments(node)), None))

    def _note_write(self, target: Node | None, value: Node | None) -> None:
        if target and value:
            self._writes[text_of(target).removeprefix("this.")].append((target, value))

    def of_type(self, *types: str) -> list[Node]:
        return [node for each in types for node in self._nodes[each]]

    def variable(self, use: Node) -> Variable | None:
        name = text_of(use) if use.type in ("identifier", "field_access") else ""
        visible = [
            each
            for each in self._variables.get(name.removeprefix("this."), ())
            if each.scope.start_byte <= use.start_byte < each.scope.end_byte
            and (each.is_field or (each.node.start_byte <= use.start_byte and not name.startswith("this.")))
        ]
        return max(visible, key=lambda each: each.scope.start_byte, default=None)

    def type_of(self, node: Node | None) -> str:
        """As written, without type arguments. A static call is taken to be a factory of its class."""
        for _ in range(20):
            if node is None:
                break
            if node.type in ("object_creation_expression", "cast_expression"):
                return erased(field_text(node, "type"))
            if variable := self.variable(node):
                if (written := field_text(variable.declaration, "type")) != "var":
                    return erased(written)
                node = variable.node.child_by_field_name("value")
            elif node.type == "parenthesized_expression":
                node = next(iter(children(node)), None)
            elif node.type == "method_invocation":
                node = node.child_by_field_name("object")
                node = None if node is None or self.variable(node) else node
            else:
                return text_of(node) if node.type in ("identifier", "field_access") else ""
        return ""

    def means(self, written: str, full_name: str) -> bool:
        """Whether a type's name, as this file writes it, can be that class."""
        package, _, simple = full_name.rpartition(".")
        if written != simple or full_name in self._imports:
            return written in (simple, full_name)
        shadowed = any(each.endswith(f".{simple}") for each in self._imports)
        return not shadowed and (package in ("java.lang", self._package) or f"{package}.*" in self._imports)

    def parts(self, node: Node) -> list[Part]:
        """All that may end up in a text, through variables, builders and formats. Numbers are left out."""
        found: list[Part] = []
        pending, seen = [node], set[Node]()
        for _ in range(_MOST_STEPS):
            if not pending:
                break
            if (node := pending.pop()).type == "string_literal":
                found.append(string_value(node))
            elif (inner := self._made_of(node, seen)) is None:
                found.append(node)
            else:
                pending += reversed(inner)
        return [*found, *pending]

    def constant(self, node: Node) -> str | None:
        parts = self.parts(node)
        texts = [part for part in parts if isinstance(part, str)]
        return "".join(texts) if len(texts) == len(parts) else None

    def unknown(self, node: Node) -> list[Node]:
        """The parts that can vary. A name in capitals is taken for another file's constant."""
        parts = [part for part in self.parts(node) if not isinstance(part, str)]
        return [part for part in parts if not re.fullmatch(r"([\w.]+\.)?[A-Z][A-Z\d_]+", text_of(part))]

    def is_filled_array(self, node: Node) -> bool:
        variable = self.variable(node)
        value = variable.node.child_by_field_name("value") if variable else node
        return value is not None and any(
            part.type == "array_initializer" for part in (value, *value.children)
        )

    def _made_of(self, node: Node, seen: set[Node]) -> list[Node] | None:
        kind = node.type
        if kind.endswith("_literal") or kind in ("true", "false"):
            return []
        if kind in ("binary_expression", "parenthesized_expression", "array_initializer", "unary_expression"):
            return children(node) if field_text(node, "operator") in ("", "+", "-") else []
        if kind == "ternary_expression":
            return children(node)[1:]
        if kind in ("cast_expression", "array_creation_expression"):
            return node.children_by_field_name("value") or None
        if kind == "object_creation_expression":
            return (
                arguments(node) if re.fullmatch("String(Builder|Buffer)?", field_text(node, "type")) else None
            )
        if kind == "method_invocation":
            name, target = field_text(node, "name"), node.children_by_field_name("object")
            if name in ("format", "valueOf", "join") and field_text(node, "object") == "String":
                return arguments(node)
            if name in ("append", "concat", "formatted", *_SAME_TEXT) and target:
                return target if name in _SAME_TEXT else [*target, *arguments(node)]
            return [] if _NUMERIC_CALLS.fullmatch(name) else None
        return self._assigned(variable, seen) if (variable := self.variable(node)) else None

    def _assigned(self, variable: Variable, seen: set[Node]) -> list[Node] | None:
        if variable.node in seen or _NEVER_TEXT.fullmatch(field_text(variable.declaration, "type")):
            return []
        if variable.node.type != "variable_declarator":
            return None
        writes = self._writes[field_text(variable.node, "name")]
        values = variable.node.children_by_field_name("value")
        values += [value for target, value in writes if self.variable(target) == variable]
        if values:
            seen.add(variable.node)
        return values or None

    def calls(self) -> Iterator[tuple[Node, str]]:
        """Each call with its method's name, which is `<init>` for a constructor."""
        for node in self.of_type("method_invocation", "object_creation_expression"):
            yield node, field_text(node, "name") or "<init>"

    def receiver(self, call: Node) -> str:
        return self.type_of(call.child_by_field_name("object") if call.type == "method_invocation" else call)


def erased(written: str) -> str:
    return written.partition("<")[0].strip()


def string_value(literal: Node) -> str:
    text = unix_lines(text_of(literal))
    # A text block starts on its second line, and loses its margin.
    inside = textwrap.dedent(text[:-3].partition("\n")[2]) if text.startswith('"""') else text[1:-1]
    try:
        return unescaped(inside).encode(errors="replace").decode()
    except ValueError:
        return inside
