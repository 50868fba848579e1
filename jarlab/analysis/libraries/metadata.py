"""What archives say about the libraries that they are, or that were merged into them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from jarlab import maven
from jarlab.analysis.jars import identity
from jarlab.analysis.libraries.library import Library
from jarlab.analysis.libraries.licenses import license_of
from jarlab.errors import JarlabError
from jarlab.formats.android.wire import Message
from jarlab.formats.properties import properties
from jarlab.formats.text import decode
from jarlab.index.archive import Archive
from jarlab.maven import Coordinates

_VERSION_FILE = re.compile(r"(?:[^/]+/root/)?META-INF/([\w.-]+?)_([\w.-]+)\.version")
_GOOGLE_FILE = re.compile(r"(?:[^/]+/root/)?((play-services|firebase)-[\w-]+)\.properties")
_GOOGLE_GROUPS = {"play-services": "com.google.android.gms", "firebase": "com.google.firebase"}
_BUNDLE_DEPENDENCIES = "BUNDLE-METADATA/com.android.tools.build.libraries/dependencies.pb"
_FILE_NAME = re.compile(r"(.+?)-(\d[\w.+-]*)\.[jawe]ar", re.IGNORECASE)
# A name and a manifest are the builder's word, and neither tells the group for sure.
_SCORE_BY_NAME = 0.8


def stated_libraries(archive: Archive) -> list[Library]:
    """Those with full coordinates, the archive's own among them."""
    own = own_coordinates(archive)
    found: dict[tuple[str, ...], Library] = {}
    for coordinates, evidence in _statements(archive):
        if coordinates.is_valid and coordinates[:3] not in found:
            stated = license_of(archive, coordinates, is_whole=own is not None and own[:3] == coordinates[:3])
            found[coordinates[:3]] = Library(
                *coordinates[:2], (coordinates.version,), archive.label, evidence, license=stated
            )
    return list(found.values())


def own_coordinates(archive: Archive) -> Coordinates | None:
    if archive.coordinates:
        return Coordinates.parse(archive.coordinates)
    return identity.coordinates(archive) or _in_sbom_of_parent(archive)


def named_library(archive: Archive) -> Library | None:
    """For a jar without coordinates, what its file name and its manifest tell."""
    name, manifest = _file_name(archive), archive.manifest
    version = manifest.get("Implementation-Version") or manifest.get("Bundle-Version")
    title = manifest.get("Bundle-SymbolicName", "").partition(";")[0] or manifest.get("Implementation-Title")
    if parts := _FILE_NAME.fullmatch(name):
        artifact, version, evidence = parts[1], parts[2], f"the file name {name}"
    elif title and version:
        artifact, evidence = title.strip(), "META-INF/MANIFEST.MF"
    else:
        return None
    group = manifest.get("Implementation-Vendor-Id", "").strip()
    return Library(
        group if Coordinates(group, "a", "1").is_valid else "",
        artifact,
        (version.strip(),),
        archive.label,
        evidence,
        "filename" if parts else "manifest-analysis",
        _SCORE_BY_NAME,
        license_of(archive, Coordinates(group, artifact, version), is_whole=True),
    )


def _file_name(archive: Archive) -> str:
    return re.split("[!/]", archive.label)[-1]


def _statements(archive: Archive) -> Iterator[tuple[Coordinates, str]]:
    container = archive.container
    for found in maven.embedded_coordinates(container):
        yield found, f"META-INF/maven/{found.group}/{found.artifact}/pom.properties"
    if archive.coordinates:
        yield Coordinates.parse(archive.coordinates), "the coordinates that were opened"
    elif archive.path and (placed := maven.coordinates_of(archive.path)):
        yield placed, "its place in a local repository"
    elif listed := _in_sbom_of_parent(archive):
        yield listed, "the SBOM in META-INF/sbom"
    for index, name in enumerate(container.names):
        if name.endswith((".version", ".properties", ".pb")):
            with suppress(JarlabError):
                yield from ((found, name) for found in _in_android_entry(archive, index, name))


def _in_android_entry(archive: Archive, index: int, name: str) -> Iterator[Coordinates]:
    if name == _BUNDLE_DEPENDENCIES:
        # The field numbers are those of bundletool's app_dependencies.proto.
        for library in Message(archive.container.read(index)).messages(1):
            named = library.message(1)
            yield Coordinates(named.text(1), named.text(2), named.text(5))
    elif parts := _VERSION_FILE.fullmatch(name):
        version = decode(archive.container.read(index)).strip()
        if parts[1] == "kotlinx":
            yield Coordinates("org.jetbrains.kotlinx", f"kotlinx-{parts[2].replace('_', '-')}", version)
        elif "." in parts[1]:
            yield Coordinates(parts[1], parts[2], version)
    elif parts := _GOOGLE_FILE.fullmatch(name):
        for key, version, _ in properties(decode(archive.container.read(index))):
            if key == "version":
                yield Coordinates(_GOOGLE_GROUPS[parts[2]], parts[1], version.strip())


def _in_sbom_of_parent(archive: Archive) -> Coordinates | None:
    """Spring Boot's jars carry one. Few libraries that Gradle built name their group anywhere else."""
    location = archive.parent.manifest.get("Sbom-Location") if archive.parent else None
    index = archive.parent.container.find(location.strip()) if archive.parent and location else None
    if archive.parent is None or index is None:
        return None
    with suppress(JarlabError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        for one in json.loads(decode(archive.parent.container.read(index)))["components"]:
            found = Coordinates(*(one.get(key) or "" for key in ("group", "name", "version")))
            if found.file_name == _file_name(archive) and found.is_valid:
                return found
    return None
