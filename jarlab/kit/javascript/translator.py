"""One script as one Java file."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from jarlab import progress
from jarlab.errors import InvalidParams, LimitExceeded
from jarlab.formats.syntax_trees import ancestors
from jarlab.kit.generating import names
from jarlab.kit.generating.templates import Templates
from jarlab.kit.javascript import classes, control, expressions, functions, library, statements
from jarlab.kit.javascript.code import braced, indented
from jarlab.kit.javascript.context import Context
from jarlab.kit.javascript.model import Model
from jarlab.kit.javascript.syntax import Script
from jarlab.paging import Data

TEMPLATES = Templates("jarlab.kit.javascript")


class Translation(NamedTuple):
    java: str
    manual: list[Data]


def translate(script: Script, class_name: str, package: str = "") -> Translation:
    if names.type_name(class_name) in library.class_names():
        raise InvalidParams(
            f"The translation needs the name {class_name} for itself.", "Choose another className."
        )
    members, context = _settled(script, class_name)
    program = "\n\n".join(map(indented, members))
    imports, runtime = library.needed_by(f"class Program {{\n{program}\n}}", context.named_at_run_time)
    values = {"package": names.package_name(package), "name": class_name, "origin": script.name}
    manual = _manual(context)
    java = TEMPLATES.render(
        "Program", **values, imports=imports, program=program, runtime=runtime, manual=manual
    )
    return Translation(java, manual)


def manual_work(script: Script) -> list[Data]:
    return _manual(_settled(script, "Main")[1])


def _manual(context: Context) -> list[Data]:
    return [context.manual[start] for start in sorted(context.manual)]


def _settled(script: Script, class_name: str) -> tuple[list[str], Context]:
    """Types only ever widen, so this ends. What nothing flows into is then taken as Object."""
    if (line := script.syntax_error()) is not None:
        raise InvalidParams(
            f"{script.name} has a JavaScript syntax error at line {line}.", "Correct it first."
        )
    try:
        model = Model(script.root, class_name)
        while True:
            progress.check_cancelled()
            model.changed = False
            context = Context(model, expressions.expression, statements.body)
            members = _members(context, script.root)
            if model.changed:
                continue
            unknown = [slot for each in model.signatures() for slot in each.slots if slot.kind is None]
            unknown = unknown or [slot for slot in model.other_slots() if slot.kind is None]
            if not unknown:
                return members, context
            for slot in unknown:
                slot.kind = "Object"
    except RecursionError:
        raise LimitExceeded(f"{script.name} nests too deeply to translate.") from None


def _members(context: Context, root: Node) -> list[str]:
    model = context.model
    main = context.body(root, root.named_children)
    members = []
    for binding in model.scopes.of(root):
        if binding.function:
            member = functions.as_method(
                context, binding.function, model.functions[binding], "static", binding.java
            )
        elif binding in model.classes:
            member = classes.declaration(context, model.classes[binding])
        else:
            continue
        holders = [binding.declarations[0], *ancestors(binding.declarations[0])]
        members.append("\n".join([*context.comments.get(holders[-2], ()), member]))
    variables = [each for each in model.scopes.of(root) if each.is_static and control.is_variable(each)]
    fields = "\n".join(f"static {each.slot.java} {each.java};" for each in variables)
    values = [functions.as_value(context, binding) for binding in context.function_values]
    entry = f"public static void main(String[] args$) {braced(main.code)}"
    return [each for each in (fields, *values, *members, entry) if each]
