"""The source that a class was compiled from, where it came with the class or lies near it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jarlab.errors import BadClass
from jarlab.sources.attached.finding import Search
from jarlab.sources.class_files import parse_class
from jarlab.sources.dex_classes import is_dex

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

__all__ = ["Search", "has_source"]


def has_source(snapshot: Snapshot, class_name: str) -> bool:
    """Whether the class's source is on this machine. It downloads nothing and starts no JVM."""
    if is_dex(snapshot, class_name) or snapshot.is_edited(class_name):
        return False
    try:
        return Search(snapshot).find(class_name, parse_class(snapshot, class_name)) is not None
    except BadClass:
        return False
