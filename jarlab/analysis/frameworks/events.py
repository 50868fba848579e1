"""From the code that publishes a Spring or CDI event to the listeners that may get it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from jarlab.analysis.frameworks import handlers
from jarlab.analysis.frameworks.annotated import annotation_index, jakarta
from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.reach.application import application
from jarlab.analysis.reach.members import (
    classes_at_hand,
    classes_in_code,
    declared_methods,
    is_a,
    parameter_classes,
)
from jarlab.analysis.reach.rules import Call
from jarlab.analysis.values.sites import Site, call_sites
from jarlab.formats.scan import kinds
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

_PUBLISHERS = {
    "publishEvent": ("org.springframework.",),
    "fire": jakarta("enterprise.event."),
    "fireAsync": jakarta("enterprise.event."),
}


class Events:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._index = snapshot, annotation_index(snapshot)

    @cached_property
    def publications(self) -> list[Site]:
        sites = call_sites(self._snapshot)
        rows = sites.named(_PUBLISHERS, lambda callee: callee.owner.startswith(_PUBLISHERS[callee.name]))
        return sites.at(rows)

    def deliveries(self, site: Site) -> Iterator[Call]:
        snapshot = self._snapshot
        made = [name for name, _, _ in classes_in_code(snapshot, site.method, kinds.USE_NEW)]
        events = [*made, *classes_at_hand(snapshot, site.method), *parameter_classes(site.method)]
        for listener in self._listeners:
            wanted = [name for one in self._index.on(listener) for name in one.texts("value", "classes")]
            wanted = wanted or parameter_classes(listener)[:1]
            if any(is_a(snapshot, event, *wanted) for event in events):
                yield Call(listener, "event", site.offset, site.line, virtual=True, if_created=True)

    @cached_property
    def _listeners(self) -> list[Symbol]:
        snapshot, types = self._snapshot, hierarchy(self._snapshot)
        implementing = (
            one
            for one in types.subtypes("org.springframework.context.ApplicationListener")
            if one in application(snapshot)
        )
        found = [
            method
            for one in implementing
            for method, _ in declared_methods(snapshot, one)
            if method.name == "onApplicationEvent"
        ]
        return [
            *found,
            *(one for one in self._index.bearing(handlers.EVENT_LISTENERS) if one.kind == "method"),
        ]
