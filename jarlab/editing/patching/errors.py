"""Why a patch was not accepted."""

from __future__ import annotations

from jarlab.errors import JarlabError

_LONGEST_QUOTE = 100


class PatchRefused(JarlabError):
    code = "PATCH_REFUSED"


def refused(reason: str, suggestion: str | None = None, line: int = 0, body: str = "") -> PatchRefused:
    """`line` counts from 1 within `body`."""
    lines = body.split("\n")
    if body and 0 < line <= len(lines):
        reason = f"Line {line}, `{lines[line - 1].strip()[:_LONGEST_QUOTE]}`: {reason}"
    printable = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in reason.rstrip("."))
    return PatchRefused(f"{printable}. Nothing was changed.", suggestion or None)
