"""The backslash escapes of Tiny v2, which Enigma's comments share."""

from __future__ import annotations

import re

_LETTERS = {"\\": "\\", "n": "\n", "r": "\r", "t": "\t", "0": "\0"}
_ESCAPES = str.maketrans({char: "\\" + letter for letter, char in _LETTERS.items()})
_ESCAPE = re.compile(r"\\([\\nrt0])")


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: _LETTERS[match[1]], text) if "\\" in text else text
