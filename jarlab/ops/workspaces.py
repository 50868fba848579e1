"""The `workspace` group."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal

from jarlab.ops import Count, Data, Effect, Rows, Source, operation, subjects
from jarlab.ops.parameters import Library
from jarlab.paging import plain
from jarlab.symbols import package_of
from jarlab.wording import listed

if TYPE_CHECKING:
    from jarlab.corpora.corpus import Corpus
    from jarlab.workspace import Workspace

_MOST_PACKAGES = 10
_MOST_RENAMED = 8

_survey: ContextVar[list[Data] | None] = ContextVar("survey", default=None)


@operation(group="workspace", title="Open an archive", effect=Effect.OPENS, open_world=True)
def open_jar(
    path: Source | list[Source],
    libs: list[Library] | None = None,
    release: Count | None = None,
    name: str | None = None,
    recover: bool = False,
) -> Data:
    """Open an archive as the current workspace, in the analyst's notebook if one is attached.

    Args:
        path: A jar, war, ear, aar, jmod, class file or class directory, a.jar!nested.jar, Maven coordinates
            group:artifact:version, or a list of these; a saved workspace; or a corpus's directory.
        libs: Archives that help to resolve names but are not listed; maven for the declared dependencies.
        release: The Java release to read a multi-release jar for. Default: the newest.
        name: What to call the workspace.
        recover: Bring back the edits that an earlier session did not save.
    """
    if corpus := subjects.open_if_corpus(path):
        return {"workspaceId": corpus.id, "name": corpus.name, "kind": "corpus", **corpus._totals()}
    workspace = subjects.open_source(path, libs or [], release, name)
    try:
        recovered = {"recovered": workspace._recover(tell_of_more=False)._to_json()} if recover else {}
        notice = workspace._unsaved_notice()
        again = "again with recover to get the next as a workspace of its own"
        advice = f"Open it {again if recover else 'with recover to bring them back'}."
        unsaved = {"unsavedEdits": f"{notice} {advice}"} if notice else {}
        return summary(workspace) | recovered | unsaved
    except BaseException:
        workspace.close()  # The caller never learns its id.
        raise


@operation(group="workspace", title="Close a workspace", effect=Effect.CLOSES)
def close_workspace(workspace: Workspace | Corpus) -> Data:
    """Close a workspace, for the analyst too."""
    from jarlab.workspace import Workspace, registry
    from jarlab.workspace.memory import return_memory

    is_edited = isinstance(workspace, Workspace) and workspace._has_unsaved_edits()
    workspace.close()
    return_memory(collect=True)
    unsaved = {"unsavedEdits": "They are kept: open_jar with recover brings them back."} if is_edited else {}
    return {"closed": workspace.name, "current": registry.last_chosen(), **unsaved}


@operation(group="workspace", title="Switch workspace", effect=Effect.NAVIGATES)
def switch_workspace(workspace_id: str) -> Data:
    """Make a workspace the current one, and join the notebook that holds it.

    Args:
        workspace_id: From list_workspaces.
    """
    from jarlab.workspace import registry

    workspace = subjects.workspace_or_corpus(workspace_id)
    registry.choose(workspace.id)
    return {"workspaceId": workspace.id, "name": workspace.name}


@operation(group="workspace", title="List workspaces", effect=Effect.READS)
def list_workspaces() -> Rows:
    """List the open workspaces, with the kernel and notebook that hold each."""
    survey = _survey.get()
    return Rows({"workspaces": held_here() if survey is None else survey})


@operation(group="workspace", title="List classes", effect=Effect.READS)
def list_classes(workspace: Workspace, filter: str | None = None, limit: Count = 500) -> Rows:
    """List the workspace's classes by name.

    Args:
        filter: Part of the name, in any case, or a pattern with * for the whole name.
    """
    from fnmatch import fnmatchcase

    from jarlab.editing.snapshot import edited

    names, former = sorted_names(workspace), {}
    if filter:
        former = edited(workspace.snapshot).former.classes_once_called(filter.replace("/", "."))
        wanted = filter.replace("/", ".").lower()
        if "*" in wanted:
            names = [name for name in names if fnmatchcase(name.lower(), wanted)]
        else:
            names = [name for name in names if wanted in name.lower() or name in former]
    renamed = listed((f"{old} is now {now}" for now, old in former.items()), _MOST_RENAMED)
    facts: Data = {"totalMatched": len(names)}
    return Rows({"classes": names}, facts | ({"notices": [f"{renamed}."]} if former else {}), limit)


@operation(group="workspace", title="Describe a class", effect=Effect.READS)
def get_class_info(workspace: Workspace, class_name: str) -> Rows:
    """Give a class's supertypes, fields and methods. It may be a class of the JDK or of a library.

    Args:
        class_name: A full or a simple name.
    """
    from jarlab.formats.access import words
    from jarlab.index.declaration import read_declaration
    from jarlab.index.resolver import resolve_class

    snapshot = workspace.snapshot
    name = resolve_class(snapshot, class_name)
    # Reading a corrupt class again is what tells why it has no declaration.
    declared = snapshot.declaration(name) or read_declaration(snapshot.class_bytes(name))
    location = snapshot.locate(name) or snapshot.locate_library(name)
    facts = {
        "name": name,
        "access": words(declared.access, "class"),
        "superclass": declared.superclass,
        "interfaces": declared.interfaces,
        "archive": location.archive.label if location else None,
    }

    def members(kind: Literal["field", "method"], flags: dict[tuple[str, str], int]) -> Iterator[Data]:
        for (member, descriptor), access in flags.items():
            yield {"name": member, "descriptor": descriptor, "access": words(access, kind)}

    return Rows(
        {"fields": members("field", declared.fields), "methods": members("method", declared.methods)}, facts
    )


def held_here() -> list[Data]:
    """This process's rows in `list_workspaces`."""
    from jarlab.corpora.registry import corpora
    from jarlab.workspace import registry

    current = registry.last_chosen()
    held: list[Workspace | Corpus] = [*registry.workspaces(), *corpora()]
    return [
        {
            "workspaceId": each.id,
            "name": plain(each.name),
            "current": each.id == current,
            "kernel": None,
            "notebook": None,
        }
        | ({"kind": "corpus"} if each in corpora() else {})
        for each in held
    ]


@contextmanager
def surveyed(rows: list[Data]) -> Iterator[None]:
    """Have `list_workspaces` answer with `rows`: only the link can see into other processes."""
    token = _survey.set(rows)
    try:
        yield
    finally:
        _survey.reset(token)


def summary(workspace: Workspace) -> Data:
    snapshot = workspace.snapshot
    names = snapshot.class_names()
    return {
        "workspaceId": workspace.id,
        "name": workspace.name,
        "archives": len(snapshot.archives),
        "classes": len(names),
        "problems": len(workspace.arrow("problems")),
        "largestPackages": dict(Counter(map(package_of, names)).most_common(_MOST_PACKAGES)),
    }


def sorted_names(workspace: Workspace) -> list[str]:
    snapshot = workspace.snapshot
    return snapshot.cached("sorted class names", lambda: sorted(snapshot.class_names()))
