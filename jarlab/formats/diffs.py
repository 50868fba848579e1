"""Unified diffs."""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence

from jarlab.paging import lines_of

_HUNK = re.compile(r"^@@ -(\d+)(\S*) \+(\d+)")


def patch(old: str, new: str, old_name: str, new_name: str, context: int = 3) -> str:
    """Of a file, as `patch` accepts it: line ends count, and so does the lack of the last."""
    lines = difflib.unified_diff(lines_of(old), lines_of(new), old_name, new_name, n=context)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def line_diff(
    old: Sequence[str], new: Sequence[str], old_name: str, new_name: str, firsts: tuple[int, int] = (1, 1)
) -> list[str]:
    """Of lines without their ends, for reading. `firsts` are the numbers of each side's first line."""

    def renumbered(hunk: re.Match[str]) -> str:
        return f"@@ -{int(hunk[1]) + firsts[0] - 1}{hunk[2]} +{int(hunk[3]) + firsts[1] - 1}"

    lines = difflib.unified_diff(old, new, old_name, new_name, lineterm="")
    return [_HUNK.sub(renumbered, line) for line in lines]
