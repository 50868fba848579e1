"""Arrow tables as DataFrames whose columns behave as pandas users expect."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from jarlab import settings
from jarlab.formats.scan.joining import join_texts, measure_texts

_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
_CODED = pa.dictionary(pa.int32(), pa.large_string())
_WORTH_THREADS = 4 << 20


def to_frame(table: pa.Table) -> pd.DataFrame:
    """Text is `str`, an integer column that may be null is `Int64`, and a list is a Python list."""
    coded = list(map(_Coded.of, table.columns))
    size = sum(int(chunk.ends[-1]) for chunks in coded for chunk in chunks)
    settings.TABLE_SIZE.check(size, "The text of this table as a DataFrame")
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        spelled = list((threads.map if size > _WORTH_THREADS else map)(_spelled, table.columns, coded))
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
    for name, dtype in frame.dtypes.items():
        if dtype == np.dtype(object):
            lists = [one[:] if isinstance(one, list) else one for one in frame[name].tolist()]
            copy[name] = pd.Series(lists, dtype=object)
    return copy


class _Coded:
    """Dictionary-encoded text. Arrow's own decoding grows its buffers as it goes, and so takes far more."""

    def __init__(self, chunk: pa.DictionaryArray) -> None:
        texts = chunk.dictionary
        _, offsets, self._data = texts.buffers()
        self._offsets = np.frombuffer(offsets, np.int64)[texts.offset :][: len(texts) + 1].astype(np.int32)
        self._numbers = np.frombuffer(chunk.buffers()[1], np.int32)[chunk.offset :][: len(chunk)]
        self._validity = None
        if chunk.null_count:
            self._validity = chunk.is_valid().buffers()[1]
            valid = np.unpackbits(
                np.frombuffer(self._validity, np.uint8), count=len(chunk), bitorder="little"
            )
            self._numbers = np.where(valid, self._numbers, -1)
        self.ends = np.zeros(len(chunk) + 1, np.int64)
        measure_texts(self._offsets.data, self._numbers.data, self.ends[1:].data)

    @staticmethod
    def of(column: pa.ChunkedArray) -> list[_Coded]:
        """One for each chunk, where the column is of the kind that `columns.coded` makes."""
        if column.type != _CODED or any(chunk.dictionary.null_count for chunk in column.chunks):
            return []
        return [_Coded(chunk) for chunk in column.chunks if len(chunk)]

    def spelled(self) -> pa.Array:
        data = np.empty(self.ends[-1], np.uint8)
        join_texts(
            np.frombuffer(self._data or b"", np.uint8).data, self._offsets.data, self._numbers.data, data.data
        )
        buffers = [self._validity, pa.py_buffer(self.ends), pa.py_buffer(data)]
        return pa.Array.from_buffers(pa.large_string(), len(self._numbers), buffers)


def _spelled(column: pa.ChunkedArray, coded: list[_Coded]) -> pa.ChunkedArray:
    if not pa.types.is_dictionary(column.type):
        return column
    chunks = [chunk.spelled() for chunk in coded] or [chunk.dictionary_decode() for chunk in column.chunks]
    return pa.chunked_array(chunks, column.type.value_type)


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
            return column.to_pandas(types_mapper=_NULLABLE.get)
    if pa.types.is_boolean(kind) and column.null_count:
        return column.to_pandas(types_mapper=_NULLABLE.get)
    return column.to_pandas()
