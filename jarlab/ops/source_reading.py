"""Tools that read from the source indexes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jarlab.errors import InvalidParams
from jarlab.ops import Budget, Count, Data, Effect, Index, operation
from jarlab.ops.sources import for_clients
from jarlab.paging import text_as_data

if TYPE_CHECKING:
    from jarlab.sources.search.reading import Excerpt

_FILE = """
        version: An index's label.
        path: As a hit gives it, or its end.
        class_name: In place of path.
        end_line: It is included.
"""
_METHOD = """
        version: An index's label.
        owner: Its class. An inner one is written with . or $.
        method: Its name; for a constructor, its class's.
        signature: Part of its declaration, or its parameters: (int, String).
        overload_index: Counts from 0, in source order, among the overloads that fit the other arguments.
        start_line: From a cut result.
        offset: From a cut result.
"""


@operation(group="sources", title="Read an indexed file", effect=Effect.READS, shared_docs=_FILE)
def get_source(
    budget: Budget,
    version: str,
    path: str | None = None,
    class_name: str | None = None,
    start_line: Count | None = None,
    end_line: Count | None = None,
    context_lines: Index = 0,
) -> Data:
    """Read a file of a source index, by its path or by a class in it."""
    from jarlab.sources.search.reading import read_lines
    from jarlab.sources.search.store import Store

    excerpt = read_lines(Store().get(version), path, class_name, start_line, end_line, context_lines)
    # The next page is not to start with context of its own.
    rest = {"endLine": excerpt.first + len(excerpt.lines) - 1, "contextLines": 0} if context_lines else {}
    return _lines(excerpt, budget, rest)


@operation(group="sources", title="Read lines of an indexed file", effect=Effect.READS, shared_docs=_FILE)
def get_source_range(
    budget: Budget,
    version: str,
    start_line: Count,
    end_line: Count,
    path: str | None = None,
    class_name: str | None = None,
    context_lines: Index = 0,
) -> Data:
    """Read some lines of a file of a source index, such as those around a hit."""
    page: Data = get_source(budget, version, path, class_name, start_line, end_line, context_lines)
    return page


@operation(group="sources", title="Read an indexed method", effect=Effect.READS, shared_docs=_METHOD)
def get_method_source(
    budget: Budget,
    version: str,
    owner: str,
    method: str,
    signature: str | None = None,
    parameter_types: list[str] | None = None,
    parameter_count: Index | None = None,
    overload_index: Index | None = None,
    start_line: Count | None = None,
) -> Data:
    """Read one method or constructor from a source index. If several overloads fit, the error lists them."""
    from jarlab.sources.search.reading import Overload, find_method, read_method
    from jarlab.sources.search.store import Store

    generation = Store().get(version)
    overload = Overload(signature, parameter_types, parameter_count, overload_index)
    found = find_method(generation, owner, method, overload)
    if start_line is not None and not found.start_line <= start_line <= found.end_line:
        raise InvalidParams(
            f"The method has the lines {found.start_line} to {found.end_line}, and not {start_line}."
        )
    return _lines(
        read_method(generation, found._replace(start_line=start_line or found.start_line)), budget, {}
    )


@operation(group="sources", title="Compare a method across indexes", effect=Effect.READS, shared_docs=_METHOD)
def compare_method_source(
    budget: Budget,
    from_version: str,
    to_version: str,
    owner: str,
    method: str,
    signature: str | None = None,
    parameter_types: list[str] | None = None,
    parameter_count: Index | None = None,
    overload_index: Index | None = None,
    offset: Index = 0,
) -> Data:
    """Give a unified diff of a method between two source indexes, with every overload that fits."""
    from jarlab.sources.search.comparing import compare_method
    from jarlab.sources.search.reading import Overload
    from jarlab.sources.search.store import Store

    overload = Overload(signature, parameter_types, parameter_count, overload_index)
    old, new, diff = compare_method(
        Store().get(from_version), Store().get(to_version), owner, method, overload
    )
    facts = {"from": _place(old, len(old.lines)), "to": _place(new, len(new.lines)), "changed": bool(diff)}
    return text_as_data(
        lambda _: facts, "diff", diff[offset:], budget, lambda count: {"offset": offset + count}
    )


def _lines(excerpt: Excerpt, budget: Budget, rest: Data) -> Data:
    def following(count: int) -> Data:
        return {"startLine": excerpt.first + count} | rest

    return text_as_data(lambda count: _place(excerpt, count), "text", excerpt.lines, budget, following)


def _place(excerpt: Excerpt, count: int) -> Data:
    return for_clients(excerpt.about | {"start_line": excerpt.first, "end_line": excerpt.first + count - 1})
