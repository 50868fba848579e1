"""A new Java type, from its fields and the signatures of its methods."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from jarlab.errors import InvalidParams
from jarlab.formats.syntax_trees import text_of, walk
from jarlab.kit.codegen.given import TEMPLATES
from jarlab.kit.generating import names
from jarlab.kit.generating.files import Generated, java_path
from jarlab.kit.generating.java_types import BOXES, WELL_KNOWN, java_type, split_list
from jarlab.kit.generating.members import OF_OBJECT, Given, getter_name, read_fields
from jarlab.kit.javasyntax.declarations import find_type
from jarlab.kit.javasyntax.source import JavaSource

_TAKES = {"enum": ("values",), "singleton": ()}
# The methods that a kind has without being asked.
_INHERENT = {
    "builder": ("builder()",),
    "singleton": ("getInstance()",),
    "enum": ("name()", "ordinal()", "values()", "valueOf(String)", "getDeclaringClass()"),
    "exception": (
        "getMessage()",
        "getCause()",
        "getStackTrace()",
        "getSuppressed()",
        "getLocalizedMessage()",
    ),
}
_USED_BY_TEMPLATES = ("Arrays", "Builder", "Objects", "UnsupportedOperationException")


class _Field(NamedTuple):
    name: str
    type: str

    @property
    def getter(self) -> str:
        return getter_name(self.name, self.type)

    @property
    def equality(self) -> str:
        ours, theirs = f"this.{self.name}", f"that.{self.name}"
        if self.type in ("float", "double"):
            return f"{BOXES[self.type]}.compare({ours}, {theirs}) == 0"
        if self.type in BOXES:
            return f"{ours} == {theirs}"
        return f"Objects.{'deepEquals' if self.type.endswith(']') else 'equals'}({ours}, {theirs})"

    @property
    def shown(self) -> str:
        depth = self.type.rpartition(">")[2].count("[")
        return f"Arrays.{'deepToString' if depth > 1 else 'toString'}({self.name})" if depth else self.name


class _Method(NamedTuple):
    name: str
    head: str
    erasure: str
    body: bool


def generate(
    class_name: str,
    package_name: str | None,
    kind: str,
    fields: Given,
    methods: Sequence[str],
    values: Sequence[str],
    description: str | None,
) -> Generated:
    stated, _, name = class_name.rpartition(".")
    package = names.package_name(package_name or stated)
    if class_name.startswith(".") or stated not in ("", package):
        raise InvalidParams(f"The class {class_name!r} is not in the package {package!r}.")
    if names.type_name(name) in _USED_BY_TEMPLATES and (fields or methods or kind == "builder"):
        raise InvalidParams(f"The generated code needs the name {name} for another class.", "Choose another.")
    for argument, given in (("fields", fields), ("values", values)):
        if given and argument not in _TAKES.get(kind, ("fields",)):
            raise InvalidParams(f"The kind {kind} takes no {argument}.")
    constants = [names.identifier(each, "enum constant") for item in values for each in split_list(item)]
    names.distinct(constants, "enum constant")
    if kind == "enum" and not constants:
        raise InvalidParams("An enum needs values.")
    members = [_Field(each["name"], _type(each["type"], name)) for each in read_fields(fields)]
    signatures = [_method(each, name, kind) for each in methods]
    _check_clashes(kind, members, signatures)
    text = TEMPLATES.render(
        f"{'class' if kind == 'builder' else kind}.java",
        kind=kind,
        package=package,
        name=name,
        description=description,
        fields=members,
        parameters=", ".join(f"{field.type} {field.name}" for field in members),
        methods=signatures,
        values=constants,
    )
    return Generated(java_path(f"{package}.{name}"), text)


def _type(written: str, own: str, *, void: bool = False) -> str:
    """In a class called Path, that word means the class itself."""
    full = java_type(written, void=void)
    shadowed = WELL_KNOWN.get(own)
    return re.sub(rf"{re.escape(shadowed)}\b", own, full) if shadowed and shadowed not in written else full


def _method(signature: str, own: str, kind: str) -> _Method:
    source = JavaSource(f"interface A {{ {signature.rstrip('; ')}; }}")
    members = find_type(source, "A")[1].members() if source.syntax_error() is None else []
    if len(members) != 1 or members[0].kind != "method" or re.search(r"[{}@/]", signature):
        raise InvalidParams(
            f"{signature[:80]!r} is no method signature.", "Write it like int count(String word)."
        )
    (method,) = members
    if others := method.modifiers - {"public", "static"}:
        raise InvalidParams(
            f"The method {method.name} cannot be {others.pop()}: generated methods are public."
        )
    names.distinct((names.identifier(each.name, "parameter") for each in method.parameters), "parameter")
    parameters = [
        (_type(each.type.removesuffix("..."), own) + "..." * each.type.endswith("..."), each.name)
        for each in method.parameters
    ]
    variables = "".join(f"{text_of(node)} " for node in walk(method.node) if node.type == "type_parameters")
    static = "static" in method.modifiers
    head = "static " * static + f"{variables}{_type(method.type, own, void=True)} "
    head += f"{names.identifier(method.name, 'method name')}({', '.join(map(' '.join, parameters))})"
    head += f" throws {', '.join(_type(each, own) for each in method.throws)}" if method.throws else ""
    erasure = _erasure(method.name, [type_ for type_, _ in parameters])
    return _Method(method.name, head, erasure, body=static or kind != "interface")


def _erasure(name: str, types: list[str]) -> str:
    return f"{name}({', '.join(re.sub('<.*>', '', each).replace('...', '[]') for each in types)})"


def _check_clashes(kind: str, fields: list[_Field], methods: list[_Method]) -> None:
    taken = [*(f"{name}()" for name in OF_OBJECT), "equals(Object)", *_INHERENT.get(kind, ())]
    for field in fields:
        taken.append(f"{field.name if kind == 'record' else field.getter}()")
        taken += [_erasure(f"set{names.upper_first(field.name)}", [field.type])] * (kind == "class")
        if field.name in (*_USED_BY_TEMPLATES, *BOXES.values(), "serialVersionUID"):
            raise InvalidParams(f"The generated code needs the name {field.name}.", "Choose another.")
    names.distinct([*taken, *(method.erasure for method in methods)], "method, inherited or generated,")
