"""Kotlin text as words and signs, with whatever stands in brackets folded into one token."""

from __future__ import annotations

import re
from typing import NamedTuple

_TOKEN = re.compile(r'''//.*|/\*|"""|"|'(?:\\.[^'\n]*|[^'\n])'|`[^`\n]*`|\w+|->|::|\S''')
_IN_COMMENT = re.compile(r"/\*|\*/")
_IN_STRING = {'"': re.compile(r'\\.|\$\{|"|\n'), '"""': re.compile(r'\$\{|"{3,}')}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DEEPEST = 200


class Token(NamedTuple):
    text: str
    """For brackets the opening one, and for a string its opening quotes."""
    start: int
    end: int
    documented_from: int
    """Where the KDoc before it starts, else `start`."""
    inside: list[Token]

    @property
    def word(self) -> str:
        """The name that it spells, if any."""
        return self.text.strip("`") if self.text[0] in "`_" or self.text[0].isalpha() else ""


def tokenize(text: str) -> list[Token]:
    return _until(text, 0, "", 0)[0]


def _until(text: str, position: int, closer: str, depth: int) -> tuple[list[Token], int]:
    tokens: list[Token] = []
    documentation = None
    while depth < _DEEPEST and (found := _TOKEN.search(text, position)):
        sign, start, position = found[0], found.start(), found.end()
        inside: list[Token] = []
        if sign == closer:
            return tokens, position
        if sign.startswith(("//", "/*")):
            position = _comment_end(text, position) if sign == "/*" else position
            documentation = start if text.startswith("/**", start) else documentation
            continue
        if sign in _CLOSERS:
            inside, position = _until(text, position, _CLOSERS[sign], depth + 1)
        elif sign in _IN_STRING:
            position = _string_end(text, position, sign, depth)
        tokens.append(Token(sign, start, position, start if documentation is None else documentation, inside))
        documentation = None
    return tokens, len(text)


def _comment_end(text: str, position: int) -> int:
    """Kotlin's comments nest."""
    depth = 1
    for mark in _IN_COMMENT.finditer(text, position):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)


def _string_end(text: str, position: int, quotes: str, depth: int) -> int:
    while found := _IN_STRING[quotes].search(text, position):
        position = found.end()
        if found[0] == "${":
            position = _until(text, position, "}", depth + 1)[1]
        elif not found[0].startswith("\\"):
            return position
    return len(text)
