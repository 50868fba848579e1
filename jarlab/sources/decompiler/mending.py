"""Methods that a decompiler gave up on: another engine's text takes their place, else their bytecode."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from jarlab.code import Code
from jarlab.errors import Cancelled, JarlabError
from jarlab.sources.decompiler.base import Decompiled, Decompiler
from jarlab.sources.decompiler.layout import Extent, Layout, with_static_blocks
from jarlab.sources.listing import disassemble
from jarlab.sources.splicing import Splice, comment, excerpt, spliced, with_notices
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

_IMPORT = re.compile(r"^import (?:static )?\S*?([^\s.]+);\n", re.MULTILINE)
_PACKAGE = re.compile(r"^package .*;\n\n?", re.MULTILINE)


def mended(snapshot: Snapshot, root: str, first: Decompiled, others: Sequence[Decompiler]) -> Decompiled:
    """In the result, `failed` lists only the methods that no engine could read."""
    code = with_static_blocks(first.code)
    layout = Layout(code)
    hosts = {mark: layout.around(mark, methods=True) for mark in first.marks}
    splices: list[Splice] = []
    notices = []
    opinions = [text for other in others if (text := second_opinion(snapshot, root, other))]
    unmended = list(first.failed)
    # Outer methods come first, and bring along the methods of their anonymous classes.
    for host in sorted(set(filter(None, hosts.values()))):
        if any(splice.start <= host.start < splice.end for splice in splices):
            continue
        for opinion in opinions:
            if better := _clean_text(opinion, host):
                splices.append(Splice(host.start - len(host.indent), host.end + 1, better))
                notices.append(
                    f"{code.origin} gave up on {host.symbol}; it is shown as {better.origin} reads it."
                )
                break
    splices += _imports(code, opinions, [splice.text for splice in splices])
    open_marks = [mark for mark in hosts if not any(each.start <= mark < each.end for each in splices)]
    if first.marks:
        # The body of a lambda has no declaration of its own, so any open mark may be its.
        open_hosts = {each.symbol for each in map(hosts.get, open_marks) if each}
        unmended = [m for m in unmended if m in open_hosts or (open_marks and m not in layout.declarations)]
    for method in unmended:
        extent = layout.extent(method) or (hosts[open_marks[0]] if open_marks else None)
        position, indent = (extent.start - len(extent.indent), extent.indent) if extent else (len(code), "")
        splices.append(Splice(position, position, comment(_listing(snapshot, method), indent)))
        notices.append(f"No decompiler could read {method}; its bytecode is shown in a comment.")
    return first._replace(
        code=with_notices(spliced(code, splices), *notices), failed=tuple(unmended), marks=()
    )


def second_opinion(snapshot: Snapshot, root: str, decompiler: Decompiler) -> Decompiled | None:
    """None also where the engine cannot be fetched: there is still the bytecode to show."""
    try:
        outcome = decompiler.one(snapshot, root)
    except Cancelled:
        raise
    except JarlabError:
        return None
    return (
        None if isinstance(outcome, JarlabError) else outcome._replace(code=with_static_blocks(outcome.code))
    )


def _clean_text(opinion: Decompiled, host: Extent) -> Code | None:
    extent = Layout(opinion.code).extent(host.symbol)
    if extent is None or any(extent.start <= mark < extent.end for mark in opinion.marks):
        return None
    text = excerpt(opinion.code, extent.start, extent.end, host.indent)
    return spliced(text, [Splice(0, 0, comment(f"Decompiled by {text.origin}.", host.indent))])


def _imports(code: Code, opinions: Iterable[Decompiled], borrowed: Iterable[str]) -> list[Splice]:
    """The imports that the borrowed methods need."""
    ours = list(_IMPORT.finditer(code))
    needed = set(re.findall(r"[\w$]+", "".join(borrowed))) - {line[1] for line in ours}
    lines = {
        line[1]: line[0] for text in opinions for line in _IMPORT.finditer(text.code) if line[1] in needed
    }
    anchor = ours[-1] if ours else _PACKAGE.search(code)
    position = anchor.end() if anchor else 0
    return [Splice(position, position, "".join(lines.values()))] if lines else []


def _listing(snapshot: Snapshot, method_id: str) -> str:
    qualified, bracket, descriptor = method_id.rpartition("(")
    owner, _, name = qualified.rpartition(".")
    try:
        return disassemble(snapshot, Symbol(owner, name, bracket + descriptor))
    except JarlabError as error:
        return error.message
