"""Where declarations begin and end in decompiled text.

Such text often does not parse, since a class file may call a method `if` or `}`. But decompilers indent
without fail, so the indentation decides.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from jarlab.code import Code, Span
from jarlab.sources.splicing import Splice, comment, spliced

_STATIC_BLOCK = re.compile(r"^ +(static) (?:\{\}?|\{ \})$", re.MULTILINE)
# CFR starts the labels of code that it could not structure in the first column.
_LOOSE_LABEL = re.compile(r"lbl\S*:")


class Extent(NamedTuple):
    """A declaration with the annotations and comments above it, from its first word to its last."""

    start: int
    end: int
    indent: str
    symbol: str


class Layout:
    def __init__(self, code: Code) -> None:
        self._lines = code.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self.declarations = {span.symbol: span for span in reversed(code.spans) if span.declaration}

    def extent(self, symbol: str) -> Extent | None:
        span = self.declarations.get(symbol)
        if span is None:
            return None
        line = bisect_right(self._starts, span.start) - 1
        depth = _depth(self._lines[line])
        first, last = self._first_line(line, depth), self._last_line(line, depth, is_field=_is_field(symbol))
        start = self._starts[first] + _depth(self._lines[first])
        return Extent(start, self._starts[last + 1] - 1, " " * depth, symbol)

    def around(self, position: int, *, methods: bool) -> Extent | None:
        """The innermost method, or else class, whose text holds `position`."""
        wanted = (name for name in self.declarations if ("(" in name) == methods and not _is_field(name))
        extents = filter(None, map(self.extent, wanted))
        return max((extent for extent in extents if extent.start <= position < extent.end), default=None)

    def _first_line(self, line: int, depth: int) -> int:
        while line and (words := self._lines[line - 1].strip()):
            above = _depth(self._lines[line - 1])
            ends_something = words.endswith((";", "}", ",", "{") if above == depth else ";")
            if above < depth or (ends_something and not words.startswith(("//", "/*", "*", "@"))):
                break
            if words.startswith("@") and words.endswith(";"):
                break
            line -= 1
        return line

    def _last_line(self, last: int, depth: int, *, is_field: bool) -> int:
        endings = (";", "}", ",") if is_field else (";", "}")
        for index in range(last + 1, len(self._lines)):
            line = self._lines[index]
            if not line.strip() or _LOOSE_LABEL.match(line):
                continue
            closes = line.lstrip().startswith((")", "}"))
            begins_next = _depth(line) == depth and not closes and self._lines[last].endswith(endings)
            if begins_next or _depth(line) < depth:
                break
            last = index
        return last


def with_static_blocks(code: Code) -> Code:
    """With a declaration for each `static {`, which has no name for a decompiler to mark."""
    blocks = list(_STATIC_BLOCK.finditer(code))
    if not blocks:
        return code
    layout, spans = Layout(code), list(code.spans)
    for block in blocks:
        owner = layout.around(block.start(), methods=False)
        # A deeper block belongs to an anonymous class.
        if owner and len(owner.indent) + 4 == _depth(block[0]):
            spans.append(Span(*block.span(1), f"{owner.symbol}.<clinit>()V", declaration=True))
    return Code(code, code.language, code.origin, code.notices, sorted(spans))


def with_comments(code: Code, comments: Mapping[str, str]) -> Code:
    """With the comment on each symbol, by id, above its declaration."""
    if not comments:
        return code
    layout = Layout(code)
    splices = []
    for extent in filter(
        None, (layout.extent(symbol) for symbol in layout.declarations if symbol in comments)
    ):
        line_start = code.rfind("\n", 0, extent.start) + 1
        splices.append(Splice(line_start, line_start, comment(comments[extent.symbol], extent.indent)))
    return spliced(code, splices)


def _is_field(symbol: str) -> bool:
    return ":" in symbol and "(" not in symbol


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
