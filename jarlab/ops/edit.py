"""Renames, comments, undo, mappings and saving."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, get_args

from jarlab.errors import Ambiguous, ClassNotFound, InvalidParams, JarlabError, MemberNotFound, did_you_mean
from jarlab.ops import Caller, Count, Data, Effect, ReadPath, WritePath, operation
from jarlab.ops.parameters import spelling_key

if TYPE_CHECKING:
    from jarlab.editing.renaming.reading import Target
    from jarlab.index.snapshot import Snapshot
    from jarlab.workspace import Workspace

Kind = Literal["class", "method", "field", "package"]
Format = Literal["TinyV1", "TinyV2", "ProGuard", "SRG", "TSRG", "TSRG2", "Enigma", "JADX", "Simple"]

_RENAME_KEYS = ("type", "oldName", "newName", "className", "descriptor", "variable")
_MOST_FAILURES = 8


@operation(group="edit", title="Rename", effect=Effect.EDITS)
def rename_symbol(
    workspace: Workspace,
    caller: Caller,
    type: Kind | None = None,
    old_name: str | None = None,
    new_name: str | None = None,
    class_name: str | None = None,
    descriptor: str | None = None,
    variable: str | None = None,
    renames: list[dict[str, Any]] | None = None,
    force: bool = False,
) -> Data:
    """Rename a class, package, method, field or variable. Every reference, overriding method and inner class
    follows, and the old name still resolves. `mentions` are strings that spell it and were left alone.

    Args:
        old_name: The symbol, or with className the member's name.
        new_name: A class's name without a package leaves it where it is.
        class_name: The class that has the member.
        descriptor: Tells overloads apart, such as (I)V.
        variable: Rename this variable of the method instead: a parameter's position from 0, or a name.
        renames: Many as one step: objects with the six arguments above.
        force: Allow what the runtime finds by name, such as main, and names that only Java source forbids.
    """
    from jarlab.editing.record import acting_as

    given = (type, old_name, new_name, class_name, descriptor, variable)
    single = {key: value for key, value in zip(_RENAME_KEYS, given, strict=True) if value is not None}
    if renames is not None and single:
        raise InvalidParams(f"{next(iter(single))} cannot be given beside renames.", "Put it in the list.")
    with workspace._editing() as snapshot, acting_as(caller.name, caller.session):
        pairs = [_pair(snapshot, _keyed(single))] if renames is None else _pairs(snapshot, renames)
        return workspace.rename(pairs, force=force)._to_json()


@operation(group="edit", title="Comment", effect=Effect.EDITS)
def comment(workspace: Workspace, caller: Caller, symbol: str, text: str) -> Data:
    """Set the note that outlines and source show on a class, method or field.

    Args:
        text: It replaces any earlier comment. Empty text removes that.
    """
    from jarlab.editing.record import acting_as

    with acting_as(caller.name, caller.session):
        return workspace.comment(symbol, text)._to_json()


@operation(group="edit", title="Undo", effect=Effect.EDITS)
def undo(workspace: Workspace, caller: Caller, steps: Count = 1) -> Data:
    """Take back your own latest edits. Those of the analyst and of other agents stay."""
    from jarlab.editing.record import acting_as

    with acting_as(caller.name, caller.session):
        undone = workspace._undo_own(steps)
    return {"undone": [{"editId": edit.id, "summary": edit.summary} for edit in undone]}


@operation(group="edit", title="Save the workspace", effect=Effect.WRITES)
def save_workspace(workspace: Workspace, output_path: WritePath, overwrite: bool = False) -> Data:
    """Save the history of edits as a small text file, which open_jar loads.

    Args:
        output_path: Such as work.jarlab.
        overwrite: Replace a file that is not an earlier state of this work.
    """
    path = workspace.save(output_path, overwrite=overwrite)
    return {"path": str(path), "edits": len(workspace._history.edits)}


@operation(
    group="edit", title="Apply mappings", effect=Effect.EDITS, names={"from_workspace": "fromWorkspaceId"}
)
def apply_mappings(
    workspace: Workspace,
    caller: Caller,
    path: ReadPath | None = None,
    from_workspace: Workspace | None = None,
    reverse: bool = False,
    source: str | None = None,
    target: str | None = None,
    force: bool = False,
) -> Data:
    """Take the names and comments of a mapping file of any format, or of another build, as one edit.

    Args:
        from_workspace: In place of path: carry its names and comments over to the same code here.
        reverse: Map the other way round. ProGuard's and R8's files need it to deobfuscate.
        source: The namespace that the workspace is in. Default: the file's first.
        target: The namespace to rename to. Default: the file's last.
        force: Also rename what the runtime finds by name, and move classes in spite of their access.
    """
    from jarlab.editing.record import acting_as

    given = from_workspace if path is None else path
    if given is None or (path is not None and from_workspace is not None):
        raise InvalidParams("apply_mappings takes either path or fromWorkspaceId.")
    with acting_as(caller.name, caller.session):
        return workspace.apply_mappings(given, reverse, source=source, target=target, force=force)._to_json()


@operation(group="edit", title="Export mappings", effect=Effect.WRITES)
def export_mappings(
    workspace: Workspace,
    format: Format,
    output_path: WritePath,
    reverse: bool = False,
    overwrite: bool = False,
) -> Data:
    """Write the map from the archive's names to the current ones.

    Args:
        reverse: Map from the current names to the archive's.
        overwrite: Replace a file that is no mapping, or one that was applied.
    """
    path, notices = workspace._export_mappings(output_path, format, reverse=reverse, overwrite=overwrite)
    return {"path": str(path), "format": format, **({"notices": notices} if notices else {})}


def _keyed(rename: dict[str, Any]) -> dict[str, str]:
    known = {spelling_key(key): key for key in _RENAME_KEYS}
    found = {}
    for spelled, value in rename.items():
        if spelling_key(spelled) not in known:
            raise InvalidParams(
                f"A rename has no argument {spelled}.", did_you_mean(spelled, _RENAME_KEYS, 1)
            )
        if not isinstance(value, str | int | None):
            raise InvalidParams(f"A rename's {spelled} must be text.")
        if value is not None:
            found[known[spelling_key(spelled)]] = str(value)
    if "oldName" not in found or "newName" not in found:
        raise InvalidParams("A rename needs oldName and newName.")
    return found


def _pairs(snapshot: Snapshot, renames: list[dict[str, Any]]) -> list[tuple[Target, str]]:
    """A list is sent again whole, so the error tells of its bad entries together."""
    pairs: list[tuple[Target, str]] = []
    failures: list[tuple[int, JarlabError]] = []
    for index, rename in enumerate(renames):
        try:
            pairs.append(_pair(snapshot, _keyed(rename)))
            _check_exists(snapshot, pairs[-1][0])
        except (Ambiguous, ClassNotFound, InvalidParams, MemberNotFound) as error:
            failures.append((index, error))
            if len(failures) == _MOST_FAILURES:
                break
    if failures:
        messages = " ".join(f"renames[{index}]: {error.message}" for index, error in failures)
        advice = dict.fromkeys(error.suggestion for _, error in failures if error.suggestion)
        raise type(failures[0][1])(f"{messages} Nothing was renamed.", " ".join(advice) or None)
    return pairs


def _check_exists(snapshot: Snapshot, target: Target) -> None:
    from jarlab.index.resolver import is_package, resolve

    text = target if isinstance(target, str) else str(target[0])
    try:
        resolve(snapshot, text)
    except JarlabError:
        if not (text.endswith("*") or is_package(snapshot, text.replace("/", ".").removesuffix("."))):
            raise


def _pair(snapshot: Snapshot, rename: dict[str, str]) -> tuple[Target, str]:
    from jarlab.index.resolver import resolve_class

    kind, old, new = rename.get("type", "").lower(), rename["oldName"], rename["newName"]
    if kind not in ("", *get_args(Kind)):
        raise InvalidParams(f"A rename's type cannot be {kind}.", f"Use {', '.join(get_args(Kind))}.")
    if kind == "package":
        return old if old.endswith("*") else f"{old.rstrip('./')}.*", new
    if kind == "class":
        return resolve_class(snapshot, old), new
    if kind or rename.keys() & {"className", "descriptor"}:
        old = _member(snapshot, kind, rename)
    return (old, rename["variable"]) if "variable" in rename else old, new


def _member(snapshot: Snapshot, kind: str, rename: dict[str, str]) -> str:
    from jarlab.formats import descriptors
    from jarlab.index import resolver

    text, descriptor = rename["oldName"], rename.get("descriptor", "")
    if descriptors.is_method_descriptor(descriptor) or descriptors.is_field_descriptor(descriptor):
        text += descriptor if descriptor.startswith("(") else f":{descriptor}"
    elif descriptor:
        raise InvalidParams(
            f"{descriptor!r} is not a descriptor.",
            "A method's looks like (ILjava/lang/String;)V, and a field's like I or Ljava/lang/String;.",
        )
    if "className" in rename:
        owner = resolver.resolve_class(snapshot, rename["className"])
        found = resolver.resolve_members(snapshot, owner, text)
    else:
        found = resolver.resolve_all(snapshot, text)
    fitting = [symbol for symbol in found if kind in ("", symbol.kind)]
    if not fitting:
        raise MemberNotFound(f"{text} is no {kind}.", f"It is the {found[0].kind} {found[0]}.")
    return resolver.pick(snapshot, text, fitting).id
