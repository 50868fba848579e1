"""A library that was found, and the table of them."""

from __future__ import annotations

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from urllib.parse import quote

from jarlab.symbols import package_of

if TYPE_CHECKING:
    import pyarrow as pa

Technique = Literal["manifest-analysis", "filename", "hash-comparison", "binary-analysis"]
"""How a library was recognised, in CycloneDX's words."""

_NEARLY_ALL = 0.95
_DEEPEST_PACKAGE = 32
_COMMON_WORDS = {"com", "org", "net", "io", "github", "apache", "java", "api", "core", "util", "utils", "all"}


class Library(NamedTuple):
    group: str
    """Empty where nothing tells it."""
    artifact: str
    versions: tuple[str, ...]
    """All that it may be, oldest first. Empty where nothing tells it."""
    archive: str
    evidence: str
    technique: Technique = "manifest-analysis"
    score: float = 1.0
    license: str = ""
    package: str | None = None
    classes: tuple[str, ...] = ()
    """Those that were recognised by their code."""
    original: str = ""
    """The path of the reference archive that they are most like."""

    def purl(self, version: str | None) -> str | None:
        if not self.group:
            return None
        name = f"pkg:maven/{quote(self.group, safe='')}/{quote(self.artifact, safe='')}"
        return f"{name}@{quote(version, safe='')}" if version else name


@functools.lru_cache(1024)
def telling_words(group: str, artifact: str) -> frozenset[str]:
    """Those of a library's name that its packages are likely to have, and few others."""
    return frozenset(re.findall(r"[a-z0-9]{2,}", f"{group} {artifact}".lower())) - _COMMON_WORDS


def main_package(class_names: Sequence[str]) -> str | None:
    """The innermost package that holds nearly all of them. None where there is no class."""
    counts: Counter[tuple[str, ...]] = Counter()
    for package, count in Counter(map(package_of, class_names)).items():
        parts = package.split(".")[:_DEEPEST_PACKAGE]
        counts.update({tuple(parts[:depth]): count for depth in range(len(parts) + 1)})
    holders = [parts for parts, count in counts.items() if count >= len(class_names) * _NEARLY_ALL]
    # Each holder is a prefix of the next, so the greatest is the innermost.
    return ".".join(max(holders)) if holders else None


def unidentified_packages(class_names: Iterable[str], libraries: Sequence[Library]) -> dict[str, int]:
    """Where the classes of no library are, with their numbers, the most first."""
    known = {name for library in libraries for name in library.classes}
    groups = defaultdict(list)
    for name in (name for name in class_names if name not in known):
        parts = package_of(name).split(".")
        # `org.apache` and `com.github` tell nothing yet, and neither does a country's domain.
        vague = takewhile(lambda part: part in _COMMON_WORDS or part == "google" or len(part) == 2, parts)
        groups[tuple(parts[: len(list(vague)) + 1])].append(name)
    ranked = sorted(groups.values(), key=len, reverse=True)
    return {main_package(names) or "": len(names) for names in ranked}


def library_table(libraries: Sequence[Library]) -> pa.Table:
    """One row for each version that a library may be."""
    import pyarrow as pa

    rows = [
        one._asdict()
        | {"version": version, "purl": one.purl(version)}
        | {"group": one.group or None, "license": one.license or None}
        for one in libraries
        for version in one.versions or (None,)
    ]
    texts = ("group", "artifact", "version", "purl", "license", "package", "evidence")
    more = {"score": pa.float64(), "versions": pa.list_(pa.string()), "archive": pa.string()}
    return as_table(rows, dict.fromkeys(texts, pa.string()) | more)


def as_table(rows: Sequence[Mapping[str, Any]], columns: Mapping[str, pa.DataType]) -> pa.Table:
    import pyarrow as pa

    from jarlab.paging import plain

    return pa.table(
        {name: pa.array([plain(row[name]) for row in rows], kind) for name, kind in columns.items()}
    )
