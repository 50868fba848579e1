"""Ranking declarations: by name, or by all the evidence there is, added up.

Each kind of evidence is scaled to end at 1 for the best chunk of all the indexes. Adding ranks instead would
lose how far the first is ahead of the second. `auto` then orders its best candidates again, by `wording` too.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jarlab.sources.search.bm25 import bm25
from jarlab.sources.search.declarations import TYPE_KINDS
from jarlab.sources.search.filters import Filters
from jarlab.sources.search.generation import Declared, Generation
from jarlab.sources.search.hits import Found, Hit, declaration_hit, line_hit
from jarlab.sources.search.lines import Line
from jarlab.sources.search.meaning import Meaning
from jarlab.sources.search.names import Fit
from jarlab.sources.search.wording import Wording
from jarlab.sources.search.words import query_terms

HYBRID = ("bm25", "vector")
AUTO = ("symbol", "text", *HYBRID)

_VECTOR, _TEXT, _MESSAGE = 0.9, 0.5, 3.0
# In the second round. The wording counts words again, so meaning needs more weight to keep its share.
_VECTOR_AGAIN, _NEIGHBOUR = 0.75, 0.45
# More than all the rest together, so an exact name comes first.
_EXACT = {Fit.EXACT: 60.0, Fit.BUT_FOR_CASE: 20.0}
_TYPE_FIRST = 20.0
_CANDIDATES, _FINALISTS = 300, 40
_MOST_LINES, _MOST_MESSAGES = 1000, 20

Scores = NDArray[np.float32]


class _Candidate(NamedTuple):
    score: float
    generation: Generation
    symbol: Declared | None
    chunk: int | None
    """None for the whole declaration."""
    line: Line | None
    """The first that holds the query as it is written."""
    via: list[str]
    likeness: float = 0
    """The part of the score that is from words and meaning."""
    meaning: float = 0
    """1 for the best. Without vectors, the words stand in."""


def by_name(generations: Sequence[Generation], query: str, filters: Filters) -> Found:
    ranked = []
    for number, generation in enumerate(generations):
        allowed = filters.symbols(generation)
        fits = dict(sorted([*generation.names.loosely(query), *generation.names.exactly(query)], key=_second))
        ranked += [
            (-fit, one.kind not in TYPE_KINDS, len(one.name), number, one.id)
            for one, fit in fits.items()
            if allowed is None or allowed[one.id]
        ]
    chosen = ((generations[number], symbol) for *_, number, symbol in sorted(ranked))
    return Found(
        declaration_hit(one, one.symbols[symbol], None, filters.context_lines, brief=True)
        for one, symbol in chosen
    )


def fused(
    generations: Sequence[Generation], query: str, filters: Filters, evidence: Collection[str]
) -> Found:
    """A declaration comes once, with its best chunk."""
    meaning, terms = Meaning(query), query_terms(query)
    allowed = [filters.symbols(one) for one in generations]
    by_words, by_meaning = [], []
    for one, symbols in zip(generations, allowed, strict=True):
        chunks = None if symbols is None else symbols[one.chunk_symbols]
        by_words.append(_within(bm25(one, terms if "bm25" in evidence else [], chunks), chunks))
        cosines = meaning.cosines(one) if terms and "vector" in evidence and len(one.symbols) else None
        # What no chunk has in common with the query differs by model, so likeness counts from the mean.
        by_meaning.append(None if cosines is None else _within(cosines - cosines.mean(), chunks))
    best_words, best_meaning = _best(by_words), _best(by_meaning)
    candidates: list[_Candidate] = []
    for one, symbols, lexical, dense in zip(generations, allowed, by_words, by_meaning, strict=True):
        parts = {"bm25": lexical / best_words}
        if dense is not None:
            parts["vector"] = dense * (_VECTOR / best_meaning)
        elif any(other is not None for other in by_meaning):
            # An index is not to lose against the others for having no vectors.
            parts["bm25"] *= 1 + _VECTOR
        named = _exact_names(one, query, symbols) if "symbol" in evidence else {}
        lines = _literal_lines(one, query, filters, is_all=not terms) if "text" in evidence else []
        meant = lexical / best_words if dense is None else dense / best_meaning
        candidates += _candidates(one, parts, meant, named, lines, _with_message(one, query, lines))
    candidates.sort(key=lambda one: -one.score)
    if "symbol" in evidence:
        candidates[:_FINALISTS] = _second_round(candidates[:_FINALISTS], Wording(query))
    return Found((_hit(one, filters.context_lines) for one in candidates), meaning.notices)


def _candidates(
    generation: Generation,
    parts: dict[str, Scores],
    meant: Scores,
    named: dict[int, float],
    lines: list[Line],
    messages: list[Line],
) -> Iterator[_Candidate]:
    total = np.sum(list(parts.values()), axis=0)
    top = (
        np.argpartition(-total, _CANDIDATES)[:_CANDIDATES]
        if len(total) > _CANDIDATES
        else np.arange(len(total))
    )
    holding = {line.symbol.id: line for line in reversed([*messages, *lines]) if line.symbol}
    saying = {line.symbol.id for line in messages if line.symbol}
    chosen = sorted({*generation.chunk_symbols[top[total[top] > 0]].tolist(), *named, *holding})
    firsts, ends = (
        generation.chunk_symbols.searchsorted(chosen, side).tolist() for side in ("left", "right")
    )
    for number, first, end in zip(chosen, firsts, ends, strict=True):
        symbol = generation.symbols[number]
        chunk = first + int(total[first:end].argmax()) if end - first > 1 else first
        likeness = float(total[chunk])
        score = likeness + named.get(number, 0) + _TEXT * (number in holding) + _MESSAGE * (number in saying)
        via = [name for name, found in (("symbol", named), ("text", holding)) if number in found]
        via += [name for name, scores in parts.items() if scores[chunk] > 0]
        shown = None if number in named else chunk
        yield _Candidate(
            score, generation, symbol, shown, holding.get(number), via, likeness, float(meant[chunk])
        )
    yield from (
        _Candidate(_TEXT, generation, None, None, line, ["text"]) for line in lines if not line.symbol
    )


def _second_round(finalists: list[_Candidate], wording: Wording) -> list[_Candidate]:
    """A declaration gains by the best one of its class. None loses, so they stay ahead of the rest."""
    best_in: dict[str, float] = {}
    for one in finalists:
        if one.symbol:
            best_in[one.symbol.owner] = max(best_in.get(one.symbol.owner, 0), one.likeness)
    gains = [
        wording.score(one.symbol) + _VECTOR_AGAIN * one.meaning + _NEIGHBOUR * best_in[one.symbol.owner]
        if one.symbol
        else 0
        for one in finalists
    ]
    least = min([0, *gains])
    scored = (
        one._replace(score=one.score + gain - least) for one, gain in zip(finalists, gains, strict=True)
    )
    return sorted(scored, key=lambda one: -one.score)


def _hit(candidate: _Candidate, context: int) -> Hit:
    score, generation, symbol, chunk, line, via, *_ = candidate
    if symbol and line and chunk is not None:
        # The chunk must show the text. None does where that stands between a type's members.
        around = np.flatnonzero(generation.chunk_symbols == symbol.id).tolist()
        spans = ((one, *generation.chunk_lines(one)) for one in [chunk, *around])
        chunk = next((one for one, first, last in spans if first <= line.number <= last), None)
        symbol = None if chunk is None else symbol
    if symbol:
        hit = declaration_hit(generation, symbol, chunk, context)
    else:
        assert line
        hit = line_hit(generation, line, context)
    return hit | {"score": round(score, 3), "via": via}


def _exact_names(generation: Generation, query: str, allowed: NDArray[np.bool_] | None) -> dict[int, float]:
    return {
        one.id: _EXACT[fit] + _TYPE_FIRST * (one.kind in TYPE_KINDS)
        for one, fit in sorted(generation.names.exactly(query), key=_second)
        if allowed is None or allowed[one.id]
    }


def _literal_lines(generation: Generation, query: str, filters: Filters, *, is_all: bool) -> list[Line]:
    """Text that stands everywhere says nothing, unless it `is_all` the evidence there is."""
    found = filter(filters.admits_line, generation.lines.holding(query, filters.files(generation)))
    lines = list(islice(found, _MOST_LINES))
    return lines if is_all or len(lines) < _MOST_LINES else []


def _with_message(generation: Generation, query: str, lines: list[Line]) -> list[Line]:
    """Whoever pastes words from a log is after the code that has them in a string."""
    if " " not in query or len(lines) > _MOST_MESSAGES:
        return []
    texts = (generation.file_lines(line.file)[line.number - 1] for line in lines)
    return [
        line
        for line, text in zip(lines, texts, strict=True)
        if not text.lstrip().startswith(("*", "/"))
        and any(query in quoted for quoted in text.replace('\\"', "'").split('"')[1::2])
    ]


def _within(scores: Scores, allowed: NDArray[np.bool_] | None) -> Scores:
    return scores if allowed is None else np.where(allowed, scores, np.float32(0))


def _best(scores: Sequence[Scores | None]) -> float:
    return max((float(one.max(initial=0)) for one in scores if one is not None), default=0) or 1


def _second(pair: tuple[Declared, Fit]) -> Fit:
    return pair[1]
