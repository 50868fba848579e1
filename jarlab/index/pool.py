"""Distinct texts in one buffer, addressed by number."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from jarlab import settings
from jarlab.errors import LimitExceeded
from jarlab.formats.scan.joining import join_members, join_texts, measure_texts

if TYPE_CHECKING:
    import pyarrow as pa

Ints = NDArray[np.int32]


class Pool:
    def __init__(self, offsets: Ints, data: NDArray[np.uint8]) -> None:
        self.offsets, self.data = offsets, data
        self._offsets, self._data = offsets.data, data.data

    @staticmethod
    def of(texts: Iterable[str]) -> Pool:
        texts = list(texts)
        whole = "".join(texts)
        sized = texts if whole.isascii() else [text.encode("utf-8", "backslashreplace") for text in texts]
        sizes = np.fromiter(map(len, sized), np.int64, len(texts))
        return Pool(_offsets(sizes), np.frombuffer(whole.encode("utf-8", "backslashreplace"), np.uint8))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, number: int) -> str:
        return str(self._data[self._offsets[number] : self._offsets[number + 1]], "utf-8")

    def __add__(self, other: Pool) -> Pool:
        """The texts of both. The second's numbers go on from the first's."""
        sizes = np.concatenate([np.diff(self.offsets), np.diff(other.offsets)])
        return Pool(_offsets(sizes), np.concatenate([self.data, other.data]))

    def find(self, text: str) -> int:
        """The text's number, or -1."""
        wanted = text.encode("utf-8", "backslashreplace")
        numbers = np.flatnonzero(self._sizes[:-1] == len(wanted))
        for at, byte in enumerate(wanted):
            numbers = numbers[self.data[self.offsets[numbers] + at] == byte]
        return int(numbers[0]) if len(numbers) else -1

    def texts(self, numbers: Ints) -> list[str]:
        """-1 gives an empty text."""
        picked = self.join(numbers)
        data, bounds = picked.data.tobytes(), pairwise(picked.offsets.tolist())
        if data.isascii():
            text = data.decode("ascii")
            return [text[start:end] for start, end in bounds]
        return [data[start:end].decode() for start, end in bounds]

    def join(self, *parts: Ints) -> Pool:
        """For each row, the texts that the arrays number, end to end. -1 stands for nothing."""
        numbers = np.stack(parts, axis=1, dtype=np.int32).ravel().data
        offsets = np.zeros(len(parts[0]) + 1, np.int64)
        data = np.empty(_allowed(measure_texts(self._offsets, numbers, offsets[1:].data)), np.uint8)
        join_texts(self._data, self._offsets, numbers, data.data)
        return Pool(offsets.astype(np.int32), data)

    def member_ids(self, members: NDArray[np.void]) -> Pool:
        """For rows of an owner, a name and a descriptor."""
        numbers = np.ascontiguousarray(members).view(np.int32).data
        most = measure_texts(self._offsets, numbers, np.zeros(1, np.int64).data) + 2 * len(members)
        offsets, data = np.zeros(len(members) + 1, np.int32), np.empty(_allowed(most), np.uint8)
        size = join_members(self._data, self._offsets, numbers, data.data, offsets[1:].data)
        return Pool(offsets, data[:size])

    @cached_property
    def arrow(self) -> pa.LargeStringArray:
        """The same bytes, not a copy. 64-bit offsets are what pandas' `str` holds."""
        import pyarrow as pa

        buffers = [None, pa.py_buffer(self.offsets.astype(np.int64)), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(pa.large_string(), len(self), buffers)

    @cached_property
    def _sizes(self) -> Ints:
        """With a zero at the end, for -1."""
        return np.diff(self.offsets, append=self.offsets[-1:])


def _offsets(sizes: NDArray[np.integer]) -> Ints:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    _allowed(int(offsets[-1]))
    return offsets.astype(np.int32)


def _allowed(size: int) -> int:
    settings.TABLE_SIZE.check(size, "The text of one column")
    if size > np.iinfo(np.int32).max:
        raise LimitExceeded(
            "One column would hold over 2 GiB of distinct text.", "Open fewer classes at a time."
        )
    return size
