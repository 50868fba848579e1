"""A snapshot with edits: it answers in the current names, with patched bytes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from jarlab.editing.change import Change
from jarlab.editing.former import FormerNames
from jarlab.editing.lookup import Lookup
from jarlab.editing.names import InternalNames, Names
from jarlab.errors import JarlabError
from jarlab.index.archive import Location
from jarlab.index.declaration import Declaration, read_declaration
from jarlab.index.dexfiles import Definition, DexFiles
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.formats.classfile.remap import Remapper
    from jarlab.index.facts import Facts

T = TypeVar("T")


class EditedSnapshot(Snapshot):
    """`locate` takes a current name and gives the entry as the archive holds it, unedited."""

    def __init__(self, base: Snapshot, state: Change, steps: tuple[Change, ...] = ()) -> None:
        super().__init__(base.classpath, base.archives)
        self.base, self.state = base, state
        lookup = Lookup(partial(_declare_patched, base, state.patches))
        self.names = Names(state.classes, state.members, state.variables, lookup, base.class_names)
        """From original names to current ones."""
        self.renamer = InternalNames(self.names)
        self.former = FormerNames(self.names, steps)
        self.fresh_texts = 0
        """The size of the pool of texts when the facts were last derived straight from the archive's."""

    @property
    def line_tables(self) -> Mapping[str, str]:
        return self.state.line_tables

    def original_class(self, class_name: str) -> str | None:
        """None for a name that its class has given up."""
        return self.names.back.classes.get(class_name) or (
            None if class_name in self.state.classes else class_name
        )

    def original(self, symbol: Symbol) -> Symbol:
        """A class or a declared member, in the names that the archive has."""
        return self.names.original(symbol)

    def rewritten(self, location: Location, data: bytes) -> bytes:
        """A class entry's bytes, patched if it is the copy that is loaded, and remapped."""
        data = self._patches_by_location.get(location, data)
        return self.remapper.remap(data) if self.names else data

    def locate(self, class_name: str) -> Location | None:
        original = self.original_class(class_name)
        return None if original is None else self.base.locate(original)

    def locate_by_path(self, class_name: str) -> Location | None:
        original = self.original_class(class_name)
        return None if original is None else self.base.locate_by_path(original)

    def dex_definitions(self, class_name: str) -> list[Definition]:
        original = self.original_class(class_name)
        return [] if original is None else self.base.dex_definitions(original)

    def likely_class_names(self) -> list[str]:
        return list(map(self.names.class_name, self.base.likely_class_names()))

    def find_class_bytes(self, class_name: str) -> bytes | None:
        original = self.original_class(class_name)
        data = None if original is None else self.base.find_class_bytes(original)
        location = data and self.locate(class_name)
        return self.rewritten(location, data) if data and location else data

    def is_edited(self, class_name: str) -> bool:
        location = self.locate(class_name)
        if location is None or not (self.names or self.state.patches):
            return False
        if location.is_dex:
            return True
        try:
            return self.find_class_bytes(class_name) != location.read()
        except JarlabError:
            return True

    @cached_property
    def comments(self) -> Mapping[str, str]:
        return {self.names.symbol(symbol).id: text for symbol, text in self.state.comments.items()}

    @cached_property
    def remapper(self) -> Remapper:
        from jarlab.formats.classfile.remap import Remapper

        return Remapper(self.renamer)

    def cached(self, key: Hashable, build: Callable[[], T]) -> T:
        # `retire` may take the value away between its being stored and its being read.
        built: list[T] = []

        def remember() -> T:
            built.append(build())
            return built[0]

        while True:
            try:
                return super().cached(key, remember)
            except KeyError as error:
                if error.args != (key,):
                    raise
                if built:
                    return built[0]

    def retire(self) -> None:
        """Drop what was derived. Some of it points back here, and would wait for a full collection."""
        self._cache = {key: value for key, value in self._cache.copy().items() if key == "facts"}

    def inherit_tables(self, other: Snapshot) -> None:
        """From a snapshot that has the same code."""
        for key, value in other._cache.copy().items():
            if key == "facts" or (isinstance(key, tuple) and key[0] in ("table", "frame")):
                self._cache[key] = value

    @property
    def _dex(self) -> DexFiles:
        return self.base._dex

    @property
    def _libraries(self) -> Snapshot:
        return self.base._libraries

    def _scan(self) -> Facts:
        from jarlab.editing.facts import facts_after

        return facts_after(self.base, Names({}, {}), self, self.state)

    def _declare(self, class_name: str) -> Declaration | None:
        if self.is_scanned and class_name in self.facts.class_rows:
            return self.facts.declaration(self.facts.class_rows[class_name])
        original = self.original_class(class_name)
        declared = None if original is None else self.names.declare(original)
        return _renamed(declared, self.names) if declared and self.locate(class_name) else declared

    @cached_property
    def _patches_by_location(self) -> dict[Location | None, bytes]:
        return {self.base.locate(name): data for name, data in self.state.patches.items()}


def edited(snapshot: Snapshot) -> EditedSnapshot:
    """Any snapshot with the interface of an edited one."""
    return snapshot if isinstance(snapshot, EditedSnapshot) else EditedSnapshot(snapshot, Change())


def advance(snapshot: Snapshot, change: Change, steps: tuple[Change, ...]) -> Snapshot:
    """The snapshot after `change`. `steps` are those of the history that it then stands for."""
    before = edited(snapshot)
    if not steps:
        return before.base
    after = EditedSnapshot(before.base, before.state.then(change), steps)
    if not (change.classes or change.members or change.patches):
        after.inherit_tables(snapshot)
        after.fresh_texts = before.fresh_texts
    elif snapshot is before.base and not change.patches:
        pass  # The facts will stem from the base whenever they are asked for, and an export never asks.
    # A member that comes or goes with a patch is not renamed, though it stands among the names.
    elif snapshot.is_scanned and not (change.members and change.patches):
        from jarlab.editing.facts import facts_after

        # Each step leaves the names that it replaces in the pool, so now and then it is made anew.
        if 0 < 2 * before.fresh_texts < len(snapshot.facts.texts):
            after.fresh_texts = len(after.facts.texts)
        else:
            facts = after.cached("facts", lambda: facts_after(snapshot, before.names, after, change))
            after.fresh_texts = before.fresh_texts or len(facts.texts)
    before.retire()
    return after


def _declare_patched(base: Snapshot, patches: Mapping[str, bytes], name: str) -> Declaration | None:
    return read_declaration(patches[name]) if name in patches else base.declaration(name)


def _renamed(declared: Declaration, names: Names) -> Declaration:
    methods, fields = (
        {names.declared(Symbol(declared.name, *signature))[1:]: access for signature, access in part.items()}
        for part in (declared.methods, declared.fields)
    )
    superclass = declared.superclass and names.class_name(declared.superclass)
    interfaces = tuple(map(names.class_name, declared.interfaces))
    return Declaration(
        names.class_name(declared.name), declared.access, superclass, interfaces, methods, fields
    )
