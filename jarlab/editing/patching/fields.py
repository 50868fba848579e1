"""Changing and adding fields."""

from __future__ import annotations

import struct
from typing import Any

from jarlab.editing.patched import Patched
from jarlab.editing.patching.constants import STRING, Value, constant
from jarlab.editing.patching.flags import Access, check_field, read_flags
from jarlab.editing.patching.impact import Impact, some
from jarlab.editing.patching.members import broken_notices, ids, new_member
from jarlab.editing.patching.strings import holders
from jarlab.editing.patching.target import Target
from jarlab.errors import InvalidParams
from jarlab.formats.access import FINAL, INTERFACE, PUBLIC, STATIC, words
from jarlab.formats.classfile import Field
from jarlab.formats.declarations import Primitive
from jarlab.formats.descriptors import java_type
from jarlab.formats.scan import kinds
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

_NUMBER_FORMS = {"J": (kinds.LONG, "<q"), "F": (kinds.FLOAT, "<f"), "D": (kinds.DOUBLE, "<d")}


def edit_field(snapshot: Snapshot, symbol: Symbol, access: Access | None, value: Value | None) -> Patched:
    if access is None and value is None:
        raise InvalidParams(f"Nothing to change in {symbol}.", "Give access flags, a value, or both.")
    target = Target(snapshot, symbol.owner)
    field, impact = target.field(symbol), Impact(snapshot, symbol)
    flags = field.access if access is None else read_flags(access, "field")
    data, notices = _write(target, field.name, field.descriptor, flags, value)
    users = impact.broken_by(field.access, flags)
    notices += broken_notices(users)
    made = words(flags, "field") or "package-private"
    summary = f"Made {symbol} {made}"
    if value is not None:
        summary = f"Set {symbol} to {ascii(value)[:80]}" + ("" if flags == field.access else f", now {made}")
        if setters := [use.user for use in impact.uses() if use.writes]:
            notices.append(f"It is also set by {some(setters)}, which overwrites this value.")
        copies, advice = _inlined(snapshot, field)
        notices += advice
        users += setters + copies
    return Patched(target.name, data, summary, notices, ids(users))


def add_field(
    snapshot: Snapshot, cls: Symbol, name: str, descriptor: str, access: Access | None, value: Value | None
) -> Patched:
    target = Target(snapshot, cls.owner)
    symbol = new_member(target, name, descriptor, method=False)
    usual = PUBLIC | STATIC | FINAL if target.parsed.access & INTERFACE else PUBLIC
    flags = usual if access is None else read_flags(access, "field")
    data, notices = _write(target, name, descriptor, flags, value)
    notices += [f"It hides {other}." for other, _ in Impact(snapshot, symbol).inherited()[:1]]
    return Patched(target.name, data, f"Added {symbol}", notices)


def _write(
    target: Target, name: str, descriptor: str, flags: int, value: Value | None
) -> tuple[bytes, list[str]]:
    check_field(flags, target.parsed)
    request: dict[str, Any] = {"name": name, "descriptor": descriptor, "access": flags}
    if value is not None:
        if len(descriptor) > 1 and descriptor != STRING:
            raise InvalidParams(
                f"A field of type {java_type(descriptor)} cannot have a constant value.",
                "Set it in the body of <clinit> or of a constructor.",
            )
        request["value"] = constant(value, descriptor)
    data, notices = target.rewrite("field", request)
    if value is not None and not flags & STATIC:
        notices.append(
            "The JVM ignores the constant of a field that is not static: set it in the constructors."
        )
    return data, notices


def _inlined(snapshot: Snapshot, field: Field) -> tuple[list[Symbol], list[str]]:
    """A compiler copies a constant to where it is used, and leaves no trace of the field there."""
    old = field.value
    if old is None:
        return [], []
    if isinstance(old, str):
        found = holders(snapshot, old, substring=len(old) > 3)
        remedy = "replace_string changes it there"
    else:
        found = _number_holders(snapshot, old)
        remedy = "Edit the methods that mean this constant"
    methods = [symbol for symbol in found if symbol.kind == "method"]
    notice = "Compilers copy a constant into the code that uses it, and such code keeps the old value."
    return methods, [f"{notice} It stands in {some(methods)}. {remedy}." if methods else notice]


def _number_holders(snapshot: Snapshot, number: Primitive) -> list[Symbol]:
    tag, layout = _NUMBER_FORMS.get(number.type, (kinds.INT, "<i"))
    low, *high = (word for (word,) in struct.iter_unpack("<i", struct.pack(layout, number.value)))
    rows = snapshot.facts.tables["numbers"]
    rows = rows[(rows["form"] & 0xFF == tag) & (rows["low"] == low) & (rows["member"] >= 0)]
    return snapshot.facts.symbols((rows[rows["high"] == high[0]] if high else rows)["member"])
