"""The archives that a history was made on: where they are, and what they held."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from jarlab import sandbox
from jarlab.editing.errors import BadSavedFile
from jarlab.editing.storage.fields import checked, field
from jarlab.errors import FileNotFound, NotAllowed, SourceChanged
from jarlab.formats.containers.base import Packed
from jarlab.index.archive import Archive
from jarlab.index.classpath import ClassPath
from jarlab.index.opening import split_source
from jarlab.progress import check_cancelled


class Place(NamedTuple):
    """A real path or else Maven coordinates, with the archive within it if any."""

    path: Path | None
    within: str = ""
    coordinates: str = ""

    @staticmethod
    def of(source: str) -> Place:
        """Of a source that has just been opened."""
        try:
            path, within = split_source(source)
        except FileNotFound:
            coordinates, _, within = source.partition("!")
            return Place(None, _tidy(within), coordinates)
        return Place(path.resolve(), _tidy(within))

    @staticmethod
    def from_json(listed: object, folder: Path) -> Place:
        from jarlab import maven

        fields = checked(listed, dict, "an input")
        if "coordinates" not in fields:
            path = Path(os.path.normpath(folder / field(fields, "path", str)))
            return Place(path, field(fields, "within", str, ""))
        coordinates = field(fields, "coordinates", str)
        if coordinates != "maven" and not maven.is_coordinates(coordinates):
            raise BadSavedFile(f"{coordinates!r} are not Maven coordinates")
        return Place(None, field(fields, "within", str, ""), coordinates)

    def to_json(self, folder: Path | None) -> dict[str, str]:
        within = {"within": self.within} if self.within else {}
        if self.path is None:
            return {"coordinates": self.coordinates} | within
        try:
            path = os.path.relpath(self.path, folder) if folder else self.path
        except ValueError:  # Another drive.
            path = self.path
        return {"path": PurePath(path).as_posix()} | within

    def __str__(self) -> str:
        return f"{self.coordinates or self.path}{'!' if self.within else ''}{self.within}"


def _tidy(within: str) -> str:
    return within.replace("!/", "!").strip("/!")


class Inputs:
    """Make it while the working directory is the one that the archives were opened in."""

    def __init__(self, classpath: ClassPath) -> None:
        self.classpath = classpath
        self.sources = [Place.of(source) for source in classpath.sources]
        self.libs = [
            Place(None, "", lib) if lib == "maven" else Place.of(lib) for lib in classpath.lib_sources
        ]

    @cached_property
    def digests(self) -> list[str]:
        """Of what was opened, even if a build has replaced the file since. One for each of `sources`."""
        named = [archive for archive in self.classpath.archives if archive.parent is None]
        if len(named) != len(self.sources):  # A source was given twice.
            places = list(dict.fromkeys(self.sources))
            named = [named[min(places.index(place), len(named) - 1)] for place in self.sources]
        return [self._digest(archive) for archive in named]

    def to_json(self, folder: Path | None) -> dict[str, Any]:
        """Paths are relative to `folder`, if there is one."""
        pairs = zip(self.sources, self.digests, strict=True)
        return {
            "inputs": [place.to_json(folder) | {"sha256": digest} for place, digest in pairs],
            "libs": [place.to_json(folder) for place in self.libs],
            "release": self.classpath.release,
        }

    def opening(self) -> dict[str, Any]:
        """The arguments of `jarlab.open`."""
        sources = list(map(str, self.sources))
        more = {"libs": list(map(str, self.libs)), "release": self.classpath.release}
        return {"source": sources if len(sources) > 1 else sources[0]} | {k: v for k, v in more.items() if v}

    def check_same(self, fields: dict[str, Any], made: str) -> None:
        """`fields` came from `to_json`. `made` says what was made then."""
        digests = [
            field(checked(one, dict, "an input"), "sha256", str) for one in field(fields, "inputs", list)
        ]
        if len(digests) != len(self.sources):
            raise SourceChanged(f"There were {len(digests)} inputs when {made}, not {len(self.sources)}.")
        found = dict.fromkeys(zip(self.sources, self.digests, digests, strict=True))
        if changed := [f"{place} (its SHA-256 was {then})" for place, now, then in found if now != then]:
            raise SourceChanged(
                f"{' and '.join(changed)} {'have' if changed[1:] else 'has'} changed since {made}.",
                "The edits fit only the version that they were made on. Put that one back.",
            )

    def refuse_to_overwrite(self, path: Path) -> None:
        if self.classpath.is_input(path):
            raise NotAllowed(f"{path} is an input of this workspace.", "Choose another path.")

    def _digest(self, archive: Archive) -> str:
        from hashlib import sha256

        digest = sha256()
        for chunk in self._contents(archive):
            check_cancelled()
            digest.update(chunk)
        return digest.hexdigest()

    def _contents(self, archive: Archive) -> Iterator[bytes]:
        container = archive.container
        if isinstance(container, Packed):
            yield from container.blob.chunks()
        else:
            # Of a directory only the code counts: notes and the saved file itself may lie in it too.
            for index in (*archive.class_entries, *archive.dex_entries):
                yield f"{container.names[index]}\0{container.sizes[index]}\0".encode()
                yield container.read(index)
            for nested in self.classpath.archives:
                if nested.parent is archive:
                    yield self._digest(nested).encode()


def allowed(places: Sequence[Place], *, are_libs: bool = False) -> list[str]:
    """As sources to open. A file that a tool loads must not lead it where it could not go by itself."""
    box = sandbox.current()
    check: Callable[[str], str] = str if box is None else box.library if are_libs else box.source
    return [check(str(place)) for place in places]
