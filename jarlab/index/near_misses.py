"""The errors for a name that fits nothing, with what may have been meant."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from jarlab.errors import ClassNotFound, MemberNotFound, nearest
from jarlab.index import spelling
from jarlab.index.finders import by_last_word, declared_members, is_package, last_word
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import package_of, simple_name

_WHOLE_NAME = re.compile(r"(?P<package>[a-z]\w*(\.[a-z]\w*){2,})\.(?P<name>[A-Z]\w*)")
_LIKE_A_PACKAGE = 80
MOST_LISTED = 20
_MANY_SHORT_NAMES = 200


def no_class(snapshot: Snapshot, text: str, referenced: bool = False) -> ClassNotFound:
    wanted = spelling.class_spellings(text)[-1]
    # Whole names in one package all resemble each other, so the last word picks and the rest only ranks.
    index = by_last_word(snapshot, "listed", snapshot.class_names)
    before = "" if is_package(snapshot, package_of(wanted)) else package_of(wanted)
    words = dict.fromkeys([last_word(wanted), last_word(before)])
    near = [name for word in words for found in _alike(word, index, 70) for name in index[found]]
    advice = "List the classes, or search for part of the name."
    if referenced:
        advice = "Nor does its code refer to a class of that name. If the spelling is right, nothing uses it."
    whole = _WHOLE_NAME.match(wanted)
    if whole and not is_package(snapshot, whole["package"]):
        # Whoever asks whether a library is present is not helped by a class of a like name in another.
        like = nearest(whole["package"], map(package_of, near), len(near), _LIKE_A_PACKAGE) if near else []
        near = [name for name in near if package_of(name) in like or last_word(name) == whole["name"]]
        advice = (
            f"Nor is there a package {whole['package']}. To find a shaded copy, search for part of the name."
        )
    names = nearest(wanted, near, cutoff=0, key=simple_name if "." not in wanted else str)
    return ClassNotFound(
        f"No class {text} in {snapshot.name}.", f"Did you mean {' or '.join(names)}?" if names else advice
    )


def no_member(snapshot: Snapshot, owners: Sequence[str], written: str) -> MemberNotFound:
    members = [member for owner in owners for member in declared_members(snapshot, owner)]
    name = written.partition("(")[0].partition(":")[0]
    names = (
        [name]
        if any(member.name == name for member in members)
        else _alike(name, sorted({one.name for one in members}), 55)
    )
    near = [member for one in names for member in members if member.name == one]
    kind = "method" if "(" in written else "field" if ":" in written else None
    ids = [one.id for one in [one for one in near if one.kind == kind] or near][:MOST_LISTED]
    return MemberNotFound(
        f"No member {written} in {' or '.join(owners[:3])}.",
        f"Did you mean {' or '.join(ids)}?" if ids else "Its outline lists the members that it has.",
    )


def _alike(name: str, known: Collection[str], cutoff: int) -> list[str]:
    """An obfuscator's names are all alike, so of those only the case may differ. `add` is not one of them."""
    # It turns to three letters only once it has used up the hundreds of shorter names.
    longest = 3 if sum(len(one) <= 2 for one in known) > _MANY_SHORT_NAMES else 2
    if len(name) <= 3:
        known = [one for one in known if len(one) > longest or one.lower() == name.lower()]
    return nearest(name, known, cutoff=cutoff)
