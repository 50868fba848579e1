"""What an edit does, as data. Every key is spelled in the archive's own, original names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from jarlab.symbols import Symbol


class Variable(NamedTuple):
    """What lies in a method's `slot` (a register, in DEX) from the offset `start` on.

    A parameter starts at 0, and its slot counts as in a class file. -1 means the whole method.
    """

    method: Symbol
    slot: int
    start: int


class Change(NamedTuple):
    """An empty value takes a key back to what the archive holds.

    The sum of a history is a change too, in which no value is empty.
    """

    classes: Mapping[str, str] = {}
    members: Mapping[Symbol, str] = {}
    """By declaration: each method of an override family stands here."""
    variables: Mapping[Variable, str] = {}
    comments: Mapping[Symbol, str] = {}
    patches: Mapping[str, bytes] = {}
    """Whole class files, in original names, so that they hold whatever is renamed before or after."""
    line_tables: Mapping[str, str] = {}
    """What `formats.mappings.line_tables` gave, for stack traces."""

    def __bool__(self) -> bool:
        return any(self)

    def parts(self) -> dict[str, Mapping[Any, Any]]:
        return self._asdict()

    def then(self, *later: Change) -> Change:
        """This sum with more added. A part that they leave alone is shared."""
        parts = self.parts()
        for part, values in parts.items():
            if additions := [found for change in later if (found := getattr(change, part))]:
                parts[part] = merged = dict(values)
                for addition in additions:
                    merged.update(addition)
                    for key in [key for key, value in addition.items() if not value]:
                        del merged[key]
        return Change(**parts)

    def inverse(self, earlier: Sequence[Change]) -> Change:
        """The change that takes this one back, where it came after those."""
        parts: dict[str, Any] = {}
        for part, values in self.parts().items():
            parts[part] = before = dict.fromkeys(values, b"" if part == "patches" else "")
            for change in earlier if values else ():
                found = getattr(change, part)
                before.update({key: found[key] for key in found.keys() & values.keys()})
        return Change(**parts)

    def overlaps(self, other: Change) -> bool:
        return any(
            not values.keys().isdisjoint(getattr(other, part)) for part, values in self.parts().items()
        )

    def beyond(self, state: Change) -> Change:
        """Without what the sum `state` holds already."""
        parts = {}
        for part, values in self.parts().items():
            held = getattr(state, part)
            parts[part] = {key: new for key, new in values.items() if (new or None) != held.get(key)}
        return Change(**parts)
