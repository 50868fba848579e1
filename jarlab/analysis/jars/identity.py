"""What an archive says about itself: its coordinates, its module, and what is bundled in it."""

from __future__ import annotations

import re
from contextlib import suppress

from jarlab import maven
from jarlab.analysis.jars.wording import prefix
from jarlab.errors import BadArchive, BadClass, LimitExceeded
from jarlab.formats.classfile import ClassFile
from jarlab.formats.containers.detect import ARCHIVE_SUFFIXES
from jarlab.formats.declarations import Module
from jarlab.index.archive import Archive
from jarlab.index.snapshot import Snapshot


def named_archives(snapshot: Snapshot) -> list[Archive]:
    """Those that the user opened, without what they bundle."""
    return [archive for archive in snapshot.archives if archive.parent is None]


def own_labels(snapshot: Snapshot) -> set[str]:
    """The archives whose code is the subject. An aar or an ear has none but what it bundles."""
    with_code = set(snapshot.table("classes")["archive"].unique().to_pylist())
    return {archive.label for archive in named_archives(snapshot)} & with_code or with_code


def coordinates(archive: Archive) -> maven.Coordinates | None:
    name = archive.path or re.split("[!/]", archive.label)[-1]
    return maven.coordinates_of(name, archive.container)


def module(archive: Archive) -> Module | None:
    for position in archive.places("module-info"):
        with suppress(BadArchive, BadClass, LimitExceeded):
            return ClassFile(archive.container.read(position)).module
    return None


def shaded(archive: Archive) -> list[str]:
    """The other artifacts whose `pom.properties` it holds."""
    own = coordinates(archive)
    return [
        str(found)
        for found in maven.embedded_coordinates(archive.container)
        if not own or found[:2] != own[:2]
    ]


def nested(snapshot: Snapshot) -> dict[str, Archive | None]:
    """Each archive within another by its path; None where it is not on the class path."""
    loaded = {archive.label: archive for archive in snapshot.archives}
    return {
        prefix(snapshot, archive) + name: loaded.get(f"{archive.label}!{name}")
        for archive in snapshot.archives
        for name in archive.container.names
        if name.lower().endswith(ARCHIVE_SUFFIXES) and not archive.is_loose_class
    }
