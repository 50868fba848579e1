"""Picking two of a mapping's namespaces, in either direction."""

from __future__ import annotations

from collections.abc import Sequence

from jarlab.errors import InvalidParams
from jarlab.formats.collector import collector_paused
from jarlab.formats.descriptors import CLASS_IN_DESCRIPTOR
from jarlab.formats.mappings.model import (
    ClassMapping,
    FieldMapping,
    Mappings,
    MethodMapping,
    Names,
    VariableMapping,
)


class Translation:
    """From the first namespace to the one at `position`."""

    def __init__(self, mappings: Mappings, position: int) -> None:
        self._classes = {owner.names[0]: owner.names[position] for owner in mappings.classes}
        self._packages = {names[0]: names[position] for names in mappings.packages}
        self._descriptors: dict[str, str] = {}

    def class_name(self, name: str) -> str:
        if new := self._classes.get(name):
            return new
        package, _, last = name.rpartition("/")
        return f"{self._packages.get(package, package)}/{last}".lstrip("/")

    def descriptor(self, descriptor: str) -> str:
        new = self._descriptors.get(descriptor)
        if new is None:
            new = CLASS_IN_DESCRIPTOR.sub(lambda match: f"L{self.class_name(match[1])};", descriptor)
            self._descriptors[descriptor] = new
        return new


@collector_paused()
def select(
    mappings: Mappings, source: str | None = None, target: str | None = None, reverse: bool = False
) -> Mappings:
    """With two namespaces: by default the first and the last. `reverse` then swaps them.

    Every class and member has both names. A variable may lack either.
    """
    old, new = _positions(mappings.namespaces, source, target)
    if reverse:
        old, new = new, old
    before, after = Translation(mappings, old), Translation(mappings, new)

    def pair(names: Names) -> Names:
        name = names[old] or names[0]
        return name, names[new] or name

    def typed(member: FieldMapping | MethodMapping) -> str:
        return member.residual or before.descriptor(member.descriptor) if old else member.descriptor

    def variables(found: Sequence[VariableMapping]) -> tuple[VariableMapping, ...]:
        return tuple(
            VariableMapping((one.names[old], one.names[new]), one.slot, one.start, one.row, one.comment)
            for one in found
            if one.names[new] or one.comment
        )

    def is_as_wanted(member: FieldMapping | MethodMapping) -> bool:
        return not old and len(member.names) == 2 and all(member.names) and not member.residual

    classes = []
    for owner in mappings.classes:
        name = before.class_name(owner.names[0])
        renamed = after.class_name(owner.names[0]) if owner.names[new] or not old else name
        fields = [
            f if is_as_wanted(f) else FieldMapping(pair(f.names), typed(f), f.comment, f.metadata)
            for f in owner.fields
        ]
        methods = [
            m
            if is_as_wanted(m) and not (m.parameters or m.locals)
            else MethodMapping(
                pair(m.names),
                typed(m),
                m.comment,
                m.parameters and variables(m.parameters),
                m.locals and variables(m.locals),
                m.static,
            )
            for m in owner.methods
        ]
        classes.append(
            ClassMapping((name, renamed), owner.comment, fields, methods, owner.frames, owner.metadata)
        )
    packages: list[Names] = [(names[old], names[new]) for names in mappings.packages]
    return Mappings(pair(mappings.namespaces), classes, packages, mappings.format, mappings.header)


def filled(names: Names) -> Names:
    """For formats in which no name may be missing."""
    return names if all(names) else tuple(name or names[0] for name in names)


def _positions(namespaces: Names, source: str | None, target: str | None) -> tuple[int, int]:
    listed = f"It has {', '.join(namespaces)}."
    for name in (source, target):
        if name is not None and name not in namespaces:
            raise InvalidParams(f"The mapping has no namespace {name!r}.", listed)
    if source is not None and source == target:
        raise InvalidParams(f"The source and the target are both {source}.", listed)
    if source is None:
        source = namespaces[-1] if target == namespaces[0] else namespaces[0]
    if target is None:
        target = namespaces[0] if source == namespaces[-1] else namespaces[-1]
    return namespaces.index(source), namespaces.index(target)
