"""Text as lines of tokens. Only the lines that are asked for are highlighted."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import cache
from itertools import pairwise
from typing import Any

from pygments import token
from pygments.lexers import get_lexer_by_name

from jarlab.code import Code, Span

Token = tuple[str, str] | tuple[str, str, str, bool]
"""Text and style; for a symbol also its id, and whether it is declared here."""

LONGEST_LINE = 1000
_BLOCK_LINES = 50
_MOST_TO_HIGHLIGHT = 200_000
_BY_LINE = ("java", "smali", "jasmin", "text")
"""In these a lexer can start at any line that is outside a comment or a text block."""
_JAVA_LITERALS = re.compile(
    r'""".*?"""|"(?:[^"\\\n]|\\.)*+"?|\'(?:[^\'\\\n]|\\.)*+\'?|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL
)
_STYLES = {
    token.Comment: "comment",
    token.String: "string",
    token.Number: "number",
    token.Keyword: "keyword",
    token.Name.Tag: "keyword",
    token.Name.Decorator: "meta",
    token.Name.Label: "meta",
    token.Name.Builtin: "meta",
}


class Document:
    def __init__(self, code: Code) -> None:
        self.code = code
        self._starts = [0, *(found.end() for found in re.finditer("\n", code))]
        if not code.endswith("\n"):
            self._starts.append(len(code) + 1)
        self._span_starts = [span.start for span in code.spans]
        self._blocks = self._cut()
        self._lexed: dict[int, tuple[list[int], list[str]]] = {}

    def __len__(self) -> int:
        return len(self._starts) - 1

    def text(self, line: int) -> str:
        return self.code[self._starts[line] : self._starts[line + 1] - 1]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def declaration(self, symbol: str) -> Span | None:
        return next((span for span in self.code.spans if span.declaration and span.symbol == symbol), None)

    def spans(self, line: int) -> list[Span]:
        first, last = (bisect_left(self._span_starts, self._starts[at]) for at in (line, line + 1))
        return list(self.code.spans[first:last])

    def enclosing(self, line: int) -> str | None:
        """The symbol in whose declaration the line stands. Generated text is indented faithfully."""
        narrowest = None
        for at in range(min(line, len(self) - 1), -1, -1):
            text = self.text(at)
            indent = len(text) - len(text.lstrip())
            if text.strip() and (narrowest is None or indent < narrowest):
                if declared := [span.symbol for span in self.spans(at) if span.declaration]:
                    return declared[0]
                # The line that closes a body is level with the one that opens it.
                narrowest = indent + text.lstrip().startswith(("}", ".end"))
        return None

    def tokens(self, line: int) -> list[Token]:
        start, whole_end = self._starts[line], self._starts[line + 1] - 1
        end = min(whole_end, start + LONGEST_LINE)
        offsets, styles = self._styles(line)
        spans = {span.start: span for span in self.spans(line)}
        cuts = {start, end, *offsets[bisect_right(offsets, start) : bisect_left(offsets, end)]}
        for span in spans.values():
            cuts = {cut for cut in cuts if not span.start < cut < span.end or cut == end}
            cuts |= {cut for cut in (span.start, span.end) if cut < end}
        found: list[Token] = []
        for left, right in pairwise(sorted(cuts)):
            text = self.code[left:right]
            if named := spans.get(left):
                found.append((text, "symbol", named.symbol, named.declaration))
            else:
                found.append((text, styles[bisect_right(offsets, left) - 1]))
        if end < whole_end:
            found.append((f" … {whole_end - end:,} more characters", "comment"))
        return found

    def _cut(self) -> list[int]:
        """The first line of each block that is lexed by itself, and then the number of lines."""
        if self.code.language not in _BY_LINE:
            return [0, len(self)]
        within: set[int] = set()
        for found in _JAVA_LITERALS.finditer(self.code) if self.code.language == "java" else ():
            if "\n" in found[0]:
                within.update(range(self.line_at(found.start()) + 1, self.line_at(found.end()) + 1))
        return [*(line for line in range(0, len(self), _BLOCK_LINES) if line not in within), len(self)]

    def _styles(self, line: int) -> tuple[list[int], list[str]]:
        """Where each run of one style starts, in the block that holds the line."""
        block = bisect_right(self._blocks, line) - 1
        if block not in self._lexed:
            start, end = (self._starts[self._blocks[at]] for at in (block, block + 1))
            offsets, styles = [start], [""]
            if end - start <= _MOST_TO_HIGHLIGHT:
                lexer = get_lexer_by_name(self.code.language)
                for offset, kind, text in lexer.get_tokens_unprocessed(self.code[start:end]):
                    is_call = self.code.startswith("(", start + offset + len(text))
                    is_variable = kind is token.Name and not is_call and not text[:1].isupper()
                    style = "name" if is_variable else _style(kind)
                    if style != styles[-1]:
                        offsets.append(start + offset)
                        styles.append(style)
            self._lexed[block] = offsets, styles
        return self._lexed[block]


@cache
def _style(kind: Any) -> str:
    return next((_STYLES[family] for family in reversed(kind.split()) if family in _STYLES), "")
