"""A JSONPath evaluator that no query can keep busy for ever."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, cast

from jsonpath_rfc9535 import JSONPathEnvironment, JSONPathNode, Parser
from jsonpath_rfc9535.function_extensions import ExpressionType, FilterFunction
from jsonpath_rfc9535.segments import JSONPathChildSegment, JSONPathRecursiveDescentSegment, JSONPathSegment
from jsonpath_rfc9535.tokens import TokenStream

from jarlab import progress
from jarlab.analysis.patterns import compile_query
from jarlab.errors import InvalidParams, LimitExceeded
from jarlab.formats.mutf8 import shown

_LEAST_STEPS = 50_000
_STEPS_PER_CHARACTER = 4


class _Counted(JSONPathSegment):
    def resolve(self, nodes: Iterable[JSONPathNode]) -> Iterator[JSONPathNode]:
        for node in super().resolve(nodes):  # type: ignore[safe-super]
            cast(Evaluator, self.env).step()
            yield node


class _Child(_Counted, JSONPathChildSegment):
    pass


class _Descendant(_Counted, JSONPathRecursiveDescentSegment):
    pass


class _Parser(Parser):
    def parse_query(self, stream: TokenStream, *, in_filter: bool = False) -> Iterator[JSONPathSegment]:
        for segment in super().parse_query(stream, in_filter=in_filter):
            kind = _Child if isinstance(segment, JSONPathChildSegment) else _Descendant
            yield kind(env=segment.env, token=segment.token, selectors=segment.selectors)


class _Matches(FilterFunction):
    """`match` and `search` by RE2. The library's own backtrack."""

    arg_types = [ExpressionType.VALUE, ExpressionType.VALUE]  # noqa: RUF012
    return_type = ExpressionType.LOGICAL

    def __init__(self, method: str) -> None:
        self._method = method

    def __call__(self, text: object, pattern: object) -> bool:
        if not (isinstance(text, str) and isinstance(pattern, str)):
            return False
        compiled = _compiled(pattern)
        return bool(compiled and getattr(compiled, self._method)(shown(text)))


@lru_cache(16)
def _compiled(pattern: str) -> Any:
    """RFC 9485 5.3: a dot matches neither line end. RFC 9535 2.4.6: a bad pattern matches nothing."""
    pieces = re.findall(r"(?s)\\.|\[(?:\\.|[^]])*\]|.", pattern)
    try:
        return compile_query(
            "(?-m)" + "".join(r"[^\n\r]" if each == "." else each for each in pieces), regex=True
        )
    except InvalidParams:
        return None


class Evaluator(JSONPathEnvironment):
    """For one query over a document of that many characters."""

    parser_class = _Parser

    def __init__(self, size: int) -> None:
        super().__init__()
        self.function_extensions |= {"match": _Matches("fullmatch"), "search": _Matches("search")}
        self._steps, self._most = 0, _LEAST_STEPS + _STEPS_PER_CHARACTER * size

    def step(self) -> None:
        progress.check_cancelled()
        self._steps += 1
        if self._steps > self._most:
            raise LimitExceeded(
                f"The query takes over {self._most:,} steps, far more than the document has values.",
                "Use fewer .. and *, or a filter that does not start again from $.",
            )
