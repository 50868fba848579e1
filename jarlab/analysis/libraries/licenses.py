"""The licence that a POM or a manifest states, as an SPDX id where its wording leaves no doubt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from jarlab import maven
from jarlab.analysis.jars.poms import embedded_pom, local_pom
from jarlab.errors import JarlabError
from jarlab.formats.text import decode
from jarlab.index.archive import Archive
from jarlab.maven.pom import named

SPDX = {
    "Apache-2.0": r"\b(apache|asl)\D*2(\.0)?\b",
    "MIT-0": r"\bmit(-0| no attribution)",
    "MIT": r"\bmit\b",
    "BSD-2-Clause": r"bsd\W+2\W+clause|2\W+clause bsd",
    "BSD-3-Clause": r"bsd\W+(license\W+)?3\b|3\W+clause bsd|new bsd|eclipse distribution license|\bedl\b",
    "EPL-1.0": r"(eclipse public license|\bepl)\D*1\.?0",
    "EPL-2.0": r"(eclipse public license|\bepl)\D*2\.?0",
    "MPL-2.0": r"(mozilla public license|\bmpl)\D*2\.0",
    "CC0-1.0": r"\bcc0\b",
}
SEPARATOR = "; "
_DEEPEST_PARENT = 16
_LONGEST = 200


def license_of(archive: Archive | None, coordinates: maven.Coordinates, *, is_whole: bool) -> str:
    """From the POM in the archive or the local caches, or its parents. Nothing is downloaded.

    The manifest and the licence file speak only for the library that `is_whole` archive.
    """
    names: list[str] = []
    with suppress(JarlabError, OSError):
        names = next(filter(None, _stated_in_poms(archive, coordinates)), [])
    if archive and is_whole and not names:
        stated = re.sub(r';\s*\w+=("[^"]*"|[^,;]*)', "", archive.manifest.get("Bundle-License", ""))
        names = [name.strip('" ') for name in re.split(r',\s*(?=https?:|")', stated)]
        names = names if stated else _headed_license_file(archive)
    return SEPARATOR.join(
        dict.fromkeys(_as_spdx(" ".join(name.split())[:_LONGEST]) for name in names if name)
    )


def _headed_license_file(archive: Archive) -> list[str]:
    for name in ("META-INF/LICENSE", "META-INF/LICENSE.txt", "META-INF/LICENSE.md"):
        if (index := archive.container.find(name)) is not None:
            with suppress(JarlabError):
                heading = " ".join(decode(archive.container.read(index)[:_LONGEST]).split()[:4])
                return [spdx] if (spdx := _as_spdx(heading)) in SPDX else []
    return []


def _as_spdx(name: str) -> str:
    fitting = [spdx for spdx, wording in SPDX.items() if re.search(wording, name.lower())]
    is_compound = re.search(r"\b(or|and|with)\b|\+", name.lower())
    return fitting[0] if fitting and not is_compound else name.replace(SEPARATOR, ", ")


def _stated_in_poms(archive: Archive | None, coordinates: maven.Coordinates) -> Iterator[list[str]]:
    pom = (archive and embedded_pom(archive, coordinates)) or local_pom(coordinates)
    for _ in range(_DEEPEST_PARENT):
        if pom is None:
            return
        yield [name for each in pom.root.all("licenses/license") if (name := each.value("name"))]
        pom = local_pom(named(parent)) if (parent := pom.root.find("parent")) else None
