"""Tools that read, compare and export classes as source."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from jarlab.errors import InvalidParams
from jarlab.formats.access import BRIDGE
from jarlab.ops import Count, Effect, Lines, Rows, Source, WritePath, operation
from jarlab.ops.targets import targets

if TYPE_CHECKING:
    from jarlab.code import Code
    from jarlab.index.snapshot import Snapshot
    from jarlab.symbols import Symbol
    from jarlab.workspace import Workspace

_DECLARES_TYPE = r"^[\w @-]*\b(class|interface|enum|record|object)"


@operation(group="inspect", title="Decompile a class", effect=Effect.READS, open_world=True)
def decompile_class(
    workspace: Workspace,
    class_name: str,
    method_name: str | None = None,
    engine: str | None = None,
    line_count: Count | None = None,
) -> Lines:
    """Decompile a class, or one method, to Java. jar_read_source prefers the real source.

    Args:
        method_name: Gives every overload, unless it has parameters: `run(int, String)`.
        engine: `vineflower` (the default) or `cfr`; for DEX `jadx` (the default), `dex2jar` or `androguard`.
    """
    from jarlab.sources.decompiler import decompile

    snapshot = workspace.snapshot
    symbols = _without_bridges(snapshot, targets(snapshot, class_name, method_name))
    texts = [decompile(snapshot, symbol, engine, snapshot.comments) for symbol in symbols]
    return _lines(symbols, texts, line_count)


@operation(group="jar", title="Read source", effect=Effect.READS, open_world=True)
def jar_read_source(
    jar: Snapshot, target: str, line_count: Count | None = None, sources_jar: Source | None = None
) -> Lines:
    """Read a class or one method as source: the real one if it can be found, else decompiled and marked so.

    Args:
        target: A class, a member such as `Foo#bar(int)`, or a source file's path.
        sources_jar: Needed only where the sources are neither in the jar nor beside it.
    """
    from jarlab.index.resolver import resolve
    from jarlab.sources.source import source, source_file

    if file := source_file(jar, target, sources_jar):
        return _lines([], [file], line_count)
    symbol = resolve(jar, re.sub(r"(/[^/]+)\.(java|kt|scala|groovy)$", r"\1", target))
    return _lines([symbol], [source(jar, symbol, sources_jar=sources_jar)], line_count)


@operation(
    group="inspect",
    title="Compare two classes",
    effect=Effect.READS,
    names={"workspace2": "workspaceId2"},
    open_world=True,
)
def diff_classes(
    workspace: Workspace,
    class_name1: str,
    class_name2: str | None = None,
    source: str | None = None,
    workspace2: Workspace | None = None,
) -> Lines:
    """Give a unified diff of a decompiled class against another, or against source text.

    Args:
        class_name2: Default, with workspaceId2: the same name.
        source: Java text, in place of className2.
        workspace2: The workspace of className2.
    """
    from jarlab.index.resolver import resolve_class
    from jarlab.sources.diff import diff_classes, diff_with_text

    if (source is None) == (class_name2 is None and workspace2 is None):
        raise InvalidParams(
            "Give one thing to compare with.", "That is className2 or workspaceId2 (or both), or else source."
        )
    old = workspace.snapshot
    old_name = resolve_class(old, class_name1)
    if source is not None:
        diff = diff_with_text(old, old_name, source)
    else:
        new = workspace2.snapshot if workspace2 else old
        diff = diff_classes(old, old_name, new, resolve_class(new, class_name2 or old_name))
    return Lines(diff, "\n".join(diff.notices))


@operation(group="edit", title="Export source", effect=Effect.WRITES, open_world=True)
def export_source(
    workspace: Workspace,
    output_dir: WritePath,
    class_name: str | None = None,
    engine: str | None = None,
    overwrite: bool = False,
) -> Rows:
    """Decompile every class, or one, into .java files, and list what failed.

    Args:
        engine: `vineflower` (the default) or `cfr`; for DEX `jadx` (the default), `dex2jar` or `androguard`.
        overwrite: Also replace files that no earlier export wrote.
    """
    export = workspace.export_source(output_dir, class_name, engine=engine, overwrite=overwrite)
    facts: dict[str, object] = {"outputDir": str(export.directory), "exported": len(export.files)}
    if class_name and export.files:
        facts["path"] = str(next(iter(export.files.values())))
    failures = [failure._asdict() for failure in export.failures]
    return Rows({"failures": failures}, facts | {"failed": len(failures)})


def _without_bridges(snapshot: Snapshot, symbols: list[Symbol]) -> list[Symbol]:
    declared = snapshot.declaration(symbols[0].owner)
    flags = declared.methods if declared else {}
    return [each for each in symbols if not flags.get((each.name, each.descriptor), 0) & BRIDGE] or symbols


def _lines(symbols: list[Symbol], texts: list[Code], line_count: int | None) -> Lines:
    from jarlab.sources.code_writer import comment_lines
    from jarlab.sources.source import provenance

    notes = [note for text in texts for note in (provenance(text), *text.notices)]
    if symbols and symbols[0].kind == "class":
        notes += _where_nested(symbols[0].owner, texts[0])
    header = "\n".join(comment_lines("\n".join(dict.fromkeys(notes))))
    return Lines("\n".join(texts), header, line_count)


def _where_nested(class_name: str, text: str) -> list[str]:
    """A nested class comes with its whole file, and a reader of pages wants to know where to start."""
    nested = re.search(r"\$\d*(\w+)$", class_name)
    if nested and (found := re.search(rf"{_DECLARES_TYPE} {nested[1]}\b", text, re.MULTILINE)):
        line = text.count("\n", 0, found.start()) + 1
        return [f"{nested[1]} is declared on line {line}."]
    return []
