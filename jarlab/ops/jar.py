"""Questions about an archive's contents that need no workspace."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from jarlab.ops import Count, Effect, Index, Items, Lines, ReadPath, operation

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


@operation(group="jar", title="Summarize an archive", effect=Effect.READS)
def jar_overview(jar: Snapshot) -> Lines:
    """Start here: an archive's coordinates, Java level, module, main class, packages and resources."""
    from jarlab.analysis.jars.overview import overview

    return Lines(overview(jar))


@operation(group="jar", title="List entries", effect=Effect.READS)
def jar_list(
    jar: Snapshot,
    pattern: str | None = None,
    kind: Literal["all", "class", "dex", "source", "text", "binary", "archive"] = "all",
    limit: Count = 200,
    offset: Index = 0,
) -> Items:
    """List an archive's entries with their sizes, and those of the jars that it bundles. Replaces unzip -l.

    Args:
        pattern: Part of a path, or a glob such as *.xml or META-INF/*.
    """
    from jarlab.analysis.jars.entries import list_entries

    return list_entries(jar, pattern, kind, limit)


@operation(group="jar", title="Find a class", effect=Effect.READS)
def jar_find_class(jar: Snapshot, name: str, limit: Count = 50) -> Items:
    """Find classes in an archive by name, best match first.

    Args:
        name: A full, simple or partial name, a glob such as *Factory, or initials such as ObjMap.
    """
    from jarlab.analysis.jars.classes import find_classes

    return find_classes(jar, name, limit)


@operation(group="jar", title="Read an entry", effect=Effect.READS)
def jar_read_entry(
    jar: Snapshot, entry: str, start_line: Count = 1, line_count: Count | None = None
) -> Lines:
    """Read a resource as text, in whatever encoding. A binary one is described. Replaces unzip -p.

    Args:
        entry: Its path, as jar_list or jar_search gives it.
    """
    from jarlab.analysis.jars.entries import read_entry

    return read_entry(jar, entry, line_count)


@operation(group="jar", title="Search an archive", effect=Effect.READS)
def jar_search(
    jar: Snapshot,
    query: str,
    regex: bool = False,
    ignore_case: bool = True,
    path: str | None = None,
    include_class_strings: bool = True,
    limit: Count = 100,
) -> Items:
    """Search an archive's resources, source files and string constants for text.

    Args:
        regex: Take the query as a regular expression (RE2).
        path: Only entries whose path holds this or fits this glob.
    """
    from jarlab.analysis.jars.text_search import search_text

    hits = search_text(
        jar, query, regex=regex, ignore_case=ignore_case, path=path, constants=include_class_strings
    )
    return Items(hits, limit=limit)


@operation(group="jar", title="Find a jar", effect=Effect.READS)
def jar_find(
    query: str, search_path: ReadPath | None = None, include_classifiers: bool = False, limit: Count = 20
) -> Items:
    """Find jars in the project's build folders and in the Maven, Gradle, Ivy and Coursier caches, also
    those inside others.

    Args:
        query: Part of a file's name or coordinates, or a class or package that the jar holds. Globs work.
        search_path: Search only this folder.
        include_classifiers: Also list sources, javadoc, tests and other classifiers.
    """
    from jarlab.analysis.jars.finder import find_archives
    from jarlab.sources.java_literals import visible

    return Items(map(visible, find_archives(query, search_path, include_classifiers)), limit=limit)


@operation(group="jar", title="List dependencies", effect=Effect.READS)
def jar_dependencies(jar: Snapshot) -> Lines:
    """List an archive's declared dependencies, what it bundles, and the classes that it uses but lacks."""
    from jarlab.analysis.jars.dependencies import dependency_report

    return Lines(dependency_report(jar))
