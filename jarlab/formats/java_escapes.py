"""The escapes of Java's strings (JLS 3.3, 3.10.7)."""

from __future__ import annotations

import re

_ESCAPE = re.compile(r"\\(?:u+([\da-fA-F]{4})|([0-3]?[0-7]{1,2})|(.))", re.DOTALL)
# A backslash at the end of a line joins it to the next, in a text block.
_NAMED = dict(zip("btnfrs\"'\\", "\b\t\n\f\r \"'\\", strict=True)) | {"\n": ""}


def unicode_escape(char: str) -> str:
    """Two of them for a character beyond U+FFFF."""
    return "\\u" + char.encode("utf-16-be", "surrogatepass").hex(" ", 2).replace(" ", "\\u")


def unescaped(written: str) -> str:
    """What stands between a literal's quotes. Raises ValueError for an escape that Java lacks."""

    def character(escape: re.Match[str]) -> str:
        if escape[3] is None:
            return chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))
        if escape[3] not in _NAMED:
            raise ValueError(f"{escape[0]} is not an escape")
        return _NAMED[escape[3]]

    text = _ESCAPE.sub(character, written)
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
