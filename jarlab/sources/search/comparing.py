"""One method in two indexes."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from jarlab.errors import Ambiguous, ClassNotFound, MemberNotFound
from jarlab.formats.diffs import line_diff
from jarlab.sources.search.generation import Generation
from jarlab.sources.search.reading import Excerpt, Overload, find_method, read_method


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
    before_name, after_name = (f"{one.about['version']}/{one.about['path']}" for one in (first, second))
    diff = line_diff(first.lines, second.lines, before_name, after_name, (first.first, second.first))
    return Comparison(first, second, diff)


def _has(generation: Generation, owner: str, method: str, overload: Overload) -> bool:
    try:
        with suppress(Ambiguous):
            find_method(generation, owner, method, overload)
    except (ClassNotFound, MemberNotFound):
        return False
    return True
