"""From what someone typed to a request."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from jarlab.editing.change import Variable
from jarlab.editing.declarations import lookup_of
from jarlab.editing.errors import RenameRefused
from jarlab.editing.renaming.classes import outer_class, qualified
from jarlab.editing.renaming.kin import Kin
from jarlab.editing.renaming.legal import check_name
from jarlab.editing.renaming.request import Request, Rules
from jarlab.editing.renaming.variables import MethodVariables, UsesOfLocal
from jarlab.errors import ClassNotFound, InvalidParams, did_you_mean
from jarlab.formats.mutf8 import shown
from jarlab.index.resolver import resolve
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, package_of

Target = str | Sequence[str | int]
"""A symbol, a package, or a method with one of its variables."""
Renames = Mapping[Target, str] | Iterable[tuple[Target, str]]

K = TypeVar("K")


class Reader:
    def __init__(self, snapshot: Snapshot, rules: Rules, uses_of_local: UsesOfLocal) -> None:
        self.request = Request()
        self._pairs: list[tuple[Target, str]] = []
        self._snapshot, self._rules, self._uses_of_local = snapshot, rules, uses_of_local
        self._kin = Kin(snapshot)
        self._named_packages: dict[str, str] = {}
        self._methods: dict[Symbol, MethodVariables] = {}

    def read(self, renames: Renames) -> Request:
        pairs = _in_order(renames)
        lookup_of(self._snapshot, len(pairs))
        for pair in pairs:
            if isinstance(pair, str) or not isinstance(pair, Sequence) or len(pair) != 2:
                raise InvalidParams(f"{pair!r} is not a pair of a symbol and its new name.")
            target, new = pair
            if not isinstance(new, str):
                raise InvalidParams(f"The new name of {target} is {new!r}, which is not text.")
            self._add(target, shown(new))
        of_method: dict[Symbol, dict[Variable, str]] = defaultdict(dict)
        for variable, name in self.request.variables.items():
            of_method[variable.method][variable] = name
        for method, renamed in of_method.items():
            self._methods[method].check(renamed)
        return self.request

    def arguments(self) -> dict[str, object]:
        """Those of `ws.rename` for what was read, spelled so that they mean the same when read again."""
        match self._pairs:
            case [(str(symbol), new)]:
                return {"symbol": symbol, "new_name": new}
            case [([method, variable], new)]:
                return {"symbol": method, "new_name": new, "variable": variable}
        return {"symbol": self._pairs}

    def _add(self, target: Target, new: str) -> None:
        if not isinstance(target, str):
            self._add_variable(target, new)
        elif (package := self._package(target)) is not None:
            self._add_package(package, new.replace("/", ".").removesuffix(".*"))
        elif (symbol := self._symbol(target)).kind == "class":
            name = self._class_name(symbol.owner, new.replace("/", "."))
            _put(self.request.classes, symbol.owner, name)
            self._pairs.append((symbol.id, name if "." in name else f".{name}"))
        else:
            _put(self.request.members, symbol, new)
            self._pairs.append((symbol.id, new))

    def _symbol(self, text: str) -> Symbol:
        symbol = self._by_id(text) or resolve(self._snapshot, text)
        if symbol.owner not in self._kin.listed:
            raise RenameRefused(
                f"{symbol} cannot be renamed: it belongs to a library or the platform.",
                "Only what the workspace's tables list can be renamed.",
            )
        return symbol

    def _by_id(self, text: str) -> Symbol | None:
        """A bulk rename is mostly ids from the tables, which need no search."""
        if text in self._kin.listed:
            return Symbol(text)
        head, parenthesis, tail = text.partition("(" if "(" in text else ":")
        owner, _, name = head.rpartition(".")
        signature = name, f"({tail}" if parenthesis == "(" else tail
        declared = self._kin.declared(owner) if owner in self._kin.listed else None
        if declared and (signature in declared.methods or signature in declared.fields):
            return Symbol(owner, *signature)
        return None

    def _class_name(self, old: str, new: str) -> str:
        """A name without a package leaves the class where it is. `.Name` is in the default package."""
        outer, (before, _, last) = outer_class(self._kin, old), new.rpartition(".")
        if outer and before and self._spells(before, outer):
            new = last
        if "." in new or not new:
            return new.removeprefix(".")
        if outer and "$" not in new:
            check_name(new, "class", as_java=self._rules.as_java, kept=[old[len(outer) + 1 :]])
            return f"{self.request.classes.get(outer, outer)}${new}"
        package = package_of(old)
        return qualified(self.request.packages.get(package, package), new)

    def _spells(self, text: str, outer: str) -> bool:
        """Whether `text` is the outer class as source names it, and not a package."""
        names = (outer, self.request.classes.get(outer, outer))
        ending = f".{text}".replace("$", ".")
        is_class = any(f".{name}".replace("$", ".").endswith(ending) for name in names)
        return is_class and text not in self._packages

    def _package(self, text: str) -> str | None:
        """A class of the same name comes first, unless the text ends with `.*`."""
        if text in self._kin.listed:
            return None
        name = text.replace("/", ".").removesuffix("*").removesuffix(".")
        if name in self._packages and (name or text.endswith("*")):
            return name
        if text == "*" or text.endswith(".*"):
            raise ClassNotFound(f"No class is in the package {name!r}.", did_you_mean(name, self._packages))
        return None

    def _add_package(self, package: str, new: str) -> None:
        if new:
            check_name(new, "package", as_java=self._rules.as_java, kept=package.split("."))
        self._pairs.append((qualified(package, "*"), new))
        _put(self._named_packages, package, new)
        for name in sorted(self._packages):
            # A package follows the nearest one around it that was named, but never the default package.
            above = name
            while above not in self._named_packages and "." in above:
                above = package_of(above)
            if above == package:
                self.request.packages[name] = (new + name[len(package) :]).removeprefix(".")

    def _add_variable(self, target: Sequence[str | int], new: str) -> None:
        match target:
            case [str(text), str(variable) | int(variable)]:
                method = self._symbol(text)
            case _:
                raise InvalidParams(f"{target!r} names no symbol.", "Give its name, or (method, variable).")
        check_name(new, "variable", as_java=self._rules.as_java)
        if method not in self._methods:
            self._methods[method] = MethodVariables(self._snapshot, method, self._uses_of_local)
        for found in self._methods[method].find(variable):
            _put(self.request.variables, found, new)
        self._pairs.append(([method.id, variable], new))

    @cached_property
    def _packages(self) -> set[str]:
        """With those that only hold other packages."""
        found = set(map(package_of, self._kin.listed))
        for name in list(found):
            while name := package_of(name):
                found.add(name)
        return found


def _in_order(renames: Renames) -> list[tuple[Target, str]]:
    """Outer things first, since what lies in them goes where they go."""
    if not isinstance(renames, Iterable):
        raise InvalidParams(f"{renames!r} names no symbol.", "Give a name, or a dict from old names to new.")
    # A pandas Series has `items` too.
    pairs = list(renames.items() if hasattr(renames, "items") else renames)
    if not pairs:
        raise InvalidParams("There is nothing to rename: the list is empty.")
    return sorted(pairs, key=_depth)


def _depth(pair: object) -> int:
    match pair:
        case [str(target), _]:
            return -1 if target.endswith("*") else target.count("$")
    return 0


def _put(names: dict[K, str], key: K, name: str) -> None:
    if names.setdefault(key, name) != name:
        raise InvalidParams(f"{key} is given two names: {names[key]} and {name}.")
