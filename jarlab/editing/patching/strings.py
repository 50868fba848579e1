"""Replacing a string literal."""

from __future__ import annotations

from jarlab.editing.patched import Patched
from jarlab.editing.patching.impact import some
from jarlab.editing.patching.target import Target
from jarlab.errors import InvalidParams
from jarlab.formats.mutf8 import shown
from jarlab.formats.scan import kinds
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task
from jarlab.symbols import Symbol


def holders(snapshot: Snapshot, text: str, substring: bool, annotations: bool = False) -> list[Symbol]:
    """The members that hold the literal; with `annotations`, the classes whose annotations do."""
    import pyarrow.compute as pc

    facts = snapshot.facts
    values = pc.cast(snapshot.table("strings")["value"], "large_string")
    matches = pc.match_substring(values, shown(text)) if substring else pc.equal(values, shown(text))
    rows = facts.tables["strings"]
    wanted = matches.to_numpy() & ((rows["place"] == kinds.IN_ANNOTATION) == annotations)
    if annotations:
        return [Symbol(facts.class_names[row]) for row in facts.class_of_rows("strings")[wanted].tolist()]
    return list(dict.fromkeys(facts.symbols(rows["member"][wanted])))


def replace_string(
    snapshot: Snapshot, old: str, new: str, within: Symbol | None, substring: bool
) -> list[Patched]:
    if not isinstance(old, str) or not isinstance(new, str) or not old:
        raise InvalidParams("The old string and the new one must be text, and the old one not empty.")
    request = {"old": old, "new": new, "substring": bool(substring)}
    if within:
        target = Target(snapshot, within.owner)
        if within.kind != "class":
            member = target.member(within)
            request |= {"name": member.name, "descriptor": member.descriptor}

    def inside(symbols: list[Symbol]) -> list[Symbol]:
        return [one for one in symbols if within in (None, one, Symbol(one.owner))]

    everywhere = holders(snapshot, old, substring)
    found = inside(everywhere)
    longer = [] if substring else [one for one in inside(holders(snapshot, old, True)) if one not in found]
    remarks = (
        [f"It is part of a longer string in {some(longer)}: `substring` replaces that."] if longer else []
    )
    if elsewhere := [one for one in everywhere if one not in found]:
        remarks.append(f"It also stands in {some(elsewhere)}.")
    if annotated := inside(holders(snapshot, old, substring, annotations=True)):
        remarks.append(f"Annotations are left as they are, and those of {some(annotated)} have it.")
    if not found:
        place = within or snapshot.name
        raise InvalidParams(
            f"No code or constant in {place} has the string {ascii(old)[:80]}.", " ".join(remarks) or None
        )

    targets = [Target(snapshot, owner) for owner in dict.fromkeys(one.owner for one in found)]
    summary = f"Replaced {ascii(old)[:80]} by {ascii(new)[:80]} in {some(found)}"
    patches = []
    with Task("Replacing the string", len(targets)) as task:
        for target in targets:
            data, notices = target.rewrite("strings", request)
            patches.append(Patched(target.name, data, summary, notices))
            task.advance()
    patches[0] = patches[0]._replace(notices=[*patches[0].notices, *remarks])
    return patches
