"""Many packages as a few lines."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import takewhile


def common_package(packages: Iterable[str]) -> str:
    levels = zip(*(name.split(".") for name in packages), strict=False)
    return ".".join(level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels))


def grouped(packages: Counter[str], most: int) -> Counter[str]:
    """Packages, and `parent.*` for whole trees. The largest trees are opened as far as there is room."""

    def size(tree: list[str]) -> int:
        return sum(packages[name] for name in tree)

    closed: list[list[str]] = []
    pending = [list(packages)]
    while pending:
        tree = pending.pop()
        root = common_package(tree)
        branches = defaultdict(list)
        for name in tree:
            branches[name[len(root) :].lstrip(".").partition(".")[0]].append(name)
        # Neither `com.*` nor one line for everything would say anything.
        is_vague = root in ("com", "org", "net", "io") or len(tree) == len(packages)
        if len(branches) > 1 and (is_vague or len(closed) + len(pending) + len(branches) <= most):
            pending += branches.values()
            pending.sort(key=size)
        else:
            closed.append(tree)
    return Counter({common_package(tree) + ".*" * (len(tree) > 1): size(tree) for tree in closed})
