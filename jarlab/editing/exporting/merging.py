"""Several inputs as one jar that behaves as they did on a class path."""

from __future__ import annotations

from jarlab.editing.exporting import manifests, resources
from jarlab.editing.exporting.entry import Entry
from jarlab.editing.exporting.rewriting import Rewriter
from jarlab.formats.manifest import MANIFEST_NAME
from jarlab.index.archive import Archive

_VERSIONS = "META-INF/versions/"


def merged(inputs: list[Archive], rewriter: Rewriter) -> list[Entry]:
    """Of entries with one name the first input's is kept, and services and Spring's lists are joined."""
    kept: dict[str, Entry] = {}
    hidden = 0
    for archive in inputs:
        entries = rewriter.without_seals(rewriter.entries(archive), archive, moved=True)
        earlier = dict(kept)
        for name, entry in {entry.name: entry for entry in entries}.items():
            if name.rpartition("/")[2] == "module-info.class" or _is_void(entry, archive):
                continue
            if name in earlier and (both := resources.joined(earlier[name], entry)):
                kept[name] = both
            elif name in earlier or _unversioned(name) in earlier:
                hidden += not name.endswith("/") and name != MANIFEST_NAME
            else:
                kept[name] = entry
    if any(name.startswith(_VERSIONS) for name in kept):
        kept[MANIFEST_NAME] = manifests.multi_release(
            kept.get(MANIFEST_NAME, Entry(MANIFEST_NAME, None, b""))
        )
    rewriter.notices.append(
        f"{len(inputs)} inputs were merged into one jar, with the first manifest and no module-info."
        + (f" Left out {hidden:,} of their entries, whose names an earlier input has too." if hidden else "")
    )
    return manifests.first(list(kept.values()))


def _is_void(entry: Entry, archive: Archive) -> bool:
    """Whether it lies in a versioned folder of a jar that is not multi-release."""
    return entry.name.startswith(_VERSIONS) and archive.manifest.get("Multi-Release", "").lower() != "true"


def _unversioned(name: str) -> str:
    return name[len(_VERSIONS) :].partition("/")[2] if name.startswith(_VERSIONS) else name
