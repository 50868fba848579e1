"""The tool that renames, and the many ways in which its arguments name a symbol."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, get_args

from jarlab.errors import Ambiguous, ClassNotFound, InvalidParams, JarlabError, MemberNotFound, did_you_mean
from jarlab.ops import Data, Effect, operation
from jarlab.ops.parameters import spelling_key

if TYPE_CHECKING:
    from jarlab.editing.renaming.reading import Target
    from jarlab.index.snapshot import Snapshot
    from jarlab.workspace import Workspace

Kind = Literal["class", "method", "field", "package"]

_RENAME_KEYS = ("type", "oldName", "newName", "className", "descriptor", "variable")
_MOST_FAILURES = 8


@operation(group="edit", title="Rename", effect=Effect.EDITS)
def rename_symbol(
    workspace: Workspace,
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
    given = (type, old_name, new_name, class_name, descriptor, variable)
    single = {key: value for key, value in zip(_RENAME_KEYS, given, strict=True) if value is not None}
    if renames is not None and single:
        raise InvalidParams(f"{next(iter(single))} cannot be given beside renames.", "Put it in the list.")
    with workspace._editing() as snapshot:
        pairs = [_pair(snapshot, _keyed(single))] if renames is None else _pairs(snapshot, renames)
        return workspace.rename(pairs, force=force)._to_json()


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
    from jarlab.index.finders import is_package
    from jarlab.index.resolver import resolve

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
