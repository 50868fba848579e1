"""One step of renaming: widened to all that must follow, checked, and put in original names."""

from __future__ import annotations

from jarlab.editing.change import Change
from jarlab.editing.exporting.lookups import named
from jarlab.editing.names import Names
from jarlab.editing.proposal import Proposal
from jarlab.editing.renaming.classes import ClassPlan
from jarlab.editing.renaming.collisions import Collisions
from jarlab.editing.renaming.kin import Kin
from jarlab.editing.renaming.members import MemberPlan
from jarlab.editing.renaming.mentions import mentions
from jarlab.editing.renaming.moves import Moves
from jarlab.editing.renaming.request import Request, Rules
from jarlab.editing.snapshot import edited
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task
from jarlab.symbols import Symbol
from jarlab.wording import listed


def plan(snapshot: Snapshot, request: Request, rules: Rules) -> Proposal:
    """A refusal is an error, and nothing has then changed."""
    kin = Kin(snapshot, len({*request.classes, *(member.owner for member in request.members)}))
    with Task("Checking the new names", 4) as task:
        classes = ClassPlan(kin, request, rules)
        task.advance()
        members = MemberPlan(kin, request.members, rules)
        task.advance()
        collisions = Collisions(kin, classes.renamed, members.renamed)
        if members.renamed:
            collisions.check_linking()
            if rules.as_java:
                collisions.check_as_java()
        task.advance()
        if rules.keep_access:
            Moves(kin, classes.renamed, collisions).check()
    change = _change(snapshot, classes.renamed, members.renamed, request)
    step = Names(classes.renamed, members.renamed)
    missing = members.missing_supertypes()
    notices = [
        f"Supertypes are missing: {listed(missing, 5)}. If a renamed method overrides one of theirs, "
        "it no longer does. Open the archive with libs to have that checked."
    ] * bool(missing)
    old_members = {member.name for part in (members.renamed, change.members) for member in part}
    old_classes = {*classes.renamed, *change.classes}
    originals = Names({name: new for name, new in change.classes.items() if new}, {})
    left, followed = mentions(snapshot, edited(snapshot).base, step, old_classes, old_members, originals)
    if followed:
        notices.append(f"An exported jar will have the new name in these lookups: {named(followed)}.")
    return Proposal(
        change,
        _summary(step, request),
        notices=notices,
        step=step,
        skipped={symbol.id: reason for symbol, reason in (classes.skipped | members.skipped).items()},
        mentions=left,
    )


def counted(change: Change) -> str:
    """`2 classes and 1 method`."""
    methods = sum(member.descriptor[0] == "(" for member in change.members)
    counts = {
        ("class", "classes"): len(change.classes),
        ("method", "methods"): methods,
        ("field", "fields"): len(change.members) - methods,
        ("variable", "variables"): len(change.variables),
    }
    *first, last = [f"{n:,} {words[n > 1]}" for words, n in counts.items() if n] or ["nothing"]
    return f"{', '.join(first)} and {last}" if first else last


def _change(
    snapshot: Snapshot, classes: dict[str, str], members: dict[Symbol, str], request: Request
) -> Change:
    view = edited(snapshot)
    if not view.names:
        return Change(classes, members, request.variables)
    of_classes = ((view.original(Symbol(name)).owner, new) for name, new in classes.items())
    of_members = ((view.original(member), new) for member, new in members.items())
    return Change(
        {name: "" if new == name else new for name, new in of_classes},
        {member: "" if new == member.name else new for member, new in of_members},
        {one._replace(method=view.original(one.method)): new for one, new in request.variables.items()},
    )


def _summary(step: Names, request: Request) -> str:
    totals = counted(Change(step.classes, step.members, request.variables))
    asked = len(request.classes) + len(request.members)
    if request.packages and not asked:
        old = min(request.packages, key=len)
        return f"Renamed the package {old or '(default)'} to {request.packages[old] or '(default)'}: {totals}"
    if asked == 1 and not request.variables and not request.packages:
        old_name, new = next(iter((request.classes or request.members).items()))
        alone = len(step.classes) + len(step.members) == 1
        return f"Renamed {old_name} to {new}" + ("" if alone else f": {totals} in all")
    named = {(variable.method, new) for variable, new in request.variables.items()}
    if len(named) == 1 and not asked:
        [(method, new)] = named
        return f"Named a variable of {method} {new}"
    return f"Renamed {totals}"
