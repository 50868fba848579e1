"""Arrow tables as DataFrames whose columns behave as pandas users expect."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from jarlab import settings

_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


def to_frame(table: pa.Table) -> pd.DataFrame:
    """Text is `str`, an integer column that may be null is `Int64`, and a list is a Python list."""
    settings.TABLE_SIZE.check(sum(map(_spelled_size, table.columns)), "The text of this table as a DataFrame")
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        spelled = list(threads.map(_spelled, table.columns))
    frame = pd.DataFrame(dict(enumerate(map(_converted, spelled, table.schema))), copy=False)
    frame.columns = pd.Index(table.column_names)
    return frame


def result_frame(table: pa.Table) -> pd.DataFrame:
    """As `to_frame`, for a query's result, where only the values can tell whether a column has nulls."""
    fields = [
        field.with_nullable(column.null_count > 0)
        for field, column in zip(table.schema, table.columns, strict=True)
    ]
    return to_frame(pa.Table.from_arrays(table.columns, schema=pa.schema(fields)))


def private_copy(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame that can be changed in any way. The text, which Arrow holds immutably, is shared."""
    copy = frame.copy()
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        copy[name] = pd.Series(
            [list(one) if isinstance(one, list) else one for one in frame[name]], dtype=object
        )
    return copy


def _spelled_size(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type) or not pa.types.is_large_string(column.type.value_type):
        return 0
    size = 0
    for chunk in column.chunks:
        offsets = np.frombuffer(chunk.dictionary.buffers()[1], np.int64)
        size += int(np.diff(offsets).take(chunk.indices.fill_null(0).to_numpy()).sum())
    return size


def _spelled(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pa.types.is_dictionary(column.type):
        return column
    return pa.chunked_array([chunk.dictionary_decode() for chunk in column.chunks], column.type.value_type)


def _converted(column: pa.ChunkedArray, field: pa.Field) -> Any:
    kind = column.type
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return pd.array(column.cast(pa.large_string()), dtype=_TEXT)
    if pa.types.is_nested(kind):
        return pd.Series(column.to_pylist(), dtype=object)
    if pa.types.is_decimal(kind):
        # DuckDB sums integers into a type wider than any of numpy's.
        with suppress(pa.ArrowInvalid):
            column = column.cast(pa.float64() if kind.scale else pa.int64())
    if pa.types.is_signed_integer(column.type):
        column = column.cast(pa.int64())
        if field.nullable:
            return pd.Int64Dtype().__from_arrow__(column)
    if pa.types.is_boolean(kind) and column.null_count:
        return pd.BooleanDtype().__from_arrow__(column)
    return column.to_pandas()
