"""Finding a method's parameters and locals by what someone typed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple

from jarlab.editing.change import Variable
from jarlab.editing.errors import RenameRefused
from jarlab.editing.snapshot import edited
from jarlab.errors import InvalidParams, MemberNotFound
from jarlab.formats.access import STATIC
from jarlab.formats.classfile import ClassFile
from jarlab.formats.mutf8 import shown
from jarlab.formats.slots import parameter_slots
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

# What outlines and Vineflower call a variable that the class file does not name.
_MADE_UP = re.compile(r"(arg|var)([0-9]{1,5})")
_WHOLE_METHOD = range(1 << 16)

UsesOfLocal = Callable[[Snapshot, Symbol, str], list[tuple[int, int]]]
"""The slot and the offsets of the local that a method's decompiled text calls by that name."""


class _Known(NamedTuple):
    name: str
    scope: range


class MethodVariables:
    def __init__(self, snapshot: Snapshot, method: Symbol, uses_of_local: UsesOfLocal) -> None:
        declared = snapshot.declaration(method.owner)
        if method.kind != "method" or declared is None:
            raise InvalidParams(f"{method} is not a method, so it has no variables.")
        self._snapshot, self._method, self._uses_of_local = snapshot, method, uses_of_local
        self._is_static = bool(declared.methods[method[1:]] & STATIC)
        self._parameters = list(parameter_slots(method.descriptor, static=self._is_static))
        self._stores: dict[int, list[range]] = defaultdict(list)
        """By slot, the bytes of each instruction that stores to it."""
        self._slots: dict[int, int] = {}
        """By the offset of each instruction that uses one."""
        self._known: dict[Variable, _Known] = {}
        view = edited(snapshot)
        given = view.names.variables_of(view.original(method))
        if data := snapshot.find_class_bytes(method.owner):
            self._read(ClassFile(data))
        # A name that was given keeps the key that it was given under.
        for slot, start, name in given:
            same = [key for key, known in self._known.items() if (key.slot, known.name) == (slot, name)]
            scopes = [self._known.pop(key).scope for key in same] or [_WHOLE_METHOD]
            scope = range(min(one.start for one in scopes), max(one.stop for one in scopes))
            self._known[Variable(method, slot, start)] = _Known(name, scope)

    def find(self, variable: int | str) -> list[Variable]:
        """A parameter's position, or a name. Locals of one name in several scopes are all meant."""
        if isinstance(variable, str):
            if found := [key for key, known in self._known.items() if known.name == variable]:
                return found
            made_up = _MADE_UP.fullmatch(variable)
            if made_up and made_up[1] == "var":
                if found := self._first_in_slot(int(made_up[2])) or self._later_in_slot(variable):
                    return found
            elif made_up or (variable.isascii() and variable.isdigit() and len(variable) < 6):
                return self.find(int(variable.removeprefix("arg")))
        elif 0 <= variable < len(self._parameters):
            return [Variable(self._method, self._parameters[variable], 0)]
        names = sorted({known.name for known in self._known.values()})
        raise MemberNotFound(
            f"{self._method} has no variable {variable!r}.",
            f"Parameters count from 0, and it has {len(self._parameters)}. "
            + (f"Its names are {', '.join(names)}. " if names else "")
            + "Other locals go by the names that Vineflower shows, such as var3.",
        )

    def check(self, renamed: Mapping[Variable, str]) -> None:
        after = self._known | {
            key: _Known(name, self._known.get(key, _Known("", _WHOLE_METHOD)).scope)
            for key, name in renamed.items()
        }
        for key in renamed:
            name, scope = after[key]
            for other, (other_name, other_scope) in after.items():
                overlap = scope.start < other_scope.stop and other_scope.start < scope.stop
                if name == other_name and key.slot != other.slot and overlap:
                    raise RenameRefused(
                        f"Another variable of {self._method} is called {name} in the same scope.",
                        "Choose another name, or rename both in one step.",
                    )

    def _first_in_slot(self, slot: int) -> list[Variable]:
        if slot in self._parameters:
            return [Variable(self._method, slot, 0)]
        if slot not in self._stores:
            return []
        second = self._stores[slot][1].stop if self._stores[slot][1:] else _WHOLE_METHOD.stop
        keys = [key for key in self._known if key.slot == slot and key.start < second]
        return keys or [Variable(self._method, slot, self._stores[slot][0].stop)]

    def _later_in_slot(self, name: str) -> list[Variable]:
        """Vineflower numbers those on from the last slot, in an order that only it knows."""
        uses = self._uses_of_local(self._snapshot, self._method, name) if self._stores else []
        for offset, claimed in sorted((offset, slot) for slot, offset in uses):
            slot = self._slots.get(offset, -1)
            stores = [store for store in self._stores.get(slot, ()) if store.start <= offset]
            # It gives a caught exception a slot of its own, and a loop's variable the offsets of its counter.
            if stores and (claimed == slot or claimed not in self._slots.values()):
                return [Variable(self._method, slot, stores[-1].stop)]
        return []

    def _read(self, parsed: ClassFile) -> None:
        method = next(
            one for one in parsed.methods if (shown(one.name), shown(one.descriptor)) == self._method[1:]
        )
        if len(method.parameters) == len(self._parameters):
            for slot, (name, _) in zip(self._parameters, method.parameters, strict=True):
                if name:
                    self._known[Variable(self._method, slot, 0)] = _Known(shown(name), _WHOLE_METHOD)
        if method.body:
            for one, following in pairwise(method.body.instructions()):
                if one.slot is not None:
                    self._slots[one.offset] = one.slot
                    if one.opcode.name[1:6] == "store":
                        self._stores[one.slot].append(range(one.offset, following.offset))
            for local in method.body.local_variables:
                if local.slot or self._is_static:
                    scope = range(local.start, local.end)
                    self._known[Variable(self._method, local.slot, local.start)] = _Known(
                        shown(local.name), scope
                    )
