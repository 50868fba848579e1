"""Classes and methods by number, and the JVM's lookups for a million references at a time.

`analysis.dispatch` answers the same questions for one method, with no need to number everything first.
"""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property
from itertools import chain

import numpy as np

from jarlab.analysis.arrays import (
    Flags,
    Numbers,
    Relation,
    distinct,
    marked,
    pack,
    position,
    starts_of_runs,
    unpack,
)
from jarlab.analysis.dispatch import OBJECT
from jarlab.analysis.hierarchy import breadth_first, hierarchy
from jarlab.formats.access import ABSTRACT, INTERFACE, PRIVATE, PUBLIC, STATIC, SYNTHETIC
from jarlab.index.platform import is_android_platform
from jarlab.index.snapshot import Snapshot
from jarlab.progress import check_cancelled
from jarlab.symbols import Symbol

_SELDOM_AS_MANY_SUPERTYPES = 50


def linker(snapshot: Snapshot) -> Linker:
    return snapshot.cached("linker", lambda: Linker(snapshot))


class Linker:
    """The listed classes and methods come first, in the order of the facts. -1 stands for none.

    Of the other classes it knows those that code calls or extends, and of their methods those whose name and
    descriptor some listed class mentions.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._facts = facts = snapshot.facts
        self._hierarchy = hierarchy(snapshot)
        self.listed_methods = len(facts.tables["methods"])
        self._owner_texts = facts.members["owner"]
        self._number_signatures()
        self._number_classes()
        self._number_methods()

    def symbol(self, method: int) -> Symbol:
        return Symbol(self.names[self.owner[method]], *self.signatures[self.signature[method]])

    def method(self, symbol: Symbol) -> int:
        """The one that the class itself declares."""
        owner, signature = self.numbers.get(symbol.owner), self.signature_numbers.get(symbol[1:])
        if owner is None or signature is None:
            return -1
        key, end = owner << 32 | signature, self._first_keys[owner + 1]
        at = bisect_left(self._key_view, key, self._first_keys[owner], end)
        return int(self._methods.item(at)) if at < end and self._key_view[at] == key else -1

    def methods_of(self, row: int) -> list[tuple[Symbol, int]]:
        """Those of a listed class, with their flags."""
        span, name = self._facts.span("methods", row), self.names[row]
        pairs = zip(self.signature[span].tolist(), self.flags[span].tolist(), strict=True)
        return [(Symbol(name, *self.signatures[signature]), flags) for signature, flags in pairs]

    def reference(self, member: int) -> Symbol:
        """As `facts.symbol` for a method, from texts that are decoded already."""
        owner = self.class_of_text.item(self._owner_texts.item(member))
        return Symbol(self.names[owner], *self.signatures[self.signature_of_member.item(member)])

    def declared(self, classes: Numbers, signatures: Numbers) -> Numbers:
        return np.asarray(self._methods[position(self._keys, pack(classes, signatures))])

    def resolve(self, classes: Numbers, signatures: Numbers) -> Numbers:
        """The declarations that references link to (JVMS 5.4.3.3, 5.4.3.4)."""
        found = self.declared(classes, signatures)
        rest = np.flatnonzero((found < 0) & ~self.is_constructor[signatures])
        inherited = self._in_chain(self.superclass[classes[rest]], signatures[rest], 0)
        # An interface has Object's public methods, but not `clone` or `finalize`.
        inherited[self.is_interface[classes[rest]] & (self.flags[inherited] & PUBLIC == 0)] = -1
        found[rest] = inherited
        rest = rest[inherited < 0]
        default, first = self._in_interfaces(classes[rest], signatures[rest])
        found[rest] = np.where(default >= 0, default, first)
        return found

    def select(self, receivers: Numbers, signatures: Numbers) -> Numbers:
        """The methods that run (JVMS 5.4.6), as if none were package-private."""
        found = self._in_chain(receivers, signatures, PRIVATE | STATIC)
        found[self.is_interface[receivers] & (self.owner[found] != receivers)] = -1
        rest = np.flatnonzero((found < 0) & self._has_default[signatures])
        found[self.flags[found] & ABSTRACT != 0] = -1
        found[rest] = self._in_interfaces(receivers[rest], signatures[rest])[0]
        return found

    def is_subtype(self, classes: Numbers, supertypes: Numbers) -> Flags:
        return np.asarray(position(self._lineage_keys, pack(classes, supertypes)) >= 0)

    def subtypes(self, name: str) -> list[str]:
        """The listed ones, itself among them."""
        number = self.numbers.get(name)
        return [] if number is None else [self.names[one] for one in self.below.one(number).tolist()]

    @cached_property
    def is_default(self) -> Flags:
        """For each method, whether it is an interface's, inherited, and has code."""
        return np.asarray(self.is_interface[self.owner] & (self.flags & (ABSTRACT | PRIVATE | STATIC) == 0))

    @cached_property
    def _has_default(self) -> Flags:
        return marked(len(self.signatures), self.signature[:-1][self.is_default[:-1]])

    def _in_chain(self, classes: Numbers, signatures: Numbers, skipped: int) -> Numbers:
        found = np.full(len(classes), -1, np.int32)
        rest = np.flatnonzero(classes >= 0)
        classes = classes[rest]
        # Counting the steps ends the walk where inheritance is circular.
        for _ in range(self._deepest + 1):
            if not len(rest):
                break
            check_cancelled()
            methods = self.declared(classes, signatures[rest])
            hit = (methods >= 0) & (self.flags[methods] & skipped == 0)
            found[rest[hit]] = methods[hit]
            classes = self.superclass[classes]
            going = ~hit & (classes >= 0)
            rest, classes = rest[going], classes[going]
        return found

    def _in_interfaces(self, classes: Numbers, signatures: Numbers) -> tuple[Numbers, Numbers]:
        """Of the maximally specific methods: the only one with code, and the nearest."""
        asked, supertypes = self.lineage.join(classes)
        keep = self.is_interface[supertypes]
        asked, supertypes = asked[keep], supertypes[keep]
        methods = self.declared(supertypes, signatures[asked])
        keep = (methods >= 0) & (self.flags[methods] & (PRIVATE | STATIC) == 0)
        asked, supertypes, methods = asked[keep], supertypes[keep], methods[keep]
        rows, above = self.lineage.join(supertypes)
        hidden = distinct(pack(asked[rows], above)[above != supertypes[rows]])
        keep = position(hidden, pack(asked, supertypes)) < 0
        asked, methods = asked[keep], methods[keep]
        default, first = np.full((2, len(classes)), -1, np.int32)
        first[asked[starts_of_runs(asked)]] = methods[starts_of_runs(asked)]
        keep = self.flags[methods] & ABSTRACT == 0
        default[asked[keep]] = methods[keep]
        default[np.bincount(asked[keep], minlength=len(classes)) > 1] = -1
        return default, first

    def _number_signatures(self) -> None:
        facts = self._facts
        rows = np.flatnonzero(facts.member_is_method)
        keys, numbers = np.unique(
            pack(facts.members["name"][rows], facts.members["descriptor"][rows]), return_inverse=True
        )
        names, descriptors = unpack(keys)
        self.signatures = list(zip(self._decoded(names), self._decoded(descriptors), strict=True))
        self.signature_numbers = dict(zip(self.signatures, range(len(keys)), strict=True))
        self.is_constructor = names == facts.texts.find("<init>")
        self.signature_of_member = np.full(len(facts.members), -1, np.int32)
        self.signature_of_member[rows] = numbers

    def _decoded(self, texts: Numbers) -> list[str]:
        """Each once, however often it stands there."""
        numbers, which = np.unique(texts, return_inverse=True)
        return list(np.array(self._facts.texts.texts(numbers), object)[which].tolist())

    def _number_classes(self) -> None:
        facts, types = self._facts, self._hierarchy
        self.names, self.numbers = list(facts.class_names), dict(facts.class_rows)
        listed = len(self.names)

        def number(name: str) -> int:
            if name not in self.numbers:
                self.numbers[name] = len(self.names)
                self.names.append(name)
            return self.numbers[name]

        self.class_of_text = np.full(len(facts.texts) + 1, -1, np.int32)
        self.class_of_text[facts.classes["name"]] = np.arange(listed)
        named = distinct(
            np.append(facts.members["owner"][facts.member_is_method], facts.classes["superclass"])
        )
        named = named[(named >= 0) & (self.class_of_text[named] < 0)]
        self.class_of_text[named] = [number(name) for name in facts.texts.texts(named)]
        number(OBJECT)
        # The names grow meanwhile, by the supertypes that no code names.
        parents = [[number(parent) for parent, _ in types.parents(name)] for name in self.names]
        lineages = [_lineage(start, parents) for start in range(len(parents))]
        sizes = np.fromiter(map(len, lineages), np.int64, len(lineages))
        self.lineage = Relation(np.append(0, np.cumsum(sizes)), np.fromiter(chain(*lineages), np.int32))
        """Each class and then its supertypes, nearest first."""
        self._deepest = int(sizes.max())
        self.is_own = marked(len(self.names) + 1, np.arange(listed))
        """Listed, and more than a stub."""
        for row in np.flatnonzero(facts.classes["access"] & SYNTHETIC).tolist():
            self.is_own[row] = not is_android_platform(self.names[row]) or types.is_own(self.names[row])
        classes = np.repeat(np.arange(len(sizes)), sizes)
        self._lineage_keys = np.sort(pack(classes, self.lineage.values))
        own = self.is_own[classes]
        self.below = Relation.of(len(sizes), self.lineage.values[own], classes[own])
        """Each class's own subtypes, with itself if it is one."""

    def _number_methods(self) -> None:
        """Each array has one more element at its end, for -1."""
        facts, listed, count = self._facts, len(self._facts.classes), len(self.names)
        self.superclass = np.full(count + 1, -1, np.int32)
        self.superclass[:listed] = self.class_of_text[facts.classes["superclass"]]
        self.is_interface = marked(count + 1, np.flatnonzero(facts.classes["access"] & INTERFACE))
        self.is_missing = np.zeros(count + 1, np.bool_)
        foreign = []
        for row in np.flatnonzero(~self.is_own[:count]).tolist():
            check_cancelled()
            name = self.names[row]
            if name.startswith("["):
                self.superclass[row] = self.numbers[OBJECT]
            elif declared := self._hierarchy.declaration(name):
                self.superclass[row] = self.numbers.get(declared.superclass or "", -1)
                self.is_interface[row] = declared.is_interface
                known = self.signature_numbers
                foreign += [
                    (row, known[one], flags) for one, flags in declared.methods.items() if one in known
                ]
            else:
                self.is_missing[row] = True
        methods = facts.tables["methods"]
        owner, signature, flags = np.array([*foreign, (-1, -1, 0)], np.int32).T
        self.owner = np.append(facts.class_of_rows("methods"), owner)
        self.signature = np.append(self.signature_of_member[methods["member"]], signature)
        self.flags = np.append(methods["access"], flags)
        self.method_of_member = np.full(len(facts.members) + 1, -1, np.int32)
        self.method_of_member[methods["member"][::-1]] = np.arange(len(methods))[::-1]
        rows = np.flatnonzero(
            np.append(self.is_own[self.owner[: len(methods)]], np.ones(len(foreign), np.bool_))
        )
        keys = pack(self.owner[rows], self.signature[rows])
        order = np.argsort(keys, kind="stable")
        self._keys, self._methods = keys[order], np.append(rows[order], -1).astype(np.int32)
        self._key_view = self._keys.data
        self._first_keys = np.searchsorted(self._keys >> 32, np.arange(count + 1)).data


def _lineage(start: int, parents: list[list[int]]) -> list[int]:
    found = breadth_first([start], parents.__getitem__)
    if len(found) > _SELDOM_AS_MANY_SUPERTYPES:
        check_cancelled()
    return found
