"""What every container offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from jarlab.errors import BadArchive, LimitExceeded
from jarlab.formats.containers.blob import Blob, MemoryBlob


class Problem(NamedTuple):
    """Something that could not be read, or was read in spite of a fault."""

    entry: str
    code: str
    message: str


class Batch(NamedTuple):
    """Several entries in one buffer, so that a scanner can go through them without the GIL."""

    data: memoryview
    starts: list[int]
    ends: list[int]
    failures: dict[int, BadArchive | LimitExceeded]
    """By position in the batch. An entry that failed is empty."""


class Container(ABC):
    """Entries by index, in the container's own order. Any thread may read."""

    label: str
    names: list[str]
    sizes: Sequence[int]
    compressed_sizes: Sequence[int]

    def __init__(self, label: str) -> None:
        self.label = label
        self.problems: dict[Problem, None] = {}
        """Faults met so far that did not stop a read, as an ordered set."""

    @abstractmethod
    def read(self, index: int) -> bytes: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def check_unchanged(self) -> None:
        """Raise `SourceChanged` unless the file system still holds what was opened."""

    def find(self, name: str) -> int | None:
        """The entry of that name. Of several it is the last, which is the one that the JVM takes."""
        return self._index_by_name.get(name)

    def open(self, index: int) -> Blob:
        """An entry for random access, such as an archive within this one."""
        return MemoryBlob(self.read(index))

    def read_batch(self, indices: Sequence[int]) -> Batch:
        data = bytearray()
        starts, ends, failures = [], [], {}
        for position, index in enumerate(indices):
            starts.append(len(data))
            try:
                data += self.read(index)
            except (BadArchive, LimitExceeded) as error:
                failures[position] = error
            ends.append(len(data))
        return Batch(memoryview(data), starts, ends, failures)

    def report(self, entry: str, code: str, message: str) -> None:
        """Add a row to `problems`."""
        self.problems[Problem(entry, code, message)] = None

    @cached_property
    def _index_by_name(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self.names)), strict=True))


class Packed(Container):
    """A container that is one file. A new archive format sets the three lists, and implements `read`."""

    def __init__(self, blob: Blob, label: str) -> None:
        super().__init__(label)
        self.blob = blob

    def close(self) -> None:
        self.blob.close()

    def check_unchanged(self) -> None:
        self.blob.check_unchanged()
