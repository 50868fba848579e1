"""A table, paged, sorted and filtered whole."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from jarlab.errors import InvalidParams
from jarlab.index.resolver import resolve
from jarlab.symbols import Symbol, parse_id
from jarlab.viewers import rowsets, stills
from jarlab.viewers.contents import referenced_classes
from jarlab.viewers.filters import Order, as_code, chosen_rows, kind_of
from jarlab.viewers.naming import pin, shortened, unpin
from jarlab.viewers.pane import Drawing, Pane, action
from jarlab.viewers.rowsets import Rows, RowSet
from jarlab.workspace.showing import Showing

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

_PAGE_ROWS = 50
_PAGE_CELLS = 500
_LONGEST_CELL = 200
_STILL_ROWS = 10
_CLASS_COLUMNS = (
    "owner",
    "superclass",
    "type",
    "target",
    "caller_class",
    "callee_class",
    "field_class",
    "used_in",
)


class _Loaded:
    """A row set as of one snapshot. Turning a page filters nothing anew."""

    def __init__(self, source: RowSet) -> None:
        self.rows = cache(source)
        self.chosen = lru_cache(2)(self._choose)

    def _choose(self, filters: tuple[tuple[int, str], ...], order: Order | None) -> NDArray[np.intp]:
        return chosen_rows(self.rows().table, dict(filters), order)


class TablePane(Pane):
    cancellable = True
    _filters: Mapping[int, str]
    _order: Order | None

    def __init__(self, workspace: Workspace | None, source: RowSet | None, free: bool = False) -> None:
        """If it is `free`, the user may pick another table, and an agent may put a query's result here."""
        super().__init__(workspace)
        self._free, self._loads = free, 0
        self._load(source)

    @property
    def is_blank(self) -> bool:
        return self._source is None

    def edited(self) -> None:
        self._loaded = self._source and _Loaded(self._source)

    def shown(self, showing: Showing) -> None:
        if self._free and showing.sql is not None:
            self._load(rowsets.queried(self.workspace, showing.sql))

    @action
    def pick(self, name: str) -> None:
        self._load(rowsets.named(self.workspace, name))

    @action
    def list_usages(self, symbol: str) -> None:
        snapshot = self.snapshot
        self._load(rowsets.usages(self.workspace, pin(snapshot, resolve(snapshot, symbol, referenced=True))))

    @action
    def clear(self) -> None:
        self._load(None)

    @action
    def turn(self, page: int) -> None:
        self._page = max(page, 0)

    @action
    def sort(self, column: int) -> None:
        """Ascending, then descending, then as it was."""
        steps = {Order(column, False): Order(column, True), Order(column, True): None}
        self._order, self._page = steps.get(self._order or Order(-1, False), Order(column, False)), 0

    @action
    def filter(self, column: int, text: str) -> None:
        self._filters = {at: one for at, one in {**self._filters, column: text}.items() if one.strip()}
        self._page = 0

    @action
    def code(self) -> str:
        rows = self._require().rows()
        return as_code(
            rows.code, rows.table, rows.labels or rows.table.column_names, self._filters, self._order
        )

    def draw(self) -> Drawing:
        data = {"choices": rowsets.table_names() if self._free else [], "load": self._loads}
        if self._loaded is None:
            return Drawing({**data, "title": None})
        rows, problem = self._loaded.rows(), None
        table = rows.table
        try:
            chosen = self._loaded.chosen(tuple(self._filters.items()), self._order)
        except InvalidParams as error:
            chosen, problem = np.zeros(0, np.intp), str(error)
        size = max(min(_PAGE_ROWS, _PAGE_CELLS // max(table.num_columns, 1)), 5)
        pages = max(-(-len(chosen) // size), 1)
        page = min(self._page, pages - 1)
        numbers = chosen[page * size : (page + 1) * size].tolist()
        link = self._linker(rows)
        named = list(zip(table.column_names, table.columns, strict=True))
        counted = f"{len(chosen):,} of {len(table):,}" if self._filters else f"{len(table):,}"
        return Drawing(
            {
                **data,
                "title": shortened(rows.title, 2000),
                "columns": [
                    {"name": name, "kind": kind_of(column), "filter": self._filters.get(at, "")}
                    for at, (name, column) in enumerate(named)
                ],
                "order": self._order and self._order._asdict(),
                "cells": [
                    [_cell(column[row].as_py(), name, link) for name, column in named] for row in numbers
                ],
                "page": page,
                "pages": pages,
                "summary": f"{counted} {'row' if len(table) == 1 else 'rows'}",
                "problem": problem,
            }
        )

    def still(self) -> dict[str, str]:
        data = self.draw().data
        rows = [
            [stills.text(shortened(cell[0] or "", 80)) for cell in row] for row in data["cells"][:_STILL_ROWS]
        ]
        headings = [column["name"] for column in data["columns"]]
        return stills.html(stills.table(headings, rows), f"{data['title']}: {data['summary']}")

    def _load(self, source: RowSet | None) -> None:
        self._source, self._page, self._loads = source, 0, self._loads + 1
        self._filters, self._order = {}, None
        self.edited()

    def _require(self) -> _Loaded:
        if self._loaded is None:
            raise InvalidParams("No table is shown.")
        return self._loaded

    def _linker(self, rows: Rows) -> Callable[[str, str], Symbol | None]:
        """From a cell's text and its column's name to the symbol that it names now."""
        if self._workspace is None:
            return lambda text, column: None
        snapshot = self.snapshot
        then = rows.names_of or snapshot
        facts = then.facts
        class_columns = {*_CLASS_COLUMNS, *(["name"] if "entry" in rows.table.column_names else [])}
        referenced = referenced_classes(then)

        def link(text: str, column: str) -> Symbol | None:
            symbol = parse_id(text)
            # After obfuscation, any short word is also some class's name.
            if symbol.kind == "class" and "." not in text and column not in class_columns:
                return None
            if symbol.owner not in facts.class_rows and symbol.owner not in referenced:
                return None
            return symbol if then is snapshot else unpin(snapshot, pin(then, symbol))

        return link


def _cell(value: Any, column: str, link: Callable[[str, str], Symbol | None]) -> list[str | None]:
    """Its text, and for a link the id: empty where that is the text itself."""
    if value is None:
        return [None]
    text = shortened(", ".join(map(str, value)) if isinstance(value, list) else str(value), _LONGEST_CELL)
    symbol = link(value, column) if isinstance(value, str) else None
    return [text] if symbol is None else [text, "" if symbol.id == text else symbol.id]
