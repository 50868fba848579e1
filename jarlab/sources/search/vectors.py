"""A generation's vectors: one int8 matrix, with a row for each chunk."""

from __future__ import annotations

import json
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from jarlab import atomic
from jarlab.sources.search.generation import Generation
from jarlab.stored import SOURCE_VECTORS

WHOLE, PARTIAL = "vectors.npz", "vectors-so-far.npz"
_DAMAGE = (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile)
_ROWS_AT_ONCE = 256  # As floats, they still fit the processor's cache.


class Vectors(NamedTuple):
    about: dict[str, Any]
    """`model`, `fingerprint` and `max_tokens`."""
    keys: NDArray[np.uint64]
    """A hash of the text behind each row."""
    matrix: NDArray[np.int8]

    def save(self, path: Path) -> None:
        about = np.frombuffer(json.dumps(SOURCE_VECTORS.stamp | self.about).encode(), np.uint8)
        with atomic.replacing(path) as file:
            np.savez(file, about=about, keys=self.keys, matrix=self.matrix)


def quantized(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    """Each row is stretched to use all eight bits. Its length, which was 1, says by how much."""
    stretch = 127 / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9)
    return np.asarray(np.rint(vectors * stretch), np.int8)


def read_about(path: Path) -> dict[str, Any] | None:
    """None where the file is missing or damaged: vectors can be computed again."""
    with suppress(*_DAMAGE), path.open("rb") as file:
        return _about(np.load(file), path)
    return None


def read_vectors(path: Path) -> Vectors | None:
    with suppress(*_DAMAGE), path.open("rb") as file:
        stored = np.load(file)
        return Vectors(_about(stored, path), stored["keys"], stored["matrix"])
    return None


class Matrix:
    """Vectors in memory."""

    def __init__(self, vectors: Vectors, stamp: object) -> None:
        self.about, self._matrix, self.stamp = vectors.about, vectors.matrix, stamp
        self._scales = np.ones(len(self._matrix), np.float32)
        for rows, block in self._blocks():
            self._scales[rows] = 1 / np.linalg.norm(block, axis=1).clip(1)

    def cosines(self, query: NDArray[np.float32]) -> NDArray[np.float32]:
        found = np.empty(len(self._matrix), np.float32)
        for rows, block in self._blocks():
            found[rows] = block @ query
        return found * self._scales

    def _blocks(self) -> Iterator[tuple[slice, NDArray[np.float32]]]:
        # numpy multiplies integers without BLAS, and several times more slowly.
        for start in range(0, len(self._matrix), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            yield rows, self._matrix[rows].astype(np.float32)


_in_memory: WeakKeyDictionary[Generation, Matrix] = WeakKeyDictionary()


def matrix_of(generation: Generation) -> Matrix | None:
    """None until every chunk has its vector."""
    path = generation.folder / WHOLE
    try:
        status = path.stat()
    except OSError:
        return None
    stamp = status.st_ino, status.st_mtime_ns
    if generation not in _in_memory or _in_memory[generation].stamp != stamp:
        vectors = read_vectors(path)
        if vectors is None or len(vectors.matrix) != generation.about["chunks"]:
            return None
        _in_memory[generation] = Matrix(vectors, stamp)
    return _in_memory[generation]


def _about(stored: Any, path: Path) -> dict[str, Any]:
    about = json.loads(stored["about"].tobytes())
    SOURCE_VECTORS.check(about, path)
    return {key: about[key] for key in ("model", "fingerprint", "max_tokens")}
