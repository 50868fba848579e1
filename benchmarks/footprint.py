"""What a process holds, and how fast that grows."""

import gc
import os
import statistics
import sys

import psutil

from tests.support.downloads import CACHE

MEGABYTE = 1 << 20


def from_outside(pid):
    process = psutil.Process(pid)
    handles = process.num_handles() if sys.platform == "win32" else process.num_fds()
    return {"bytes": process.memory_info().rss, "handles": handles, "threads": process.num_threads()}


def from_inside():
    """Exact counts, which show a leak long before the resident size does."""
    from jarlab.index.snapshot import Snapshot

    gc.collect()
    return from_outside(None) | {
        "blocks": sys.getallocatedblocks(),
        "snapshots": sum(issubclass(type(each), Snapshot) for each in gc.get_objects()),
    }


def size_of(data):
    """The bytes and the allocations that `data` is made of."""
    seen, pending, size, blocks = set(), [data], 0, 0
    while pending:
        each = pending.pop()
        if id(each) not in seen and not isinstance(each, type):
            seen.add(id(each))
            size += -(-sys.getsizeof(each) // 16) * 16
            blocks += 2 if isinstance(each, dict) and each else 1
            pending += [*each, *each.values()] if isinstance(each, dict) else gc.get_referents(each)
    return size, blocks


def growth(samples, figure):
    """How much a figure grows from the first sample to the last, by the line that fits them best."""
    values = [sample[figure] for sample in samples]
    return statistics.linear_regression(range(len(values)), values).slope * (len(values) - 1)


def new_child(start):
    """What `start` returns, and the id of the process that it started."""
    before = set(psutil.Process().children())
    started = start()
    (child,) = set(psutil.Process().children()) - before
    return started, child.pid


def private_home(home):
    """Keep journals and caches apart from the user's, but download no engine twice."""
    (home / "cache").mkdir(parents=True)
    if sys.platform != "win32":
        (CACHE / "downloads").mkdir(exist_ok=True)
        (home / "cache" / "downloads").symlink_to(CACHE / "downloads")
    os.environ["JARLAB_HOME"] = str(home)
