"""A class's declarations as Java, without a JVM."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, partial
from typing import TYPE_CHECKING

from jarlab.code import Code
from jarlab.errors import BadArchive, BadClass, ClassNotFound, LimitExceeded
from jarlab.formats.classfile.declare import declare
from jarlab.formats.declarations import ClassDeclaration, Nesting
from jarlab.formats.dex.declare import declare as declare_dex
from jarlab.sources.attached import has_source
from jarlab.sources.class_files import parse_class
from jarlab.sources.dex_classes import dex_class
from jarlab.sources.outline.printer import Options, Visibility, print_outline

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

__all__ = ["Options", "Visibility", "declaration_of", "outline"]


def declaration_of(snapshot: Snapshot, class_name: str, members: bool = True) -> ClassDeclaration:
    """The one place where an outline meets a format. Without `members`, it may be a mere header."""
    if cls := dex_class(snapshot, class_name):
        return declare_dex(cls, partial(dex_class, snapshot), members)
    return declare(parse_class(snapshot, class_name), members)


def outline(
    snapshot: Snapshot, class_name: str, options: Options, comments: Mapping[str, str] | None = None
) -> Code:
    """`comments`, by symbol id, stand above their declarations. The default is the snapshot's."""

    @cache
    def nested(nesting: Nesting) -> ClassDeclaration:
        try:
            return declaration_of(snapshot, nesting.name, members=False)
        except (ClassNotFound, BadClass, BadArchive, LimitExceeded):
            # A shrinker may have removed it. The outer class still knows its name and modifiers.
            return ClassDeclaration(nesting.name, nesting.access, nestings=(nesting,))

    declaration = declaration_of(snapshot, class_name)
    comments = snapshot.comments if comments is None else comments
    return print_outline(declaration, options, has_source(snapshot, class_name), nested, comments)
