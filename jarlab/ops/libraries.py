"""The libraries that an archive bundles."""

from __future__ import annotations

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from jarlab.errors import InvalidParams
from jarlab.ops import Data, Effect, Lines, ReadPath, Rows, Source, operation

if TYPE_CHECKING:
    from jarlab.analysis.libraries.library import Library
    from jarlab.workspace import Workspace

_MOST_PACKAGES = 12


@operation(group="inspect", title="Identify bundled libraries", effect=Effect.READS)
def identify_libraries(
    workspace: Workspace,
    reference: list[Source] | None = None,
    advisories: ReadPath | None = None,
    format: Literal["list", "cyclonedx"] = "list",
) -> Rows | Lines:
    """Name the libraries inside a fat jar or app, with evidence: by metadata, and by their code even if it
    is relocated, shrunk or obfuscated. `versions` lists all that the code cannot tell apart.
    `unidentifiedPackages` counts the other classes: its own, and libraries that the reference lacks.

    Args:
        reference: Jars, folders or Maven coordinates to compare with; [] for metadata only. The default is
            the analyst's latest, else the local Maven and Gradle caches, whose first indexing takes a while.
        advisories: A local OSV dump, to list the advisories that apply.
        format: cyclonedx gives an SBOM.
    """
    from jarlab.analysis.libraries.cyclonedx import cyclonedx
    from jarlab.analysis.libraries.library import unidentified_packages
    from jarlab.analysis.libraries.osv import existing_dump

    if advisories and format == "cyclonedx":
        raise InvalidParams("An SBOM lists no advisories.", "Ask for one of the two at a time.")
    dump = advisories and existing_dump(advisories)
    snapshot = workspace.snapshot
    found = workspace._found(snapshot, reference)
    if format == "cyclonedx":
        return Lines(cyclonedx(workspace.name, found))
    lists = {"libraries": [_row(library, len(snapshot.archives) > 1) for library in found]}
    others = dict(islice(unidentified_packages(snapshot.class_names(), found).items(), _MOST_PACKAGES))
    notice = "No metadata names a library, and no code is like the reference's. Try another reference."
    return Rows(
        {"advisories": _advisories(found, dump), **lists} if dump else lists,
        {"unidentifiedPackages": others} | ({} if found else {"notice": notice}),
    )


def _row(library: Library, with_archive: bool) -> Data:
    """Without what is unknown."""
    shown = ("group", "artifact", "versions", "license", "package", "evidence", "score")
    purl = library.purl(library.versions[0] if len(library.versions) == 1 else None)
    row = {name: getattr(library, name) for name in shown}
    row |= {"archive": library.archive if with_archive else None, "purl": purl}
    return {name: value for name, value in row.items() if value or name == "versions"}


def _advisories(libraries: list[Library], dump: Path) -> list[Data]:
    from jarlab.analysis.libraries.advisories import advisory_table

    rows: list[Data] = advisory_table(libraries, dump).drop_columns(["purl", "cvss"]).to_pylist()
    return rows
