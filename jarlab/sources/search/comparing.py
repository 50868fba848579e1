"""One method in two indexes."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from jarlab.errors import Ambiguous, ClassNotFound, MemberNotFound
from jarlab.formats.diffs import line_diff
from jarlab.sources.search.generation import Generation
from jarlab.sources.search.reading import (
    Excerpt,
    Overload,
    find_method,
    find_methods,
    read_lines,
    read_method,
)


class Comparison(NamedTuple):
    old: Excerpt
    new: Excerpt
    diff: list[str]
    """Unified, with the files' own line numbers. Empty where the two are the same."""


def compare_method(
    old: Generation, new: Generation, owner: str, method: str, overload: Overload
) -> Comparison:
    try:
        before = find_method(old, owner, method, overload)
    except Ambiguous:
        return _of_overloads(old, new, owner, method, overload)
    except (ClassNotFound, MemberNotFound) as error:
        if _has(new, owner, method, overload):
            advice = f"Only {new.label} has it, so there is nothing to compare. get_method_source reads it."
            raise type(error)(error.message, advice) from None
        raise
    try:
        # A version may list the overloads in another order, or have more of them.
        after = find_method(new, owner, method, Overload(erasure=before.parameters))
    except MemberNotFound:
        after = find_method(new, owner, method, overload)
        # One that both versions have is no successor of this one.
        if any(one.parameters == after.parameters for one in old.names.members(before.owner, before.name)):
            raise MemberNotFound(
                f"{after.owner} of {new.label} no longer has {before.signature}.",
                "search_symbol lists the overloads that it has.",
            ) from None
    first, second = read_method(old, before), read_method(new, after)
    return Comparison(first, second, _diff(first, second))


def _of_overloads(
    old: Generation, new: Generation, owner: str, method: str, overload: Overload
) -> Comparison:
    """Each is paired by its parameters. One that a side lacks stands against no lines, after its last."""
    olds, news = (
        {one.parameters: read_method(side, one) for one in find_methods(side, owner, method, overload)}
        for side in (old, new)
    )
    first, second = _around(old, [*olds.values()]), _around(new, [*news.values()])
    no_old, no_new = (Excerpt(one.about, one.first + len(one.lines), ()) for one in (first, second))
    diffs = [_diff(olds.get(key, no_old), news.get(key, no_new)) for key in olds | news]
    header = next(filter(None, diffs), [])[:2]
    return Comparison(first, second, header + [line for diff in diffs for line in diff[2:]])


def _around(generation: Generation, overloads: list[Excerpt]) -> Excerpt:
    about = {key: value for key, value in overloads[0].about.items() if key != "signature"}
    first, last = overloads[0].first, overloads[-1].first + len(overloads[-1].lines) - 1
    return read_lines(generation, about["path"], None, first, last)._replace(about=about)


def _diff(old: Excerpt, new: Excerpt) -> list[str]:
    old_name, new_name = (f"{one.about['version']}/{one.about['path']}" for one in (old, new))
    return line_diff(old.lines, new.lines, old_name, new_name, (old.first, new.first))


def _has(generation: Generation, owner: str, method: str, overload: Overload) -> bool:
    try:
        with suppress(Ambiguous):
            find_method(generation, owner, method, overload)
    except (ClassNotFound, MemberNotFound):
        return False
    return True
