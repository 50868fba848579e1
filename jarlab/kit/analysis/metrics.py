"""Sizes and complexity of Java sources, and the slips that a syntax tree shows for certain."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from jarlab.formats.java_syntax import TYPE_KINDS, imported
from jarlab.formats.markup import Place
from jarlab.formats.syntax_trees import ancestors, children, field_text, text_of, walk
from jarlab.formats.text import split_lines
from jarlab.kit.javasyntax.declarations import Declaration, declared_by
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.projects.findings import Finding, report
from jarlab.kit.projects.tree import Tree, place_of
from jarlab.paging import Rows

_METHODS = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")
_LOOPS = ("for_statement", "enhanced_for_statement", "while_statement", "do_statement")
_BRANCHES = {*_LOOPS, "if_statement", "catch_clause", "ternary_expression", "case", "guard", "&&", "||"}
_NESTING = {*_LOOPS, "if_statement", "switch_expression", "try_statement", "try_with_resources_statement"}
_SUMMED = ("lines", "codeLines", "commentLines", "blankLines", "types", "methods")
_MEANT_TO_BE_EMPTY = re.compile(r"ignore.*|expected.*|unused|_")


def measure(tree: Tree, max_complexity: int) -> Rows:
    limits = {
        "complexity": ("complex-method", max_complexity, "Its cyclomatic complexity is {}"),
        "codeLines": ("long-method", 80, "It has {} lines of code"),
        "nesting": ("deep-nesting", 5, "Its blocks nest {} deep"),
        "parameters": ("many-parameters", 7, "It takes {} parameters"),
    }
    findings: list[Finding] = []
    files: list[dict[str, Any]] = []
    methods: list[dict[str, Any]] = []
    for source in tree.java():
        nodes = list(walk(source.root))
        lines, code_lines = _count_lines(source, nodes)
        own = [each for node in nodes if node.type in _METHODS for each in declared_by(node) if each.body]
        for method in own:
            place, figures = place_of(source, method.node), _figures(method, code_lines)
            methods.append({"method": _full_name(method), "file": place.file, "line": place.line, **figures})
            for figure, (rule, limit, said) in limits.items():
                if figures[figure] > limit:
                    findings.append(
                        Finding(rule, "low", place, f"{said.format(figures[figure])}, over {limit}.")
                    )
        types = sum(node.type in TYPE_KINDS for node in nodes)
        files.append({"file": source.name, **lines, "types": types, "methods": len(own)})
        findings += _slips(source, nodes)
    tree.require("Java source")
    methods.sort(key=lambda row: -row["complexity"])
    totals = {"files": len(files)} | {name: sum(row[name] for row in files) for name in _SUMMED}
    totals["maxComplexity"] = methods[0]["complexity"] if methods else 0
    return report([*findings, *tree.skipped], {"files": files, "methods": methods}, {"totals": totals})


def _count_lines(source: JavaSource, nodes: list[Node]) -> tuple[dict[str, int], set[int]]:
    """A line with both code and a comment counts as code."""
    code, comments = set[int](), set[int]()
    for node in nodes:
        if not node.child_count and node.end_byte > node.start_byte and node.parent:
            rows = range(node.start_point[0], node.end_point[0] + 1)
            (comments if node.type.endswith("comment") else code).update(rows)
    total, commented = len(split_lines(source.text)), len(comments - code)
    blank = max(0, total - len(code) - commented)
    return {"lines": total, "codeLines": len(code), "commentLines": commented, "blankLines": blank}, code


def _figures(method: Declaration, code_lines: set[int]) -> dict[str, int]:
    assert method.body
    complexity, deepest, pending = 1, 0, [(method.body, 0)]
    while pending:
        node, depth = pending.pop()
        # The methods of a local or anonymous class are measured by themselves.
        if node.type != "class_body":
            complexity += node.type in _BRANCHES
            is_else_if = node.type == "if_statement" and (node.prev_sibling or node).type == "else"
            depth += node.type in _NESTING and not is_else_if
            deepest = max(deepest, depth)
            pending += [(child, depth) for child in node.children]
    rows = range(method.body.start_point[0], method.body.end_point[0] + 1)
    return {
        "complexity": complexity,
        "codeLines": len(code_lines.intersection(rows)),
        "nesting": deepest,
        "parameters": len(children(method.node.child_by_field_name("parameters"))),
    }


def _full_name(method: Declaration) -> str:
    owners = [field_text(node, "name") for node in ancestors(method.node) if node.type in TYPE_KINDS]
    return ".".join([*reversed(owners), method.name])


def _slips(source: JavaSource, nodes: list[Node]) -> Iterator[Finding]:
    if (line := source.syntax_error()) is not None:
        place = Place(source.name, line, "".join(split_lines(source.text)[line - 1 : line]))
        yield Finding("syntax-error", "high", place, "This does not parse, so the file's figures may be off.")
        return
    # Words, not identifiers, since Javadoc uses imports too.
    words = Counter(re.findall(r"[\w$]+", source.text))
    for node in nodes:
        if node.type == "import_declaration" and words[imported(node).rpartition(".")[2]] == 1:
            yield Finding("unused-import", "low", place_of(source, node), "Nothing in the file uses it.")
        elif node.type == "catch_clause" and _swallows(node):
            message = "The exception is lost. Handle it, or say in a comment why it does not matter."
            yield Finding("empty-catch", "medium", place_of(source, node), message)
        elif node.type == "binary_expression" and field_text(node, "operator") in ("==", "!="):
            if children(node, "string_literal"):
                message = "This compares references, not text. Use equals."
                yield Finding("string-identity", "medium", place_of(source, node), message)
        elif node.type == "class_declaration" and (equals := _lone_equals(next(declared_by(node)))):
            message = "The class has no hashCode, so equal objects differ in a HashMap or HashSet."
            yield Finding("equals-without-hashcode", "medium", place_of(source, equals.node), message)


def _swallows(clause: Node) -> bool:
    name = "".join(field_text(each, "name") for each in children(clause, "catch_formal_parameter"))
    inside = text_of(clause.child_by_field_name("body"))[1:-1]
    return not inside.strip() and not _MEANT_TO_BE_EMPTY.fullmatch(name)


def _lone_equals(owner: Declaration) -> Declaration | None:
    methods = [each for each in owner.members("method") if each.body]
    # A superclass may have a hashCode that fits.
    if owner.superclass or any(each.name == "hashCode" for each in methods):
        return None
    signatures = {(each.name, *(parameter.type for parameter in each.parameters)): each for each in methods}
    return signatures.get(("equals", "Object"))
