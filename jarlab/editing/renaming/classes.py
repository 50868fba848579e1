"""From the packages and classes that were named to all classes that take a new name."""

from __future__ import annotations

from jarlab.editing.errors import RenameRefused
from jarlab.editing.interning import among
from jarlab.editing.renaming import reserved
from jarlab.editing.renaming.kin import Kin
from jarlab.editing.renaming.legal import check_name
from jarlab.editing.renaming.request import FORCE, Request, Rules
from jarlab.index.platform import platform_reader
from jarlab.index.pool import Ints
from jarlab.symbols import Symbol, package_of, simple_name

_PACKAGE_INFO = "package-info"


class ClassPlan:
    def __init__(self, kin: Kin, request: Request, rules: Rules) -> None:
        self.renamed: dict[str, str] = {}
        self.skipped: dict[Symbol, str] = {}
        """With the reason."""
        self._kin, self._request, self._rules = kin, request, rules
        if request.classes or request.packages:
            # An outer class's name is the shorter, so it is settled before those that follow it.
            for name in sorted(kin.listed, key=len):
                if (new := self._wanted(name)) != name:
                    self._add(name, new)
            self._check_collisions()

    def _wanted(self, name: str) -> str:
        if name in self._request.classes:
            return self._request.classes[name]
        outer = outer_class(self._kin, name) if "$" in name else None
        if outer:
            return self.renamed[outer] + name[len(outer) :] if outer in self.renamed else name
        package = self._request.packages.get(package_of(name)) if self._request.packages else None
        return name if package is None else qualified(package, simple_name(name))

    def _add(self, name: str, new: str) -> None:
        reason = self._reserved(name, new)
        if reason and self._rules.skip:
            self.skipped[Symbol(name)] = reason
            return
        is_given = name in self._request.classes
        check_name(new, "class", as_java=self._rules.as_java and is_given, kept=name.split("."))
        if new.startswith("java.") and not name.startswith("java."):
            raise RenameRefused(f"{name} cannot become {new}: only the platform may have classes in java.*.")
        if reason:
            raise RenameRefused(f"{name} cannot be renamed: {reason}.", FORCE)
        self.renamed[name] = new

    def _reserved(self, name: str, new: str) -> str | None:
        if not self._rules.spare_reserved:
            return None
        if simple_name(name) == _PACKAGE_INFO != simple_name(new):
            return "the runtime finds a package's annotations by this name"
        return reserved.class_reason(self._kin.declared(name))

    def _check_collisions(self) -> None:
        snapshot, named = self._kin.snapshot, self._named_by_code()
        in_platform = platform_reader(snapshot.is_android)
        bearers: dict[str, str] = {}
        for name, new in self.renamed.items():
            if new in bearers:
                other, clash = bearers[new], f"so would {bearers[new]}"
            elif new in self._kin.listed:
                other, clash = new, "" if new in self.renamed else "a class has that name"
            elif (snapshot.classpath.libs and snapshot.locate_library(new)) or in_platform(new):
                other, clash = new, "it would shadow a class of a library or the platform"
            else:
                other, clash = new, "the code uses a missing class of that name" if new in named else ""
            if clash:
                raise RenameRefused(
                    f"{name} cannot become {new}: {clash}.",
                    "Choose another name, or rename both in one step.",
                ).between(Symbol(name), Symbol(other))
            bearers[new] = name

    def _named_by_code(self) -> set[str]:
        facts = self._kin.snapshot.facts
        is_new = among(facts.texts, self.renamed.values())
        columns: tuple[Ints, ...] = (
            facts.members["owner"],
            facts.classes["superclass"],
            facts.tables["interfaces"]["name"],
            facts.tables["type_refs"]["type"],
        )
        return {name for column in columns for name in facts.texts.texts(column[is_new[column]])}


def outer_class(kin: Kin, name: str) -> str | None:
    """The nearest listed class that this one is named after."""
    while "$" in simple_name(name)[1:]:
        name = name.rpartition("$")[0]
        if name in kin.listed:
            return name
    return None


def qualified(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name
