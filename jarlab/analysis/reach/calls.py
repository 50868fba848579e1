"""The sites and targets of invoke instructions, lambdas and method handles."""

from __future__ import annotations

import numpy as np

from jarlab.analysis.arrays import Numbers, Relation, distinct, marked, pack, position, unpack
from jarlab.analysis.dispatch import OBJECT, POLYMORPHIC_OWNERS, Dispatch
from jarlab.analysis.reach.linking import Linker
from jarlab.analysis.reach.parts import Names, Sites, Targets
from jarlab.formats.access import ABSTRACT, BRIDGE, FINAL, PRIVATE, PROTECTED, PUBLIC, STATIC
from jarlab.formats.scan import kinds
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, package_of

# Every edge of a site in any style but the first has the style for its `via`.
_STYLES = ("", "bridge", "lambda", "handle", "bootstrap")
_PLAIN, _BRIDGE, _LAMBDA, _HANDLE, _BOOTSTRAP = range(len(_STYLES))


class Calls:
    def __init__(self, snapshot: Snapshot, linker: Linker, names: Names) -> None:
        self._facts, self._linker, self._names = snapshot.facts, linker, names
        self._dispatch = Dispatch(snapshot)
        self._group_sites()
        self.resolved = linker.resolve(self._owner, self._signature)
        """For each group."""
        self._find_targets()

    def by_lambdas(self) -> tuple[Targets, Numbers]:
        """What interface calls run where the receiver is a lambda, with the group that makes that lambda."""
        interfaces, signatures, makers = self.lambdas
        rows, groups = self.calling(interfaces, signatures)
        groups, makers = unpack(distinct(pack(groups, makers[rows])))
        rows, methods = Relation.of(self.count, self.targets.group, self.targets.method).join(makers)
        via = np.full(len(rows), self._names.via("functional"))
        return Targets(groups[rows], methods, via), makers[rows]

    def calling(self, interfaces: Numbers, signatures: Numbers) -> tuple[Numbers, Numbers]:
        """Each position with each group that calls that method, through the interface or one above it."""
        rows, supertypes = self._linker.lineage.join(interfaces)
        at = position(self._virtual_keys, pack(supertypes, signatures[rows]))
        return rows[at >= 0], self._virtual_groups[at[at >= 0]]

    def _group_sites(self) -> None:
        facts, linker = self._facts, self._linker
        handles = facts.tables["handles"]
        implemented, constants = (
            handles[(handles["kind"] == kinds.CALL_LAMBDA) == is_it] for is_it in (True, False)
        )
        count = len(facts.tables["calls"])
        member, callee, kind, offset, line = (
            np.append(facts.tables["calls"][name], constants[name])
            for name in ("caller", "callee", "kind", "offset", "line")
        )
        caller = linker.method_of_member[member]
        style = np.zeros(len(kind), np.int32)
        in_bridge = np.flatnonzero(linker.flags[caller] & BRIDGE)
        name = facts.members["name"]
        style[in_bridge[name[member[in_bridge]] == name[callee[in_bridge]]]] = _BRIDGE
        style[kind >= kinds.CALL_LAMBDA] = _LAMBDA
        style[kind == kinds.CALL_DYNAMIC] = _BOOTSTRAP
        style[count:] = _HANDLE
        dispatch = kind % kinds.CALL_LAMBDA
        virtual = (dispatch == kinds.CALL_VIRTUAL) | (dispatch == kinds.CALL_INTERFACE)
        owners, signatures = linker.class_of_text[facts.members["owner"]], linker.signature_of_member
        # JVMS 6.5, invokespecial: a call to super starts at the direct superclass, whichever it names.
        rows = np.flatnonzero((kind == kinds.CALL_SPECIAL) & ~linker.is_constructor[signatures[callee]])
        named, own = owners[callee[rows]], linker.owner[caller[rows]]
        above = linker.superclass[own]
        skips = (
            (named != own)
            & (named != above)
            & (above >= 0)
            & ~(linker.is_interface | linker.is_missing)[named]
        )
        owners, signatures = (
            np.append(owners, above[skips]),
            np.append(signatures, signatures[callee[rows[skips]]]),
        )
        callee[rows[skips]] = np.arange(len(facts.members), len(owners))

        ways = 2 * len(_STYLES)
        keys = callee.astype(np.int64) * ways + 2 * style + virtual
        used = marked(len(owners) * ways, keys)
        self.sites = Sites(caller, np.cumsum(used, dtype=np.int32)[keys] - 1, offset, line)
        reference, way = np.divmod(np.flatnonzero(used), ways)
        self.count = len(reference)
        self._owner, self._signature = owners[reference], signatures[reference]
        self._style, self._is_virtual = way // 2, way % 2 == 1
        self.is_indirect = (self._style == _LAMBDA) | (self._style == _HANDLE)
        plain = np.flatnonzero(self._is_virtual & (self._style == _PLAIN))
        keys = pack(self._owner[plain], self._signature[plain])
        self._virtual_keys, self._virtual_groups = np.sort(keys), plain[np.argsort(keys)]

        rows = np.flatnonzero(style == _LAMBDA)
        rows = rows[np.argsort(pack(member[rows], offset[rows]))]
        at = position(pack(member[rows], offset[rows]), pack(implemented["caller"], implemented["offset"]))
        self.lambda_sites, methods = rows[at[at >= 0]], implemented["callee"][at >= 0]
        self.lambdas = owners[methods], signatures[methods], self.sites.group[self.lambda_sites]
        """For each of `lambda_sites`, the interface and signature that it implements, and its group."""

    def _find_targets(self) -> None:
        linker, via, resolved = self._linker, self._names.via, self.resolved
        first = resolved.copy()
        reason = np.where(linker.owner[resolved] == self._owner, via("direct"), via("inherited"))
        reason[linker.is_default[resolved]] = via("default")
        reason[linker.flags[resolved] & ABSTRACT != 0] = via("declared")
        for lost in np.flatnonzero(resolved < 0).tolist():
            named = Symbol(linker.names[self._owner[lost]], *linker.signatures[self._signature[lost]])
            found = self._dispatch.resolve(named) if named.owner in POLYMORPHIC_OWNERS else None
            first[lost], reason[lost] = (
                self._names.add(found or named),
                via("direct" if found else "unresolved"),
            )

        open_ = np.flatnonzero(self._is_virtual & (linker.flags[resolved] & (PRIVATE | STATIC) == 0))
        rows, receivers, selected = self.selections(
            self._owner[open_], self._signature[open_], resolved[open_]
        )
        groups = open_[rows]
        keys = pack(groups, selected)
        overrides = distinct(keys[selected != resolved[groups]])
        group, method = unpack(overrides)
        group = np.append(np.arange(self.count), group)
        reason = np.append(reason, np.where(linker.is_default[method], via("default"), via("override")))
        styled = np.array([-1, *map(via, _STYLES[1:])])[self._style[group]]
        self.targets = Targets(group, np.append(first, method), np.where(styled >= 0, styled, reason))
        self.needs = (
            np.where(selected == resolved[groups], groups, self.count + position(overrides, keys)),
            receivers,
        )
        """Rows of `targets`, each with a class whose instances run it."""

        # A method that overrides none and that none overrides is taken to run wherever it is called. Its
        # receiver may come from a library, or from reflection that no rule follows.
        open_ = open_[
            linker.is_own[linker.owner[resolved[open_]]] & (linker.flags[resolved[open_]] & ABSTRACT == 0)
        ]
        rows, supertypes = linker.lineage.join(linker.owner[resolved[open_]])
        namesakes = rows[linker.declared(supertypes, self._signature[open_][rows]) >= 0]
        is_overridden = marked(self.count, group[self.count :])
        self.needs_receiver = np.arange(len(group)) >= self.count
        self.needs_receiver[open_] = (np.bincount(namesakes, minlength=len(open_)) > 1) | is_overridden[open_]

    def selections(
        self, owners: Numbers, signatures: Numbers, resolved: Numbers
    ) -> tuple[Numbers, Numbers, Numbers]:
        """For virtual calls: each position, with each listed receiver and the method that then runs."""
        linker = self._linker
        rows, receivers = linker.below.join(owners)
        selected = resolved[rows]
        flags = linker.flags[selected]
        open_ = np.flatnonzero(flags & FINAL == 0)
        # In the order of the receivers, the lookups stay in the processor's cache.
        open_ = unpack(np.sort(pack(receivers[open_], open_)))[1]
        selected[open_] = linker.select(receivers[open_], signatures[rows[open_]])
        differs = (selected != resolved[rows]) & (selected >= 0)
        for at in np.flatnonzero(
            differs & (resolved[rows] >= 0) & (flags & (PUBLIC | PROTECTED) == 0)
        ).tolist():
            declared = linker.symbol(resolved[rows[at]])
            if package_of(linker.names[linker.owner[selected[at]]]) != package_of(declared.owner):
                owner = self._dispatch.select(linker.names[receivers[at]], declared[1:], declared.owner)
                selected[at] = linker.method(declared._replace(owner=owner or ""))
        # One library's overrides of another's methods are left out: the listed classes add nothing there.
        foreign = np.flatnonzero(differs & (selected >= 0) & ~linker.is_own[linker.owner[selected]])
        named = owners[rows[foreign]]
        selected[
            foreign[
                (named == linker.numbers[OBJECT]) | linker.is_subtype(linker.owner[selected[foreign]], named)
            ]
        ] = -1
        return rows[selected >= 0], receivers[selected >= 0], selected[selected >= 0]
