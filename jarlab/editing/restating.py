"""Making a change from elsewhere in a history on top of the present snapshot."""

from __future__ import annotations

from jarlab.editing.change import Change
from jarlab.editing.lookup import declares
from jarlab.editing.proposal import Proposal
from jarlab.editing.renaming.plan import plan
from jarlab.editing.renaming.request import Request, Rules
from jarlab.editing.snapshot import edited
from jarlab.index.snapshot import Snapshot


def restated(snapshot: Snapshot, change: Change, *, keep_access: bool) -> Proposal:
    """Its names are checked anew, and reach the members that patches have added since."""
    if change.patches or not (change.classes or change.members):
        return Proposal(change, "")
    names = edited(snapshot).names
    request = Request(classes={names.class_name(name): new or name for name, new in change.classes.items()})
    for member, new in change.members.items():
        if declares(names.declare(member.owner), member):
            request.members[names.declared(member)] = new or member.name
    rules = Rules(as_java=False, spare_reserved=False, keep_access=keep_access, skip=False)
    planned = plan(snapshot, request, rules)
    classes, members = (
        {**change.classes, **planned.change.classes},
        {**change.members, **planned.change.members},
    )
    return Proposal(change._replace(classes=classes, members=members), "", step=planned.step)
