"""The result of a scan, narrowed to the classes that a runtime would load."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jarlab.formats.containers import Problem
from jarlab.formats.scan.kinds import USE_GENERIC
from jarlab.index.archive import Archive, Location
from jarlab.index.declaration import Declaration, Signature
from jarlab.index.pool import Ints, Pool
from jarlab.symbols import Symbol

Table = NDArray[np.void]
"""A structured array, with the columns that `formats.scan.records.Records` declares."""


@dataclass(frozen=True)
class Facts:
    archives: Sequence[Archive]
    units: Table
    """`archive` and `position` of each class file and DEX that was scanned, with the `file_id` and `header`
    of a DEX. Those two are -1 for a class file."""
    texts: Pool
    members: Table
    classes: Table
    tables: dict[str, Table]
    """Those of `records.PER_CLASS`."""
    ends: Table
    """For each class, where its rows stop in each of `tables`."""
    copies: Table
    """As `classes`, for every definition."""
    copy_is_loaded: NDArray[np.bool_]
    faults: list[tuple[Archive, Problem]]

    @cached_property
    def class_names(self) -> list[str]:
        return self.texts.texts(self.classes["name"])

    @cached_property
    def class_rows(self) -> dict[str, int]:
        return dict(zip(self.class_names, range(len(self.classes)), strict=True))

    @cached_property
    def class_archives(self) -> Ints:
        """For each class, its archive's place in `archives`."""
        return np.asarray(self.units["archive"][self.classes["unit"]])

    @cached_property
    def member_ids(self) -> Pool:
        """The id of each row of `members`."""
        return self.texts.member_ids(self.members)

    @cached_property
    def member_is_method(self) -> NDArray[np.bool_]:
        return np.asarray(self.texts.data[self.texts.offsets[self.members["descriptor"]]] == ord("("))

    def symbol(self, member: int) -> Symbol:
        owner, name, descriptor = self.members[member].item()
        return Symbol(self.texts[owner], self.texts[name], self.texts[descriptor])

    def symbols(self, members: Ints) -> list[Symbol]:
        parts = (self.texts.texts(self.members[part][members]) for part in ("owner", "name", "descriptor"))
        return list(map(Symbol, *parts))

    def referenced_classes(self) -> list[str]:
        """The supertypes, the owners of members and the types in code, whether or not they are loaded."""
        in_code = self.tables["type_refs"]
        types = in_code["type"][in_code["use"] != USE_GENERIC]
        named = [self.members["owner"], self.classes["superclass"], self.tables["interfaces"]["name"], types]
        names = self.texts.texts(np.unique(np.concatenate(named)))
        return [name for name in names if name and not name.startswith("[")]

    def referenced_members(self, owner: str) -> list[Symbol]:
        rows = np.flatnonzero(self.members["owner"] == self.texts.find(owner))
        return self.symbols(rows.astype(np.int32))

    def per_row(self, table: str, per_class: Ints) -> Ints:
        """A value for each class, repeated for each of that class's rows in `table`."""
        return np.repeat(per_class, np.diff(self.ends[table], prepend=0))

    def class_of_rows(self, table: str) -> Ints:
        return self.per_row(table, np.arange(len(self.classes), dtype=np.int32))

    def span(self, table: str, class_row: int) -> slice:
        """A class's rows in `table`."""
        ends = self.ends[table]
        return slice(ends[class_row - 1] if class_row else 0, ends[class_row])

    def location(self, class_row: int) -> Location:
        return self.unit_location(self.classes["unit"][class_row])

    def unit_location(self, unit: int) -> Location:
        archive, position, *_ = self.units[unit].item()
        return Location(self.archives[archive], position)

    def dex_lines(self, class_row: int, method: Symbol) -> set[int]:
        from jarlab.formats.scan.dex_lines import method_lines

        rows = self.tables["methods"][self.span("methods", class_row)]
        code = dict(zip(self.symbols(rows["member"]), rows["code"].tolist(), strict=True)).get(method)
        header = int(self.units["header"][self.classes["unit"][class_row]])
        return method_lines(self.location(class_row).read(), header, code) if code else set()

    def entry_names(self, units: Ints) -> list[str]:
        names = [archive.container.names for archive in self.archives]
        picked = self.units[units]
        return [
            names[a][p] for a, p in zip(picked["archive"].tolist(), picked["position"].tolist(), strict=True)
        ]

    def declaration(self, class_row: int) -> Declaration:
        row = self.classes[class_row]
        interfaces = self.tables["interfaces"]["name"][self.span("interfaces", class_row)].tolist()
        return Declaration(
            self.class_names[class_row],
            int(row["access"]),
            self.texts[row["superclass"]] if row["superclass"] >= 0 else None,
            tuple(self.texts[name] for name in interfaces),
            self._declared("methods", class_row),
            self._declared("fields", class_row),
        )

    def _declared(self, table: str, class_row: int) -> dict[Signature, int]:
        rows, texts = self.tables[table][self.span(table, class_row)], self.texts
        pairs = zip(self.members[rows["member"]].tolist(), rows["access"].tolist(), strict=True)
        return {(texts[name], texts[descriptor]): access for (_, name, descriptor), access in pairs}
