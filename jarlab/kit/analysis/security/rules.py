"""The rules of the `findings` table, applied to a syntax tree in place of bytecode."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import cast

from tree_sitter import Node

from jarlab.analysis.findings.rulefiles import Member, Rule, pattern
from jarlab.formats.syntax_trees import ancestors, arguments, children, field_text, text_of
from jarlab.kit.javasyntax.values import Values, erased, string_value
from jarlab.kit.projects.findings import Finding, Severity
from jarlab.kit.projects.tree import place_of
from jarlab.kit.secrets import MASK

SECRETS = "embedded-secret"

# Sources show where a command comes from, which `flows` reports in place of these.
_REPLACED = ("process-execution", "process-builder")
_SUBTYPES = {
    "javax.naming.Context": (
        *(
            "javax.naming.InitialContext",
            "javax.naming.directory.DirContext",
            "javax.naming.ldap.LdapContext",
        ),
        *("javax.naming.directory.InitialDirContext", "javax.naming.ldap.InitialLdapContext"),
    ),
    "javax.net.ssl.X509TrustManager": ("javax.net.ssl.X509ExtendedTrustManager",),
}
_LITERAL = re.compile(r'"""[\s\S]*?"""|"(?:\\.|[^"\\])*"|\{[^{}]*\}')


def matches(values: Values, rules: Sequence[Rule]) -> Iterator[Finding]:
    for rule in rules:
        if rule.id not in _REPLACED and not (rule.outside and _lies_in(values, rule.outside)):
            for node in _subjects(values, rule):
                place = place_of(values.source, node)
                if rule.category == SECRETS:
                    place = place._replace(evidence=_LITERAL.sub(f'"{MASK}"', place.evidence))
                yield Finding(rule.id, cast(Severity, rule.severity), place, rule.message, rule.cwe)


def without_secrets(findings: list[Finding], rules: Sequence[Rule]) -> Iterator[Finding]:
    """Another rule's evidence may quote the same line as a secret's."""
    secret = {rule.id for rule in rules if rule.category == SECRETS}
    lines = {each.place.line for each in findings if each.rule in secret}
    for each in findings:
        _, first, evidence = each.place
        if not lines.isdisjoint(range(first, first + evidence.count("\n") + 1)):
            evidence = _LITERAL.sub(f'"{MASK}"', evidence)
        yield each._replace(place=each.place._replace(evidence=evidence))


def is_match(rule: Rule, value: str, wanted: str | None) -> bool:
    is_excused = rule.unless and pattern(rule.unless).search(value)
    return not is_excused and (wanted is None or bool(pattern(wanted).search(value)))


def _lies_in(values: Values, classes: str) -> bool:
    simple = values.source.name.rpartition("/")[2].removesuffix(".java")
    return bool(pattern(classes).search(f"{values.source.package}.{simple}"))


def _subjects(values: Values, rule: Rule) -> Iterator[Node]:
    # Most files name none of a rule's classes, and need no closer look.
    members = [
        member
        for member in (*rule.calls, *rule.reads, *rule.overrides)
        if member.name in values.source.text or member.owner.rpartition(".")[2] in values.source.text
    ]
    if rule.calls:
        for call, name in values.calls() if members else ():
            called = (each.name == name and _is_a(values, values.receiver(call), each) for each in members)
            if any(called) and _argument_fits(values, call, rule) and not _is_serial_hook(call, name):
                yield call
    elif rule.reads:
        for node in values.of_type("field_access") if members else ():
            owner, name = field_text(node, "object"), field_text(node, "field")
            if any(each.name == name and _is_a(values, owner, each) for each in members):
                yield node
    elif rule.overrides:
        for node in values.of_type("method_declaration", "lambda_expression") if members else ():
            if _body_fits(node, rule.body) and any(_implements(values, node, each) for each in members):
                yield node
    elif rule.literal:
        literals = values.of_type("string_literal")
        yield from (node for node in literals if is_match(rule, string_value(node), rule.literal))
    elif rule.field:
        for node in values.of_type("variable_declarator", "assignment_expression"):
            target, value = children(node)[0], children(node)[-1]
            named = value.type == "string_literal" and pattern(rule.field).search(text_of(target))
            if named and is_match(rule, string_value(value), rule.matches):
                yield node


def _is_a(values: Values, written: str, member: Member) -> bool:
    return any(values.means(written, name) for name in (member.owner, *_SUBTYPES.get(member.owner, ())))


def _is_serial_hook(call: Node, name: str) -> bool:
    """A class that reads its own fields is being deserialized already."""
    method = next((node for node in ancestors(call) if node.type == "method_declaration"), None)
    return name == "readObject" and bool(method and field_text(method, "name") in (name, "readExternal"))


def _argument_fits(values: Values, call: Node, rule: Rule) -> bool:
    if rule.position is None:
        return True
    if rule.position >= len(given := arguments(call)):
        return False
    argument = given[rule.position]
    if rule.below is not None:
        return text_of(argument).isdecimal() and int(text_of(argument)) < rule.below
    value = values.constant(argument)
    if rule.constant is False:
        return bool(values.unknown(argument))
    if value == "" and not values.is_filled_array(argument):
        return False
    return value is not None and is_match(rule, value, rule.matches)


def _body_fits(node: Node, wanted: str | None) -> bool:
    body = node.child_by_field_name("body")
    if body is None or wanted is None:
        return body is not None
    statements = "".join(map(text_of, children(body) if body.type == "block" else [body]))
    fitting = ("", "return;") if wanted == "does-nothing" else ("true", "returntrue;")
    return "".join(statements.split()) in fitting


def _implements(values: Values, node: Node, member: Member) -> bool:
    above = [*ancestors(node)]
    if node.type == "lambda_expression":
        # Its type shows in the variable or the setter that takes it.
        target = field_text(above[1], "type") or field_text(above[1], "name") if len(above) > 1 else ""
        return target.lower().endswith(member.owner.rpartition(".")[2].lower())
    if field_text(node, "name") != member.name or len(above) < 2:
        return False
    heads = " ".join(field_text(above[1], part) for part in ("type", "superclass", "interfaces"))
    return any(_is_a(values, erased(word), member) for word in re.findall(r"[\w.]+", heads))
