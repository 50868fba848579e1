"""A mapping file's names and comments as one edit."""

from __future__ import annotations

from collections.abc import Callable

from jarlab.editing.change import Variable
from jarlab.editing.declarations import lookup_of
from jarlab.editing.names import Names
from jarlab.editing.proposal import Proposal
from jarlab.editing.renaming.legal import check_name
from jarlab.editing.renaming.plan import counted, plan
from jarlab.editing.renaming.request import Request, Rules
from jarlab.editing.snapshot import edited
from jarlab.errors import InvalidParams
from jarlab.formats.mappings import ClassMapping, FieldMapping, Mappings, MethodMapping, line_tables, select
from jarlab.formats.mutf8 import shown
from jarlab.index.declaration import Declaration, dotted
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task
from jarlab.symbols import Symbol, package_of


def mapping_proposal(
    snapshot: Snapshot, mappings: Mappings, selected: Mappings, label: str, *, force: bool
) -> Proposal:
    """`selected` is the pair of namespaces to apply."""
    match = _best_match(snapshot, selected)
    if not match.matched:
        raise _no_match(snapshot, mappings, selected, label)
    rules = Rules(as_java=False, spare_reserved=not force, keep_access=not force, skip=True)
    proposal = plan(snapshot, match.request, rules)
    view = edited(snapshot)
    tables = {
        view.original(Symbol(match.owners[name])).owner.replace(".", "/"): table
        for name, table in line_tables(selected).items()
        if name in match.owners
    }
    comments = {view.original(symbol): text for symbol, text in match.comments.items()}
    change = proposal.change._replace(comments=comments, line_tables=tables)
    unmatched = f"{match.unmatched:,} of the mapping's names are of nothing in {snapshot.name}."
    # Once some names are restored by hand, a mapping that is read the wrong way round fits just those.
    if match.unmatched > match.matched and (hint := _better_way(snapshot, mappings, selected, match.matched)):
        unmatched += f" More would fit if you undo this. {hint}"
    return proposal._replace(
        change=change,
        summary=f"Applied {shown(label)}: renamed {counted(change)}",
        notices=[*proposal.notices, unmatched] if match.unmatched else proposal.notices,
    )


class _Match:
    """What a mapping asks of the workspace, if its old names are those that `declare` knows."""

    def __init__(
        self,
        selected: Mappings,
        listed: dict[str, int],
        declare: Callable[[str], Declaration | None],
        to_now: Names,
    ) -> None:
        self.request, self.comments = Request(), dict[Symbol, str]()
        self.owners: dict[str, str] = {}
        """The current name of each class that the mapping names."""
        self.matched = self.unmatched = 0
        """Entries that give a new name, or a comment."""
        self._to_now = to_now
        with Task("Matching the mapping", len(selected.classes)) as task:
            for owner in selected.classes:
                name = dotted(owner.names[0])
                if name in listed and (declared := declare(name)):
                    self._add_class(owner, declared)
                else:
                    pairs = [owner.names, *(entry.names for entry in _entries(owner))]
                    self.unmatched += sum(old != new for old, new in pairs)
                task.advance()
        self._add_packages(selected, listed)

    def _add_class(self, owner: ClassMapping, declared: Declaration) -> None:
        now = self.owners[owner.names[0]] = self._to_now.class_name(declared.name)
        if owner.names[0] != owner.names[1]:
            self.request.classes[now] = dotted(owner.names[1])
            self.matched += 1
        self._comment(Symbol(now), owner.comment)
        to_now, is_renamed, members = self._to_now, bool(self._to_now), self.request.members
        for entry in _entries(owner):
            old, new = entry.names
            found = _declarations(declared, entry)
            self.unmatched += not found and old != new
            for member in map(to_now.declared, found) if is_renamed else found:
                if old != new:
                    members[member] = shown(new)
                    self.matched += 1
                else:
                    members.setdefault(member, member.name)
                if entry.comment:
                    self._comment(member, entry.comment)
                if isinstance(entry, MethodMapping) and (entry.parameters or entry.locals):
                    self._add_variables(member, entry)

    def _add_variables(self, method: Symbol, entry: MethodMapping) -> None:
        starts = [*((one, 0) for one in entry.parameters), *((one, one.start) for one in entry.locals)]
        for variable, start in starts:
            if variable.names[1] and 0 <= variable.slot < 1 << 16 and start < 1 << 16:
                check_name(variable.names[1], "variable", as_java=False)
                self.request.variables[Variable(method, variable.slot, max(start, -1))] = shown(
                    variable.names[1]
                )
                self.matched += 1

    def _add_packages(self, selected: Mappings, listed: dict[str, int]) -> None:
        packages = {dotted(old): dotted(new) for old, new in selected.packages if old != new}
        for name in listed if packages else ():
            if (new := packages.get(package_of(name))) is not None:
                self.request.packages[package_of(self._to_now.class_name(name))] = new
                self.matched += 1

    def _comment(self, symbol: Symbol, text: str) -> None:
        if text:
            self.comments[symbol] = shown(text)
            self.matched += 1


def _entries(owner: ClassMapping) -> list[FieldMapping | MethodMapping]:
    return [*owner.fields, *owner.methods]


def _declarations(declared: Declaration, entry: FieldMapping | MethodMapping) -> list[Symbol]:
    name, descriptor = shown(entry.names[0]), shown(entry.descriptor)
    if not descriptor:
        return [Symbol(declared.name, *field) for field in declared.fields if field[0] == name]
    is_declared = (name, descriptor) in (declared.methods if descriptor[0] == "(" else declared.fields)
    return [Symbol(declared.name, name, descriptor)] if is_declared else []


def _best_match(snapshot: Snapshot, selected: Mappings) -> _Match:
    """A mapping may start from the archive's own names, or go on from those that another gave."""
    view = edited(snapshot)
    lookup = lookup_of(snapshot, len(selected.classes))
    matches = [_Match(selected, snapshot.facts.class_rows, lookup.declaration, Names({}, {}))]
    if view.names and (matches[0].unmatched or not matches[0].matched):
        matches.append(_Match(selected, view.base.facts.class_rows, view.names.declare, view.names))
    return max(matches, key=lambda match: match.matched)


def _no_match(snapshot: Snapshot, mappings: Mappings, selected: Mappings, label: str) -> InvalidParams:
    message = f"Nothing that {label} renames is in {snapshot.name}."
    hint = _better_way(snapshot, mappings, selected, 0)
    if len(mappings.namespaces) > 2:
        source, target = selected.namespaces
        listed = f"It was read from the namespace {source} to {target}, of {', '.join(mappings.namespaces)}."
        hint = f"{listed} {hint or 'None of the others fits.'} reverse=True swaps the two."
    return InvalidParams(message, hint or "Nor does it fit with reverse switched. Is it for another version?")


def _better_way(snapshot: Snapshot, mappings: Mappings, selected: Mappings, matched: int) -> str | None:
    """How to read the mapping so that more than `matched` of it fits."""
    source, spaces = selected.namespaces[0], mappings.namespaces
    fits = {
        name: _best_match(snapshot, select(mappings, source=name)).matched
        for name in spaces
        if name != source
    }
    best = max(fits, key=fits.__getitem__)
    if fits[best] <= matched:
        return None
    if len(spaces) > 2:
        return f"Its names in {best} fit: give source={best!r}."
    return f"It fits the other way round: give reverse={source == spaces[0]}."
