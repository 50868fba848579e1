"""Which classes are the application's own, as against the libraries that it bundles.

Libraries have main methods and sample servlets too. Counting those as entry points would make reachable
what the application never runs.
"""

from __future__ import annotations

from collections.abc import Iterator

from jarlab.index.archive import Archive
from jarlab.index.snapshot import Snapshot
from jarlab.sources.dex_classes import current_name


def application(snapshot: Snapshot) -> Application:
    return snapshot.cached("application", lambda: Application(snapshot))


def is_library(archive: Archive) -> bool:
    """Whether it lies in another's `lib`, or bears the marks of a published jar and of no program."""
    if archive.parent:
        # A folder has no first jar to stand for the application, and Maven's marks are on that one too.
        if _folder_of(archive) and is_published(archive) and not started_class(archive):
            return True
        return "/lib/" in "/" + archive.label.rpartition("!")[2] or archive.parent.packaging is not None
    if started_class(archive) or any(name.startswith("WEB-INF/") for name in archive.container.names):
        return False
    return is_published(archive) or "Implementation-Title" in archive.manifest or any(_groups(archive))


def is_published(archive: Archive) -> bool:
    """Whether it names itself for others to depend on."""
    return "Bundle-SymbolicName" in archive.manifest or "Automatic-Module-Name" in archive.manifest


def started_class(archive: Archive) -> str:
    """What `java -jar` runs, past Spring Boot's launcher. Empty if nothing."""
    manifest = archive.manifest
    return (manifest.get("Start-Class") or manifest.get("Main-Class", "")).strip().replace("/", ".")


class Application:
    def __init__(self, snapshot: Snapshot) -> None:
        self._facts = snapshot.facts
        candidates = [archive for archive in snapshot.archives if not is_library(archive)]
        first = list(snapshot.archives[:1])
        candidates = [one for one in candidates if _folder_of(one) != "lib" or one.parent in first]
        # A first jar that is published is the application all the same, unless another has no marks at all.
        is_outranked = any(map(is_published, first)) and any(
            archive.parent is None and archive.code_size and not started_class(archive)
            for archive in candidates
        )
        self.archives = candidates if is_outranked else list(dict.fromkeys([*first, *candidates]))
        if not any(archive.code_size for archive in self.archives):
            self.archives += [one for one in snapshot.archives if one.parent in first and _folder_of(one)]
        self.started = {one: current_name(snapshot, started_class(one)) for one in self.archives}
        self._shaded = {archive: self._shaded_packages(archive) for archive in self.archives}

    def __contains__(self, class_name: str) -> bool:
        archive = self.archive_of(class_name)
        return archive in self._shaded and not class_name.startswith(self._shaded[archive])

    def archive_of(self, class_name: str) -> Archive | None:
        row = self._facts.class_rows.get(class_name)
        return None if row is None else self._facts.archives[self._facts.class_archives[row]]

    def _shaded_packages(self, archive: Archive) -> tuple[str, ...]:
        """The packages of what a fat jar has absorbed, going by the Maven groups that it records."""
        groups = list(_groups(archive))
        # A single record is the archive's own.
        packages = {f"{group}." for group in groups} if len(groups) > 1 else set()
        names = archive.names_by_path() if packages and not self.started[archive] else []
        if names and all(name.startswith(tuple(packages)) or name == "module-info" for name in names):
            return ()
        packages |= {"org.springframework.boot.loader."}
        return tuple(package for package in packages if not self.started[archive].startswith(package))


def _folder_of(archive: Archive) -> str | None:
    """The name of the opened directory that holds it."""
    parent = archive.parent
    return parent.path.name if parent and parent.is_folder and parent.path else None


def _groups(archive: Archive) -> Iterator[str]:
    for name in archive.container.names:
        if name.endswith("/pom.properties") and name.startswith("META-INF/maven/"):
            yield name.split("/")[2]
