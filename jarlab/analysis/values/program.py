"""The flows of a snapshot's methods, each worked out when first asked for, and its static final fields."""

from __future__ import annotations

import threading
from contextlib import suppress
from functools import cached_property, lru_cache, partial

import numpy as np

from jarlab.analysis import catalog
from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.values.classes import ClassCode, read_class
from jarlab.analysis.values.domain import (
    Boxed,
    ClassLiteral,
    EnumConstant,
    FromField,
    Value,
    either,
    options,
    untested,
)
from jarlab.analysis.values.flow import follow
from jarlab.analysis.values.machine import Flow
from jarlab.analysis.values.strings import BOXES
from jarlab.errors import BadArchive, BadClass, ClassNotFound, LimitExceeded, Unsupported
from jarlab.formats.access import ENUM, FINAL, STATIC
from jarlab.formats.scan import kinds
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

_UNREADABLE = (BadArchive, BadClass, ClassNotFound, LimitExceeded, Unsupported)
_IMMUTABLE = {
    *"ZBCSIJFD",
    *(f"L{name.replace('.', '/')};" for name in BOXES),
    *(f"Ljava/lang/{name};" for name in ("String", "Class", "Object", "CharSequence")),
}
# The JVM itself sets their final fields.
_SET_FROM_OUTSIDE = ("java.lang.System", "java.lang.String", "jdk.internal.misc.UnsafeConstants")
_LONGEST_CHAIN = 24
# How many states stay apart where ways meet.
_EXACT, _QUICK = 64, 6


def program(snapshot: Snapshot) -> Program:
    return snapshot.cached("values", lambda: Program(snapshot))


class Program:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._hierarchy = snapshot, hierarchy(snapshot)
        self._class = lru_cache(256)(partial(read_class, snapshot))
        self._flows: dict[Symbol, Flow] = {}
        self._fields: dict[Symbol, Value] = {}
        self._initialising: list[str] = []
        self._circular: set[str] = set()
        self._lock = threading.RLock()

    def flow(self, method: Symbol) -> Flow:
        """Empty for a method without code, and for one that cannot be followed: `problems` then says why.

        It is kept. Traces read many methods, so fewer ways are told apart than in `exact_flow`.
        """
        with self._lock:
            if method not in self._flows:
                self._flows[method] = self._follow(method, _EXACT if method.name == "<clinit>" else _QUICK)
            return self._flows[method]

    def exact_flow(self, method: Symbol) -> Flow:
        with self._lock:
            return self.flow(method) if method.name == "<clinit>" else self._follow(method, _EXACT)

    def declared(self, field: Symbol) -> tuple[Symbol, int]:
        """The field that a reference means (JVMS 5.4.3.2), and its flags. Those are 0 if it is missing."""
        waiting, seen = [field.owner], set()
        while waiting:
            name = waiting.pop()
            declared = None if name in seen else self._hierarchy.declaration(name)
            seen.add(name)
            if declared and field[1:] in declared.fields:
                return field._replace(owner=name), declared.fields[field[1:]]
            if declared:
                waiting += filter(None, [declared.superclass, *reversed(declared.interfaces)])
        return field, 0

    def _follow(self, method: Symbol, most_states: int) -> Flow:
        is_initialiser = method.name == "<clinit>"
        self._initialising += [method.owner] * is_initialiser
        try:
            code = self._class(method.owner)
            routine = code.routines[method[1:]]() if method[1:] in code.routines else None
            finals = self._own_finals(method.owner, code) if is_initialiser else {}
            return follow(routine, self._read, finals, most_states) if routine else Flow()
        except _UNREADABLE as error:
            if location := self._snapshot.locate(method.owner):
                message = f"The values in {method} are unknown. {error.message}"
                location.archive.container.report(location.name, error.code, message)
                catalog.late_problems(self._snapshot).add(method.id)
            return Flow()
        finally:
            del self._initialising[len(self._initialising) - is_initialiser :]

    def _own_finals(self, owner: str, code: ClassCode) -> dict[Symbol, Value]:
        fields = {Symbol(owner, *key): value for key, value in code.finals.items() if key[1] in _IMMUTABLE}
        return {
            field: 0 if value is None else value
            for field, value in fields.items()
            if field[1:] not in self._written_elsewhere.get(owner, ())
        }

    def _read(self, named: Symbol) -> Value:
        if named not in self._fields:
            field, flags = self.declared(named)
            value = None
            if flags & (STATIC | FINAL) == STATIC | FINAL:
                with suppress(*_UNREADABLE):
                    value = EnumConstant(field) if flags & ENUM else self._final(field)
            self._fields[named] = FromField(field) if value is None else value
        return self._fields[named]

    def _final(self, field: Symbol) -> Value | None:
        owner = field.owner
        if owner in BOXES and field.name == "TYPE":
            return ClassLiteral(BOXES[owner])
        if owner == "java.lang.Boolean" and field.name in ("TRUE", "FALSE"):
            return Boxed("Z", int(field.name == "TRUE"))
        if field.descriptor not in _IMMUTABLE or owner in _SET_FROM_OUTSIDE:
            return None
        if field[1:] in self._written_elsewhere.get(owner, ()):
            return None
        code, initialiser = self._class(owner), Symbol(owner, "<clinit>", "()V")
        # The initialisers of a platform, and of the stubs that stand for one, say nothing of a real device.
        if not self._hierarchy.is_own(owner) or initialiser[1:] not in code.routines:
            return code.finals.get(field[1:])
        if owner in self._initialising:
            # What initialisers read of each other depends on which of them runs first.
            self._circular.update(self._initialising[self._initialising.index(owner) :])
        if owner in self._circular or len(self._initialising) >= _LONGEST_CHAIN:
            return None
        left = self.flow(initialiser).finals.get(field, ())
        values = [untested(one) for value in left for one in options(value)]
        constants = [
            one for one in values if isinstance(one, int | str | ClassLiteral | Boxed | EnumConstant)
        ]
        if not constants or owner in self._circular:
            return None
        return either(constants + [FromField(field)] * (len(constants) < len(values)))

    @cached_property
    def _written_elsewhere(self) -> dict[str, set[tuple[str, str]]]:
        """By class, the static fields that another method than its initialiser writes.

        Before Java 9 the JVM allowed that for final fields too.
        """
        facts = self._snapshot.facts
        rows = facts.tables["field_refs"]
        rows = rows[rows["flags"] == kinds.FIELD_WRITE | kinds.FIELD_STATIC]
        writers, fields = facts.members[rows["member"]], facts.members[rows["field"]]
        is_elsewhere = (writers["name"] != facts.texts.find("<clinit>")) | (
            writers["owner"] != fields["owner"]
        )
        found: dict[str, set[tuple[str, str]]] = {}
        for field in facts.symbols(np.unique(rows["field"][is_elsewhere])):
            found.setdefault(field.owner, set()).add(field[1:])
        return found
