"""Which archives inside another are loaded along with it."""

from __future__ import annotations

import re

from jarlab.formats.containers.detect import ARCHIVE_SUFFIXES
from jarlab.index.apps import installed_together
from jarlab.index.archive import Archive
from jarlab.index.minecraft import listed_jars

_LIBRARY_FOLDERS = ("BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/")
_AAR_CODE = re.compile(r"classes\.jar|libs/[^/]+\.jar")


def bundled_entries(archive: Archive) -> list[int]:
    """Their entries, in class path order."""
    container = archive.container
    nested = {
        name: index
        for index, name in enumerate(container.names)
        if not name.endswith(".class")
        and name.lower().endswith(ARCHIVE_SUFFIXES)
        and not archive.is_loose_class
    }
    # What an app carries among its assets is not on its class path.
    if not nested or archive.is_loose_dex or archive.packaging in ("apk", "aab"):
        return []
    if "classes.jar" in nested and container.find("AndroidManifest.xml") is not None:
        return [nested[name] for name in sorted(nested) if _AAR_CODE.fullmatch(name)]
    if game := listed_jars(container, "versions"):
        return game + listed_jars(container, "libraries")
    folders = list(_LIBRARY_FOLDERS)
    if "Start-Class" in archive.manifest:
        # Spring Boot before 1.4 had no such attribute, and used lib/.
        folders.append(archive.manifest.get("Spring-Boot-Lib") or "lib/")
    libraries = [index for name, index in nested.items() if name.startswith(tuple(folders))]
    is_web = any(name.startswith(("WEB-INF/", "BOOT-INF/")) for name in container.names)
    # An ear, a distribution zip and a folder of jars have no code of their own: the jars are the point.
    has_code = archive.class_entries or container.find("classes.dex") is not None
    if container.find("META-INF/application.xml") is not None or not (has_code or is_web):
        apks = [name for name in nested if name.lower().endswith(".apk")]
        others = [index for name, index in nested.items() if not name.lower().endswith(".apk")]
        return [nested[name] for name in installed_together(container, apks)] + others if apks else others
    return libraries
