"""How two files differ."""

from __future__ import annotations

from pathlib import Path

from jarlab.formats import text
from jarlab.formats.diffs import patch
from jarlab.kit.walking import read_bytes


def compare(old: Path, new: Path, context: int) -> str:
    old_bytes, new_bytes = read_bytes(old), read_bytes(new)
    if old_bytes == new_bytes:
        return "The files are identical.\n"
    before, after = text.as_text(old_bytes), text.as_text(new_bytes)
    if before is None or after is None:
        return f"Binary files {old} and {new} differ.\n"
    if before.content == after.content:
        how = "a byte order mark" if before.encoding == after.encoding else "encoding"
        return f"The text is the same. The files differ in {how} ({before.encoding}, {after.encoding}).\n"
    if text.unix_lines(before.content) == text.unix_lines(after.content):
        return "The files differ only in their line ends.\n"
    return patch(before.content, after.content, str(old), str(new), context)
