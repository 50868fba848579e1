"""Filtering and sorting an Arrow table, and the pandas code that does the same."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from jarlab.errors import InvalidParams

Kind = Literal["text", "number", "boolean", "other"]

_COMPARISON = re.compile(r"(<=|>=|!=|<|>|=)?\s*(-?\d{1,19}(\.\d+)?)")
_OPERATORS = {
    "=": (operator.eq, "=="),
    "!=": (operator.ne, "!="),
    "<": (operator.lt, "<"),
    "<=": (operator.le, "<="),
    ">": (operator.gt, ">"),
    ">=": (operator.ge, ">="),
}


class Order(NamedTuple):
    column: int
    descending: bool


def kind_of(column: pa.ChunkedArray) -> Kind:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return "text"
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return "number"
    return "boolean" if pa.types.is_boolean(kind) else "other"


def chosen_rows(table: pa.Table, filters: Mapping[int, str], order: Order | None) -> NDArray[np.intp]:
    """The rows that pass all filters. Ties keep their order, and nulls come last."""
    keep = np.ones(len(table), np.bool_)
    for at, text in filters.items():
        values, codes = _distinct(table.column(at))
        passing = np.zeros(len(values) + 1, np.bool_)
        present = values.is_valid().to_numpy(zero_copy_only=False)
        passing[:-1][present] = _test(
            kind_of(table.column(at)), text, table.column_names[at], values.drop_null()
        )
        keep &= passing[codes]
    rows = np.flatnonzero(keep)
    if order is None:
        return rows
    values, codes = _distinct(table.column(order.column))
    ranks = pc.rank(values, "descending" if order.descending else "ascending", tiebreaker="dense").to_numpy()
    return rows[np.argsort(np.append(ranks, np.uint64(len(values) + 1))[codes[rows]], kind="stable")]


def as_code(
    frame: str, table: pa.Table, labels: list[object], filters: Mapping[int, str], order: Order | None
) -> str:
    """One expression. `frame` gives the table as a DataFrame, whose columns are `labels`."""
    steps = []
    for at, text in filters.items():
        kind, column = kind_of(table.column(at)), f"t[{labels[at]!r}]"
        if kind == "number":
            sign, number = _comparison(text, table.column_names[at])
            present = f" & {column}.notna()" if sign == "!=" else ""
            test = f"{column} {_OPERATORS[sign][1]} {number!r}"
            test = f"({test}){present}" if present else test
        elif kind == "boolean":
            test = f"{column} == {_truth(text, table.column_names[at])}"
        else:
            column += "" if kind == "text" else ".map(str, na_action='ignore').astype('str')"
            contains = f"{column}.str.contains({text!r}, case=False, regex=False, na=False)"
            test = f"{column} == {text[1:]!r}" if text.startswith("=") else contains
        steps.append(f".loc[lambda t: {test}]")
    if order:
        is_other = kind_of(table.column(order.column)) == "other"
        options = (
            ", ascending=False" * order.descending
            + ", key=lambda c: c.map(str, na_action='ignore')" * is_other
        )
        steps.append(f".sort_values({labels[order.column]!r}, kind='stable'{options})")
    return "\n    ".join(["(", frame, *steps]) + "\n)" if len(steps) > 1 else "".join([frame, *steps])


def _distinct(column: pa.ChunkedArray) -> tuple[pa.Array, NDArray[np.integer]]:
    """Values that can be compared, and which of them each row has; -1 is null."""
    array = column.combine_chunks()
    if kind_of(column) == "other":
        array = pa.array([None if one is None else str(one) for one in array.to_pylist()], pa.large_string())
    if not pa.types.is_dictionary(array.type):
        array = (array.cast(pa.float64()) if pa.types.is_decimal(array.type) else array).dictionary_encode()
    # The tables share one dictionary, of which a column uses little.
    codes = array.indices.cast(pa.int32()).fill_null(-1).to_numpy()
    used = np.zeros(len(array.dictionary) + 1, np.bool_)
    used[codes] = True
    numbers = np.cumsum(used, dtype=np.int32) - 1
    numbers[-1] = -1
    return array.dictionary.filter(used[:-1]), numbers[codes]


def _test(kind: Kind, text: str, name: str, values: pa.Array) -> NDArray[np.bool_]:
    if kind == "number":
        sign, number = _comparison(text, name)
        return np.asarray(_OPERATORS[sign][0](values.to_numpy(), number))
    if kind == "boolean":
        found = pc.equal(values, _truth(text, name))
    elif text.startswith("="):
        found = pc.equal(values, text[1:])
    else:
        found = pc.match_substring(values, text, ignore_case=True)
    return np.asarray(found.to_numpy(zero_copy_only=False))


def _comparison(text: str, name: str) -> tuple[str, float]:
    found = _COMPARISON.fullmatch(text.strip())
    if not found:
        raise InvalidParams(f"{name} holds numbers.", "Filter it with 5, >5, <=5 or !=5.")
    return found[1] or "=", float(found[2]) if found[3] else int(found[2])


def _truth(text: str, name: str) -> bool:
    word = text.strip().lstrip("=").lower()
    if not word or not ("true".startswith(word) or "false".startswith(word)):
        raise InvalidParams(f"{name} holds true or false.", "Filter it with one of these words.")
    return word[0] == "t"
