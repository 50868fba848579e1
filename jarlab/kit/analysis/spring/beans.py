"""Components, what is injected into them, and the wiring that fails at start-up or in silence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from jarlab.formats.syntax_trees import children, field_text
from jarlab.kit.analysis.spring.classes import Class, Classes, is_conditional
from jarlab.kit.javasyntax.declarations import annotations_on
from jarlab.kit.projects.findings import Finding

_INJECTS = {"Autowired", "Inject", "Resource"}
_BY_PROXY = ("Transactional", "Async", "Cacheable", "CacheEvict", "PreAuthorize")
_WIDENS_THE_SCAN = re.compile(r"ComponentScan|scanBasePackage|@Import\b|@EntityScan|@Enable\w+Repositories")


class Beans:
    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self.layers = {each: layer for each in classes.all if (layer := classes.layer(each))}
        self._by_type: dict[Class, list[Class]] = {}
        for bean in self.layers:
            for supertype in classes.lineage(bean) if "abstract" not in bean.declared.modifiers else ():
                self._by_type.setdefault(supertype, []).append(bean)

    def of(self, layer: str) -> list[Class]:
        return [each for each, own in self.layers.items() if own == layer]

    def rows(self) -> Iterator[dict[str, Any]]:
        for bean, layer in self.layers.items():
            if layer != "entity":
                file, line, _ = bean.place()
                yield {
                    "class": bean.name,
                    "layer": layer,
                    "uses": [*_injected(bean)],
                    "file": file,
                    "line": line,
                }

    def faults(self, allows_cycles: bool) -> Iterator[Finding]:
        yield from self._unscanned()
        yield from () if allows_cycles else self._cycles()
        for bean in self.layers:
            for member in bean.declared.members("field", "method"):
                marks = member.annotations
                if "Autowired" in marks and "static" in member.modifiers:
                    yield Finding(
                        "static-injection", "high", bean.place(member), "Spring injects nothing static."
                    )
                elif "Autowired" in marks and member.kind == "field":
                    message = "With a constructor the field could be final, and tests could set it."
                    yield Finding("field-injection", "low", bean.place(member), message)
                for name in (
                    each for each in _BY_PROXY if each in marks and member.modifiers & {"private", "static"}
                ):
                    message = f"No proxy reaches a private or static method, so @{name} does nothing."
                    yield Finding("annotation-without-effect", "medium", bean.place(member), message)

    def _used(self, bean: Class) -> list[Class]:
        """Where only one bean can be meant."""
        wanted = filter(None, (self._classes.find(name, bean) for name in _injected(bean, eager=True)))
        return [found[0] for each in wanted if len(found := self._by_type.get(each, [])) == 1]

    def _cycles(self) -> Iterator[Finding]:
        graph = {
            bean: [each for each in self._used(bean) if each != bean]
            for bean in self.layers
            if not is_conditional(bean)
        }
        while True:
            try:
                TopologicalSorter(graph).prepare()
                return
            except CycleError as error:
                cycle: list[Class] = error.args[1][:0:-1]
            first = cycle.index(min(cycle, key=lambda each: each.name))
            cycle = [*cycle[first:], *cycle[: first + 1]]
            names = " → ".join(each.declared.name for each in cycle)
            yield Finding(
                "circular-beans", "high", cycle[0].place(), f"The application does not start: {names}."
            )
            graph[cycle[0]].remove(cycle[1])

    def _unscanned(self) -> Iterator[Finding]:
        roots = [each.source.package for each in self.of("application")]
        if not roots or any(_WIDENS_THE_SCAN.search(each.source.text) for each in self.layers):
            return
        for bean in self.layers:
            is_scanned = any(not root or bean.name.startswith(f"{root}.") for root in roots)
            is_registered = {"AutoConfiguration", "ConfigurationProperties"} & set(bean.declared.annotations)
            if not is_scanned and not is_registered and not bean.name.endswith("AutoConfiguration"):
                message = f"Only {' and '.join(roots)} is scanned, so Spring does not find this class."
                yield Finding("outside-component-scan", "medium", bean.place(), message)


def _injected(bean: Class, eager: bool = False) -> Iterator[str]:
    """Types, as written. `eager` leaves out those that come lazily or by a qualifier."""
    declared, constructors = bean.declared, bean.declared.members("constructor")
    by_lombok = {"RequiredArgsConstructor", "AllArgsConstructor"} & set(declared.annotations)
    points = [(declared.node, each) for each in children(declared.node.child_by_field_name("parameters"))]
    for member in declared.members("field", "method", "constructor"):
        is_required = (
            by_lombok and member.kind == "field" and "final" in member.modifiers and not member.value
        )
        if _INJECTS & set(member.annotations) or is_required or [member] == constructors:
            parameters = children(member.node.child_by_field_name("parameters"))
            points += [
                (member.node, each) for each in ([member.node] if member.kind == "field" else parameters)
            ]
    for member_node, node in points:
        marks = {*annotations_on(member_node), *annotations_on(node)}
        if "Value" not in marks and not (eager and marks & {"Lazy", "Qualifier"}):
            yield field_text(node, "type")
