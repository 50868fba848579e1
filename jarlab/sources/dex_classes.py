"""The DEX class behind a name. Everything that is read from it bears the snapshot's current names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jarlab.editing.snapshot import EditedSnapshot
from jarlab.errors import BadClass
from jarlab.formats import access, descriptors, mutf8
from jarlab.formats.dex import ClassDef, DexFile, MemberRef, Names
from jarlab.formats.slots import parameter_slots
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.index.dexfiles import Definition, LoadedDex
    from jarlab.index.snapshot import Snapshot


def unedited(snapshot: Snapshot) -> Snapshot:
    return snapshot.base if isinstance(snapshot, EditedSnapshot) else snapshot


def stored_name(snapshot: Snapshot, class_name: str) -> str | None:
    """The name that the archive has for a class. None for a name that its class has given up."""
    return snapshot.original_class(class_name) if isinstance(snapshot, EditedSnapshot) else class_name


def current_name(snapshot: Snapshot, stored: str) -> str:
    return snapshot.names.class_name(stored) if isinstance(snapshot, EditedSnapshot) else stored


def is_dex(snapshot: Snapshot, class_name: str) -> bool:
    return _definition(snapshot, class_name) is not None


def dex_class(snapshot: Snapshot, class_name: str) -> ClassDef | None:
    """None unless the class is loaded from a DEX."""
    definition = _definition(snapshot, class_name)
    try:
        return definition and class_at(snapshot, definition)
    except BadClass as error:
        raise BadClass(f"Cannot read {class_name}: {error.message}", error.suggestion) from None


def class_at(snapshot: Snapshot, definition: Definition) -> ClassDef:
    return ClassDef(dex_file(snapshot, definition.dex), definition.class_def)


def dex_file(snapshot: Snapshot, loaded: LoadedDex) -> DexFile:
    base = unedited(snapshot)
    data = base.cached(("dex bytes", loaded.location), loaded.read)
    if isinstance(snapshot, EditedSnapshot) and snapshot.names:
        names = CurrentNames(snapshot)
        return snapshot.cached(("dex", loaded), lambda: DexFile(data, loaded.header, names))
    return base.cached(("dex", loaded), lambda: DexFile(data, loaded.header))


def class_id(descriptor: str) -> str:
    return mutf8.shown(descriptors.class_name(descriptor))


def symbol_of(member: MemberRef) -> Symbol:
    return Symbol(class_id(member.owner), mutf8.shown(member.name), mutf8.shown(member.descriptor))


def _definition(snapshot: Snapshot, class_name: str) -> Definition | None:
    stored = stored_name(snapshot, mutf8.shown(class_name))
    return None if stored is None else unedited(snapshot).locate_dex(stored)


class CurrentNames(Names):
    def __init__(self, snapshot: EditedSnapshot) -> None:
        self._snapshot, self._renamer = snapshot, snapshot.renamer

    def descriptor(self, stored: str) -> str:
        return self._snapshot.remapper.descriptor(stored)

    def signature(self, stored: str) -> str:
        return self._snapshot.remapper.signature(stored)

    def member(self, stored: MemberRef) -> str:
        if stored.owner.startswith("["):
            return stored.name
        return self._renamer.method_name(stored.owner[1:-1], stored.name, stored.descriptor)

    def element(self, annotation: str, stored: str) -> str:
        return self._renamer.element_name(annotation[1:-1], stored)

    def parameters(self, method: MemberRef, flags: int) -> dict[int, str]:
        by_slot = self._snapshot.names.variables_of(symbol_of(method))
        given = {local.slot: local.name for local in by_slot if local.start <= 0}
        slots = parameter_slots(method.descriptor, static=bool(flags & access.STATIC))
        return {position: given[slot] for position, slot in enumerate(slots) if slot in given}
