"""The open archives of a workspace, in the order in which a runtime searches them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from jarlab.errors import EntryNotFound, InvalidParams, did_you_mean
from jarlab.formats.containers import Container
from jarlab.index.archive import Archive, Location
from jarlab.index.opening import Opener, split_source

Source = str | os.PathLike[str]
Sources = Source | Iterable[Source]


class ClassPath:
    def __init__(self, sources: Sources, libs: Sources = (), release: int | None = None) -> None:
        """`libs="maven"` stands for the dependencies of those sources that are Maven artifacts."""
        if release is not None and (type(release) is not int or release < 1):
            raise InvalidParams(f"release is {release!r}.", "Give a Java release as a number, such as 17.")
        self.sources = source_texts(sources, "source")
        """As the user gave them."""
        self.lib_sources = source_texts(libs, "libs")
        self.release = release
        if not self.sources:
            raise InvalidParams("The list of sources is empty.", "Give at least one path.")
        self.files: list[Path] = []
        """Those of the sources and libs. For an archive within another it is the outermost."""
        self._containers: list[Container] = []
        try:
            self.archives = self._open(self.sources)
            self.libs = self._open_libs()
        except BaseException:
            self.close()
            raise

    @property
    def name(self) -> str:
        inputs = [archive for archive in self.archives if archive.parent is None]
        return inputs[0].label + (f" and {len(inputs) - 1} more" if len(inputs) > 1 else "")

    def is_input(self, path: Path) -> bool:
        """Whether that is the file of a source or a library, under whatever name."""
        files = [*self.files, *(archive.path for archive in (*self.archives, *self.libs))]
        return path.exists() and any(file and file.exists() and path.samefile(file) for file in files)

    def entry(self, name: str) -> Location:
        """The first archive's entry of that name. `archive!name` picks the archive."""
        for wanted in (name, name.replace("\\", "/").replace("!/", "!").lstrip("/")):
            for archive in self.archives:
                for prefix in self._prefixes[archive]:
                    index = (
                        archive.container.find(wanted[len(prefix) :]) if wanted.startswith(prefix) else None
                    )
                    if index is not None:
                        return Location(archive, index)
        names = [name for archive in self.archives for name in archive.container.names]
        same_file = [known for known in names if known.endswith(f"/{name}")]
        raise EntryNotFound(
            f"No entry {name} in {self.name}.",
            f"Did you mean {' or '.join(same_file[:3])}?"
            if same_file
            else did_you_mean(name, dict.fromkeys(names)),
        )

    def check_unchanged(self) -> None:
        """Raise `SourceChanged` if an input has changed or vanished since it was opened."""
        for container in self._containers:
            container.check_unchanged()

    def close(self) -> None:
        for container in self._containers:
            container.close()

    @cached_property
    def _prefixes(self) -> dict[Archive, list[str]]:
        """What may stand before an entry's name: nothing, the archive's label, or a tail of that label."""
        prefixes = {}
        for archive in self.archives:
            steps = archive.label.split("!")
            prefixes[archive] = ["", *("!".join(steps[first:]) + "!" for first in range(len(steps)))]
        return prefixes

    def _open(self, sources: Sequence[str]) -> list[Archive]:
        places, coordinates = [], {}
        for source in dict.fromkeys(sources):
            if artifact := split_coordinates(source):
                path = _fetch(artifact[0])
                places.append((path, artifact[1]))
                coordinates[str(path)] = artifact[0]
            else:
                places.append(split_source(source))
        self.files += [path for path, _ in places]
        opener = Opener(self.release)
        try:
            archives = opener.open(places)
        finally:
            self._containers += opener.containers
        for archive in archives:
            archive.coordinates = coordinates.get(str(archive.path))
        return archives

    def _open_libs(self) -> list[Archive]:
        declared = self._declared() if "maven" in self.lib_sources else {}
        libs = self._open(
            [lib for named in self.lib_sources for lib in (declared if named == "maven" else [named])]
        )
        for lib in libs:
            lib.coordinates = lib.coordinates or declared.get(str(lib.path))
        return libs

    def _declared(self) -> dict[str, str | None]:
        """The path of each dependency, with the coordinates by which its sources can be fetched."""
        from jarlab import maven

        inputs = [archive for archive in self.archives if archive.parent is None]
        known = [
            one.coordinates or maven.coordinates_of(one.path or one.label.rpartition("!")[2], one.container)
            for one in inputs
        ]
        if not any(known):
            raise InvalidParams(
                f'libs="maven" needs coordinates, and {self.name} states none.',
                "Open it as group:artifact:version, or list its libraries in libs.",
            )
        paths = [path for coordinates in known if coordinates for path in maven.dependencies(coordinates)]
        return {
            os.path.abspath(path): str(found) if (found := maven.coordinates_of(path)) else None
            for path in paths
        }


def split_coordinates(source: str) -> tuple[str, str] | None:
    """The coordinates that `source` starts with, and the archive within that artifact. A file comes first."""
    coordinates, _, within = source.partition("!")
    if ":" not in coordinates or any(map(os.path.exists, accumulate(source.split("!"), "{}!{}".format))):
        return None
    from jarlab import maven

    return (coordinates, within) if maven.is_coordinates(coordinates) else None


def _fetch(coordinates: str) -> Path:
    from jarlab import maven

    return Path(os.path.abspath(maven.fetch(coordinates)))


def source_texts(sources: Sources, argument: str) -> list[str]:
    listed = (
        list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str | bytes) else [sources]
    )
    for source in listed:
        if not isinstance(source, str | os.PathLike):
            raise InvalidParams(
                f"{argument} holds a value of type {type(source).__name__}.",
                "Give a path, Maven coordinates, or a list of those.",
            )
    return [os.fspath(source) for source in listed if isinstance(source, str | os.PathLike)]
