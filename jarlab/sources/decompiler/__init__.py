"""Java from bytecode: the chosen engine, else another, else the bytecode itself, with a notice."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from jarlab.code import Code
from jarlab.errors import JarlabError
from jarlab.jvm.subprocesses import WorkerDied
from jarlab.jvm.worker import EngineFailed
from jarlab.sources.decompiler.base import Decompiled, DecompileTimeout
from jarlab.sources.decompiler.choice import Choice, choose
from jarlab.sources.decompiler.layout import Layout, with_comments, with_static_blocks
from jarlab.sources.decompiler.mending import mended, second_opinion
from jarlab.sources.decompiler.namesakes import with_namesakes
from jarlab.sources.listing import disassemble
from jarlab.sources.splicing import excerpt, with_notices
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

__all__ = ["DecompileTimeout", "decompile"]


def decompile(
    snapshot: Snapshot,
    symbol: Symbol,
    engine: str | None = None,
    comments: Mapping[str, str] | None = None,
    *,
    alone: bool = False,
) -> Code:
    """A member, or the top-level class that holds a class; a nested class `alone` where that is asked.

    `comments` go by symbol id.
    """
    choice = choose(snapshot, symbol.owner, engine)
    outermost = symbol.owner if alone else choice.engines[0].outermost(snapshot, symbol.owner)
    text = _nest_text(snapshot, outermost, choice)
    if outermost != symbol.owner and (isinstance(text, JarlabError) or symbol.owner not in text.declared):
        text = _nest_text(snapshot, symbol.owner, choice)
    if isinstance(text, JarlabError):
        notice = f"No decompiler could read this, so here is its bytecode. {text.message}"
        return with_notices(disassemble(snapshot, symbol, comments), notice)
    code = with_notices(with_comments(with_static_blocks(text.code), comments or {}), *choice.notices)
    if symbol.kind != "class":
        member = _member(code, symbol)
        return with_namesakes(member, code) if member else _made_up_member(snapshot, symbol, choice, comments)
    code = with_namesakes(code)
    if text.left_out:
        return with_notices(code, f"Nested but not shown; ask for each by name: {', '.join(text.left_out)}.")
    return code


def _nest_text(snapshot: Snapshot, root: str, choice: Choice) -> Decompiled | JarlabError:
    first, *others = choice.engines
    outcome = first.one(snapshot, root)
    if isinstance(outcome, Decompiled):
        if not outcome.flawed:
            return outcome
        flawed = outcome
        # Kept, since the other engine may need the whole time-out to give up too.
        return snapshot.cached(f"mended {first.name} {root}", lambda: mended(snapshot, root, flawed, others))
    if not isinstance(outcome, EngineFailed | WorkerDied):
        raise outcome
    for other in others:
        if text := second_opinion(snapshot, root, other):
            text = mended(snapshot, root, text, ()) if text.flawed else text
            return text._replace(code=with_notices(text.code, outcome.message))
    return outcome


def _member(code: Code, symbol: Symbol) -> Code | None:
    layout = Layout(code)
    extent = layout.extent(symbol.id)
    if extent is None:
        return None
    text = excerpt(code, extent.start, extent.end)
    # A notice on another method is of no concern here; one on a lambda or the whole class may be.
    others = {name for name in layout.declarations if "(" in name} - Layout(text).declarations.keys()
    notices = [notice for notice in code.notices if not any(name in notice for name in others)]
    return Code(text, text.language, text.origin, notices, text.spans)


def _made_up_member(
    snapshot: Snapshot, symbol: Symbol, choice: Choice, comments: Mapping[str, str] | None
) -> Code:
    notice = f"The decompiled class has no declaration of {symbol.id}, which a compiler may have made."
    literal = second_opinion(snapshot, symbol.owner, choice.literal) if choice.literal else None
    if literal and symbol.id not in literal.failed:
        text = _member(with_comments(literal.code, comments or {}), symbol)
        if text is not None:
            return with_notices(text, notice)
    return with_notices(disassemble(snapshot, symbol, comments), f"{notice} This is its bytecode.")
