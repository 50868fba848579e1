"""The classes that a resource names, such as an activity in a manifest or the provider of a service."""

from __future__ import annotations

import re

from jarlab.code import Span
from jarlab.editing.snapshot import edited
from jarlab.index.snapshot import Snapshot

_DOTTED = re.compile(r"(?<![\w$.])[\w$]*(?:\.[\w$]+)+")
_APP_PACKAGE = re.compile(r'<manifest\s[^<>]*?(?<=\s)package="([^"]*)"')


def class_spans(snapshot: Snapshot, text: str) -> list[Span]:
    """A resource keeps the archive's own names, and each leads to its class as that is called now."""
    current = edited(snapshot)
    classes = current.base.facts.class_rows
    manifest = _APP_PACKAGE.search(text)
    spans = []
    for found in _DOTTED.finditer(text):
        # To Android, `.Main` is in the app's package.
        name = manifest[1] + found[0] if manifest and found[0].startswith(".") else found[0]
        if name in classes:
            spans.append(Span(*found.span(), current.names.class_name(name)))
    return spans
