"""A workspace's names and comments as a mapping, from the archive's names to the current ones."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from jarlab import atomic
from jarlab.editing.names import exact, internal
from jarlab.editing.snapshot import EditedSnapshot
from jarlab.errors import JarlabError
from jarlab.formats import mappings
from jarlab.formats.access import STATIC
from jarlab.formats.mappings import ClassMapping, FieldMapping, Mappings, MethodMapping, VariableMapping
from jarlab.formats.slots import parameter_slots
from jarlab.index.declaration import Declaration
from jarlab.symbols import Symbol


def export_mappings(view: EditedSnapshot, path: Path, format: str, *, reverse: bool) -> list[str]:
    """Gives notices."""
    name = mappings.format_name(format)
    found = _as_mappings(view)
    found = mappings.select(found, reverse=True) if reverse else found
    atomic.write_bytes(path, mappings.write_mappings(found, name).encode("utf-8", "backslashreplace"))
    lost = mappings.losses(found, name)
    return [f"{name} has no place for {' and '.join(lost)}. TinyV2 holds them."] if lost else []


def is_mapping_file(path: Path) -> bool:
    try:
        return bool(mappings.read_mappings(path).format)
    except JarlabError:
        return False


def _as_mappings(view: EditedSnapshot) -> Mappings:
    state = view.state
    members = defaultdict(list)
    for member in sorted({*state.members, *state.comments, *(one.method for one in state.variables)}):
        members[member.owner].append(member)
    classes = []
    for name in sorted({*state.classes, *members}):
        names = internal(name), internal(view.names.class_name(name))
        owner = ClassMapping(names, state.comments.get(Symbol(name), ""))
        # What a patch added has no name in the archive.
        declared = view.base.declaration(name)
        for member in members[name]:
            if declared and member[1:] in declared.methods:
                owner.methods.append(_method(view, member, declared))
            elif declared and member[1:] in declared.fields:
                comment = state.comments.get(member, "")
                owner.fields.append(FieldMapping(_names(view, member), exact(member.descriptor), comment))
        classes.append(owner)
    return Mappings(classes=classes)


def _names(view: EditedSnapshot, member: Symbol) -> tuple[str, str]:
    return exact(member.name), exact(view.state.members.get(member, member.name))


def _method(view: EditedSnapshot, method: Symbol, declared: Declaration) -> MethodMapping:
    static = bool(declared.methods[method[1:]] & STATIC)
    comment = view.state.comments.get(method, "")
    mapping = MethodMapping(_names(view, method), exact(method.descriptor), comment, static=static)
    for slot, start, name in view.names.variables_of(method):
        if start == 0 and slot in parameter_slots(method.descriptor, static=static):
            mapping.parameters += (VariableMapping(("", name), slot),)
        else:
            mapping.locals += (VariableMapping(("", name), slot, start),)
    return mapping
