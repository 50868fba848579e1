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
from jarlab.symbols import parse_id

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

_IMPORT = re.compile(r"^import (?:static )?\S*?([^\s.]+);\n", re.MULTILINE)
_PACKAGE = re.compile(r"^package .*;\n\n?", re.MULTILINE)


def mended(snapshot: Snapshot, root: str, first: Decompiled, others: Sequence[Decompiler]) -> Decompiled:
    """In the result, `failed` lists only what no engine could read."""
    code = with_static_blocks(first.code)
    layout = Layout(code)
    opinions = [text for other in others if (text := second_opinion(snapshot, root, other))]
    hosts = {layout.around(mark, methods=True) for mark in first.marks}
    splices: list[Splice] = []
    notices = []
    if None in hosts:
        # A field's initialiser or a whole nested class: there is no method to swap.
        notices.append(f"{code.origin} gave up on a part of {root} outside its methods.")
        if whole := next((opinion for opinion in opinions if not opinion.flawed), None):
            return whole._replace(code=with_notices(whole.code, *notices))
    culprits = {host: _culprits(snapshot, host, first, layout) for host in sorted(filter(None, hosts))}
    unmended: dict[str, Extent | None] = dict.fromkeys(first.failed)
    # Outer methods come first, and bring along the methods of their anonymous classes.
    for host, methods in culprits.items():
        covered = any(splice.start <= host.start < splice.end for splice in splices)
        better = next(filter(None, (_clean_text(opinion, host, methods) for opinion in opinions)), None)
        if better and not covered:
            splices.append(Splice(host.start - len(host.indent), host.end + 1, better))
            notices.append(
                f"{code.origin} gave up on {host.symbol}; it is shown as {better.origin} reads it."
            )
        for method in methods:
            unmended[method] = host
            if better or covered:
                del unmended[method]
    if None in hosts and None not in unmended.values():
        unmended[root] = None
    splices += _imports(code, opinions, [splice.text for splice in splices])
    for method, extent in unmended.items():
        position, indent = (extent.start - len(extent.indent), extent.indent) if extent else (len(code), "")
        splices.append(Splice(position, position, comment(_listing(snapshot, method), indent)))
        notices.append(f"No decompiler could read all of {method}; its bytecode is shown in a comment.")
    code = with_notices(spliced(code, splices), *notices)
    return first._replace(code=code, failed=tuple(unmended), marks=())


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


def _culprits(snapshot: Snapshot, host: Extent, text: Decompiled, layout: Layout) -> list[str]:
    """The methods behind the marks in `host`: itself, or lambda bodies that were written into it."""
    if host.symbol in text.failed:
        return [host.symbol]
    prefix = f"{parse_id(host.symbol).owner}."
    used = dict.fromkeys(span.symbol for span in _listing(snapshot, host.symbol).spans)
    inlined = [name for name in used if name.startswith(prefix) and "(" in name]
    inlined = [name for name in inlined if name not in layout.declarations and "<init>" not in name]
    return [name for name in inlined if name in text.failed] or inlined or [host.symbol]


def _clean_text(opinion: Decompiled, host: Extent, culprits: list[str]) -> Code | None:
    layout = Layout(opinion.code)
    extent = layout.extent(host.symbol)
    if extent is None or any(extent.start <= mark < extent.end for mark in opinion.marks):
        return None
    # A lambda that the other engine did not inline would be missing from the borrowed text.
    if any(name != host.symbol and name in layout.declarations for name in culprits):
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


def _listing(snapshot: Snapshot, method_id: str) -> Code:
    try:
        return disassemble(snapshot, parse_id(method_id))
    except JarlabError as error:
        return Code(error.message)
