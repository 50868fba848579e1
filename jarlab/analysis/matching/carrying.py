"""Taking the names and comments that were given in one build over to another."""

from __future__ import annotations

from collections import defaultdict

from jarlab import wording
from jarlab.analysis.matching.pairs import Pairs, match
from jarlab.editing.change import Change, Variable
from jarlab.editing.proposal import Proposal
from jarlab.editing.renaming.lenient import plan_leniently
from jarlab.editing.renaming.plan import counted
from jarlab.editing.renaming.request import Request, Rules
from jarlab.editing.snapshot import EditedSnapshot, edited
from jarlab.errors import InvalidParams
from jarlab.formats.access import STATIC
from jarlab.formats.slots import parameter_slots
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, package_of


def carrying_proposal(earlier: Snapshot, snapshot: Snapshot, label: str, *, force: bool) -> Proposal:
    """What was named or commented on in `snapshot` already stays. `label` is what to call `earlier`."""
    old, new = edited(earlier), edited(snapshot)
    state = old.state
    if not (state.classes or state.members or state.variables or state.comments):
        raise InvalidParams(
            f"{label} has no names or comments to carry over.",
            "Give the workspace in which they were made, and apply it to that of the new build.",
        )
    pairs = match(old.base, new.base)
    if not len(pairs.old):
        raise InvalidParams(
            f"No code of {label} is in {snapshot.name}.", "Are they builds of the same program?"
        )
    carried = _Carried(old, new, pairs)
    rules = Rules(as_java=False, spare_reserved=not force, keep_access=not force, skip=True)
    proposal = plan_leniently(snapshot, carried.request, rules, carried.unpaired)
    count = len(carried.comments)
    comments = f", with {wording.counted(count, 'comment')}" if count else ""
    notices = [f"Patches are not carried over: {label} has them in {len(state.patches):,} of its classes."]
    return proposal._replace(
        change=proposal.change._replace(comments=carried.comments),
        summary=f"Carried over from {label}: renamed {counted(proposal.change)}{comments}",
        notices=[*proposal.notices, *(notices if state.patches else [])],
        skipped={**carried.skipped, **proposal.skipped},
    )


class _Carried:
    """Both sides are matched as their archives have them, so neither's edits sway the pairs."""

    def __init__(self, old: EditedSnapshot, new: EditedSnapshot, pairs: Pairs) -> None:
        self._old, self._new, self._pairs = old, new, pairs
        olds, news = pairs.old_nodes.symbols(pairs.old), pairs.new_nodes.symbols(pairs.new)
        self._rows = {symbol: row for row, symbol in enumerate(olds)}
        self._news = news
        self.request, self.comments = Request(), dict[Symbol, str]()
        self.skipped: dict[str, str] = {}
        paired = {symbol.owner for symbol in news if not symbol.name}
        self.unpaired = set(new.base.class_names()) - paired - set(new.state.classes)
        self._add_names(old.state, new.state)
        self._add_variables()
        self._follow_packages(paired)

    def _partner(self, symbol: Symbol) -> Symbol | None:
        if symbol not in self._rows:
            self.skipped[self._old.names.symbol(symbol).id] = "nothing in this build is surely the same"
            return None
        partner = self._news[self._rows[symbol]]
        # A patch may have removed it.
        now = self._new.names.symbol(partner)
        if partner.name and partner.owner in self._new.state.patches:
            declared = self._new.declaration(now.owner)
            return partner if declared and now[1:] in (*declared.methods, *declared.fields) else None
        return partner

    def _is_free(self, partner: Symbol, own: str | None, wanted: str, what: str) -> bool:
        if own and own != wanted:
            self.skipped[self._new.names.symbol(partner).id] = f"it has a {what} in this workspace already"
        return not own

    def _add_names(self, given: Change, own: Change) -> None:
        for name, new in given.classes.items():
            if (partner := self._partner(Symbol(name))) and self._is_free(
                partner, own.classes.get(partner.owner), new, "name"
            ):
                self.request.classes[partner.owner] = new
        for member, new in given.members.items():
            if (partner := self._partner(member)) and self._is_free(
                partner, own.members.get(partner), new, "name"
            ):
                self.request.members[self._new.names.symbol(partner)] = new
        for symbol, text in given.comments.items():
            if (partner := self._partner(symbol)) and self._is_free(
                partner, own.comments.get(partner), text, "comment"
            ):
                self.comments[partner] = text

    def _add_variables(self) -> None:
        named = {variable.method for variable in self._new.state.variables}
        for (method, slot, start), name in self._old.state.variables.items():
            partner = self._partner(method)
            if partner is None or partner in named:
                continue
            now, slots = self._new.names.symbol(partner), self._slots(method, partner)
            if start == 0 and slot in slots:
                self.request.variables[Variable(now, slots[slot], 0)] = name
            elif self._has_same_code(method, partner):
                self.request.variables[Variable(now, slot, start)] = name
            else:
                self.skipped[f"{now.id} {name}"] = "the method has changed, so its variable cannot be found"

    def _slots(self, method: Symbol, partner: Symbol) -> dict[int, int]:
        """From the old slots of the parameters to the new, unless their number or their sorts changed."""
        pairs, row = self._pairs, self._rows[method]
        flags = pairs.old_nodes.access[pairs.old[row]], pairs.new_nodes.access[pairs.new[row]]
        old, new = (
            parameter_slots(one.descriptor, static=bool(access & STATIC))
            for one, access in zip((method, partner), flags, strict=True)
        )
        is_same = [one[0] for one in old.values()] == [one[0] for one in new.values()]
        return dict(zip(old, new, strict=True)) if is_same else {}

    def _has_same_code(self, method: Symbol, partner: Symbol) -> bool:
        """A local is known by its slot and an offset. DEX has no hash of its instructions to tell by."""
        if method.owner in self._old.state.patches or partner.owner in self._new.state.patches:
            return False
        pairs, row = self._pairs, self._rows[method]
        old, new = (
            nodes.facts.tables["methods"][["opcodes", "code_size"]][node - nodes.classes].item()
            for nodes, node in ((pairs.old_nodes, pairs.old[row]), (pairs.new_nodes, pairs.new[row]))
        )
        return bool(old == new and old[0])

    def _follow_packages(self, paired: set[str]) -> None:
        """Where all paired classes of a package move to one other, its new classes go with them."""
        wanted, targets = self.request.classes, defaultdict(set)
        for name in paired:
            targets[package_of(name)].add(package_of(wanted.get(name, name)))
        self.request.packages = {
            package: next(iter(found))
            for package, found in targets.items()
            if len(found) == 1 and package not in found
        }
