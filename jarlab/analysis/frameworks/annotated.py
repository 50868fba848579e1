"""Annotations as frameworks read them: an annotation also stands for those on its own type."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jarlab.analysis.arrays import Numbers, Relation, distinct
from jarlab.analysis.reach.remembering import remembered
from jarlab.formats.access import ANNOTATION
from jarlab.formats.descriptors import java_type
from jarlab.index.snapshot import Snapshot
from jarlab.index.tables.values import use_at
from jarlab.symbols import Symbol


def spring(names: str) -> tuple[str, ...]:
    return tuple(f"org.springframework.{name}" for name in names.split())


def jakarta(names: str) -> tuple[str, ...]:
    """With their older names too."""
    return tuple(f"{prefix}.{name}" for name in names.split() for prefix in ("jakarta", "javax"))


COMPONENT, CONTROLLER, CONFIGURATION = spring(
    "stereotype.Component stereotype.Controller context.annotation.Configuration"
)
SCAN, AUTO_CONFIGURATION = spring(
    "context.annotation.ComponentScan boot.autoconfigure.EnableAutoConfiguration"
)
# What Spring's own annotations stand for, since an application is often opened without its libraries.
_IMPLIED = {
    **dict.fromkeys(
        (CONTROLLER, CONFIGURATION, *spring("stereotype.Service stereotype.Repository")), (COMPONENT,)
    ),
    **dict.fromkeys(
        spring("web.bind.annotation.ControllerAdvice web.bind.annotation.RestControllerAdvice"), (COMPONENT,)
    ),
    **dict.fromkeys(
        spring("boot.SpringBootConfiguration boot.autoconfigure.AutoConfiguration"), (CONFIGURATION,)
    ),
    **dict.fromkeys(spring("web.bind.annotation.RestController"), (CONTROLLER,)),
    **dict.fromkeys(
        spring("boot.autoconfigure.SpringBootApplication"), (CONFIGURATION, SCAN, AUTO_CONFIGURATION)
    ),
}


class Annotation(NamedTuple):
    type: str
    values: dict[str, object]
    classes: tuple[str, ...] = ()
    """The listed classes that its values name, at any depth."""

    def texts(self, *names: str) -> list[str]:
        """The strings, classes or enum constants in those elements."""
        values = (self.values.get(name, []) for name in names)
        flat = (one for value in values for one in (value if isinstance(value, list) else [value]))
        return [one for one in flat if isinstance(one, str)]


def annotation_index(snapshot: Snapshot) -> Annotations:
    return snapshot.cached("annotation index", lambda: Annotations(snapshot))


class Annotations:
    def __init__(self, snapshot: Snapshot) -> None:
        self._facts = facts = snapshot.facts
        self._table = facts.tables["annotations"]
        self._owners = facts.class_of_rows("annotations")
        descriptors = distinct(self._table["descriptor"])
        self._types = dict(
            zip(descriptors.tolist(), map(java_type, facts.texts.texts(descriptors)), strict=True)
        )

    def on(self, target: Symbol, parameter: int = -1, of: Container[str] | None = None) -> list[Annotation]:
        """Those written there, and then those that they stand for. `of` picks some types."""
        rows = self._in_class(target.owner).get((target, parameter), [])
        found: list[tuple[str, int]] = [*rows, *(one for name, _ in rows for one in self._implied(name))]
        return [
            self._read(row) if row >= 0 else Annotation(name, {})
            for name, row in dict.fromkeys(found)
            if of is None or name in of
        ]

    def members(self, class_name: str, of: Container[str] | None = None) -> list[Symbol]:
        """The class's fields and methods that bear one, themselves or on a parameter."""
        found = (
            target
            for (target, _), rows in self._in_class(class_name).items()
            if target.name and (of is None or any(self.means(name, of) for name, _ in rows))
        )
        return list(dict.fromkeys(found))

    def bearing(self, types: Iterable[str]) -> list[Symbol]:
        """The classes, fields and methods that bear one of them, themselves or on a parameter."""
        facts, rows = self._facts, self._rows_of(types)
        members = self._table["member"][rows]
        found = (
            facts.symbol(member) if member >= 0 else Symbol(facts.class_names[owner])
            for member, owner in zip(members.tolist(), self._owners[rows].tolist(), strict=True)
        )
        return list(dict.fromkeys(found))

    def _rows_of(self, types: Iterable[str]) -> Numbers:
        wanted = [number for name in types for number in self._standing_for.get(name, ())]
        return np.sort(self._rows_by_type.gather(np.array(sorted(set(wanted)), np.int32)))

    @cached_property
    def _rows_by_type(self) -> Relation:
        return Relation.of(
            max(self._types, default=0) + 1, self._table["descriptor"], np.arange(len(self._table))
        )

    @cached_property
    def _standing_for(self) -> dict[str, list[int]]:
        """By annotation, the descriptors of those that mean it."""
        found = defaultdict(list)
        for number, name in self._types.items():
            for meant in (name, *(implied for implied, _ in self._implied(name))):
                found[meant].append(number)
        return dict(found)

    def means(self, name: str, types: Container[str]) -> bool:
        return name in types or any(implied in types for implied, _ in self._implied(name))

    @remembered
    def _implied(self, name: str) -> list[tuple[str, int]]:
        found, seen = [(name, -1)], {name}
        for current, _ in found:
            row = self._facts.class_rows.get(current)
            is_listed = row is not None and self._facts.classes["access"][row] & ANNOTATION
            above = self._in_class(current).get((Symbol(current), -1), []) if is_listed else []
            for one in above or [(implied, -1) for implied in _IMPLIED.get(current, ())]:
                # One type may stand at several levels with other values, as `@Import` does.
                if (
                    one not in found
                    and not one[0].startswith("java.lang.")
                    and (one[1] >= 0 or one[0] not in seen)
                ):
                    seen.add(one[0])
                    found.append(one)
        return found[1:]

    @remembered
    def _in_class(self, class_name: str) -> dict[tuple[Symbol, int], list[tuple[str, int]]]:
        facts, found = self._facts, defaultdict(list)
        if (row := facts.class_rows.get(class_name)) is not None:
            span = facts.span("annotations", row)
            for at, (member, descriptor, parameter, *_) in enumerate(self._table[span].tolist(), span.start):
                target = facts.symbol(member) if member >= 0 else Symbol(class_name)
                found[target, parameter].append((self._types[descriptor], at))
        return dict(found)

    @remembered
    def _read(self, row: int) -> Annotation:
        facts, values = self._facts, self._facts.tables["values"]
        use = use_at(facts, int(self._table["value"][row]), lambda at: tuple(values.item(at)))
        name, *named = map(java_type, use.descriptors)
        return Annotation(
            name, use.values, tuple(one for one in dict.fromkeys(named) if one in facts.class_rows)
        )


def nested(annotation: Annotation) -> Iterator[Annotation]:
    """Itself, or those that it holds where it is the container of a repeated annotation."""
    value = annotation.values.get("value")
    held = [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []
    yield from (Annotation(one["@type"], one) for one in held) if held else [annotation]
