"""Giving the system back what a workspace no longer needs."""

from __future__ import annotations

import gc
import sys


def return_memory(*, collect: bool = False) -> None:
    """What is derived from a snapshot has cycles, and a full collection may otherwise be long in coming."""
    if collect:
        gc.collect()
    # Arrow's allocator keeps freed pages for each thread and size, and edits keep changing the sizes.
    if pool := getattr(sys.modules.get("pyarrow"), "default_memory_pool", None):
        pool().release_unused()
