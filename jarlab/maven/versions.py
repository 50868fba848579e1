"""Maven's order of versions, as `ComparableVersion` in Maven 3.9 has it. jgo's differs from it."""

from __future__ import annotations

import re
from functools import cmp_to_key, lru_cache
from itertools import zip_longest

_Item = int | str | list["_Item"]

_KNOWN = ("alpha", "beta", "milestone", "rc", "snapshot", "", "sp")
_ALIASES = {"ga": "", "final": "", "release": "", "cr": "rc"}
_BEFORE_A_NUMBER = {"a": "alpha", "b": "beta", "m": "milestone"}
# Each hyphen nests a list, and a version may come from an untrusted file.
_LONGEST = 200


def compare_versions(left: str, right: str) -> int:
    """Negative, zero or positive. `1.0`, `1` and `1.0.0.Final` are equal."""
    return _compare(_parsed(left), _parsed(right))


version_key = cmp_to_key(compare_versions)


@lru_cache(4096)
def _parsed(version: str) -> list[_Item]:
    levels: list[list[_Item]] = [[]]
    tokens = re.findall(r"\d+|[.-]|[^\d.-]+", version[:_LONGEST].lower())
    for before, token, after in zip([".", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token in ".-":
            if before in ".-":
                levels[-1].append(0)
            opens = token == "-"
        elif token.isdecimal():
            levels[-1].append(int(token))
            opens = after not in ".-"
        else:
            opens = after.isdecimal()
            # `1.0.rc1` and `1.0.jre` count as `1.0-rc1` and `1.0-jre`.
            if levels[-1] and (opens or not after):
                levels.append([])
            word = _BEFORE_A_NUMBER.get(token, token) if opens else token
            levels[-1].append(_ALIASES.get(word, word))
        if opens:
            levels.append([])
    inner: list[_Item] = []
    for level in reversed(levels):
        while level and not level[-1]:
            level.pop()
        inner = [*level, inner] if inner else level
    return inner


def _compare(left: _Item | None, right: _Item | None) -> int:
    """What is missing on one side is the zero of the other's kind."""
    if left is None:
        return 0 if right is None else -_compare(right, None)
    if isinstance(left, list) and isinstance(right, list | None):
        return next(filter(None, (_compare(*pair) for pair in zip_longest(left, right or []))), 0)
    ours, theirs = _rank(left), _rank(type(left)() if right is None else right)
    return (ours > theirs) - (ours < theirs)


def _rank(item: _Item) -> tuple[int, int, str]:
    if isinstance(item, str):
        return (0, _KNOWN.index(item), "") if item in _KNOWN else (0, len(_KNOWN), item)
    return (2, item, "") if isinstance(item, int) else (1, 0, "")
