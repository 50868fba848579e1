"""Messages between jarlab and its worker: JSON, with byte strings beside it. Nothing in one is executed."""

from __future__ import annotations

import json
import struct
from typing import IO, Any

_COUNT = struct.Struct(">Q")
# No class, member or descriptor starts with a semicolon, so no dict of theirs looks like a reference.
_BYTES = ";bytes"


def encode(message: Any) -> bytes:
    blobs: list[bytes] = []

    def set_aside(value: object) -> dict[str, int]:
        if not isinstance(value, bytes | bytearray | memoryview):
            raise TypeError(f"A {type(value).__name__} cannot be sent to the worker.")
        blobs.append(bytes(value))
        return {_BYTES: len(blobs) - 1}

    text = json.dumps(message, default=set_aside, separators=(",", ":")).encode("ascii")
    parts = [text, *blobs]
    return b"".join([_COUNT.pack(len(parts)), *(_COUNT.pack(len(part)) + part for part in parts)])


def read(stream: IO[bytes]) -> Any:
    """The next message. Raises `EOFError` once the other side is gone."""
    text, *blobs = [_exactly(stream, _count(stream)) for _ in range(_count(stream))]
    if not blobs:
        return json.loads(text)
    return json.loads(text, object_hook=lambda value: blobs[value[_BYTES]] if _BYTES in value else value)


def write(stream: IO[bytes], encoded: bytes) -> None:
    rest = memoryview(encoded)
    while rest:
        rest = rest[stream.write(rest) :]


def _count(stream: IO[bytes]) -> int:
    return int(_COUNT.unpack(_exactly(stream, _COUNT.size))[0])


def _exactly(stream: IO[bytes], size: int) -> bytes:
    chunks = []
    while size:
        chunk = stream.read(min(size, 1 << 20))
        if not chunk:
            raise EOFError
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)
