"""Undoing `jlink --compress`: zip, string sharing, or one on top of the other."""

from __future__ import annotations

import io
import struct
import zlib
from collections.abc import Callable

from jarlab import settings

Strings = Callable[[int], bytes]
"""The image's string table, by offset."""

_MAGIC = 0xCAFEFAFA
_UTF8, _LONG, _DOUBLE, _SHARED_STRING, _SHARED_DESCRIPTOR = 1, 5, 6, 23, 25
_CONSTANT_SIZES = {
    **dict.fromkeys((7, 8, 16, 19, 20), 2),
    15: 3,
    **dict.fromkeys((3, 4, 9, 10, 11, 12, 17, 18), 4),
    **dict.fromkeys((_LONG, _DOUBLE), 8),
}


def decompress(data: bytes, byte_order: str, strings: Strings) -> bytes:
    """The resource as it was before compression. Damage raises `ValueError`."""
    header = struct.Struct(byte_order + "I8xQI5x")
    while len(data) >= header.size:
        magic, size, name = header.unpack_from(data)
        if magic != _MAGIC:
            break
        settings.ENTRY_SIZE.check(size, "A class in the JDK's image")
        method, body = strings(name), data[header.size :]
        if method == b"zip":
            try:
                data = zlib.decompressobj().decompress(body, size + 1)
            except zlib.error as error:
                raise ValueError(error) from error
        elif method == b"compact-cp":
            data = _restore_constant_pool(io.BytesIO(body), strings)
        else:
            raise ValueError(f"it is compressed by the unknown method {method!r}")
        if len(data) != size:
            raise ValueError("a compressed resource has the wrong size")
    return data


def _restore_constant_pool(stream: io.BytesIO, strings: Strings) -> bytes:
    parts = [stream.read(10)]
    slots = int.from_bytes(parts[0][8:], "big") - 1
    while slots > 0:
        tag = stream.read(1)[0]
        if tag in _CONSTANT_SIZES:
            parts.append(bytes([tag]) + stream.read(_CONSTANT_SIZES[tag]))
        else:
            text = _text_constant(tag, stream, strings)
            parts.append(struct.pack(">BH", _UTF8, len(text)) + text)
        # JVMS 4.4.5: a long or a double takes two pool slots.
        slots -= 2 if tag in (_LONG, _DOUBLE) else 1
    return b"".join(parts) + stream.read()


def _text_constant(tag: int, stream: io.BytesIO, strings: Strings) -> bytes:
    if tag == _UTF8:
        return stream.read(int.from_bytes(stream.read(2), "big"))
    if tag == _SHARED_STRING:
        return strings(_number(stream))
    if tag != _SHARED_DESCRIPTOR:
        raise ValueError(f"a class has the unknown constant tag {tag}")
    # The descriptor with its class names cut out, as in (L;I)L; and then each one's package and name.
    first, *rest = strings(_number(stream)).split(b"L")
    names = io.BytesIO(stream.read(_number(stream)))
    pieces = [first]
    for following in rest:
        package, name = strings(_number(names)), strings(_number(names))
        pieces.append((package and package + b"/") + name + following)
    return b"L".join(pieces)


def _number(stream: io.BytesIO) -> int:
    """Four bytes; or, if the top bit is set, as many as the next two bits say."""
    first = stream.read(1)[0]
    length, high = (first >> 5 & 3, first & 0x1F) if first & 0x80 else (4, first)
    if not length:
        raise ValueError("a compressed class has a number of no bytes")
    return int.from_bytes(bytes([high]) + stream.read(length - 1), "big")
