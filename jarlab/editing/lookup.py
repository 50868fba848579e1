"""The classes in which the JVM looks for the member that a reference names (JVMS 5.4.3.2 to 5.4.3.4)."""

from __future__ import annotations

from collections.abc import Callable

from jarlab.formats.access import INTERFACE, PRIVATE, STATIC
from jarlab.index.declaration import Declaration
from jarlab.symbols import Symbol

Declare = Callable[[str], Declaration | None]


class Lookup:
    """A missing class or a circle of supertypes ends a walk."""

    def __init__(self, declare: Declare) -> None:
        self._declare = declare
        self._known: dict[str, Declaration | None] = {}
        self._orders: dict[tuple[str, bool], list[Declaration]] = {}

    def declaration(self, name: str) -> Declaration | None:
        if name not in self._known:
            self._known[name] = self._declare(name)
        return self._known[name]

    def order(self, owner: str, of_method: bool) -> list[Declaration]:
        if (owner, of_method) not in self._orders:
            found = list(self.order(owner, False)) if of_method else self._interfaces_first(owner)
            if of_method:
                found[1:] = sorted(found[1:], key=lambda one: one.access & INTERFACE)
            self._orders[owner, of_method] = found
        return self._orders[owner, of_method]

    def declaring(self, reference: Symbol) -> Declaration | None:
        owner, signature, of_method = reference.owner, reference[1:], reference.descriptor[0] == "("
        for declared in self.order(owner, of_method):
            access = (declared.methods if of_method else declared.fields).get(signature)
            if access is not None and is_found_from(owner, declared, access, of_method):
                return declared
        return None

    def _interfaces_first(self, owner: str) -> list[Declaration]:
        found: dict[str, Declaration] = {}
        waiting = [owner]
        while waiting:
            name = waiting.pop()
            if name not in found and (declared := self.declaration(name)):
                found[name] = declared
                if declared.superclass:
                    waiting.append(declared.superclass)
                waiting += reversed(declared.interfaces)
        return list(found.values())


def declares(declared: Declaration | None, member: Symbol) -> bool:
    return declared is not None and (member[1:] in declared.methods or member[1:] in declared.fields)


def is_found_from(owner: str, declared: Declaration, access: int, of_method: bool) -> bool:
    """Subtypes do not see the static and private methods of an interface."""
    return not (
        of_method and access & (PRIVATE | STATIC) and declared.is_interface and declared.name != owner
    )
