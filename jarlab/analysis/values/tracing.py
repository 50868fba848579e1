"""Follows a value beyond its method: to the callers, the writers of a field, and what a callee returns.

Unlike a flow this takes the listed code to be all there is, and mixes the ways through different methods. So
it tells what may arrive, for edges and findings, and `arguments` does not use it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.values import strings
from jarlab.analysis.values.domain import (
    RECEIVER,
    UNKNOWN,
    Array,
    Builder,
    ClassLiteral,
    FromField,
    ItemOf,
    Parameter,
    Partial,
    Returned,
    Value,
    either,
    options,
    untested,
)
from jarlab.analysis.values.machine import Call
from jarlab.analysis.values.program import program
from jarlab.analysis.values.sites import Rows, Site, Sites, call_sites, field_sites
from jarlab.analysis.values.steps import signature
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

_MOST_SITES = 8
_MOST_ROWS = 5_000
_DEEPEST = 16
_MOST_STEPS_OUT = 2
_DEEPEST_CALL = 2
_MOST_COMBINATIONS = 64
_FOLDED = {
    *("valueOf", "concat", "format", "toString", "intern", "trim", "substring", "replace", "stringPlus"),
    *("toUpperCase", "toLowerCase", "toCharArray", "getBytes", "decode", "getName", "requireNonNull"),
}
# Each gives its last argument where the setting is absent.
_WITH_DEFAULT = {
    ("java.lang.System", "getProperty"),
    ("java.util.Properties", "getProperty"),
    ("java.util.Map", "getOrDefault"),
    ("android.content.SharedPreferences", "getString"),
}


class Frame(NamedTuple):
    method: Symbol
    entered: tuple[Frame, Call] | None = None
    """The call by which the trace came in, if it did. Parameters then have that call's arguments."""


