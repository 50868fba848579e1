"""One-to-many joins on integer arrays."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from jarlab import settings


def expand(
    bounds: NDArray[np.integer], groups: NDArray[np.integer], what: str, row_bytes: int = 64
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pair each position in `groups` with every item of its group.

    Group `g` has the items from `bounds[g]` up to `bounds[g + 1]`. Gives the positions and the items.
    `row_bytes` is the memory that the caller will spend on each pair.
    """
    starts = bounds[groups].astype(np.intp)
    counts = bounds[groups + 1] - starts
    settings.TABLE_SIZE.check(int(counts.sum()) * row_bytes, f"{what}, with {counts.sum():,} rows,")
    positions = np.repeat(np.arange(len(groups)), counts)
    items = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    items += np.arange(len(items))
    return positions, items
