"""Every edge that the code could have, each with what it takes to be real."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from jarlab.analysis.arrays import Numbers, Relation, marked, pack, unpack
from jarlab.analysis.catalog import late_problems
from jarlab.analysis.dispatch import Dispatch
from jarlab.analysis.reach import implicit
from jarlab.analysis.reach.calls import Calls
from jarlab.analysis.reach.linking import linker
from jarlab.analysis.reach.parts import Names, Sites, picked, stacked
from jarlab.analysis.reach.remembering import remembered
from jarlab.analysis.reach.rules import Call, Create, Effect, Implement, Initialise, Rules
from jarlab.formats.access import ABSTRACT, PRIVATE, STATIC
from jarlab.formats.collector import collector_paused
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task
from jarlab.symbols import Symbol

MISSING_SUPERTYPES = "missing supertypes"
Overrides = list[tuple[int, Numbers]]
"""Methods, each with the groups that create its receivers."""


class Link(NamedTuple):
    """An edge that a rule adds. With `receivers`, one of those groups must be reached as well."""

    method: int
    via: int
    offset: int
    line: int
    receivers: Numbers | None = None


class Additions(NamedTuple):
    """Some effects of one method, in numbers."""

    links: list[Link]
    sites: list[tuple[int, int, int]]
    """Group, offset and line."""
    targets: list[tuple[int, int, int]]
    """Group, method and via."""


def program(snapshot: Snapshot) -> Program:
    def build() -> Program:
        with Task("Resolving calls") as task, collector_paused():
            return Program(snapshot, task)

    return snapshot.cached("program", build)


class Program:
    """The groups are those of calls, then one for each class's creation, then one for its initialisation."""

    def __init__(self, snapshot: Snapshot, task: Task) -> None:
        self.snapshot = snapshot
        task.advance(0)
        self.linker = links = linker(snapshot)
        if links.is_missing[links.lineage.values[: links.lineage.bounds[len(snapshot.facts.classes)]]].any():
            late_problems(snapshot).add(MISSING_SUPERTYPES)
        self.names = Names(snapshot.facts, links)
        task.advance(0)
        self._calls = calls = Calls(snapshot, links, self.names)
        task.advance(0)
        self._dispatch = Dispatch(snapshot)
        self._overrides: dict[Symbol, Overrides] = {}
        self._declarations = np.bincount(links.signature[:-1], minlength=len(links.signatures))
        self._additions: dict[tuple[Rules, int], Additions] = {}
        self.creations, self._initialisations, self.groups = (
            calls.count + n * len(links.names) for n in range(3)
        )

        resolved = calls.resolved[calls.sites.group]
        by_owner = calls.sites._replace(group=links.owner[resolved])
        constructs = calls.is_indirect[calls.sites.group] & (resolved >= 0)
        constructs[constructs] = links.is_constructor[links.signature[resolved[constructs]]]
        lambdas = picked(calls.sites, calls.lambda_sites)._replace(group=calls.lambdas[0])
        made = stacked([implicit.creation_sites(snapshot, links), picked(by_owner, constructs), lambdas])
        made = picked(made, links.is_own[made.group])
        initialisers = implicit.initialisers(links, self.names)
        static = picked(by_owner, links.flags[resolved] & STATIC != 0)
        uses = stacked([made, static, implicit.static_field_sites(snapshot, links)])
        uses = implicit.first_uses(links, uses, initialisers)
        self.sites: Sites = stacked(
            [
                calls.sites,
                made._replace(group=made.group + self.creations),
                uses._replace(group=uses.group + self._initialisations),
            ]
        )
        self.sites = picked(self.sites, self.sites.caller >= 0)
        task.advance(0)
        callbacks = implicit.callbacks(snapshot, links, self.names)
        self.targets = stacked(
            [
                calls.targets,
                callbacks._replace(group=callbacks.group + self.creations),
                initialisers._replace(group=initialisers.group + self._initialisations),
            ]
        )
        self.needs_receiver = np.zeros(len(self.targets.group), np.bool_)
        self.needs_receiver[: len(calls.needs_receiver)] = calls.needs_receiver
        self.by_lambdas = calls.by_lambdas()
        self._initialisers = Relation.of(len(links.names), initialisers.group, initialisers.method)

    @cached_property
    def groups_of_method(self) -> Relation:
        return Relation.of(self.linker.listed_methods, self.sites.caller, self.sites.group)

    @cached_property
    def targets_of_group(self) -> Relation:
        return Relation.of(self.groups, self.targets.group, np.arange(len(self.targets.group)))

    @cached_property
    def targets_of_receiver(self) -> Relation:
        """By the group of the receiver's creation."""
        rows, receivers = self._calls.needs
        return Relation.of(self.groups, receivers + self.creations, rows)

    def additions(self, rules: Rules, methods: list[int], task: Task) -> list[Additions]:
        effects = {}
        for method in methods:
            if (rules, method) not in self._additions:
                effects[method] = list(rules.effects(self.names.symbol(method)))
                task.advance(0)
        self._find_overrides(chain.from_iterable(effects.values()))
        for method, found in effects.items():
            self._additions[rules, method] = self._numbered(found)
        return [self._additions[rules, method] for method in methods]

    def numbered(self, effects: Iterable[Effect]) -> Additions:
        effects = list(effects)
        self._find_overrides(effects)
        return self._numbered(effects)

    def _numbered(self, effects: Iterable[Effect]) -> Additions:
        found = Additions([], [], [])
        for effect in dict.fromkeys(effects):
            match effect:
                case Call():
                    self._call(effect, found)
                case Create(name, offset, line):
                    self._create(name, offset, line, found)
                case Initialise():
                    self._initialise(effect, found)
                case Implement():
                    self._implement(effect, found)
        return found

    @remembered
    def _resolve(self, named: Symbol) -> tuple[int, int]:
        """The method's number, and its flags."""
        number = self.linker.method(named)
        if number >= 0:
            return number, self.linker.flags.item(number)
        resolved = self._dispatch.resolve(named) or named
        return self.names.add(resolved), self._dispatch.access(resolved)

    def _call(self, call: Call, found: Additions) -> None:
        callee, word, offset, line, is_virtual, if_created = call
        (method, flags), via = self._resolve(callee), self.names.via(word)
        if not if_created:
            found.links.append(Link(method, via, offset, line))
        elif (owner := self.linker.numbers.get(callee.owner)) is not None:
            found.links.append(Link(method, via, offset, line, self._creating(owner)))
        if callee.name == "<init>":
            self._create(callee.owner, offset, line, found)
        elif flags & STATIC and not if_created:
            self._initialise(Initialise(self.names.symbol(method).owner, "initializer", offset, line), found)
        elif is_virtual:
            for override, receivers in self._overrides[callee]:
                found.links.append(Link(override, via, offset, line, receivers))

    @remembered
    def _creating(self, owner: int) -> Numbers:
        return self.linker.below.one(owner) + self.creations

    def _find_overrides(self, effects: Iterable[Effect]) -> None:
        """For all the virtual calls at once: a lookup costs about as much for a thousand as for one."""
        links, asked = self.linker, []
        callees = (one.callee for one in effects if isinstance(one, Call) and one.virtual)
        found: dict[Symbol, Overrides] = {one: [] for one in callees if one not in self._overrides}
        for callee, overrides in found.items():
            method, flags = self._resolve(callee)
            owner, signature = links.numbers.get(callee.owner), links.signature_numbers.get(callee[1:])
            if owner is None or signature is None or flags & (PRIVATE | STATIC) or callee.name == "<init>":
                continue
            is_known = method < len(links.owner) - 1
            if self._declarations[signature] > 1 or not is_known:
                asked.append((overrides, (owner, signature, method if is_known else -1)))
        if asked:
            owners, signatures, methods = np.array([numbers for _, numbers in asked]).T
            # Only a class that declares it anew, or an interface's implementer, can run another method.
            rows, family = links.below.join(owners)
            declared = links.declared(family, signatures[rows])
            is_open = marked(len(owners), rows[(declared >= 0) & (declared != methods[rows])])
            open_ = np.flatnonzero(is_open | links.is_interface[owners])
            rows, receivers, selected = self._calls.selections(
                owners[open_], signatures[open_], methods[open_]
            )
            differs = selected != methods[open_[rows]]
            keys, which = np.unique(pack(open_[rows], selected)[differs], return_inverse=True)
            creating = Relation.of(len(keys), which, receivers[differs] + self.creations)
            for at, (row, override) in enumerate(zip(*(one.tolist() for one in unpack(keys)), strict=True)):
                asked[row][0].append((override, creating.one(at)))
        self._overrides.update(found)

    def _create(self, name: str, offset: int, line: int, found: Additions) -> None:
        number = self.linker.numbers.get(name, -1)
        if self.linker.is_own[number]:
            found.sites.extend(
                (first + number, offset, line) for first in (self.creations, self._initialisations)
            )

    def _initialise(self, effect: Initialise, found: Additions) -> None:
        if (number := self.linker.numbers.get(effect.class_name)) is not None:
            via = self.names.via(effect.via)
            methods = self._initialisers.one(number).tolist()
            found.links.extend(Link(method, via, effect.offset, effect.line) for method in methods)

    def _implement(self, effect: Implement, found: Additions) -> None:
        links, via, (method, _) = self.linker, self.names.via(effect.via), self._resolve(effect.target)
        self._create(effect.interface, -1, -1, found)
        found.links.append(Link(method, via, -1, -1))
        if (interface := links.numbers.get(effect.interface)) is not None:
            declared = np.isin(links.owner, links.lineage.one(interface)) & (links.flags & ABSTRACT != 0)
            signatures = np.unique(links.signature[declared])
            _, groups = self._calls.calling(np.full(len(signatures), interface), signatures)
            found.targets.extend((group, method, via) for group in groups.tolist())