class Trace:
    """One question. It reads a bounded number of methods, and answers `UNKNOWN` for what lies beyond."""

    _MOST_METHODS = 12
    _MOST_ANSWERS = 200

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.program, self.hierarchy = snapshot, program(snapshot), hierarchy(snapshot)
        self._methods: set[Symbol] = set()
        self._answers: dict[tuple[tuple[object, ...], Value], set[Value]] = {}
        self._depth = self._steps_out = 0

    def argument(self, site: Site, position: int) -> set[Value]:
        call = self.program.flow(site.method).calls.get(site.offset)
        return self.passed(Frame(site.method), call, position) if call else {UNKNOWN}

    def passed(self, frame: Frame, call: Call, position: int) -> set[Value]:
        return self.values(frame, call.at(position))

    def values(self, frame: Frame, values: Iterable[Value]) -> set[Value]:
        """No choice, parameter, field or result is left among them. Empty where there is only a circle."""
        found: set[Value] = set()
        # In a fixed order, so that the same methods are read before the bound is met.
        for value in sorted({untested(one) for each in values for one in options(each)}, key=repr):
            if isinstance(value, int | str | ClassLiteral) or value is UNKNOWN:
                found.add(value)
                continue
            key = _identity(frame), value
            if key not in self._answers:
                self._answers[key] = set()
                self._depth += 1
                # Each way into a method is a question of its own, and recursion has no end of them.
                is_near = self._depth < _DEEPEST and len(self._answers) < self._MOST_ANSWERS
                self._answers[key] = self._expand(frame, value) if is_near else {UNKNOWN}
                self._depth -= 1
            found |= self._answers[key]
        return found

    def returned(self, frame: Frame, offset: int, call: Call) -> set[Value]:
        """What a call gives. A subclass adds what it knows of the platform's methods."""
        callee = call.callee.method
        if callee[:2] in _WITH_DEFAULT:
            return {UNKNOWN} | self.passed(frame, call, 1)
        if callee.owner in strings.FOLDED_OWNERS and callee.name in _FOLDED:
            if call.callee.has_receiver and "Base64" not in callee.owner:
                receivers = self.passed(frame, call, RECEIVER)
                if receivers <= {UNKNOWN, 0}:
                    return {UNKNOWN}
            count = len(next(iter(call.arrivals))) - call.callee.has_receiver
            columns = [self.passed(frame, call, at) for at in range(-call.callee.has_receiver, count)]
            return self.combined(columns, lambda *values: strings.result_of(callee, offset, *values))
        if len(_identity(frame)) > 2 * _DEEPEST_CALL:
            return {UNKNOWN}
        chain = self.hierarchy.chain(callee.owner)
        owner = next((one.name for one in chain if callee[1:] in one.methods), None)
        target = callee._replace(owner=owner or "")
        if not owner or not self.hierarchy.is_own(owner) or not self._may_read([target]):
            return {UNKNOWN}
        found = self.values(Frame(target, (frame, call)), self.program.flow(target).returns or [UNKNOWN])
        subtypes = self.hierarchy.subtypes(callee.owner) if call.callee.has_receiver else []
        overrides = (self.hierarchy.declaration(name) for name in subtypes)
        return found | {UNKNOWN} if any(one and callee[1:] in one.methods for one in overrides) else found

    @staticmethod
    def combined(columns: list[set[Value]], function: Callable[..., Value]) -> set[Value]:
        ordered = [sorted(column, key=repr) for column in columns]
        rows = list(islice(product(*ordered), _MOST_COMBINATIONS + 1))
        found = {one for row in rows for one in options(function(*row))}
        return found | {UNKNOWN} if len(rows) > _MOST_COMBINATIONS else found

    def _expand(self, frame: Frame, value: Value) -> set[Value]:
        match value:
            case Parameter(position) if frame.entered:
                return self.passed(*frame.entered, position)
            case Parameter(position):
                return {UNKNOWN} if position == RECEIVER else self._from_callers(frame.method, position)
            case FromField(field) if self.hierarchy.is_own(field.owner):
                return self._from_writers(field)
            case Returned(offset):
                return self.returned(frame, offset, self.program.flow(frame.method).calls[offset])
            case ItemOf(origin):
                arrays = [one for one in self.values(frame, [origin]) if one != 0]
                held = (one.items if isinstance(one, Array) else [UNKNOWN] for one in arrays)
                return {one for items in held for item in items for one in options(item)}
            case Partial(parts):
                columns = [self.values(frame, [part]) - {0} or {UNKNOWN} for part in parts]
                return self.combined(columns, lambda *texts: strings.joined(map(_as_part, texts)))
            case Array(_, _, items) if not all(isinstance(item, int | str) for item in items):
                traced = (self.values(frame, [item]) for item in items)
                return {replace(value, items=tuple(map(either, traced)))}
            case Builder():
                return {UNKNOWN}
        return {value}

    def _from_callers(self, method: Symbol, position: int) -> set[Value]:
        # A reflected member is judged where it is looked up.
        is_member = signature(method.descriptor)[0][position].startswith("Ljava/lang/reflect/")
        if is_member or self._steps_out >= _MOST_STEPS_OUT:
            return {UNKNOWN}
        sites = call_sites(self.snapshot)
        found, values = self._to_read(sites, sites.of(method))
        self._steps_out += 1
        values.update(value for site in found for value in self.argument(site, position))
        self._steps_out -= 1
        return values

    def _from_writers(self, field: Symbol) -> set[Value]:
        sites = field_sites(self.snapshot)
        found, values = self._to_read(sites, sites.writes(sites.of(field)))
        for site in found:
            written = self.program.flow(site.method).writes.get(site.offset, [UNKNOWN])
            values |= self.values(Frame(site.method), written)
        return values

    def _to_read(self, sites: Sites, rows: Rows) -> tuple[list[Site], set[Value]]:
        """The sites to follow, and `UNKNOWN` unless they are all."""
        found = sites.at(self.promising(sites, rows)) if len(rows) <= _MOST_SITES else []
        found = found if self._may_read(site.method for site in found) else []
        return found, set() if found and len(found) == len(rows) else {UNKNOWN}

    def promising(self, sites: Sites, rows: Rows) -> Rows:
        """Those whose method is worth reading for this kind of question."""
        return rows

    def _may_read(self, methods: Iterable[Symbol]) -> bool:
        wanted = self._methods.union(methods)
        if len(wanted) <= self._MOST_METHODS:
            self._methods = wanted
        return len(wanted) <= self._MOST_METHODS


class WideTrace(Trace):
    """For the few questions of findings, where a value that is missed is a finding that is missed.

    It reads more, and of more sites than it may read it follows the first.
    """

    _MOST_METHODS = 200
    _MOST_ANSWERS = 2_000

    def _to_read(self, sites: Sites, rows: Rows) -> tuple[list[Site], set[Value]]:
        found = sites.at(rows[:_MOST_ROWS])
        if len(rows) > _MOST_SITES:
            # Of a crowd that calls `Function.apply` or `Map.put`, hardly any means this implementation.
            found = [site for site in found if self.hierarchy.is_own(site.target.owner)]
        found = [site for site in found if self._may_read([site.method])]
        return found, set() if found and len(found) == len(rows) else {UNKNOWN}


def _identity(frame: Frame) -> tuple[object, ...]:
    if frame.entered is None:
        return (frame.method,)
    return frame.method, id(frame.entered[1]), *_identity(frame.entered[0])


def _as_part(value: Value) -> Value:
    return value if isinstance(value, str | Partial) else UNKNOWN
