"""Where a client relies on a library in ways that resolving its references does not test."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cached_property

from jarlab.analysis.compare.build import UNREADABLE
from jarlab.analysis.compare.failures import Failure
from jarlab.analysis.compare.linking import Linker
from jarlab.analysis.compare.loading import Fault, element_class
from jarlab.formats.classfile import ClassFile
from jarlab.formats.descriptors import CLASS_IN_DESCRIPTOR
from jarlab.formats.scan import kinds
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

_Site = tuple[Symbol, int, int, int]
"""What is named, how, and the offset and line."""


class Uses:
    def __init__(self, client: Snapshot, leave_out: Container[str]) -> None:
        self._client, self._left_out = client, leave_out

    @cached_property
    def required(self) -> set[str]:
        """The modules that the client requires. Empty for a client on the class path."""
        with suppress(*UNREADABLE):
            location = self._client.locate_by_path("module-info")
            if location and (module := ClassFile(location.read()).module):
                return {one.name for one in module.directives if one.keyword == "requires"}
        return set()

    @cached_property
    def classes(self) -> set[str]:
        """Those that the client's code names."""
        owners = {named.owner for sites in self._sites.values() for named, *_ in sites}
        return set(filter(None, map(element_class, owners)))

    def of_classes(self, names: Container[str]) -> Iterator[Failure]:
        for user, sites in self._sites.items() if names else ():
            for named, _, offset, line in sites:
                if element_class(named.owner) in names:
                    yield Failure(user, Fault("", Symbol(named.owner)), offset, line)

    def static_calls(self, owner: str) -> Iterator[Failure]:
        """Of class files. In DEX a static call is the same for a class and an interface."""
        for user, sites in self._sites.items():
            for named, how, offset, line in sites:
                is_static = named.kind == "method" and how in (kinds.CALL_STATIC, kinds.CALL_LAMBDA)
                if is_static and named.owner == owner and not self._client.locate_dex(user.owner):
                    yield Failure(user, Fault("", named), offset, line)

    def of_lost_supertypes(self, old: Linker, new: Linker) -> Iterator[Failure]:
        """Methods that hold a value of some class, and need one of a supertype that the class has lost.

        Values are not traced from the one place to the other, so such a method may yet run.
        """
        lost: dict[str, set[str]] = {}
        for user, sites in self._sites.items():
            held = {user.owner, *_classes(user.descriptor.partition(")")[0])}
            for named, *_ in sites:
                held.update(_classes(named.descriptor.rpartition(")")[2]), [element_class(named.owner) or ""])
            for name in sorted(held):
                if name not in lost:
                    is_judged = new.declaration(name) and not new.missing(name)
                    gone = old.lineage(name).keys() - new.lineage(name).keys() if is_judged else set()
                    lost[name] = set(filter(new.declaration, gone))
                for needed, offset, line in _needs(user, sites) if lost[name] else ():
                    if needed in lost[name]:
                        detail = f"if it is used as a {needed} here"
                        yield Failure(user, Fault("lost_supertype", Symbol(name), detail), offset, line)

    @cached_property
    def _sites(self) -> dict[Symbol, list[_Site]]:
        """By method of the client. A class's supertypes stand under the class."""
        facts, found = self._client.facts, defaultdict(list)
        symbols: dict[int, Symbol] = {}

        def symbol(member: int) -> Symbol:
            return symbols.get(member) or symbols.setdefault(member, facts.symbol(member))

        for row, name in enumerate(facts.class_names):
            if name in self._left_out:
                continue
            found[Symbol(name)] = [
                (Symbol(one), kinds.USE_EXTENDS, -1, -1) for one in facts.declaration(row).supertypes
            ]
            for member in facts.tables["methods"]["member"][facts.span("methods", row)].tolist():
                found[symbol(member)] = []
            for table in ("calls", "field_refs", "type_refs"):
                for user, used, how, offset, line in facts.tables[table][facts.span(table, row)].tolist():
                    if table != "type_refs":
                        found[symbol(user)].append((symbol(used), how, offset, line))
                    elif kinds.USE_NEW <= how <= kinds.USE_CATCH and user >= 0:
                        found[symbol(user)].append((Symbol(facts.texts[used]), how, offset, line))
        return found


def _classes(descriptor: str) -> list[str]:
    return [name.replace("/", ".") for name in CLASS_IN_DESCRIPTOR.findall(descriptor)]


def _needs(user: Symbol, sites: list[_Site]) -> Iterator[tuple[str, int, int]]:
    """The classes as which the method hands values on, and where."""
    yield from ((name, -1, -1) for name in _classes(user.descriptor.rpartition(")")[2]))
    for named, how, offset, line in sites:
        if named.kind == "class":
            needed = {kinds.USE_CAST: [named.owner], kinds.USE_CATCH: ["java.lang.Throwable"]}.get(how, [])
        elif named.kind == "field":
            needed = _classes(named.descriptor) if how & kinds.FIELD_WRITE else []
            needed += [] if how & kinds.FIELD_STATIC else [named.owner]
        else:
            needed = _classes(named.descriptor.partition(")")[0])
            needed += [named.owner] if how in (kinds.CALL_VIRTUAL, kinds.CALL_INTERFACE) else []
        yield from ((name, offset, line) for name in needed)
