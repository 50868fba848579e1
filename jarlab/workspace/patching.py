"""Changing a workspace's code."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from jarlab.errors import InvalidParams
from jarlab.index import resolver
from jarlab.symbols import Symbol
from jarlab.workspace.editing import Editing

if TYPE_CHECKING:
    from jarlab.editing.patched import Patched
    from jarlab.editing.patching.constants import Value
    from jarlab.editing.proposal import EditResult
    from jarlab.index.snapshot import Snapshot


class Patching(Editing):
    """Each patch is verified first. One that is refused raises, names the line, and changes nothing."""

    def edit_method(
        self, method: str, *, access: int | str | None = None, body: str | None = None
    ) -> EditResult:
        """Change a method's access flags, its body, or both.

        `access` is words, such as `public static`, or the sum of their bits. `body` is Java statements, a
        whole method as `source` gives it, or the listing that `disassemble` gives.
        """
        from jarlab.editing.patching.methods import edit_method

        return self._patch_symbol(edit_method, "method", method, access=access, body=body)

    def edit_field(
        self, field: str, *, access: int | str | None = None, value: Value | None = None
    ) -> EditResult:
        """Change a field's access flags, its constant value, or both.

        The result's `notices` and `uses` say where the old value was inlined, and what sets the field.
        """
        from jarlab.editing.patching.constants import recorded
        from jarlab.editing.patching.fields import edit_field

        return self._patch_symbol(edit_field, "field", field, access=access, value=recorded(value))

    def remove_member(self, member: str) -> EditResult:
        """Remove a method or a field. The result's `uses` are the methods that still use it."""
        from jarlab.editing.patching.members import remove_member

        return self._patch_symbol(remove_member, "member", member)

    def add_field(
        self,
        cls: str,
        name: str,
        descriptor: str,
        *,
        access: int | str | None = None,
        value: Value | None = None,
    ) -> EditResult:
        """Add a field, public unless `access` says otherwise. `descriptor` is its type, such as `I`."""
        from jarlab.editing.patching.constants import recorded
        from jarlab.editing.patching.fields import add_field

        return self._patch_symbol(
            add_field, "cls", cls, name=name, descriptor=descriptor, access=access, value=recorded(value)
        )

    def add_method(
        self,
        cls: str,
        name: str,
        descriptor: str,
        *,
        access: int | str | None = None,
        body: str | None = None,
    ) -> EditResult:
        """Add a method, public unless `access` says otherwise. With no `body` it returns its default."""
        from jarlab.editing.patching.methods import add_method

        return self._patch_symbol(
            add_method, "cls", cls, name=name, descriptor=descriptor, access=access, body=body
        )

    def return_constant(self, method: str, value: Value | None = None) -> EditResult:
        """Make a method do nothing but return `value`. Without one it returns 0, false or null."""
        from jarlab.editing.patching.constants import recorded
        from jarlab.editing.patching.methods import return_constant

        return self._patch_symbol(return_constant, "method", method, value=recorded(value))

    def replace_string(
        self, old: str, new: str, *, within: str | None = None, substring: bool = False
    ) -> EditResult:
        """Replace a string literal in code and constants: everywhere, or `within` a class or a member.

        With `substring` it is replaced inside longer literals too.
        """
        from jarlab.editing.patching.strings import replace_string

        arguments: dict[str, Any] = {"old": old, "new": new} | ({"substring": True} if substring else {})

        def make(snapshot: Snapshot) -> list[Patched]:
            place = None if within is None else resolver.resolve(snapshot, within)
            arguments.update({"within": place.id} if place else {})
            return replace_string(snapshot, old, new, place, substring)

        return self._patch("replace_string", arguments, make)

    def _patch_symbol(
        self, patch: Callable[..., Patched], role: str, text: str, **options: Any
    ) -> EditResult:
        """`patch` is named as the method that calls this, and `role` as the argument that `text` came in."""
        arguments = {role: text} | {name: value for name, value in options.items() if value is not None}

        def make(snapshot: Snapshot) -> Patched:
            # The history gets the full id, which no later overload can make ambiguous.
            symbol = _resolved(snapshot, text, role)
            arguments[role] = symbol.id
            return patch(snapshot, symbol, **options)

        return self._patch(patch.__name__, arguments, make)


def _resolved(snapshot: Snapshot, text: str, role: str) -> Symbol:
    if role == "cls":
        return Symbol(resolver.resolve_class(snapshot, text))
    found = resolver.resolve_all(snapshot, text)
    fitting = [one for one in found if one.kind == role or (role == "member" and one.kind != "class")]
    if not fitting:
        raise InvalidParams(f"{found[0]} is a {found[0].kind}, not a {role}.")
    return fitting[0] if len(fitting) == 1 else resolver.resolve(snapshot, text)
