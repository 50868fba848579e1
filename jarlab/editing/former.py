"""The names that classes and members have borne, so that they still resolve."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from jarlab.editing.change import Change
from jarlab.symbols import Symbol


class FormerNames:
    def __init__(self, steps: Sequence[Change]) -> None:
        self._steps = steps

    @cached_property
    def classes(self) -> dict[str, str]:
        """Each name with the original name of the last class that bore it."""
        found = {}
        for step in self._steps:
            found.update({name: name for name in step.classes if name not in found})
            found.update({name or original: original for original, name in step.classes.items()})
        return found

    @cached_property
    def members(self) -> dict[Symbol, list[str]]:
        """The names given to each member, by its original."""
        found = defaultdict(list)
        for step in self._steps:
            for member, name in step.members.items():
                found[member].append(name or member.name)
        return dict(found)
