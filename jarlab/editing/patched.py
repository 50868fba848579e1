"""A class's new bytes as a change that holds whatever is renamed before or after it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from jarlab.editing.change import Change, Variable
from jarlab.editing.lookup import Lookup
from jarlab.editing.names import InternalNames, Names
from jarlab.editing.proposal import Proposal
from jarlab.editing.snapshot import EditedSnapshot, edited
from jarlab.formats.classfile import ClassFile
from jarlab.formats.mutf8 import shown
from jarlab.index.declaration import Declaration, read_declaration
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol


class Patched(NamedTuple):
    """Verified bytes for a listed class, in the snapshot's current names."""

    class_name: str
    data: bytes
    summary: str
    """What the history says, such as `Removed com.acme.Foo.count:I`."""
    notices: Sequence[str] = ()
    uses: Sequence[str] = ()
    """The ids of what still uses a removed member."""


def members_of(declared: Declaration | None) -> list[Symbol]:
    return [Symbol(declared.name, *one) for one in (*declared.fields, *declared.methods)] if declared else []


def patch_proposal(
    snapshot: Snapshot, made: Patched | list[Patched], arguments: Mapping[str, Any]
) -> Proposal:
    """Of several classes, the first one's summary counts."""
    patches = made if isinstance(made, list) else [made]
    changes = [_change(snapshot, one) for one in patches]
    change = Change(
        members={key: name for one in changes for key, name in one.members.items()},
        variables={key: name for one in changes for key, name in one.variables.items()},
        patches={key: data for one in changes for key, data in one.patches.items()},
    )
    notices, uses = (
        [text for one in patches for text in one.notices],
        [use for one in patches for use in one.uses],
    )
    return Proposal(change, patches[0].summary, arguments, notices, uses=uses)


def _change(snapshot: Snapshot, patched: Patched) -> Change:
    from jarlab.formats.classfile.remap import Remapper

    view = edited(snapshot)
    original = view.original(Symbol(patched.class_name)).owner
    if not view.names:
        return Change(patches={original: patched.data})
    declared = read_declaration(patched.data)
    before = set(members_of(snapshot.declaration(declared.name)))
    added = [member for member in members_of(declared) if member not in before]
    stand_ins = dict(_stand_ins(view, added))
    members = {view.names.declared(member, name): member.name for member, name in view.state.members.items()}
    back = Names(
        view.names.back.classes,
        members | {member: stand_in.name for member, stand_in in stand_ins.items()},
        lookup=Lookup(lambda name: declared if name == declared.name else snapshot.declaration(name)),
    )
    return Change(
        members={stand_in: member.name for member, stand_in in stand_ins.items()},
        variables=dict.fromkeys(_stale_locals(view, original, patched), ""),
        patches={original: Remapper(InternalNames(back)).remap(patched.data)},
    )


def _stand_ins(view: EditedSnapshot, added: Sequence[Symbol]) -> Iterator[tuple[Symbol, Symbol]]:
    """An original name for each new member whose own is one that an earlier rename gave up."""
    for member in added:
        original = view.original(member)
        if original.name == member.name and original[1:] in view.names.signatures:
            spare = (f"{member.name}$added{number}" for number in count(1))
            name = next(one for one in spare if (one, original.descriptor) not in view.names.signatures)
            yield member, original._replace(name=name)


def _stale_locals(view: EditedSnapshot, original: str, patched: Patched) -> list[Variable]:
    """Names given to the locals of a body that the patch replaced."""
    named = [one for one in view.state.variables if one.method.owner == original and one.start]
    if not named:
        return []
    old, new = (
        {
            (shown(method.name), shown(method.descriptor)): [one[:2] for one in method.body.instructions()]
            for method in ClassFile(data).methods
            if method.body
        }
        for data in (view.class_bytes(patched.class_name), patched.data)
    )
    return [one for one in named if old.get(key := view.names.declared(one.method)[1:]) != new.get(key)]
