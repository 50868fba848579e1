"""The tool that patches code."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from jarlab import ops
from jarlab.errors import Ambiguous, InvalidParams, MemberNotFound
from jarlab.formats.access import BRIDGE
from jarlab.ops import Data, Effect
from jarlab.ops.parameters import camel_case

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot
    from jarlab.workspace import Workspace

Patch = Literal[
    "edit_method",
    "edit_field",
    "remove_member",
    "add_field",
    "add_method",
    "return_constant",
    "replace_string",
]

# What each operation needs, and what else it takes.
_ARGUMENTS = {
    "edit_method": ("method_name", "method_desc access_flags body"),
    "edit_field": ("field_name", "descriptor access_flags value"),
    "remove_member": ("member_name", "member_type method_desc descriptor"),
    "add_field": ("field_name descriptor", "access_flags value"),
    "add_method": ("method_name method_desc", "access_flags body"),
    "return_constant": ("method_name", "method_desc value"),
    "replace_string": ("old_string value", "method_name method_desc substring"),
}


@ops.operation(group="edit", title="Patch a class", effect=Effect.EDITS, open_world=True)
def edit_bytecode(
    workspace: Workspace,
    class_name: str,
    operation: Patch,
    method_name: str | None = None,
    method_desc: str | None = None,
    field_name: str | None = None,
    descriptor: str | None = None,
    member_name: str | None = None,
    member_type: Literal["method", "field"] | None = None,
    access_flags: str | int | None = None,
    body: str | None = None,
    value: str | int | float | bool | None = None,
    old_string: str | None = None,
    substring: bool | None = None,
) -> Data:
    """Change, add or remove a method or field. It is verified first; a refusal gives the line.

    Args:
        method_desc: Such as `(I)V`. Needed for add_method, and among overloads.
        descriptor: A field's type, such as `I`.
        member_name: For remove_member.
        access_flags: All the flags, as words (`public static`) or a number.
        body: Java statements, or the edited listing from jar_disassemble. Default: return 0, false or null.
        value: A field's constant, what return_constant returns, or the new string of replace_string.
        old_string: The literal that replace_string replaces.
        substring: Replace it inside longer literals too.
    """
    _check_arguments(operation, locals())

    from jarlab.index.resolver import resolve_class

    name, typed = method_name or field_name or member_name or "", method_desc or descriptor or ""

    def member(kind: str | None) -> str:
        return _member(snapshot, owner, name, typed, kind)

    with workspace._editing() as snapshot:
        owner = resolve_class(snapshot, class_name)
        match operation:
            case "edit_method":
                result = workspace.edit_method(member("method"), access=access_flags, body=body)
            case "edit_field":
                result = workspace.edit_field(member("field"), access=access_flags, value=value)
            case "remove_member":
                result = workspace.remove_member(member(member_type))
            case "add_field":
                result = workspace.add_field(owner, name, typed, access=access_flags, value=value)
            case "add_method":
                result = workspace.add_method(owner, name, typed, access=access_flags, body=body)
            case "return_constant":
                result = workspace.return_constant(member("method"), value)
            case "replace_string":
                within = member("method") if name else owner
                new = str(value).lower() if isinstance(value, bool) else str(value)
                result = workspace.replace_string(
                    old_string or "", new, within=within, substring=bool(substring)
                )
    return result._to_json()


def _check_arguments(operation: str, arguments: dict[str, Any]) -> None:
    needed, optional = (names.split() for names in _ARGUMENTS[operation])
    given = {name for name, value in arguments.items() if value is not None}
    advice = f"It takes {', '.join(map(camel_case, needed + optional))}."
    if missing := [name for name in needed if name not in given]:
        raise InvalidParams(f"{operation} needs {' and '.join(map(camel_case, missing))}.", advice)
    if stray := sorted(given - {"workspace", "class_name", "operation", *needed, *optional}):
        raise InvalidParams(f"{operation} has no use for {' or '.join(map(camel_case, stray))}.", advice)


def _member(snapshot: Snapshot, owner: str, name: str, descriptor: str, kind: str | None) -> str:
    from jarlab.index.resolver import resolve_members

    joint = ":" if descriptor and not descriptor.startswith("(") else ""
    found = [
        one for one in resolve_members(snapshot, owner, name + joint + descriptor) if kind in (None, one.kind)
    ]
    if not found:
        raise MemberNotFound(f"{owner} has no {kind} {name}.")
    if found[0].owner != owner:
        raise MemberNotFound(
            f"{owner} only inherits {found[0]}.", "Patch the class that declares it, or add it to this one."
        )
    declared = snapshot.declaration(owner)
    found = [one for one in found if not (declared and declared.methods.get(one[1:], 0) & BRIDGE)] or found
    if len(found) > 1:
        raise Ambiguous(f"{name} fits {', '.join(one.id for one in found)}.", "Give its descriptor too.")
    return found[0].id
