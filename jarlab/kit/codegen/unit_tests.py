"""JUnit 5 tests for a class, from its source."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from jarlab.errors import Unsupported
from jarlab.formats.syntax_trees import children
from jarlab.kit.codegen.behaviour import Behaviour, behaviour, returned_field
from jarlab.kit.codegen.given import TEMPLATES
from jarlab.kit.codegen.samples import Samples
from jarlab.kit.generating.files import Generated, java_path
from jarlab.kit.generating.java_types import BOXES
from jarlab.kit.generating.names import upper_first
from jarlab.kit.javasyntax.declarations import Declaration, Parameter, find_type
from jarlab.kit.javasyntax.source import JavaSource

Case = dict[str, Any]


def generate(source: JavaSource, class_name: str | None) -> tuple[Generated, dict[str, Any]]:
    name, declaration = find_type(source, class_name)
    subject = _Subject(source, name, declaration)
    cases = list(subject.cases()) if subject.samples.is_reachable(name) else []
    if not cases:
        raise Unsupported(f"{name} has no method, constructor or constant that a test could check.")
    seen: Counter[str] = Counter()
    for case in cases:
        seen[case["name"]] += 1
        case["name"] += f"_{seen[case['name']]}" if seen[case["name"]] > 1 else ""
    test_name = f"{name.replace('.', '')}Test"
    imports = [each for each in source.imports if not re.fullmatch(r"static .*\.[a-z][\w$]*", each)]
    text = TEMPLATES.render(
        "Test.java",
        package=source.package,
        name=test_name,
        type=name,
        imports=imports,
        cases=cases,
        creation=subject.creation,
        certain=subject.certain,
        raw=subject.samples.raw or declaration.type_variables,
    )
    unfinished = [case["name"] for case in cases if case["kind"] == "open"]
    facts: dict[str, Any] = {"className": name, "tests": len(cases), "disabled": len(unfinished)}
    if not subject.certain and any(case["subject"] for case in cases):
        facts["notes"] = [
            f"Tests that need an instance are skipped unless create() in {test_name} gives one."
        ]
    return Generated(java_path(source.qualified(test_name)), text), facts


class _Subject:
    def __init__(self, source: JavaSource, name: str, declaration: Declaration) -> None:
        self._name, self._declaration, self.samples = name, declaration, Samples(source)
        self._methods = [each for each in declaration.members("method") if self._callable(each)]
        self._constructors = self._find_constructors()
        self._getters = self._find_getters()
        self.creation, self.certain = self._creation()

    def cases(self) -> Iterator[Case]:
        covered: set[str] = set()
        if constants := self._declaration.members("constant"):
            yield _case(
                "constants", "hasItsConstants", False, listed=", ".join(each.name for each in constants)
            )
        for constructor in self._constructors:
            yield from self._guards(constructor)
            yield from self._construction(constructor, covered)
        others = []
        for method in self._methods:
            yield from self._guards(method)
            if case := self._property(method) or self._equality(method):
                covered.add(case.get("getter", ""))
                yield case
            else:
                others.append(method)
        for method in others:
            if method.parameters or method.name not in covered:
                call, returns = self._call(method, self._arguments(method)), method.type != "void"
                yield _case(
                    "open", f"test{upper_first(method.name)}", _needs_one(method), call=call, returns=returns
                )

    def _callable(self, member: Declaration) -> bool:
        return "private" not in member.modifiers and all(map(self.samples.is_reachable, self._types(member)))

    def _find_constructors(self) -> list[Declaration]:
        own = self._declaration
        inner = "." in self._name and own.kind == "class" and "static" not in own.modifiers
        if own.kind not in ("class", "record") or "abstract" in own.modifiers or inner:
            return []
        found = own.members("constructor")
        components = [each.type for each in own.parameters]
        implicit = not any([each.type for each in one.parameters] == components for one in found)
        if implicit and (own.kind == "record" or not found):
            found.append(own)  # The type stands for the constructor that the compiler writes.
        return [each for each in found if self._callable(each)]

    def _find_getters(self) -> dict[str, str]:
        """By the field that each returns, where it has the field's own type."""
        declared = self._declaration.members("method")
        getters = {
            each.name: each.name
            for each in self._declaration.parameters
            if not any(method.name == each.name and not method.parameters for method in declared)
        }
        for method in filter(_needs_one, self._methods):
            if (field := returned_field(method)) and self._field_type(field) == method.type:
                getters.setdefault(field, method.name)
        return getters

    def _field_type(self, name: str) -> str | None:
        fields: list[Parameter | Declaration] = [
            *self._declaration.parameters,
            *self._declaration.members("field"),
        ]
        return next((each.type for each in fields if each.name == name), None)

    def _creation(self) -> tuple[str | None, bool]:
        if constants := self._declaration.members("constant"):
            return f"{self._name}.{constants[0].name}", True
        factories = [each for each in self._methods if not _needs_one(each)]
        ways = self._constructors + [
            each for each in factories if re.sub("<.*>", "", each.type) == self._declaration.name
        ]
        if not ways:
            return None, False
        best = min(
            ways, key=lambda way: (not self._succeeds(way), None in self._values(way), len(way.parameters))
        )
        return self._call(best, self._arguments(best)), best.kind != "method" and self._succeeds(best)

    def _behaviour(self, member: Declaration) -> Behaviour:
        found = (
            Behaviour([], {each.name: each.name for each in member.parameters}, True)
            if member.is_type
            else behaviour(member)
        )
        if member.kind != "method":
            # A superclass or an initializer may refuse anything.
            own = self._declaration
            blocks = children(own.body, "block", "static_initializer")
            return found._replace(plain=found.plain and not own.superclass and not blocks)
        return found

    def _succeeds(self, member: Declaration) -> bool:
        found = self._behaviour(member)
        return found.plain and not any(guard.parameter in self._nulls(member) for guard in found.guards)

    def _nulls(self, member: Declaration) -> set[str]:
        return {
            each.name
            for each, value in zip(member.parameters, self._values(member), strict=True)
            if not value
        }

    def _types(self, member: Declaration) -> list[str]:
        return [self.samples.spelled(each.type, member) for each in member.parameters]

    def _values(self, member: Declaration, start: int = 1) -> list[str | None]:
        return [self.samples.value(type_, number) for number, type_ in enumerate(self._types(member), start)]

    def _arguments(self, member: Declaration, instead: dict[str, str] | None = None) -> list[str]:
        arguments = []
        for each, type_, value in zip(
            member.parameters, self._types(member), self._values(member), strict=True
        ):
            special = (instead or {}).get(each.name)
            cast = "" if type_ == "int" or special == '""' else f"({type_}) "
            arguments.append(value if value and not special else f"{cast}{special or 'null'}")
        return arguments

    def _call(self, member: Declaration, arguments: list[str]) -> str:
        start = f"{'subject' if _needs_one(member) else self._name}.{member.name}"
        return f"{start if member.kind == 'method' else f'new {self._name}'}({', '.join(arguments)})"

    def _guards(self, member: Declaration) -> Iterator[Case]:
        tried = set()
        for guard in self._behaviour(member).guards:
            exception = self.samples.spelled(guard.exception, member)
            if (guard.parameter, guard.value) not in tried and self.samples.is_reachable(exception):
                start = member.name if member.kind == "method" else "constructor"
                call = self._call(member, self._arguments(member, {guard.parameter: guard.value}))
                name = f"{start}Refuses{guard.word}{upper_first(guard.parameter)}"
                yield _case("guard", name, _needs_one(member), call=call, exception=exception)
            # `< 1` also refuses -1, and a null sample would stop every later call here.
            tried |= {(guard.parameter, value) for value in (guard.value, "-1" * (guard.value == "0"))}
            if guard.parameter in self._nulls(member):
                return

    def _kept(self, member: Declaration) -> dict[str, str]:
        """The getter that gives each parameter back."""
        types_ = {each.name: each.type for each in member.parameters}
        return {
            parameter: self._getters[field]
            for field, parameter in self._behaviour(member).stored.items()
            if field in self._getters and self._field_type(field) == types_[parameter]
            if parameter not in self._nulls(member) and self._succeeds(member)
        }

    def _construction(self, constructor: Declaration, covered: set[str]) -> Iterator[Case]:
        if kept := self._kept(constructor):
            covered.update(kept.values())
            arguments = [
                {
                    "name": f"{each.name}Given",
                    "type": type_,
                    "value": value or "null",
                    "getter": kept.get(each.name),
                }
                for each, type_, value in zip(
                    constructor.parameters, self._types(constructor), self._values(constructor), strict=True
                )
            ]
            yield _case("constructor", "constructorKeepsItsArguments", False, arguments=arguments)

    def _property(self, method: Declaration) -> Case | None:
        if len(method.parameters) != 1 or not _needs_one(method) or not (kept := self._kept(method)):
            return None
        # Another value than any that create() passes.
        (type_,), (value,), (getter,) = self._types(method), self._values(method, 42), kept.values()
        details = {"type": type_, "value": value, "getter": getter, "primitive": type_ in BOXES}
        return _case("property", f"{method.name}IsReadBack", True, call=method.name, **details)

    def _equality(self, method: Declaration) -> Case | None:
        if method.name == "equals" and self._types(method) == ["Object"]:
            return _case("equals", "equalsItselfButNotNullOrAnyObject", True)
        return None


def _needs_one(member: Declaration) -> bool:
    return member.kind == "method" and "static" not in member.modifiers


def _case(kind: str, name: str, subject: bool, **details: Any) -> Case:
    return {"kind": kind, "name": name, "subject": subject, **details}
