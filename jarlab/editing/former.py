"""The names that classes and members have borne, so that they still resolve."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from functools import cached_property

from jarlab.editing.change import Change
from jarlab.editing.lookup import declares
from jarlab.editing.names import Names
from jarlab.symbols import Symbol


class FormerNames:
    """The resolver's `Former`."""

    def __init__(self, names: Names, steps: Sequence[Change]) -> None:
        self._names, self._steps = names, steps

    @cached_property
    def classes(self) -> dict[str, str]:
        """Of several classes that have borne a name, the last one counts."""
        originals: dict[str, str] = {}
        for step in self._steps:
            originals |= {name: name for name in step.classes if name not in originals}
            originals |= {name or original: original for original, name in step.classes.items()}
        current = set(map(self._names.class_name, originals.values()))
        return {name: self._names.class_name(one) for name, one in originals.items() if name not in current}

    def classes_once_called(self, name: str) -> dict[str, str]:
        """From each class to the name that it gave up, if `name` is that in full or without its package."""
        return {now: old for old, now in self.classes.items() if name in (old, old.rpartition(".")[2])}

    def spellings(self, member: Symbol) -> Iterator[Symbol]:
        original = self._names.original(member)
        given = (step.members[original] for step in self._steps if step.members.get(original))
        for name in dict.fromkeys([original.name, *given]):
            yield member._replace(name=name)
            yield original._replace(name=name)

    def bearers(self, name: str) -> list[Symbol]:
        return self._bearers_of({name})

    @cached_property
    def member_names(self) -> list[str]:
        """Those that the renamed members have borne, now or before."""
        renames = (pair for step in self._steps for pair in step.members.items())
        return list({name: None for member, new in renames for name in (member.name, new) if name})

    def members_once_called(self, names: Container[str]) -> list[tuple[Symbol, Symbol]]:
        """Each spelling in which a member gave up one of the names, and the member as it is now."""
        return [
            (old, now)
            for now in self._bearers_of(names)
            for old in dict.fromkeys(self.spellings(now))
            if old.name != now.name and old.name in names
        ]

    def updated(self, written: str) -> str:
        name, mark, descriptor = written.partition("(" if "(" in written else ":")
        return name + mark + Names(self.classes, {}).descriptor(descriptor)

    def _bearers_of(self, names: Container[str]) -> list[Symbol]:
        renames = (pair for step in self._steps for pair in step.members.items())
        found = dict.fromkeys(member for member, new in renames if member.name in names or new in names)
        return [
            self._names.declared(member)
            for member in found
            if declares(self._names.declare(member.owner), member)
        ]
