"""What users type to match text and paths. RE2 runs it all, so no pattern can backtrack for ever."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from jarlab.errors import InvalidParams
from jarlab.formats.mutf8 import shown

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": ".*", "?": "."}


def compile_query(query: str, *, regex: bool = False, ignore_case: bool = False) -> Any:
    """An RE2 pattern, with the methods of `re`'s. `^` and `$` match at each line."""
    import re2

    if not query:
        raise InvalidParams("The query is empty.")
    source = shown(query) if regex else re2.escape(shown(query))
    try:
        compiled(source, ignore_case=ignore_case)
    except ValueError as error:
        raise InvalidParams(
            f"The regular expression is not valid: {error}.",
            "The syntax is RE2's, which has no backreferences and no lookaround.",
        ) from None
    return compiled(f"(?m){source}", ignore_case=ignore_case)


def compiled(source: str, *, ignore_case: bool = False) -> Any:
    """Raises ValueError with RE2's reason."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.case_sensitive = not ignore_case
    try:
        return re2.compile(source, options)
    except re2.error as error:
        reason = error.args[0]
        raise ValueError(reason.decode(errors="replace") if isinstance(reason, bytes) else reason) from None


def path_matcher(pattern: str | None) -> Callable[[str], bool]:
    """A glob, which may start at any folder and whose `*` crosses folders; else a piece of the path.

    Case is ignored, and a backslash is taken for a slash.
    """
    wanted = (pattern or "").strip().replace("\\", "/").removeprefix("./").lower()
    if not any(char in wanted for char in "*?{["):
        return lambda path: wanted in f"/{path.lower()}"
    start = "^" if wanted.startswith("/") else "(?:^|[/!])"
    try:
        glob = compile_query(f"(?s-m){start}{_translate(wanted.lstrip('/'))}$", regex=True, ignore_case=True)
    except InvalidParams:
        raise InvalidParams(
            f"{pattern!r} is not a valid glob.", "Check what stands between [ and ]."
        ) from None
    # On bytes, since RE2's wrapper spends most of its time converting offsets in text.
    return lambda path: wanted in path.lower() or glob.search(shown(path).encode()) is not None


def _translate(glob: str) -> str:
    import re2

    def piece(match: re.Match[str]) -> str:
        if match["choices"]:
            return f"(?:{'|'.join(map(_translate, match['choices'].split(',')))})"
        if match["set"]:
            return f"[{re.sub('^!', '^', match['set'])}]"
        return _WILDCARDS.get(match[0]) or str(re2.escape(match[0]))

    return re.sub(r"(?s)\*\*/?|\{(?P<choices>[^{}]+)\}|\[(?P<set>[^][]+)\]|.", piece, shown(glob))
