"""Faults in the class hierarchy that leave the call graph partial, as rows for `problems`."""

from __future__ import annotations

from collections import defaultdict

from jarlab.analysis.catalog import late_problems
from jarlab.analysis.frameworks.resources import resources
from jarlab.analysis.frameworks.servlets import check_descriptors
from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.reach.application import application, is_library, is_published
from jarlab.analysis.reach.program import MISSING_SUPERTYPES
from jarlab.index.archive import Archive
from jarlab.index.platform import is_android_platform
from jarlab.index.snapshot import Snapshot
from jarlab.progress import check_cancelled
from jarlab.wording import listed

# An app's libraries share its DEX files, so only their names tell them apart.
_ANDROID_LIBRARIES = ("android.", "androidx.", "com.google.", "kotlin.", "kotlinx.")


def check(snapshot: Snapshot) -> None:
    """A bundled library's missing supertypes are no fault: they are its optional dependencies.

    Those of a library that is opened for its own sake matter only once its calls are linked.
    """
    types = hierarchy(snapshot)
    libraries = {archive for archive in snapshot.archives if is_library(archive) or is_published(archive)}
    if MISSING_SUPERTYPES in late_problems(snapshot):
        libraries -= set(application(snapshot).archives)
    missing: dict[tuple[Archive, str], list[str]] = defaultdict(list)
    for row, name in enumerate(snapshot.facts.class_names):
        check_cancelled()
        archive = snapshot.facts.archives[snapshot.facts.class_archives[row]]
        is_bundled = archive in libraries or (archive.is_android and name.startswith(_ANDROID_LIBRARIES))
        for parent, _ in types.parents(name):
            if parent == name or (parent in snapshot.facts.class_rows and name in types.supertypes(parent)):
                message = f"{name} inherits from itself, through {parent}. No JVM would load it."
                _report(snapshot, name, "CIRCULAR_INHERITANCE", message)
            elif not is_bundled and _is_missing(snapshot, parent):
                missing[archive, parent].append(name)
    for (_, parent), names in missing.items():
        message = (
            f"{parent}, a supertype of {listed(names, 1)}, is missing, so the call graph is partial. "
            "Add its library to libs."
        )
        _report(snapshot, names[0], "MISSING_SUPERTYPE", message)
    check_descriptors(resources(snapshot).files.get("WEB-INF/web.xml", []))


def _is_missing(snapshot: Snapshot, name: str) -> bool:
    if name in snapshot.facts.class_rows or (snapshot.is_android and is_android_platform(name)):
        return False
    return snapshot.declaration(name) is None


def _report(snapshot: Snapshot, class_name: str, code: str, message: str) -> None:
    location = snapshot.facts.location(snapshot.facts.class_rows[class_name])
    location.archive.container.report(location.name, code, message)
