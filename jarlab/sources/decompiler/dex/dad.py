"""DAD, androguard's decompiler, which needs no JVM. It reads methods; jarlab writes the class around them."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from jarlab import progress, settings
from jarlab.errors import BadClass, Cancelled, JarlabError, LimitExceeded
from jarlab.formats.declarations import ClassDeclaration, MethodDeclaration
from jarlab.formats.dex import ClassDef, Member
from jarlab.sources.decompiler.base import Decompiled, DecompileTimeout, Receiver
from jarlab.sources.decompiler.dex.nests import nests_by_name
from jarlab.sources.dex_classes import dex_class, symbol_of
from jarlab.sources.outline import declaration_of, members
from jarlab.sources.outline.types import TypeWriter, dotted_identifier
from jarlab.sources.splicing import escaped
from jarlab.symbols import package_of

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

_INDENT = "    "
_GAVE_UP = "// androguard could not decompile this method."
_EVENTS_BETWEEN_CHECKS = 2000


class _Stopped(BaseException):
    """Not an `Exception`, which androguard would catch. It carries the error to raise or report."""


class Dad:
    @property
    def name(self) -> str:
        from importlib.metadata import version

        return f"androguard {version('androguard')}"

    def outermost(self, snapshot: Snapshot, class_name: str) -> str:
        return nests_by_name(snapshot).outermost(class_name)

    def one(self, snapshot: Snapshot, root: str) -> Decompiled | JarlabError:
        texts: dict[str, Decompiled] = snapshot.cached("androguard texts", dict)
        outcome = texts.get(root) or self._decompile(snapshot, root)
        if isinstance(outcome, Decompiled):
            texts[root] = outcome
        return outcome

    def many(self, snapshot: Snapshot, roots: Sequence[str], receive: Receiver, *, spans: bool) -> None:
        for root in roots:
            receive(root, self._decompile(snapshot, root))

    def _decompile(self, snapshot: Snapshot, root: str) -> Decompiled | JarlabError:
        printer = _Printer(snapshot, self.name, root)
        try:
            if package := package_of(root):
                printer.out.write(f"package {dotted_identifier(package)};\n\n")
            printer.write_class(root, "")
        except _Stopped as stopped:
            error: JarlabError = stopped.args[0]
            if isinstance(error, Cancelled):
                raise error from None
            return error
        except (BadClass, LimitExceeded) as unreadable:
            return unreadable
        code = escaped(printer.out.finish(self.name))
        marks = tuple(mark.start() for mark in re.finditer(rf"(?m)^ *{re.escape(_GAVE_UP)}$", code))
        declared = frozenset(printer.declared)
        return Decompiled(
            code, declared, tuple(printer.failed), marks, printer.nests.left_out(root, declared)
        )


class _Printer:
    def __init__(self, snapshot: Snapshot, engine: str, root: str) -> None:
        # androguard takes a second to import, which must not count against a class's time.
        from jarlab.sources.decompiler.dex.dad_methods import method_text

        self.snapshot, self.method_text = snapshot, method_text
        timeout = settings.DECOMPILE_TIMEOUT.value
        self.deadline, self.overdue = time.monotonic() + timeout, DecompileTimeout.of(engine, root, timeout)
        self.nests = nests_by_name(snapshot)
        self.out = TypeWriter(None, qualified=None, compiler_data=False)
        self.declared: set[str] = set()
        self.failed: list[str] = []

    def write_class(self, name: str, indent: str) -> None:
        out, inner = self.out, indent + _INDENT
        cls, declaration = dex_class(self.snapshot, name), declaration_of(self.snapshot, name)
        self.declared.add(name)
        out.write(indent)
        out.annotations(declaration.annotations, after=f"\n{indent}")
        members.write_class(out, declaration)
        out.write(" {\n")
        for field in declaration.fields:
            out.write(inner)
            members.write_field(out, declaration, field)
            out.write(";\n")
        if cls:
            for member, method in zip(cls.methods, declaration.methods, strict=True):
                self._method(cls, member, declaration, method, inner)
        for nested in self.nests.within(name):
            if self._readable(nested) and len(inner) < len(_INDENT) * settings.NESTING.value:
                out.write("\n")
                self.write_class(nested, inner)
        out.write(f"{indent}}}\n")

    def _readable(self, name: str) -> bool:
        try:
            declaration_of(self.snapshot, name)
        except JarlabError:
            return False
        return True

    def _method(
        self, cls: ClassDef, member: Member, owner: ClassDeclaration, method: MethodDeclaration, indent: str
    ) -> None:
        out = self.out
        out.write(f"\n{indent}")
        if not member.code_offset:
            members.write_method(out, owner, method, implicit=True)
            out.write("\n")
            return
        with _watched(self.deadline, self.overdue):
            text = self.method_text(cls, member, [parameter.name for parameter in method.parameters])
        if text:
            named = zip(method.parameters, text.parameters, strict=True)
            method = method._replace(parameters=tuple(each._replace(name=name) for each, name in named))
        else:
            self.failed.append(symbol_of(member.reference).id)
        members.write_method_head(out, owner, method, implicit=True)
        out.write(" {\n")
        for line in text.lines if text else [_GAVE_UP]:
            out.write(f"{indent}{_INDENT}{line}".rstrip() + "\n")
        out.write(f"{indent}}}\n")


@contextmanager
def _watched(deadline: float, overdue: DecompileTimeout) -> Iterator[None]:
    """Stop this thread's work at the time-out, or when it is cancelled: androguard's loops ask nobody."""
    events = 0

    def check(*_: object) -> None:
        nonlocal events
        events += 1
        if events % _EVENTS_BETWEEN_CHECKS == 1:
            try:
                progress.check_cancelled()
            except Cancelled as cancelled:
                raise _Stopped(cancelled) from None
            if time.monotonic() > deadline:
                raise _Stopped(overdue)

    earlier = sys.getprofile()
    sys.setprofile(check)
    try:
        yield
    finally:
        sys.setprofile(earlier)
