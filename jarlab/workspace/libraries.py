"""The libraries that a workspace bundles."""

from __future__ import annotations

import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from jarlab.editing.proposal import EditResult, Proposal
from jarlab.errors import InvalidParams, NotAllowed
from jarlab.formats.containers.blob import FileBlob
from jarlab.index.classpath import Sources, source_texts
from jarlab.index.snapshot import Snapshot
from jarlab.sandbox import real_path
from jarlab.workspace.editing import Editing

if TYPE_CHECKING:
    import pandas as pd

    from jarlab.analysis.libraries.library import Library

_HEAD = 1 << 12


class Libraries(Editing):
    _latest_reference: list[str] | None = None

    def libraries(self, reference: Sources | None = None) -> pd.DataFrame:
        """The bundled libraries, by their metadata and by their code: one row for each version they may be.

        Args:
            reference: Archives, Maven coordinates or folders to compare the code with. The default is the
                local Maven and Gradle caches, which are indexed on first use. `[]` reads only metadata.
        """
        from jarlab.analysis.libraries.finding import find_libraries
        from jarlab.analysis.libraries.library import library_table
        from jarlab.index.frames import to_frame

        named = None if reference is None else _absolute(reference)
        found = find_libraries(self.snapshot, named)
        self._latest_reference = named
        return to_frame(library_table(found))

    def advisories(self, path: str | os.PathLike[str], reference: Sources | None = None) -> pd.DataFrame:
        """The advisories of a local OSV dump that affect the bundled libraries. Nothing is sent anywhere.

        Args:
            path: A zip, a folder or a file of OSV records.
            reference: As for `libraries`. The default is that of its latest call.
        """
        from jarlab.analysis.libraries.advisories import advisory_table
        from jarlab.analysis.libraries.osv import existing_dump
        from jarlab.index.frames import to_frame

        dump = existing_dump(real_path(path))
        return to_frame(advisory_table(self._found(self.snapshot, reference), dump))

    def export_sbom(
        self, path: str | os.PathLike[str], reference: Sources | None = None, *, overwrite: bool = False
    ) -> Path:
        """Write the bundled libraries as CycloneDX 1.6 JSON, and give the path.

        Args:
            reference: As for `libraries`. The default is that of its latest call.
            overwrite: Replace a file that is no CycloneDX document.
        """
        from jarlab import atomic
        from jarlab.analysis.libraries.cyclonedx import cyclonedx

        file = real_path(path)
        self._inputs.refuse_to_overwrite(file)
        if file.suffix.lower() == ".xml":
            raise InvalidParams(
                f"The SBOM is JSON, and a scanner would read {file.name} as XML.", "End the name with .json."
            )
        if not overwrite and _is_something_else(file):
            raise NotAllowed(
                f"{file} exists, and is no CycloneDX document.",
                "Choose another path, or set overwrite.",
            )
        atomic.write_bytes(file, cyclonedx(self.name, self._found(self.snapshot, reference)).encode())
        return file

    def name_libraries(self, reference: Sources | None = None, *, force: bool = False) -> EditResult:
        """Give the classes and members of recognised libraries their real names, as one edit.

        Args:
            reference: As for `libraries`. The default is that of its latest call.
            force: Also rename what the runtime finds by name, and move classes in spite of their access.
        """
        from jarlab.analysis.libraries.naming import naming_proposal
        from jarlab.formats.collector import collector_paused

        named = self._reference(reference)

        def propose(snapshot: Snapshot) -> Proposal:
            proposal = naming_proposal(snapshot, self._found(snapshot, named), force=force)
            given = {"reference": named, "force": force or None}
            return proposal._replace(arguments={key: one for key, one in given.items() if one is not None})

        with collector_paused():
            return self._edit("name_libraries", propose)

    def _reference(self, given: Sources | None) -> list[str] | None:
        return self._latest_reference if given is None else _absolute(given)

    def _found(self, snapshot: Snapshot, reference: Sources | None) -> list[Library]:
        from jarlab.analysis.libraries.finding import find_libraries

        return find_libraries(snapshot, self._reference(reference))


def _absolute(reference: Sources) -> list[str]:
    """It is remembered, and the working directory may change."""
    return [
        os.path.abspath(one) if os.path.exists(one) else one for one in source_texts(reference, "reference")
    ]


def _is_something_else(file: Path) -> bool:
    if not file.is_file():
        return file.exists()
    with closing(FileBlob(file)) as blob:
        head = blob.read(0, _HEAD)
    return bool(head) and b'"CycloneDX"' not in head
