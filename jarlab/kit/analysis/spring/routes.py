"""The routes of annotated controllers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from jarlab.formats.syntax_trees import children, field_text
from jarlab.kit.analysis.spring.classes import Class, Classes, is_conditional
from jarlab.kit.javasyntax.declarations import Declaration, annotations_on
from jarlab.kit.projects.findings import Finding

_MAPPINGS = {f"{verb.title()}Mapping": verb for verb in ("GET", "POST", "PUT", "PATCH", "DELETE")} | {
    "RequestMapping": "ANY"
}
_VARIABLE = re.compile(r"(?<![$#])\{\*?([\w.-]+)(:(?:[^{}]|\{[^{}]*\})*)?\}")
_CONDITIONS = ("params", "headers", "consumes", "produces", "version")


class Route(NamedTuple):
    verb: str
    path: str
    controller: Class
    owner: Class
    """The controller, or the supertype that bears the annotation."""
    method: Declaration
    conditions: tuple[str, ...]

    def row(self) -> dict[str, Any]:
        file, line, _ = self.owner.place(self.method)
        handler = f"{self.controller.name}.{self.method.name}"
        return {"method": self.verb, "path": self.path, "handler": handler, "file": file, "line": line}


def routes_of(classes: Classes, controller: Class) -> Iterator[Route]:
    lineage, mapped = classes.lineage(controller), set[tuple[tuple[str, int], str]]()
    top = next((each for each in lineage if "RequestMapping" in each.declared.annotations), controller)

    def of_class(*keys: str) -> list[str]:
        return classes.values(top, top.declared.node, "RequestMapping", *keys)

    for owner, method in ((each, method) for each in lineage for method in each.declared.members("method")):
        mapping = next((name for name in _MAPPINGS if name in method.annotations), None)
        signature = (method.name, len(method.parameters))
        if mapping is None or any(seen == signature and where != owner.name for seen, where in mapped):
            continue
        mapped.add((signature, owner.name))
        verbs = [*classes.values(owner, method.node, mapping, "method"), *of_class("method")]
        verbs = [each.rpartition(".")[2] for each in verbs] if mapping == "RequestMapping" else []
        paths = classes.values(owner, method.node, mapping, "value", "path")
        conditions = (*classes.values(owner, method.node, mapping, *_CONDITIONS), *of_class(*_CONDITIONS))
        for verb, prefix, path in product(
            verbs or [_MAPPINGS[mapping]], of_class("value", "path") or [""], paths or [""]
        ):
            whole = f"{prefix.rstrip('/')}/{path.lstrip('/')}" if path else prefix
            yield Route(verb, f"/{whole.lstrip('/')}", controller, owner, method, conditions)


def faults(classes: Classes, routes: list[Route]) -> Iterator[Finding]:
    taken: dict[tuple[object, ...], Route] = {}
    for route in routes:
        place, module = route.owner.place(route.method), route.controller.source.name.rpartition("src/")[0]
        shape = _VARIABLE.sub(lambda found: f"{{{found[2] or ''}}}", route.path)
        is_always_on = classes.layer(route.controller) and not is_conditional(route.controller)
        key = (module, route.verb, shape, frozenset(route.conditions))
        if is_always_on and (first := taken.setdefault(key, route)).method != route.method:
            message = (
                f"{first.row()['handler']} also answers {route.verb} {route.path}, so Spring cannot choose."
            )
            yield Finding("duplicate-route", "high", place, message)
        # A path that names a constant of a library is not known.
        if re.search(r"\$\{|[A-Z]{2}", route.path):
            continue
        offered = {
            found[1]
            for each in routes
            if each.method == route.method
            for found in _VARIABLE.finditer(each.path)
        }
        for name in _path_variables(classes, route):
            if name not in offered:
                yield Finding(
                    "unknown-path-variable",
                    "high",
                    place,
                    f"{route.path} has no {{{name}}}, so each call fails.",
                )


def _path_variables(classes: Classes, route: Route) -> Iterator[str]:
    """Those that must be there."""
    for parameter in children(route.method.node.child_by_field_name("parameters")):
        is_optional = re.search(r"\b(Optional|Map)\b", field_text(parameter, "type"))
        is_required = classes.values(route.owner, parameter, "PathVariable", "required") != ["false"]
        if "PathVariable" in annotations_on(parameter) and is_required and not is_optional:
            named = classes.values(route.owner, parameter, "PathVariable", "value", "name")
            names = named or [field_text(parameter, "name")]
            yield from (each for each in names if not re.search("[A-Z]{2}", each))
