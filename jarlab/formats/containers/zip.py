"""Reading zip entries as leniently as the JVM and Android do."""

from __future__ import annotations

import struct
import threading
import zlib
from collections.abc import Sequence
from contextlib import suppress

import deflate

from jarlab import settings
from jarlab.errors import BadArchive, LimitExceeded
from jarlab.formats.containers.base import Batch, Packed
from jarlab.formats.containers.blob import Blob, SliceBlob
from jarlab.formats.containers.zipdirectory import ENCRYPTED_FLAG, LOCAL_SIGNATURE, Extent, read_records

STORED = 0
DEFLATED = 8

_LOCAL = struct.Struct("<4s22xHH")
_LARGEST_DEFLATE_RATIO = 1032
_UNDECLARED_FOR_FREE = 1 << 15
_PIECE = 1 << 20


class Zip(Packed):
    def __init__(self, blob: Blob, extent: Extent, label: str) -> None:
        super().__init__(blob, label)
        self.extent = extent
        self.names, self.records, problems = read_records(blob, extent, label)
        self.problems.update(dict.fromkeys(problems))
        self.sizes = self.records.column("size")
        self.compressed_sizes = self.records.column("compressed_size")
        if sum(self.compressed_sizes) > blob.size:
            self._check_overlap()
        self._undeclared: dict[int, int] = {}
        self._all_undeclared = 0
        self._refused: set[int] = set()
        self._counting = threading.Lock()

    def read(self, index: int) -> bytes:
        record, name = self.records[index], self.names[index]
        data, is_intact = self._unpack(index)
        if data is not None and is_intact:
            if record.method == STORED and len(data) != record.compressed_size:
                self.report(name, "BAD_HEADER", "Read in spite of a false compressed size.")
            if record.flags & ENCRYPTED_FLAG:
                self.report(name, "BAD_HEADER", "Flagged as encrypted, but it is not.")
            if record.method not in (STORED, DEFLATED):
                self.report(name, "BAD_HEADER", f"Read in spite of a false method, {record.method}.")
            return data
        if record.flags & ENCRYPTED_FLAG:
            raise BadArchive(f"{name} is encrypted.", "Unpack the zip with its password first.")
        if record.method not in (STORED, DEFLATED):
            raise BadArchive(
                f"{name} is compressed with method {record.method}, which no Java runtime reads.",
                "Repack the zip with deflate.",
            )
        if data is None:
            raise BadArchive(f"The compressed data of {name} is corrupt.")
        self.report(name, "BAD_CRC", "The checksum is wrong; it was read anyway, as the JVM does.")
        return data

    def _unpack(self, index: int) -> tuple[bytes | None, bool]:
        """The entry's bytes if there are any, and whether they have the checksum."""
        record, name = self.records[index], self.names[index]
        settings.ENTRY_SIZE.check(record.size, name)
        start = self.data_offset(index)
        if record.method != DEFLATED:
            # Android takes an unknown method for "stored", and reads a stored entry by its inflated size.
            # The JVM goes by the compressed size. The checksum tells which the entry was made for.
            plain = self.blob.read(start, record.size)
            if deflate.crc32(plain) == record.crc:
                return plain, True
        settings.ENTRY_SIZE.check(record.compressed_size, name)
        packed = self.blob.read(start, record.compressed_size)
        data = packed if record.method == STORED else self._inflate(index, packed)
        return data, data is not None and deflate.crc32(data) == record.crc

    def data_offset(self, index: int) -> int:
        """Where the entry's compressed bytes start."""
        offset = self.records[index].offset
        header = self.blob.read(offset, _LOCAL.size)
        if len(header) < _LOCAL.size or not header.startswith(LOCAL_SIGNATURE):
            raise BadArchive(f"{self.names[index]} is not where the zip's directory says it is.")
        _, name_size, extra_size = _LOCAL.unpack(header)
        return int(offset + _LOCAL.size + name_size + extra_size)

    def open(self, index: int) -> Blob:
        record = self.records[index]
        is_plain = record.method == STORED and record.size == record.compressed_size
        if is_plain and not record.flags & ENCRYPTED_FLAG:
            return SliceBlob(self.blob, self.data_offset(index), record.compressed_size)
        return super().open(index)

    def read_batch(self, indices: Sequence[int]) -> Batch:
        from jarlab.formats.scan.inflate import inflate_entries

        result = inflate_entries(self.blob, self.records, indices)
        if result is None:
            return super().read_batch(indices)
        data, starts, ends, irregular = result
        if not irregular:
            return Batch(data, starts, ends, {})
        # Whatever is not a plain, intact entry takes the careful path, and goes after the others.
        rest = super().read_batch([indices[position] for position in irregular])
        for position, start, end in zip(irregular, rest.starts, rest.ends, strict=True):
            starts[position], ends[position] = len(data) + start, len(data) + end
        failures = {irregular[position]: error for position, error in rest.failures.items()}
        return Batch(memoryview(b"".join((data, rest.data))), starts, ends, failures)

    def _check_overlap(self) -> None:
        """Entries may share their bytes, and so make a small file endless work."""
        largest = settings.ENTRY_SIZE.value
        methods = zip(self.compressed_sizes, self.records.column("method"), strict=True)
        claims = (size for size, method in methods if method == DEFLATED)
        claimed = sum(min(size, self.blob.size) for size in claims if size <= largest)
        settings.TOTAL_SIZE.check(claimed - self.blob.size, f"The overlap of the entries of {self.label}")

    def _inflate(self, index: int, packed: bytes) -> bytes | None:
        """None where the data is not a whole deflate stream."""
        size = self.sizes[index]
        if 0 < size <= len(packed) * _LARGEST_DEFLATE_RATIO:
            with suppress(deflate.DeflateError):
                return bytes(deflate.deflate_decompress(packed, size))
        # The JVM inflates to the end of the stream whatever size is declared, and obfuscators rely on it.
        stream, pieces, inflated = zlib.decompressobj(-zlib.MAX_WBITS), [], 0
        rest, room = packed, size + _UNDECLARED_FOR_FREE
        try:
            while not stream.eof and (piece := stream.decompress(rest, room)):
                pieces.append(piece)
                inflated += len(piece)
                rest, room = stream.unconsumed_tail, min(inflated, max(_PIECE, len(packed)))
                settings.ENTRY_SIZE.check(inflated, self.names[index])
                if inflated >= size + _UNDECLARED_FOR_FREE:
                    self._count_undeclared(index, inflated - size)
        except zlib.error:
            return None
        return b"".join(pieces) if stream.eof or not (packed or size) else None

    def _count_undeclared(self, index: int, size: int) -> None:
        """The other limits go by declared sizes, so what lies beyond those has one bound for all entries."""
        with self._counting:
            known = self._undeclared.get(index, 0)
            if size <= known and index not in self._refused:
                return
            self._undeclared[index] = max(size, known)
            self._all_undeclared += max(size - known, 0)
            # Only inflating finds these bytes, so the bound is one that is reached soon.
            if self._all_undeclared > (most := settings.ENTRY_SIZE.value / 4):
                self._refused.add(index)
                raise LimitExceeded(
                    f"With {self.names[index]}, {self.label} has over {most:,.0f} undeclared bytes.",
                    f"If you trust the input, set {settings.ENTRY_SIZE.variable} higher.",
                )
