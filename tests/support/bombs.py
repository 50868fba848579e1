"""Small zips that ask for a great deal, made without ever holding what they inflate to."""

import struct
import zlib

MEGABYTE = 1 << 20


def repeated(piece, times, before=b"", after=b""):
    """A deflate stream. After a full flush, compressed pieces can be joined in any order."""
    packer = zlib.compressobj(9, wbits=-zlib.MAX_WBITS)
    first, middle, last = (
        packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH) for part in (before, piece, after)
    )
    return first + middle * times + last + packer.flush()


def zeros(megabytes):
    return repeated(bytes(MEGABYTE), megabytes)


def central_record(name, packed_size, size, offset=0):
    fields = struct.pack("<HHHHIIIIH12xI", 20, 20, 0, 8, 0, 0, packed_size, size, len(name), offset)
    return b"PK\1\2" + fields + name.encode()


def end_record(directory_size, offset):
    return b"PK\5\6" + struct.pack("<8xIIH", directory_size, offset, 0)


def sharing(stream, size, names):
    """A zip in which all these entries are one deflate stream, and declare that size."""
    data = b"PK\3\4" + bytes(26) + stream
    directory = b"".join(central_record(name, len(stream), size) for name in names)
    return data + directory + end_record(len(directory), len(data))


def crowded(thousands):
    """A zip that holds a jar with that many thousand entries."""
    records = central_record("a", 0, 0) * 1000
    end = end_record(len(records) * thousands, 0)
    return sharing(repeated(records, thousands, after=end), len(records) * thousands + len(end), ["in.jar"])
