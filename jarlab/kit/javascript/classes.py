"""Classes as nested static classes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from jarlab.formats.syntax_trees import children
from jarlab.kit.javascript import functions
from jarlab.kit.javascript.code import braced, indented
from jarlab.kit.javascript.context import Context, comment, manual_call
from jarlab.kit.javascript.members import member_name
from jarlab.kit.javascript.model import Class, member_key
from jarlab.kit.javascript.syntax import Untranslatable, has_word, part


def declaration(context: Context, own: Class) -> str:
    assert own.node
    fields = [
        f"public {'static ' * key.startswith('static ')}{slot.java} {member_name(own, key)};"
        for key, slot in own.fields.items()
    ]
    starting = initializers(context, own, static=False)
    pieces = ["\n".join(fields), starting and braced(starting)]
    members = part(own.node, "body").named_children
    with _within(context, own):
        if not any(member_key(each) == "constructor" for each in members):
            pieces.append(functions.as_constructor(context, own, None))
        above: list[str] = []
        for member in members:
            key = member_key(member)
            if member.is_extra:
                above.append(comment(member))
            elif key == "constructor":
                pieces.append("\n".join([*above, functions.as_constructor(context, own, member)]))
            elif own.methods.get(key) == member:
                modifiers = "public static" if has_word(member, "static") else "public"
                method = functions.as_method(
                    context, member, own.signatures[key], modifiers, member_name(own, key)
                )
                pieces.append("\n".join([*above, method]))
            elif key and member.type == "field_definition":
                pieces.append("\n".join(above))
            else:
                reason = "a member that is defined again" if key else "a member with no plain name"
                pieces.append("\n".join([*above, context.marked(member, reason)]))
            above = above if member.is_extra else []
    body = "\n\n".join(filter(None, [*pieces, "\n".join(above)]))
    extends = f" extends {own.parent.java}" if own.parent else ""
    return f"static class {own.java}{extends} {{\n{indented(body)}\n}}"


def initializers(context: Context, own: Class, *, static: bool) -> str:
    """Those of static fields run where the class is declared, as in JavaScript, and not at its first use."""
    assert own.node
    lines = []
    for member in children(part(own.node, "body"), "field_definition"):
        key, node = member_key(member), member.child_by_field_name("value")
        if (slot := own.slot(key)) and node and has_word(member, "static") == static:
            try:
                with _within(context, own):
                    value = context.value(node)
            except Untranslatable as error:
                lines.append(context.marked(member, str(error)))
                value = manual_call(member, str(error))
            context.model.store(slot, value.kind)
            lines.append(f"{own.java if static else 'this'}.{member_name(own, key)} = {value.code};")
    return "\n".join(lines)


@contextmanager
def _within(context: Context, own: Class) -> Iterator[None]:
    outer, context.owner = context.owner, own
    try:
        yield
    finally:
        context.owner = outer
