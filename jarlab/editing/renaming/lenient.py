"""Planning names that a program proposed: what cannot be done is left out, and the rest goes ahead."""

from __future__ import annotations

from collections.abc import Collection

from jarlab.editing.errors import RenameRefused
from jarlab.editing.proposal import Proposal
from jarlab.editing.renaming.classes import qualified
from jarlab.editing.renaming.families import override_families
from jarlab.editing.renaming.kin import Kin
from jarlab.editing.renaming.plan import plan
from jarlab.editing.renaming.request import Request, Rules
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import package_of, simple_name

# Each refusal costs a whole plan, and one class that must stay can hold back its package class by class.
_MOST_MOVES_MENDED = 40


def plan_leniently(snapshot: Snapshot, request: Request, rules: Rules, movable: Collection[str]) -> Proposal:
    """`movable` are the classes that may be taken along to another package without being asked for."""
    skipped: dict[str, str] = {}
    mended = 0
    while True:
        try:
            proposal = plan(snapshot, request, rules)
            # A bridge that was given up may still follow its target.
            followed = {one.id for one in proposal.step.members} if skipped else set()
            kept = {one: why for one, why in skipped.items() if one not in followed}
            return proposal._replace(skipped={**kept, **proposal.skipped})
        except RenameRefused as refusal:
            classes = [one.owner for one in refusal.involved if not one.name]
            if len(classes) == 2 and _are_parted(request, *classes):
                mended += 1
                held = _keep_together(request, classes, movable, is_hopeless=mended > _MOST_MOVES_MENDED)
                skipped |= dict.fromkeys(held, f"it keeps its package, since {refusal.message}")
            elif not _give_up(snapshot, request, refusal, skipped):
                raise


def _are_parted(request: Request, one: str, other: str) -> bool:
    ours, theirs = (package_of(request.classes.get(name, name)) for name in (one, other))
    return package_of(one) == package_of(other) and ours != theirs


def _keep_together(
    request: Request, pair: list[str], movable: Collection[str], *, is_hopeless: bool
) -> list[str]:
    """An unnamed class follows the one that needs it. Failing that both stay, and are given back."""
    moving, other = sorted(pair, key=lambda name: name not in request.classes)
    if other in movable and other not in request.classes and moving in request.classes and not is_hopeless:
        request.classes[other] = qualified(package_of(request.classes[moving]), simple_name(other))
        return []
    home = package_of(moving)
    staying = [name for name in request.classes if package_of(name) == home] if is_hopeless else pair
    held = [name for name in staying if package_of(request.classes.get(name, name)) != home]
    for name in staying:
        request.classes[name] = qualified(home, simple_name(request.classes.get(name, name)))
    return held


def _give_up(snapshot: Snapshot, request: Request, refusal: RenameRefused, skipped: dict[str, str]) -> bool:
    """Take what was refused out of the request. False if none of it is there."""
    for one in refusal.involved:
        if one.name:
            # Any of its family that stayed in the request would give it a name all the same.
            family = override_families(Kin(snapshot), [one]).get(one, [one])
            members = [member for member in family if member in request.members]
            members = members or [member for member in request.members if member[1:] == one[1:]]
            for member in members:
                del request.members[member]
                skipped[member.id] = refusal.message
            if members:
                return True
        elif request.classes.get(one.owner) != one.owner:
            request.classes[one.owner] = one.owner
            skipped[one.owner] = refusal.message
            return True
    return False
