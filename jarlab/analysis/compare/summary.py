"""A comparison in words and as HTML, the worst first."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import groupby

from jarlab.analysis.compare.comparison import Comparison
from jarlab.analysis.compare.report import Change
from jarlab.code import printable
from jarlab.formats import descriptors
from jarlab.symbols import Symbol, simple_name
from jarlab.wording import counted

HEADINGS = ("Breaks binaries", "Breaks sources", "Unknown", "Other changes to the API", "Inside")
"""By `Change.rank`."""
RANKS = {"breaking": 3, "api": 4, "all": 5}
"""How many ranks each choice shows."""

_COLOURS = (
    "error-color1,#d32f2f",
    "warn-color0,#e65100",
    "info-color0,#0097a7",
    "success-color1,#388e3c",
    "border-color0,#9e9e9e",
)
_SHOWN = (100, 100, 50, 40, 20)
_CELL = "text-align:left;padding:1px 12px 1px 0;vertical-align:top;overflow-wrap:anywhere"
_QUIET = "color:var(--jp-content-font-color2,#666)"
_CODE = "font-family:var(--jp-code-font-family,monospace)"
# Changes whose details are easier to read with simple names.
_WORDY = ("generics", "throws", "removed", "supertypes")
_PACKAGE = re.compile(r"(?<![\w\".])(?:[a-z_]\w*\.)+(?=[A-Z])")


def counts(comparison: Comparison) -> dict[str, int]:
    """Each change counts once, under the worst that it does."""
    ranks = Counter(one.rank for one in comparison.changes)
    names = ("binaryBreaking", "onlySourceBreaking", "unknown", "compatible", "internal")
    return {name: ranks[rank] for rank, name in enumerate(names)} | {
        "recompiledClasses": comparison.recompiled
    }


def lines(comparison: Comparison, title: str, ranks: int, most: int | None = None) -> Iterator[str]:
    """The changes of the first `ranks` ranks, and the counts of all."""
    yield printable(f"{title}: {_total(comparison)}")
    yield from map(printable, comparison.notices)
    for rank, group in groupby(comparison.changes, lambda one: one.rank):
        rows = list(group)
        yield f"{HEADINGS[rank]}: {len(rows):,}"
        for one in rows[:most] if rank < ranks else ():
            name = f"{one.symbol.owner}.{_member(one.symbol)}" if one.symbol.name else one.symbol.owner
            yield printable(f"  {name}  {_verb(one)}{': ' if _detail(one) else ''}{_detail(one)}")
        if rank < ranks and most is not None and len(rows) > most:
            yield f"  and {len(rows) - most:,} more"


def use_lines(uses: Sequence[Mapping[str, object]]) -> Iterator[str]:
    yield f"Failing uses in the client: {len(uses):,}"
    for one in uses:
        place = f"{one['member']}, line {one['line']}" if one["line"] else one["member"]
        yield printable(f"  {place}")
        what = f"{one['symbol']} {str(one['change']).replace('_', ' ')}"
        yield printable(
            f"    {one['error'] or 'Unknown'}: {what}" + (f"; {one['detail']}" if one["detail"] else "")
        )


def html(comparison: Comparison, title: str) -> str:
    parts = [f'<strong>{_text(title)}</strong> <span style="{_QUIET}">{_total(comparison)}</span>']
    parts += [f"<div><em>{_text(notice)}</em></div>" for notice in comparison.notices]
    if comparison.changes and comparison.changes[0].rank > 2:
        parts.append("<div>Nothing breaks.</div>")
    for rank, group in groupby(comparison.changes, lambda one: one.rank):
        rows = list(group)
        rest = len(rows) - _SHOWN[rank]
        more = f'<div style="{_QUIET}">and {rest:,} more: see <code>.changes</code></div>' if rest > 0 else ""
        kinds = ", ".join(f"{count:,} {verb}" for verb, count in Counter(map(_verb, rows)).most_common(4))
        parts.append(
            f'<details{" open" if rank < 3 else ""} style="margin:6px 0;padding-left:8px;'
            f'border-left:4px solid var(--jp-{_COLOURS[rank]})"><summary style="cursor:pointer">'
            f"<strong>{HEADINGS[rank]}: {len(rows):,}</strong> {_quiet(kinds)}</summary>"
            f'<div style="max-height:420px;overflow:auto">{_table(rows[: _SHOWN[rank]])}{more}</div>'
            "</details>"
        )
    # The classes keep MathJax from reading `Outer$Inner$1` as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(rows: Sequence[Change]) -> str:
    found = []
    for owner, group in groupby(rows, lambda one: one.symbol.owner):
        name = simple_name(owner)
        heading = f"{_quiet(_text(owner.removesuffix(name)))}<b>{_text(name)}</b>"
        for at, one in enumerate(group):
            if at == 0 and one.symbol.name:
                found.append(f'<td colspan="3" style="{_CELL};{_CODE}">{heading}</td>')
            indent = 20 if one.symbol.name else 0
            label = _text(_member(one.symbol)) if one.symbol.name else heading if at == 0 else ""
            found.append(
                f'<td style="{_CELL};{_CODE};width:42%;padding-left:{indent}px">{label}</td>'
                f'<td style="{_CELL};white-space:nowrap;width:12em">{_verb(one)}</td>'
                f'<td style="{_CELL};{_QUIET}">{_text(_detail(one))}</td>'
            )
    body = "".join(f'<tr style="background:none">{cells}</tr>' for cells in found)
    return f'<table style="margin:4px 0;table-layout:auto;width:100%;font-size:inherit">{body}</table>'


def _quiet(markup: str) -> str:
    return f'<span style="{_QUIET}">{markup}</span>'


def _total(comparison: Comparison) -> str:
    count, recompiled = len(comparison.changes), comparison.recompiled
    total = counted(count, "change") if count else "no changes"
    return total + (f"; {counted(recompiled, 'class', 'classes')} only recompiled" if recompiled else "")


def _member(symbol: Symbol) -> str:
    def short(descriptor: str) -> str:
        return simple_name(descriptors.java_type(descriptor))

    if not descriptors.is_method_descriptor(symbol.descriptor):
        return f"{symbol.name}: {short(symbol.descriptor)}"
    parameters, result = descriptors.split_method(symbol.descriptor)
    return f"{symbol.name}({', '.join(map(short, parameters))})" + (
        "" if result == "V" else f": {short(result)}"
    )


def _verb(change: Change) -> str:
    return change.change.replace("_", " ")


def _detail(change: Change) -> str:
    lack = f"{change.missing} is missing" if change.missing and change.change != "unreadable" else ""
    detail = _PACKAGE.sub("", change.detail) if change.change.startswith(_WORDY) else change.detail
    return "; ".join(filter(None, (detail, lack)))


def _text(text: str) -> str:
    return escape(printable(text))
