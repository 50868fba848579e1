"""Branches, loops and exceptions. javac refuses unreachable code, so each tells whether it can complete."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from jarlab.formats.syntax_trees import children, field_text, walk
from jarlab.kit.javascript.assignments import bind, declaration
from jarlab.kit.javascript.code import Expr, Statement, braced, call, indented, java_name
from jarlab.kit.javascript.context import Context, Target
from jarlab.kit.javascript.operators import condition
from jarlab.kit.javascript.scopes import Binding, is_inside
from jarlab.kit.javascript.syntax import Untranslatable, bare, has_word, is_pure, part, string_value

# What javac may work out by itself: no names but those of constants.
_CONSTANT = re.compile(r"(?:true|false|double|Double\.\w+|Math\.(?:PI|E)|\de[+-]?|[^A-Za-z_$])*")


def if_statement(context: Context, node: Node) -> Statement:
    test = condition(context, part(node, "condition"))
    first = _branch(context, part(node, "consequence"))
    code = f"if ({test.code}) {braced(first.code)}"
    if not (alternative := node.child_by_field_name("alternative")):
        return Statement(code)
    (other,) = children(alternative)
    second = _branch(context, other)
    is_chained = other.type == "if_statement" and second.code.startswith("if (")
    return Statement(
        f"{code} else {second.code if is_chained else braced(second.code)}",
        first.completes or second.completes,
    )


def while_statement(context: Context, node: Node) -> Statement:
    test = _loop_test(context, part(node, "condition"))
    with _target(context, node) as loop:
        body = _branch(context, part(node, "body"))
    if node.type == "while_statement":
        return Statement(f"while ({test}) {braced(body.code)}", test != "true" or loop.is_left)
    completes = (test != "true" and (body.completes or loop.is_continued)) or loop.is_left
    return Statement(f"do {braced(body.code)} while ({test});", completes)


def for_statement(context: Context, node: Node) -> Statement:
    body_node, (start, check) = (
        part(node, "body"),
        (part(node, name) for name in ("initializer", "condition")),
    )
    changing = [each for each in context.model.scopes.of(node) if each.captured and each.writes]
    if any(is_inside(write, body_node) for each in changing for write in each.writes):
        raise Untranslatable("a loop variable that a closure uses and the body changes")
    if changing and any("function" in each.type for side in node.named_children[:-1] for each in walk(side)):
        raise Untranslatable("a closure in the head of a loop")
    opening = context.body(node, [start]).code
    test = "true" if check.type == "empty_statement" else _loop_test(context, check)
    step = node.child_by_field_name("increment")
    steps = [] if step is None else children(step) if step.type == "sequence_expression" else [step]
    stepping = ", ".join(alone(context.value(each, unused=True)) for each in steps)
    # Each turn of the loop has a variable of its own, as a closure can tell.
    copies: dict[Binding, Expr | None] = {
        each: Expr(context.fresh(each.java), each.slot.kind) for each in changing
    }
    copying = [f"{each.slot.java} {copy.code} = {each.java};" for each, copy in copies.items() if copy]
    with _target(context, node) as loop, context.aliased(copies):
        body = braced(*copying, _branch(context, body_node).code)
    head = f"{_label(node)}for ({opening if opening and chr(10) not in opening else ';'} {test}; {stepping})"
    code = f"{head} {body}" if "\n" not in opening else braced(opening, f"{head} {body}")
    return Statement(code, test != "true" or loop.is_left)


def for_in_statement(context: Context, node: Node) -> Statement:
    if has_word(node, "await"):
        raise Untranslatable("for await")
    source, left = context.value(part(node, "right")), part(node, "left")
    if field_text(node, "operator") == "in":
        source = call("JsObject.keys", "JsArray", source)
    elif source.kind not in ("JsArray", "JsMap", "JsSet"):
        source = call("Js.each", None, source)
    item = context.fresh("item")
    early = hoisted(context, node)
    lines = bind(context, left, Expr(item), declares=bool(field_text(node, "kind")))
    if len(lines) == 1 and (plain := re.fullmatch(rf"Object (\S+) = {re.escape(item)};", lines[0])):
        item, lines = plain[1], []
    with _target(context, node):
        body = _branch(context, part(node, "body"))
    return Statement(f"for (Object {item} : {source.code}) {braced(*early, *lines, body.code)}")


def switch_statement(context: Context, node: Node) -> Statement:
    subject, block = context.value(part(node, "value")), part(node, "body")
    cases = children(block, "switch_case", "switch_default")
    tested = [bare(part(each, "value")) for each in cases if each.type == "switch_case"]
    if not all(map(is_pure, tested)):
        raise Untranslatable("a case that computes its value")
    values = [context.value(each) for each in tested]
    labels = [each.code for each in values]
    if subject.kind != "String" or len({string_value(each) for each in tested} - {None}) != len(tested):
        subject, labels = call("Js.which", "int", subject, *values), [str(at) for at in range(len(values))]
    lines, completes = [], True
    with _target(context, node) as switch:
        for case in cases:
            body = context.body(
                case, [each for each in case.named_children if each != case.child_by_field_name("value")]
            )
            lines += [
                f"case {labels.pop(0)}:" if case.type == "switch_case" else "default:",
                indented(body.code),
            ]
            completes = body.completes
    code, early = f"switch ({subject.code}) {braced(*lines)}", hoisted(context, block)
    return Statement(
        braced(*early, code) if early else code, completes or switch.is_left or len(tested) == len(cases)
    )


def try_statement(context: Context, node: Node) -> Statement:
    handler, finalizer = node.child_by_field_name("handler"), node.child_by_field_name("finalizer")
    error = Expr(context.fresh("error"))
    pattern = handler.child_by_field_name("parameter") if handler else None
    lines = bind(context, pattern, call("JsError.caught", "Object", error), declares=True) if pattern else []
    body = _branch(context, part(node, "body"))
    code, completes = f"try {braced(body.code)}", body.completes
    if handler:
        handled = _branch(context, part(handler, "body"))
        code += f" catch (JsError {error.code}) {braced(*lines, handled.code)}"
        completes |= handled.completes
    if finalizer:
        last = _branch(context, part(finalizer, "body"))
        code += f" finally {braced(last.code)}"
        completes &= last.completes
    return Statement(code, completes)


def labeled_statement(context: Context, node: Node) -> Statement:
    inner = part(node, "body")
    with _target(context, node) as labeled:
        body = context.body(node, [inner])
    label = f"{java_name(labeled.label)}: "
    if inner.type == "for_statement" and not body.code.startswith("//"):
        return Statement(body.code, body.completes or labeled.is_left)  # It has its label, inside any block.
    code = braced(body.code) if body.code.startswith("//") else body.code or ";"
    return Statement(label + code, body.completes or labeled.is_left)


def jump(context: Context, node: Node) -> Statement:
    word, label = node.type.removesuffix("_statement"), field_text(node, "label")
    unfit = ("labeled_statement", "switch_statement") if word == "continue" else ("labeled_statement",)
    targets = context.frame.targets
    fitting = [
        at for at, each in enumerate(targets) if (each.label == label if label else each.kind not in unfit)
    ]
    if not fitting:
        raise Untranslatable(f"{word} outside a loop")
    if word == "break":
        targets[fitting[-1]].is_left = True
    else:
        targets[min(fitting[-1] + bool(label), len(targets) - 1)].is_continued = True
    return Statement(f"{word} {java_name(label)};" if label else f"{word};", completes=False)


def hoisted(context: Context, scope: Node) -> list[str]:
    """The declarations that a scope starts with."""
    variables = [each for each in context.model.scopes.of(scope) if is_variable(each) and not each.is_static]
    return [declaration(each, each.slot.empty) for each in variables if each.hoisted]


def is_variable(binding: Binding) -> bool:
    return binding.kind not in ("foreign", "class") and not binding.function


def alone(value: Expr) -> str:
    return value.code if value.is_statement else call("Js.discard", None, value).code


def _label(node: Node) -> str:
    outer = node.parent
    return f"{java_name(field_text(outer, 'label'))}: " if outer and outer.type == "labeled_statement" else ""


def _branch(context: Context, node: Node) -> Statement:
    return (
        context.body(node, node.named_children)
        if node.type == "statement_block"
        else context.body(None, [node])
    )


def _loop_test(context: Context, node: Node) -> str:
    test = condition(context, node).code
    return f"Js.truthy({test})" if test != "true" and _CONSTANT.fullmatch(test) else test


@contextmanager
def _target(context: Context, node: Node) -> Iterator[Target]:
    context.frame.targets.append(target := Target(node.type, field_text(node, "label")))
    try:
        yield target
    finally:
        context.frame.targets.pop()
