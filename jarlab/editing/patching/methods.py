"""Changing and adding methods."""

from __future__ import annotations

from typing import Any

from jarlab.editing.patched import Patched
from jarlab.editing.patching import bodies
from jarlab.editing.patching.constants import Value
from jarlab.editing.patching.errors import refused
from jarlab.editing.patching.flags import VISIBILITY, WITHOUT_CODE, Access, check_method, read_flags
from jarlab.editing.patching.impact import Impact
from jarlab.editing.patching.java_body import java_request
from jarlab.editing.patching.listing import Listing, is_listing, read_listing
from jarlab.editing.patching.members import broken_notices, ids, new_member
from jarlab.editing.patching.target import Target
from jarlab.errors import InvalidParams
from jarlab.formats.access import ABSTRACT, FINAL, PRIVATE, PUBLIC, STATIC, words
from jarlab.formats.descriptors import split_method
from jarlab.formats.text import unix_lines
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

_MOST_SLOTS = 255


def edit_method(snapshot: Snapshot, symbol: Symbol, access: Access | None, body: str | None) -> Patched:
    if access is None and body is None:
        raise InvalidParams(f"Nothing to change in {symbol}.", "Give access flags, a body, or both.")
    target = Target(snapshot, symbol.owner)
    method = target.method(symbol)
    return _MethodPatch(target, method.name, method.descriptor).make(access, body)


def add_method(
    snapshot: Snapshot, cls: Symbol, name: str, descriptor: str, access: Access | None, body: str | None
) -> Patched:
    target = Target(snapshot, cls.owner)
    new_member(target, name, descriptor, method=True)
    if (name == "<init>" and not descriptor.endswith(")V")) or (name == "<clinit>" and descriptor != "()V"):
        raise InvalidParams(f"{name} cannot have the descriptor {descriptor}.")
    return _MethodPatch(target, name, descriptor).make(access, body)


def return_constant(snapshot: Snapshot, symbol: Symbol, value: Value | None) -> Patched:
    target = Target(snapshot, symbol.owner)
    method = target.method(symbol)
    listing = bodies.returning(method.name, method.descriptor, target.parsed.superclass, value)
    listing = bodies.with_names_of(method, listing)
    if value is None:
        result = "at once" if method.descriptor.endswith(")V") else "its default"
    else:
        result = ascii(bodies.returned(value, method.descriptor))
    patched = _MethodPatch(target, method.name, method.descriptor).make(None, None, listing)
    return patched._replace(summary=f"Made {symbol} return {result[:80]}")


class _MethodPatch:
    def __init__(self, target: Target, name: str, descriptor: str) -> None:
        self._target, self._name, self._descriptor = target, name, descriptor
        self._symbol = target.symbol(name, descriptor)
        self._old = target.parsed.method(name, descriptor)
        self._impact = Impact(target.snapshot, self._symbol)

    def make(self, access: Access | None, body: str | None, listing: Listing | None = None) -> Patched:
        target, old = self._target, self._old
        if body is not None:
            if not isinstance(body, str):
                raise InvalidParams(f"A body is text, not a {type(body).__name__}.")
            body = unix_lines(body.removeprefix("\ufeff"))
            listing = self._listing(body)
        has_code = listing.has_code if listing else body is not None
        flags = self._flags(access, listing, has_code)
        request: dict[str, Any] = {"name": self._name, "descriptor": self._descriptor, "access": flags}
        if flags & WITHOUT_CODE:
            if has_code:
                raise refused(f"A method that is {words(flags & WITHOUT_CODE, 'method')} cannot have a body")
        elif listing:
            if not has_code:
                raise refused("The listing has no instruction")
            request["listing"] = listing.to_json()
        elif body is not None:
            request["java"] = java_request(target.snapshot, body, self._descriptor, flags, old)
        elif not (old and old.body):
            request["listing"] = bodies.returning(
                self._name, self._descriptor, target.parsed.superclass
            ).to_json()
        data, notices = target.rewrite("method", request, body or "")
        broken = self._impact.broken_by(old.access, flags) if old else []
        broken = [user for user in broken if user != self._symbol or not has_code]
        notices += broken_notices(broken) + self._dispatch_notices(flags)
        return Patched(target.name, data, self._summary(flags, has_code), notices, ids(broken))

    def _listing(self, body: str) -> Listing | None:
        if not is_listing(body):
            return None
        listing = read_listing(body)
        # The name may differ, so that one method's listing can start another.
        if listing.signature and listing.signature[1] != self._descriptor:
            raise refused(
                f"The listing has the descriptor {listing.signature[1]}, not {self._descriptor}",
                "To change a descriptor, add a method and remove the old one.",
            )
        if listing.signature and self._old and listing.signature[0] != self._name:
            raise refused(
                f"The listing is of {listing.signature[0]}, not of {self._name}",
                "Correct or delete its .method line. Use rename to change a name.",
            )
        return listing

    def _flags(self, access: Access | None, listing: Listing | None, has_code: bool) -> int:
        old = self._old
        if access is not None:
            flags = read_flags(access, "method")
        elif listing and listing.access is not None:
            flags = listing.access
        elif old:
            flags = old.access & ~WITHOUT_CODE if has_code else old.access
        else:
            flags = STATIC if self._name == "<clinit>" else PUBLIC
        if old is None or flags != old.access:
            check_method(flags, self._name, self._target.parsed)
            self._impact.check_overriding(flags)
            parameters = split_method(self._descriptor)[0]
            if (not flags & STATIC) + sum(1 + (one in ("J", "D")) for one in parameters) > _MOST_SLOTS:
                raise refused(f"A method's parameters may take {_MOST_SLOTS} slots at most")
        return flags

    def _dispatch_notices(self, flags: int) -> list[str]:
        old, notices = self._old, []
        changed = flags ^ old.access if old else ~0
        if changed & flags & ABSTRACT and not self._target.parsed.access & ABSTRACT:
            notices.append(f"{self._target.name} is not abstract, so a call of this method can fail.")
        if changed & (VISIBILITY | STATIC | FINAL):
            for other, its_flags in self._impact.inherited()[:1]:
                if flags & (PRIVATE | STATIC) and not its_flags & STATIC:
                    notices.append(f"With these flags it does not override {other}.")
                elif its_flags & PUBLIC and not flags & PUBLIC:
                    notices.append(f"It is less visible than {other}, so a call of that can fail.")
                elif old is None:
                    notices.append(f"It takes the place of {other}.")
        return notices

    def _summary(self, flags: int, has_code: bool) -> str:
        if self._old is None:
            return f"Added {self._symbol}"
        made = words(flags, "method") or "package-private"
        if not has_code:
            return f"Made {self._symbol} {made}"
        return f"Replaced the body of {self._symbol}" + ("" if flags == self._old.access else f", now {made}")
