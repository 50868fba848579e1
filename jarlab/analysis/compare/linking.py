"""The member that a reference means (JVMS 5.4.3), or the missing class that hides the answer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from jarlab.analysis.hierarchy import breadth_first
from jarlab.formats.access import PRIVATE, PUBLIC, STATIC
from jarlab.index.declaration import Declaration, Signature

OBJECT = "java.lang.Object"


class Missing(Exception):
    """The answer lies in a class that is not at hand."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


class Linker:
    """A circle of supertypes ends a walk."""

    def __init__(
        self,
        declaration: Callable[[str], Declaration | None],
        parents: Callable[[str], Sequence[str] | None] | None = None,
    ) -> None:
        """`parents` may give the direct supertypes more cheaply, and None for a missing class."""
        self.declaration = declaration
        self._parents = parents or self._declared_parents
        self._lineages: dict[str, dict[str, None]] = {}
        self._orders: dict[str, list[Declaration]] = {}

    def lineage(self, name: str) -> dict[str, None]:
        """The class and all its supertypes, missing ones too, as an ordered set."""
        if name not in self._lineages:
            self._lineages[name] = dict.fromkeys(breadth_first([name], lambda one: self._parents(one) or ()))
        return self._lineages[name]

    def missing(self, name: str) -> str | None:
        """The nearest class of its lineage that is not at hand."""
        return next((one for one in self.lineage(name) if self._parents(one) is None), None)

    def extends(self, name: str, other: str) -> bool:
        if other in self.lineage(name):
            return True
        if missing := self.missing(name):
            raise Missing(missing)
        return False

    def order(self, name: str) -> list[Declaration]:
        """The class, its superclasses, then the interfaces, each before those that it extends."""
        if name not in self._orders:
            known = list(filter(None, map(self.declaration, self.lineage(name))))
            known[1:] = sorted(known[1:], key=lambda one: (one.is_interface, -len(self.lineage(one.name))))
            self._orders[name] = known
        return self._orders[name]

    def declaring(self, name: str, signature: Signature) -> Iterator[tuple[Declaration, int]]:
        """The declarations that a reference could mean, with their flags. The JVM takes the first."""
        order, is_method = self.order(name), signature[1].startswith("(")
        for declared in order[:1] if signature[0] == "<init>" else order:
            flags = (declared.methods if is_method else declared.fields).get(signature)
            if flags is not None and (not is_method or is_passed_on(declared, flags, order[0])):
                yield declared, flags

    def _declared_parents(self, name: str) -> Sequence[str] | None:
        declared = self.declaration(name)
        return declared.supertypes if declared else None


def is_passed_on(declared: Declaration, flags: int, heir: Declaration) -> bool:
    """Whether the search for a method of `heir` considers one of `declared` that has those flags."""
    if declared is heir:
        return True
    if declared.is_interface:
        return not flags & (PRIVATE | STATIC)
    # An interface has Object's public methods, but not `clone` or `finalize`.
    return not heir.is_interface or bool(flags & PUBLIC)
