"""What a scanner writes, whichever format it reads. Each table's columns are declared here, once."""

from __future__ import annotations

import cython
import numpy as np
from numpy.typing import NDArray

from jarlab.formats.scan.lookup import Lookup
from jarlab.formats.scan.rows import Rows
from jarlab.formats.scan.texts import Texts

if not cython.compiled:
    from jarlab.formats.scan.spans import prefetch_int

PER_CLASS = (
    *("interfaces", "methods", "fields", "calls", "field_refs", "type_refs", "strings", "numbers"),
    *("annotations", "values", "handles"),
)
"""The tables whose rows lie in class order. `ends` says where each class's rows stop in each."""


class Records:
    """Integer tables over one pool of texts and one of members.

    Names, descriptors and types are numbers in `texts`; class names there are dotted. `member`, `caller`
    and `callee` are rows of `members`. -1 stands for "none", so a row outside any member has member -1.
    The other codes are in `kinds`.
    """

    def __init__(self) -> None:
        self.texts = Texts()
        self.members = Rows("owner name descriptor")
        self.member_lookup = Lookup()
        # `unit` is the caller's number for the entry. `declared` holds the flags written in the source,
        # which for a nested class differ from the `access` that the JVM checks.
        self.classes = Rows("unit name access declared superclass source_file version size")
        self.ends = Rows(" ".join(PER_CLASS))
        self.interfaces = Rows("name")
        # `index` and `code` are for DEX: the method_idx, and the offset of the code_item or 0.
        # `opcodes` is for class files: a hash of the instructions without their constants, or 0.
        self.methods = Rows("member access code_size index code opcodes")
        self.fields = Rows("member access tag low high")
        self.calls = Rows("caller callee kind offset line")
        self.field_refs = Rows("member field flags offset line")
        # Only types that stand in code or in `throws`, and whole generic signatures, as `USE_GENERIC`.
        # The rest follow from the declarations.
        self.type_refs = Rows("member type use offset line")
        self.strings = Rows("member text place offset line")
        # `form` is place * 256 + tag.
        self.numbers = Rows("member form low high offset line")
        # `value` is a row of `values`, tagged as an annotation, and its parts follow it there.
        self.annotations = Rows("member descriptor parameter visible value")
        self.values = Rows("name tag low high")
        # A method handle constant. Where `kind` is `CALL_LAMBDA`, instead the interface method that the
        # lambda at the same offset in `calls` implements.
        self.handles = Rows("caller callee kind offset line")

    def reserve(self, size: int) -> None:
        """Make room for about what `size` bytes of code yield. Room that stays unused costs nothing."""
        for rows in (self.calls, self.field_refs, self.type_refs, self.strings, self.numbers):
            rows.reserve(size // 48)
        for rows in (self.members, self.methods, self.fields):
            rows.reserve(size // 256)
        self.member_lookup.reserve(size // 400)
        self.texts.reserve(size // 300, size // 4)

    def warm_member(self, owner: int, name: int, descriptor: int) -> int:
        return self.member_lookup.warm(self._hash(owner, name, descriptor))

    def warm_known(self) -> int:
        """After many calls of `warm_member`, start loading the rows that they will be compared with."""
        while self.member_lookup.waiting:
            prefetch_int(self.members.cells, self.member_lookup.probable(), 12)
        return 0

    def _hash(self, owner: int, name: int, descriptor: int) -> int:
        hashed = (owner * 0x2545F491 + name) & 0x7FFFFFFF
        hashed = ((hashed ^ hashed >> 15) * 0x2C1B3C6D + descriptor) & 0x7FFFFFFF
        return (hashed ^ hashed >> 13) * 0x297A2D39 >> 16 & 0x7FFFFFFF

    def member(self, owner: int, name: int, descriptor: int) -> int:
        hashed = self._hash(owner, name, descriptor)
        slot = self.member_lookup.first(hashed)
        while True:
            row = self.member_lookup.occupant(slot) - 1
            if row < 0:
                self.members.add(owner, name, descriptor, 0, 0, 0)
                return self.member_lookup.occupy(slot, hashed)
            if (
                self.members.cells[3 * row] == owner
                and self.members.cells[3 * row + 1] == name
                and self.members.cells[3 * row + 2] == descriptor
            ):
                return row
            slot = self.member_lookup.next(hashed, slot)

    def add_class(
        self,
        unit: int,
        name: int,
        access: int,
        declared: int,
        superclass: int,
        source_file: int,
        version: int,
        size: int,
    ) -> int:
        """Close a class: the rows written since the last one are its own."""
        row = self.classes.add(unit, name, access, declared, superclass, source_file)
        self.classes.set(row, 6, version)
        self.classes.set(row, 7, size)
        self.ends.add(self.interfaces.count, self.methods.count, self.fields.count, self.calls.count, 0, 0)
        self.ends.set(row, 4, self.field_refs.count)
        self.ends.set(row, 5, self.type_refs.count)
        self.ends.set(row, 6, self.strings.count)
        self.ends.set(row, 7, self.numbers.count)
        self.ends.set(row, 8, self.annotations.count)
        self.ends.set(row, 9, self.values.count)
        self.ends.set(row, 10, self.handles.count)
        return row

    def discard_class(self) -> None:
        """Take back the rows of a class that turned out to be corrupt."""
        ends = self.ends.array()
        for table in PER_CLASS:
            getattr(self, table).count = int(ends[table][len(ends) - 1]) if len(ends) else 0

    def tables(self) -> dict[str, NDArray[np.void]]:
        return {name: getattr(self, name).array() for name in ("members", "classes", "ends", *PER_CLASS)}
