"""What patches of methods and of fields share: naming a new member, and removing one."""

from __future__ import annotations

from collections.abc import Iterable

from jarlab.editing.patched import Patched
from jarlab.editing.patching.errors import refused
from jarlab.editing.patching.impact import Impact
from jarlab.editing.patching.target import Target
from jarlab.editing.patching.tokens import is_descriptor, is_member_name
from jarlab.errors import InvalidParams
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol


def new_member(target: Target, name: str, descriptor: str, method: bool) -> Symbol:
    kind, example = ("method", "(ILjava/lang/String;)V") if method else ("field", "I or Ljava/lang/String;")
    if not isinstance(name, str) or not is_member_name(name, method):
        raise InvalidParams(f"{name!r} cannot be a {kind}'s name.", "A name has none of . ; [ / < >")
    if not isinstance(descriptor, str) or not is_descriptor(descriptor, method):
        raise InvalidParams(f"{descriptor!r} is not a {kind} descriptor.", f"One looks like {example}.")
    symbol = target.symbol(name, descriptor)
    if target.parsed.method(name, descriptor) or target.parsed.field(name, descriptor):
        raise refused(f"{symbol} exists already", f"Change it with edit_{kind}.")
    return symbol


def ids(symbols: Iterable[Symbol]) -> list[str]:
    return sorted({symbol.id for symbol in symbols})


def broken_notices(broken: list[Symbol]) -> list[str]:
    return ["Code that uses it does not fit these flags, and fails at run time."] if broken else []


def remove_member(snapshot: Snapshot, symbol: Symbol) -> Patched:
    target = Target(snapshot, symbol.owner)
    member = target.member(symbol)
    data, notices = target.rewrite("remove", {"name": member.name, "descriptor": member.descriptor})
    impact = Impact(snapshot, symbol)
    uses, inherited = impact.uses(), impact.inherited()
    if required := impact.is_required():
        notices.append(f"It implemented {required}. Calling that on a {symbol.owner} now fails.")
        uses += impact.uses(required)
    users = [use.user for use in uses if use.user != symbol]
    if users:
        outcome = (
            f"{inherited[0][0]} takes its place"
            if inherited and not required
            else "Each use fails at run time"
        )
        notices.append(f"It is still used. {outcome}.")
    if symbol.name == "<clinit>":
        notices.append("Static fields that are not constants now start as 0, false or null.")
    return Patched(target.name, data, f"Removed {symbol}", notices, ids(users))
