"""Two classes, compared as decompiled text, so that comments and formatting count for nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from jarlab.code import Code
from jarlab.formats.diffs import line_diff
from jarlab.formats.text import split_lines
from jarlab.sources.decompiler import decompile
from jarlab.sources.dex_classes import is_dex
from jarlab.sources.listing import disassemble
from jarlab.sources.splicing import escaped, with_notices
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


def diff_classes(old: Snapshot, old_name: str, new: Snapshot, new_name: str) -> Code:
    """A unified diff. Where it is empty, a notice says whether the class files differ all the same."""
    before, after = decompile(old, Symbol(old_name), alone=True), decompile(new, Symbol(new_name), alone=True)
    diff = _unified(before, after, f"{old.name}/{old_name}", f"{new.name}/{new_name}")
    notices = [*before.notices, *after.notices]
    if not diff and (is_dex(old, old_name) or is_dex(new, new_name)):
        same = disassemble(old, Symbol(old_name), {}) == disassemble(new, Symbol(new_name), {})
        notices.append(
            f"No differences in the decompiled text, {'nor' if same else 'but some'} in the bytecode."
        )
    elif not diff and old.class_bytes(old_name) == new.class_bytes(new_name):
        notices.append("No differences: the class files are identical.")
    elif not diff:
        notices.append("No differences in the decompiled text, though the class files are not identical.")
    return with_notices(diff, *notices)


def diff_symbols(old: Snapshot, new: Snapshot, symbols: Sequence[Symbol]) -> Code:
    """Of a class or of members in two builds, either of which may lack any. Several are each named."""

    def text(snapshot: Snapshot, symbol: Symbol) -> Code:
        declared = snapshot.declaration(symbol.owner)
        if declared is None or (symbol.name and symbol[1:] not in declared.methods | declared.fields):
            return Code("")
        return decompile(snapshot, symbol)

    diff, notices = "", list[str]()
    for symbol in symbols:
        before, after = text(old, symbol), text(new, symbol)
        diff += _unified(before, after, old.name, f"{new.name} {symbol.id}" if symbols[1:] else new.name)
        notices += [*before.notices, *after.notices]
    same = [] if diff else ["No differences in the decompiled text."]
    return with_notices(Code(diff, "diff", "diff"), *notices, *same)


def diff_with_text(snapshot: Snapshot, class_name: str, text: str) -> Code:
    before = decompile(snapshot, Symbol(class_name))
    diff = _unified(before, text, f"{snapshot.name}/{class_name}", "source")
    return with_notices(diff, *before.notices, *([] if diff else ["No differences."]))


def _unified(old: str, new: str, old_name: str, new_name: str) -> Code:
    lines = line_diff(split_lines(old), split_lines(new), old_name, new_name)
    return escaped(Code("".join(f"{line}\n" for line in lines), "diff", "diff"))
