"""The text that `java.util.Properties` loads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from jarlab.formats.text import split_lines

_BLANKS = " \t\f"
_PAIR = re.compile(r"((?:\\.|[^ \t\f=:\\])*+)[ \t\f]*[=:]?[ \t\f]*(.*)", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_NAMED = {"f": "\f", "n": "\n", "r": "\r", "t": "\t"}


class Property(NamedTuple):
    key: str
    value: str
    line: int


def properties(text: str) -> Iterator[Property]:
    lines = enumerate((line.lstrip(_BLANKS) for line in split_lines(text)), 1)
    for number, line in lines:
        if line and line[0] not in "#!":
            parts = [line]
            while (len(parts[-1]) - len(parts[-1].rstrip("\\"))) % 2:
                parts[-1:] = parts[-1][:-1], next(lines, (0, ""))[1]
            pair = _PAIR.match("".join(parts))
            assert pair
            yield Property(_unescaped(pair[1]), _unescaped(pair[2]), number)


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else _NAMED.get(escape[2], escape[2])

    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
