"""Inflating many zip entries in one stretch without the GIL.

A call to the `deflate` package for each entry takes the GIL back each time, and beside a busy thread, such
as a running cell, every such turn waits for a whole switch interval. So this calls the libdeflate inside
that package directly, where its build exports the functions.
"""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Sequence

import numpy as np
from deflate import _deflate

from jarlab import settings
from jarlab.formats.containers.blob import Blob
from jarlab.formats.containers.zipdirectory import Records
from jarlab.formats.scan import COMPILED

# A local header's name and extra field are not counted in the directory; real ones fit in this.
_HEADER_ROOM = 1024


def inflate_entries(
    blob: Blob, records: Records, indices: Sequence[int]
) -> tuple[memoryview, list[int], list[int], list[int]] | None:
    """The entries in one buffer, their starts and ends, and the positions of those left undone.

    An entry is left undone unless it is plain and intact. None means that this path is not to be had.
    """
    addresses = _addresses()
    if addresses is None or not indices:
        return None
    from jarlab.formats.scan import libdeflate

    plan = np.frombuffer(records.cells, np.int64).reshape(-1, records.WIDTH).take(indices, axis=0)
    packed, sizes, offsets = plan[:, 3], plan[:, 4], plan[:, 5]
    if max(packed.max(), sizes.max()) > settings.ENTRY_SIZE.value:
        return None
    first, last = int(offsets.min()), int((offsets + packed).max()) + _HEADER_ROOM
    if last - first > 16 * int(packed.sum()) + _HEADER_ROOM * len(plan):
        return None
    offsets -= first
    ends = sizes.cumsum()
    data = np.empty(ends[len(ends) - 1] + 1, np.uint8)
    done = np.zeros(len(plan), np.uint8)
    libdeflate.inflate_all(*addresses, blob.read(first, last - first), plan, data, done)
    return data.data, (ends - sizes).tolist(), ends.tolist(), np.flatnonzero(done == 0).tolist()


@functools.cache
def _addresses() -> list[int | None] | None:
    if not COMPILED:
        return None
    names = ("alloc_decompressor", "free_decompressor", "deflate_decompress", "crc32")
    try:
        library = ctypes.CDLL(_deflate.__file__)
        return [ctypes.cast(library[f"libdeflate_{name}"], ctypes.c_void_p).value for name in names]
    except (OSError, AttributeError):
        return None
