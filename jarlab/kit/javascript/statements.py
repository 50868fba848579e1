"""Statements in order. One that cannot be translated stays as a comment, and fails when it is reached."""

from __future__ import annotations

import re
from collections.abc import Callable

from tree_sitter import Node

from jarlab.formats.syntax_trees import children, field_text, text_of
from jarlab.kit.javascript import classes, control, functions
from jarlab.kit.javascript.assignments import PATTERNS, bind, declare
from jarlab.kit.javascript.code import UNDEFINED, Statement, braced, call, negated
from jarlab.kit.javascript.context import Context, as_comment, comment, manual_call
from jarlab.kit.javascript.operators import condition
from jarlab.kit.javascript.scopes import is_import
from jarlab.kit.javascript.syntax import FUNCTION_DECLARATIONS, Untranslatable, bare, part, pattern_names

_IMPORT = "an import: give Java's counterpart, or translate that module too"
_EXPORT = "an export: other classes can use the static members"


def body(context: Context, scope: Node | None, statements: list[Node]) -> Statement:
    lines = control.hoisted(context, scope) if scope else []
    if scope in context.model.scopes.lifting:
        statements = sorted(statements, key=lambda each: each.type not in FUNCTION_DECLARATIONS)
    completes, above = True, []
    for node in statements:
        if node.is_extra or node.type == "hash_bang_line":
            above.append(comment(node))
        elif is_member(context, node):
            context.comments[node], above = above, []
            lines.append(_guarded(context, node).code)
        elif completes:
            code, completes = _guarded(context, node)
            lines, above = [*lines, *above, code], []
        else:
            above += [context.marked(node, "this is never reached")] if node.type != "empty_statement" else []
    return Statement("\n".join(filter(None, [*lines, *above])), completes)


def is_member(context: Context, node: Node) -> bool:
    """Whether the statement becomes a method or a nested class, and takes its comments along."""
    inner = node.child_by_field_name("declaration") or node
    declarators = children(inner, "variable_declarator")
    name = (declarators[0] if len(declarators) == 1 else inner).child_by_field_name("name")
    binding = context.model.scopes.binding(name) if name else None
    return binding in context.model.functions or binding in context.model.classes


def _guarded(context: Context, node: Node) -> Statement:
    try:
        if node.type not in _TRANSLATORS:
            raise Untranslatable(node.type.replace("_", " "))
        return _TRANSLATORS[node.type](context, node)
    except Untranslatable as error:
        return _given_up(context, node, str(error))


def _given_up(context: Context, node: Node, reason: str) -> Statement:
    failing, name = manual_call(node, reason), node.child_by_field_name("name")
    bindings = [context.model.scopes.binding(each) for each in (pattern_names(name) if name else ())]
    lines = [declare(context, each, failing) for each in bindings if each and control.is_variable(each)]
    return Statement("\n".join([context.marked(node, reason), *(lines or [f"{failing.code};"])]))


def _expression_statement(context: Context, node: Node) -> Statement:
    inner = children(node)[0]
    if (
        re.match(r"(module\.)?exports\b", field_text(inner, "left"))
        and node.parent
        and not node.parent.parent
    ):
        return Statement(context.marked(node, _EXPORT))
    return Statement(as_comment(node) if inner.type == "string" else _for_effect(context, inner))


def _for_effect(context: Context, node: Node) -> str:
    node = bare(node)
    operator = field_text(node, "operator")
    if node.type == "sequence_expression":
        return "\n".join(_for_effect(context, each) for each in children(node))
    if node.type == "assignment_expression" and part(node, "left").type in PATTERNS:
        return "\n".join(
            bind(context, part(node, "left"), context.value(part(node, "right")), declares=False)
        )
    if node.type == "binary_expression" and operator in ("&&", "||"):
        test = condition(context, part(node, "left"))
        action = braced(_for_effect(context, part(node, "right")))
        return f"if ({(test if operator == '&&' else negated(test)).code}) {action}"
    if node.type == "ternary_expression":
        test = condition(context, part(node, "condition"))
        first, second = (
            braced(_for_effect(context, part(node, name))) for name in ("consequence", "alternative")
        )
        return f"if ({test.code}) {first} else {second}"
    return f"{control.alone(context.value(node, unused=True))};"


def _declaration(context: Context, node: Node) -> Statement:
    return Statement("\n".join(filter(None, (_guarded(context, each).code for each in children(node)))))


def _declarator(context: Context, node: Node) -> Statement:
    name, value = part(node, "name"), node.child_by_field_name("value")
    binding = context.model.scopes.binding(name)
    if is_import(node):
        return Statement(context.marked(node, _IMPORT))
    if binding and (
        binding.function or (value is None and node.parent and node.parent.type == "variable_declaration")
    ):
        return Statement("")
    return Statement(
        "\n".join(bind(context, name, context.value(value) if value else UNDEFINED, declares=True))
    )


def _function(context: Context, node: Node) -> Statement:
    binding = context.model.scopes.binding(part(node, "name"))
    if binding is None or binding.function:
        return Statement("")
    return Statement(declare(context, binding, functions.as_lambda(context, node)))


def _class(context: Context, node: Node) -> Statement:
    if own := context.model.class_named(part(node, "name")):
        return Statement(classes.initializers(context, own, static=True))
    heritage = children(node, "class_heritage")
    return Statement(
        context.marked(node, f"a class that {text_of(heritage[0])[:60]}" if heritage else "a local class")
    )


def _export(context: Context, node: Node) -> Statement:
    if declared := node.child_by_field_name("declaration"):
        return _guarded(context, declared)
    return Statement(context.marked(node, _EXPORT))


def _block(context: Context, node: Node) -> Statement:
    code, completes = body(context, node, node.named_children)
    return Statement(braced(code), completes)


def _throw(context: Context, node: Node) -> Statement:
    value = context.value(children(node)[0])
    is_error = context.model.join(value.kind, "JsError") == "JsError"
    return Statement(
        f"throw {(value if is_error else call('JsError.thrown', None, value)).code};", completes=False
    )


_TRANSLATORS: dict[str, Callable[[Context, Node], Statement]] = {
    "break_statement": control.jump,
    "class_declaration": _class,
    "continue_statement": control.jump,
    "do_statement": control.while_statement,
    "empty_statement": lambda _, __: Statement(""),
    "export_statement": _export,
    "expression_statement": _expression_statement,
    "for_in_statement": control.for_in_statement,
    "for_statement": control.for_statement,
    "if_statement": control.if_statement,
    "import_statement": lambda context, node: Statement(context.marked(node, _IMPORT)),
    "labeled_statement": control.labeled_statement,
    "lexical_declaration": _declaration,
    "return_statement": lambda context, node: functions.returned(context, next(iter(children(node)), None)),
    "statement_block": _block,
    "switch_statement": control.switch_statement,
    "throw_statement": _throw,
    "try_statement": control.try_statement,
    "variable_declaration": _declaration,
    "variable_declarator": _declarator,
    "while_statement": control.while_statement,
    **dict.fromkeys(FUNCTION_DECLARATIONS, _function),
    # The first part of a for loop may be a bare expression.
    **dict.fromkeys(
        ("assignment_expression", "sequence_expression", "call_expression", "update_expression"),
        lambda context, node: Statement(_for_effect(context, node)),
    ),
}
