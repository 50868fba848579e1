"""What Spring calls when it evaluates an expression in one of the application's annotations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from jarlab.analysis.frameworks import handlers
from jarlab.analysis.frameworks.annotated import annotation_index, spring
from jarlab.analysis.frameworks.injection import injector
from jarlab.analysis.hierarchy import breadth_first, hierarchy
from jarlab.analysis.reach.application import application
from jarlab.analysis.reach.members import (
    classes_in,
    constructors,
    declared_methods,
    generic_signature,
    lineage,
)
from jarlab.analysis.reach.rules import Call, Effect, Rules
from jarlab.formats import spel
from jarlab.formats.access import STATIC
from jarlab.formats.descriptors import is_method_descriptor, split_method
from jarlab.symbols import Symbol

_CHECKS = " ".join(
    f"security.access.prepost.{when}{what}" for when in ("Pre", "Post") for what in ("Authorize", "Filter")
)
_CACHING = "cache.annotation.Cacheable cache.annotation.CachePut cache.annotation.CacheEvict"
_ELEMENTS = {
    **dict.fromkeys(
        (*spring("beans.factory.annotation.Value data.jpa.repository.Query"), *handlers.KINDS), ()
    ),
    **dict.fromkeys(spring(f"{_CHECKS} boot.autoconfigure.condition.ConditionalOnExpression"), ("value",)),
    **dict.fromkeys(spring(_CACHING), ("key", "condition", "unless")),
    **dict.fromkeys(handlers.EVENT_LISTENERS, ("condition",)),
}
"""By annotation, the elements that are expressions. Any other may hold one within `#{}`."""


class Expressions(Rules):
    def triggers(self) -> Iterable[Symbol]:
        return self._evaluated

    def effects(self, method: Symbol) -> Iterator[Effect]:
        for target, text in self._evaluated[method]:
            yield from self._calls(target, spel.names_in(text))

    @cached_property
    def _evaluated(self) -> dict[Symbol, list[tuple[Symbol, str]]]:
        """By the method that stands for the moment of evaluation, each expression with what bears it."""
        found = defaultdict(list)
        for target in annotation_index(self.snapshot).bearing(_ELEMENTS):
            for text in self._texts(target) if target.owner in application(self.snapshot) else ():
                for method in self._hosts(target):
                    found[method].append((target, text))
        return dict(found)

    def _texts(self, target: Symbol) -> Iterator[str]:
        count = len(split_method(target.descriptor)[0]) if is_method_descriptor(target.descriptor) else 0
        for parameter in range(-1, count):
            for one in annotation_index(self.snapshot).on(target, parameter, of=_ELEMENTS):
                yield from one.texts(*_ELEMENTS[one.type])
                yield from (text for text in one.texts(*one.values) if "#{" in text)

    def _hosts(self, target: Symbol) -> list[Symbol]:
        """A method with its overrides; for a field or a class, the constructors."""
        if target.kind != "method":
            return [one for one, _ in declared_methods(self.snapshot, target.owner) if one.name == "<init>"]
        owners = target.owner, *hierarchy(self.snapshot).subtypes(target.owner)
        return [
            one
            for owner in owners
            for one, _ in declared_methods(self.snapshot, owner)
            if one[1:] == target[1:]
        ]

    def _calls(self, target: Symbol, names: spel.Names) -> Iterator[Call]:
        """Any method of a name that occurs, in any class that the expression can get hold of."""
        snapshot = self.snapshot

        def named_methods(name: str) -> list[tuple[Symbol, int]]:
            methods = (
                pair for owner in lineage(snapshot, name) for pair in declared_methods(snapshot, owner)
            )
            return [(one, flags) for one, flags in methods if one.name in names.members]

        def results(name: str) -> Iterator[str]:
            for one, _ in named_methods(name):
                yield from classes_in(generic_signature(snapshot, one).partition(")")[2])

        held = [*sorted(names.classes), *injector(snapshot).classes_of_beans(names.roots)]
        if target.kind == "method":
            held += [target.owner, *classes_in(generic_signature(snapshot, target))]
        for name in breadth_first(held, results):
            for one, flags in named_methods(name):
                yield Call(one, "expression", virtual=not flags & STATIC, if_created=not flags & STATIC)
        for name in sorted(names.made):
            yield from (Call(one, "expression") for one in constructors(snapshot, name))
