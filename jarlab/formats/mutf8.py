"""Modified UTF-8 (JVMS 4.4.7), the text encoding of class files and DEX."""

from __future__ import annotations

from contextlib import suppress


def decode(data: bytes) -> str:
    """The exact text, lone surrogates included. A byte that fits no sequence becomes U+FFFD."""
    if data.isascii():
        return data.decode("ascii")
    # Text without surrogates is UTF-8 but for its NUL, and for the four-byte forms that this encoding lacks.
    if max(data) < 0xF0:
        with suppress(UnicodeDecodeError):
            return data.replace(b"\xc0\x80", b"\0").decode("utf-8")
    units = []
    position = 0
    while position < len(data):
        unit = data[position]
        extra = 1 if unit >> 5 == 0b110 else 2 if unit >> 4 == 0b1110 else 0
        tail = data[position + 1 : position + 1 + extra]
        position += 1
        if extra and len(tail) == extra and all(byte >> 6 == 0b10 for byte in tail):
            # Overlong forms count: NUL is always written as one, and old class files may hold others.
            unit &= 0x3F >> extra
            for byte in tail:
                unit = unit << 6 | byte & 0x3F
            position += extra
        elif unit > 0x7F:
            unit = 0xFFFD
        units.append(chr(unit))
    return "".join(units).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def encode(text: str) -> bytes:
    if not text.isascii():
        text = "".join(map(_as_utf16_units, text))
    return text.encode("utf-8", "surrogatepass").replace(b"\0", b"\xc0\x80")


def shown(text: str) -> str:
    r"""`text` as tables and ids spell it: each lone surrogate becomes its `\uXXXX` escape."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode("utf-8")


def _as_utf16_units(char: str) -> str:
    beyond = ord(char) - 0x10000
    return char if beyond < 0 else chr(0xD800 | beyond >> 10) + chr(0xDC00 | beyond & 0x3FF)
