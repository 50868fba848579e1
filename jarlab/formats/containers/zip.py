"""Reading zip entries as leniently as the JVM and Android do."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Sequence

import deflate

from jarlab import settings
from jarlab.errors import BadArchive
from jarlab.formats.collector import collector_paused
from jarlab.formats.containers.base import Batch, Packed
from jarlab.formats.containers.blob import Blob, SliceBlob
from jarlab.formats.containers.zipdirectory import ENCRYPTED_FLAG, LOCAL_SIGNATURE, Extent, read_records

STORED = 0
DEFLATED = 8

_LOCAL = struct.Struct("<4s22xHH")
_LARGEST_DEFLATE_RATIO = 1032


class Zip(Packed):
    def __init__(self, blob: Blob, extent: Extent, label: str) -> None:
        super().__init__(blob, label)
        self.extent = extent
        with collector_paused():
            self.names, self.records, problems = read_records(blob, extent, label)
        self.problems.update(dict.fromkeys(problems))
        self.sizes = [record[4] for record in self.records]
        self.compressed_sizes = [record[3] for record in self.records]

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
        data = packed if record.method == STORED else _inflate(packed, record.size, name)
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

        result = inflate_entries(self.blob, [self.records[index] for index in indices])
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


def _inflate(packed: bytes, size: int, name: str) -> bytes | None:
    """None where the data is not a whole deflate stream."""
    if 0 < size <= len(packed) * _LARGEST_DEFLATE_RATIO:
        try:
            return bytes(deflate.deflate_decompress(packed, size))
        except deflate.DeflateError:
            pass
    # The JVM inflates to the end of the stream whatever size is declared, and obfuscators rely on it.
    stream = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        data = stream.decompress(packed, int(settings.ENTRY_SIZE.value) + 1)
    except zlib.error:
        return None
    settings.ENTRY_SIZE.check(len(data), name)
    return data if stream.eof or not (packed or size) else None
