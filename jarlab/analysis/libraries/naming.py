"""Giving the classes and members of recognised libraries the names that they have in the reference."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing

from jarlab.analysis.libraries.library import Library
from jarlab.analysis.libraries.reference import open_reference
from jarlab.analysis.matching.pairs import match
from jarlab.editing.proposal import Proposal
from jarlab.editing.renaming.classes import qualified
from jarlab.editing.renaming.lenient import plan_leniently
from jarlab.editing.renaming.plan import counted
from jarlab.editing.renaming.request import Request, Rules
from jarlab.editing.snapshot import edited
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, outermost_name, package_of, simple_name
from jarlab.wording import listed

_LONGEST_OBFUSCATED = 3


def naming_proposal(snapshot: Snapshot, libraries: Sequence[Library], *, force: bool) -> Proposal:
    """Names that the analyst gave stay. So does whatever cannot be renamed without breaking the program."""
    request, named = Request(), []
    for library in (one for one in libraries if one.original):
        before = len(request.classes) + len(request.members)
        _add_names(request, snapshot, library)
        if len(request.classes) + len(request.members) > before:
            named.append(library.artifact)
    skipped = _drop_taken(request, snapshot)
    movable = {name for library in libraries if library.original for name in library.classes}
    # DEX is never exported, so nothing will run with the new names.
    rules = Rules(
        as_java=False, spare_reserved=not force, keep_access=not (force or snapshot.dex_files), skip=True
    )
    wanted = dict(request.classes)
    proposal = plan_leniently(snapshot, request, rules, movable)
    notices = [] if named else ["No library was recognised under names other than its own."]
    if held := [name for name, new in wanted.items() if package_of(new) != package_of(request.classes[name])]:
        notices.append(
            f"{len(held):,} of the classes kept their package, since outside code uses what is not public "
            "in them. Set force to move them all the same, though an exported jar would then fail."
        )
    return proposal._replace(
        summary=f"Named {listed(named, 5)}: renamed {counted(proposal.change)}",
        notices=[*notices, *proposal.notices],
        skipped={**skipped, **proposal.skipped},
    )


def _add_names(request: Request, snapshot: Snapshot, library: Library) -> None:
    view, original = edited(snapshot), open_reference(library.original)
    within = {view.original(Symbol(name)).owner for name in library.classes}
    with closing(original.classpath):
        pairs = match(original, view.base, within=within)
    for real, given in zip(
        pairs.old_nodes.symbols(pairs.old), pairs.new_nodes.symbols(pairs.new), strict=True
    ):
        now = view.names.symbol(given)
        # Where only the package differs, the rest is real, even if another release numbered it otherwise.
        is_readable = outermost_name(real.owner) == outermost_name(given.owner)
        if not given.name:
            name = qualified(package_of(real.owner), simple_name((given if is_readable else real).owner))
            if now.owner == given.owner != name:
                request.classes[now.owner] = name
        elif now.name == given.name != real.name and (
            not is_readable or len(now.name) <= _LONGEST_OBFUSCATED
        ):
            request.members[now] = real.name


def _drop_taken(request: Request, snapshot: Snapshot) -> dict[str, str]:
    """A second copy of a library stays in its own packages. All of it does, or it would be torn apart."""
    taken = set(snapshot.facts.referenced_classes()).union(snapshot.class_names()) - set(request.classes)
    crowded = set()
    for name, new in request.classes.items():
        if new in taken:
            crowded.add((package_of(name), package_of(new)))
        taken.add(new)
    skipped = {}
    for name, new in list(request.classes.items()):
        if (package_of(name), package_of(new)) in crowded:
            request.classes[name] = qualified(package_of(name), simple_name(new))
            skipped[name] = f"another copy of its library is in {package_of(new)}, so it keeps its package"
    return skipped
