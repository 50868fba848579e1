"""What a search found, as the records that tools and DataFrames show."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from jarlab.sources.search.generation import Declared, Generation
from jarlab.sources.search.lines import Line

_LONGEST_TEXT = 4000
# A short body spares the reader a call. A long one crowds out the other hits.
_SHORT_BODY, _HEAD = 10, 2

Hit = dict[str, Any]


class Found(NamedTuple):
    hits: Iterable[Hit]
    """Best first. They are made as they are read."""
    notices: Sequence[str] = ()


def declaration_hit(
    generation: Generation, symbol: Declared, chunk: int | None, context: int, *, brief: bool = False
) -> Hit:
    """One chunk. Without `chunk` it is the whole declaration, of which the text shows the head."""
    first, last = generation.chunk_lines(symbol.chunk if chunk is None else chunk)
    if brief and last > symbol.line + _SHORT_BODY:
        last = symbol.line + _HEAD
    hit = _hit(generation, Line(symbol.file, first, symbol), last, context)
    if chunk is None and symbol.end_line > last:
        hit |= {"end_line": symbol.end_line, "truncated": True}
    return hit | {"signature": symbol.signature or None, "line": symbol.line}


def line_hit(generation: Generation, line: Line, context: int, last: int | None = None) -> Hit:
    return _hit(generation, line, last or line.number, context) | {"line": line.number}


def _hit(generation: Generation, line: Line, last: int, context: int) -> Hit:
    file, first, symbol = line
    text = "\n".join(generation.lines_between(file, first - context, last + context))
    # Imports and the like stand outside every declaration.
    around = [symbol] if symbol else generation.symbols_in(file)
    hit = {
        "version": generation.label,
        "path": generation.paths[file],
        "owner": around[0].owner if around else None,
        "name": (symbol.name or None) if symbol else None,
        "kind": symbol.kind if symbol else None,
        "start_line": first,
        "end_line": last,
        "text": text,
    }
    if context:
        hit["text_start_line"] = max(1, first - context)
    longest = _LONGEST_TEXT * (1 + context)
    return hit if len(text) <= longest else hit | {"text": text[:longest], "truncated": True}
