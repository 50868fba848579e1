"""One method in two indexes."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from jarlab.errors import Ambiguous, ClassNotFound, MemberNotFound
from jarlab.formats.diffs import line_diff
from jarlab.sources.search.generation import Declared, Generation
from jarlab.sources.search.reading import (
    Excerpt,
    Overload,
    find_class,
    find_method,
    find_methods,
    read_lines,
    read_method,
)

Methods = dict[tuple[str, str], Declared]
"""By the enum constant that declares each, if any, and its parameters."""


class Comparison(NamedTuple):
    old: Excerpt
    new: Excerpt
    diff: list[str]
    """Unified, with the files' own line numbers. Empty where the two are the same."""


def compare_method(
    old: Generation, new: Generation, owner: str, method: str, overload: Overload
) -> Comparison:
    try:
        olds = _fitting(old, owner, method, overload)
    except (ClassNotFound, MemberNotFound) as error:
        if _count(new, owner, method, overload):
            advice = f"Only {new.label} has it, so there is nothing to compare. get_method_source reads it."
            raise type(error)(error.message, advice) from None
        raise
    [((constant, _), before), *others] = olds.items()
    is_open = overload == Overload() and "(" not in method
    if others or constant or (is_open and _count(new, owner, method, overload) > 1):
        return _of_several(old, olds, new, _fitting(new, owner, method, overload))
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


def _fitting(generation: Generation, owner: str, method: str, overload: Overload) -> Methods:
    """At least one, in the order of the source. Those of an enum's constants count as the enum's."""
    declaring = find_class(generation, owner)
    own = [one for one in generation.symbols_in(declaring.file) if one.owner == declaring.owner]
    found: Methods = {}
    for body in generation.names.bodies(own) if declaring.kind == "enum" else ():
        with suppress(MemberNotFound):
            methods = find_methods(generation, body.owner, method, overload)
            found |= {(body.name, one.parameters): one for one in methods}
    try:
        return found | {
            ("", one.parameters): one for one in find_methods(generation, owner, method, overload)
        }
    except MemberNotFound:
        if not found:
            raise
        return found


def _of_several(old: Generation, before: Methods, new: Generation, after: Methods) -> Comparison:
    """One that a side lacks stands against no lines, after its last."""
    olds, news = (
        {key: read_method(side, one) for key, one in methods.items()}
        for side, methods in ((old, before), (new, after))
    )
    first, second = _around(old, [*olds.values()]), _around(new, [*news.values()])
    no_old, no_new = (Excerpt(one.about, one.first + len(one.lines), ()) for one in (first, second))
    diffs = [_diff(olds.get(key, no_old), news.get(key, no_new)) for key in olds | news]
    header = next(filter(None, diffs), [])[:2]
    return Comparison(first, second, header + [line for diff in diffs for line in diff[2:]])


def _around(generation: Generation, overloads: list[Excerpt]) -> Excerpt:
    about = {key: value for key, value in overloads[-1].about.items() if key != "signature"}
    first, last = overloads[0].first, overloads[-1].first + len(overloads[-1].lines) - 1
    return read_lines(generation, about["path"], None, first, last)._replace(about=about)


def _diff(old: Excerpt, new: Excerpt) -> list[str]:
    old_name, new_name = (f"{one.about['version']}/{one.about['path']}" for one in (old, new))
    return line_diff(old.lines, new.lines, old_name, new_name, (old.first, new.first))


def _count(generation: Generation, owner: str, method: str, overload: Overload) -> int:
    try:
        return len(_fitting(generation, owner, method, overload))
    except (Ambiguous, ClassNotFound, MemberNotFound):
        return 0
