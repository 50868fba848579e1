"""A class or member as source: the real one where it can be found, else decompiled."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jarlab.code import Code
from jarlab.sources.attached import Search, excerpts
from jarlab.sources.class_files import parse_class
from jarlab.sources.dex_classes import is_dex
from jarlab.sources.splicing import with_notices
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


def source(
    snapshot: Snapshot,
    symbol: Symbol,
    *,
    engine: str | None = None,
    sources_jar: str | None = None,
) -> Code:
    """A member alone, or the whole file that holds a class. To name an `engine` is to ask for its text."""
    search = Search(snapshot, sources_jar, download=True)
    # The source of an edited class no longer says what the class does, or what it is called.
    if engine is None and not is_dex(snapshot, symbol.owner) and not snapshot.is_edited(symbol.owner):
        parsed = parse_class(snapshot, symbol.owner)
        if file := search.find(symbol.owner, parsed):
            code = excerpts.whole(file) if symbol.kind == "class" else excerpts.member(file, parsed, symbol)
            if code is not None:
                return code
            search.notices.append(f"No declaration of {symbol.id} was found in {file.origin}.")

    from jarlab.sources.decompiler import decompile

    return with_notices(decompile(snapshot, symbol, engine, snapshot.comments), *search.notices)


def source_file(snapshot: Snapshot, path: str, sources_jar: str | None = None) -> Code | None:
    """The source file at that path in an archive or in its sources."""
    if path.rpartition(".")[2] not in excerpts.LANGUAGES:
        return None
    file = Search(snapshot, sources_jar, download=True).entry(path.lstrip("/"))
    return excerpts.whole(file) if file else None


def provenance(code: Code) -> str:
    """One sentence that keeps a reader from taking decompiled text for the original."""
    if "!" in code.origin:
        return f"Source from {code.origin}"
    return (
        "Bytecode." if code.origin == "bytecode" else f"Decompiled by {code.origin}; not the original source."
    )
