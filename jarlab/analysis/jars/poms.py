"""The POMs that describe an archive: the one in it, and those on this machine."""

from __future__ import annotations

from jarlab import maven, sandbox
from jarlab.formats.markup import Document
from jarlab.index.archive import Archive
from jarlab.maven.pom import parse_pom, read_pom


def embedded_pom(archive: Archive, coordinates: maven.Coordinates) -> Document | None:
    name = f"META-INF/maven/{coordinates.group}/{coordinates.artifact}/pom.xml"
    index = archive.container.find(name)
    return None if index is None else parse_pom(archive.container.read(index), name)


def local_pom(coordinates: maven.Coordinates) -> Document | None:
    box, path = sandbox.current(), maven.find_local(coordinates.pom) if coordinates.is_valid else None
    return read_pom(path) if path and (box is None or box.reaches(path)) else None
