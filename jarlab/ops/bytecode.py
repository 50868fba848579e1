"""Outlines and bytecode."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from jarlab.errors import JarlabError
from jarlab.ops import AtMost, Between, Budget, Count, Data, Effect, Index, Lines, operation
from jarlab.ops.targets import targets
from jarlab.paging import UNLIMITED

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot
    from jarlab.workspace import Workspace


@operation(group="jar", title="Outline a class", effect=Effect.READS)
def jar_class_outline(
    jar: Snapshot,
    class_name: str,
    visibility: Literal["public", "protected", "package", "private"] = "protected",
    include_synthetic: bool = False,
    fully_qualified_types: bool = False,
) -> Lines:
    """Show a class's API as Java, with generics, parameter names, constants and annotations. Replaces javap.

    Args:
        class_name: A full or simple name.
        visibility: The narrowest access to show.
    """
    from jarlab.index.resolver import resolve_class
    from jarlab.sources.outline import Options, outline

    options = Options(visibility, include_synthetic, fully_qualified_types)
    return Lines(outline(jar, resolve_class(jar, class_name), options))


@operation(group="jar", title="Disassemble a class", effect=Effect.READS)
def jar_disassemble(
    jar: Snapshot, class_name: str, method: str | None = None, limit: Count | None = None
) -> Lines:
    """Show the bytecode of a class or a method, with resolved operands. Replaces javap -c.

    Args:
        class_name: A full or simple name.
        method: A name, for all its overloads, or one such as bar(int) or bar(I)V.
        limit: The most lines to return.
    """
    from jarlab.sources.listing import disassemble

    asked = targets(jar, class_name, method)
    shown = [symbol for symbol in asked if symbol.kind == "method"] or asked
    return Lines("\n".join(disassemble(jar, symbol) for symbol in shown), limit=limit)


@operation(
    group="inspect",
    title="Decode methods",
    effect=Effect.READS,
    snake_case=True,
    names={"workspace": "dataset_id"},
)
def decode(
    workspace: Workspace,
    budget: Budget,
    class_: str | None = None,
    method: str | None = None,
    method_idx: Index | None = None,
    file_id: Index | None = None,
    mode: Literal["summary", "smali", "context"] | None = None,
    method_offset: Index = 0,
    method_limit: Annotated[int, Between(1, 50)] = 20,
    offset: Index = 0,
    max_lines: Annotated[Count, AtMost(1000)] = 200,
    max_bytes: Annotated[int, Between(4)] | None = None,
) -> Data:
    """Page through bytecode: smali for DEX, a listing for class files. Give class, method or method_idx.

    Args:
        class_: Such as LFoo;
        method: Such as LFoo;->bar(I)V
        method_idx: Needs file_id.
        mode: summary (a class's default) has no bodies; smali (a method's) is the text; context is its
            header, labels and handlers.
        method_offset: The previous page's next_method_offset.
        offset: A method's next_offset, in UTF-8 bytes.
    """
    from jarlab.sources.decode import select
    from jarlab.sources.decode.pages import Window, page

    window = Window(method_offset, method_limit, offset, max_lines, max_bytes or UNLIMITED, budget)
    if budget != UNLIMITED:
        window = window._replace(dataset_id=workspace.id)
    try:
        methods = select(workspace.snapshot, class_, method, method_idx, file_id)
        return page(methods, mode or ("smali" if class_ is None else "summary"), window)
    except JarlabError as error:
        raise type(error)(f"Dataset {workspace.id}: {error.message}", error.suggestion) from None
