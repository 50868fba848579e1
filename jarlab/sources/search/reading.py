"""Reading from an index: a file, some of its lines, or one method."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from jarlab.errors import (
    Ambiguous,
    ClassNotFound,
    EntryNotFound,
    InvalidParams,
    MemberNotFound,
    did_you_mean,
    nearest,
)
from jarlab.index.spelling import class_spellings, erased, parameter_type
from jarlab.sources.search.filters import counted
from jarlab.sources.search.generation import Declared, Generation
from jarlab.sources.search.signatures import takes, written_parameters
from jarlab.symbols import simple_name
from jarlab.wording import listed

_MOST_LISTED, _MOST_OWNERS = 40, 8


class Excerpt(NamedTuple):
    about: dict[str, Any]
    first: int
    lines: Sequence[str]

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)


class Overload(NamedTuple):
    """Which of the methods of one name is meant. `number` counts from 0 among those that fit the rest."""

    signature: str | None = None
    parameter_types: Sequence[str] | None = None
    parameter_count: int | None = None
    number: int | None = None
    erasure: str | None = None
    """The parameters of a declaration in another index."""

    def fits(self, method: Declared) -> bool:
        count = len(method.parameters.split(",")) if method.parameters else 0
        types = self.parameter_types
        if isinstance(types, str):
            types = written_parameters(f"({types.strip().strip('()')})")
        return (
            self.parameter_count in (None, count)
            and self.erasure in (None, method.parameters)
            and (types is None or takes(method, [parameter_type(erased(one)) for one in types]))
            and (self.signature is None or _has_signature(method, self.signature))
        )


def read_lines(
    generation: Generation,
    path: str | None,
    class_name: str | None,
    first: int | None = None,
    last: int | None = None,
    context: int = 0,
) -> Excerpt:
    if bool(path) == bool(class_name):
        raise InvalidParams("Give either a path or a class's name.")
    file = _file_at(generation, path) if path else _file_of(generation, str(class_name))
    path, total = generation.paths[file], len(generation.file_lines(file))
    first = 1 if first is None else counted(first, "The first line", 1)
    if first > max(total, 1):
        raise InvalidParams(f"There is no line {first}: {path} has {total} lines.")
    last = total if last is None else counted(last, "The last line", first)
    context = counted(context, "The number of context lines", 0)
    about = {"version": generation.label, "path": path, "total_lines": total}
    return Excerpt(
        about, max(1, first - context), generation.lines_between(file, first - context, last + context)
    )


def read_method(generation: Generation, method: Declared) -> Excerpt:
    about = {"version": generation.label, "path": generation.paths[method.file]}
    about |= {"owner": method.owner, "name": method.name, "kind": method.kind, "signature": method.signature}
    return Excerpt(
        about, method.start_line, generation.lines_between(method.file, method.start_line, method.end_line)
    )


def find_method(generation: Generation, owner: str, method: str, overload: Overload) -> Declared:
    found = find_methods(generation, owner, method, overload)
    if len(found) > 1:
        name, place = method.partition("(")[0], f"{found[0].owner} of {generation.label}"
        raise Ambiguous(
            f"{len(found)} overloads of {name} in {place} fit: {_listed(found)}.",
            "Give signature, parameterTypes, parameterCount, or the number as overloadIndex.",
        )
    return found[0]


def find_methods(generation: Generation, owner: str, method: str, overload: Overload) -> list[Declared]:
    """At least one, in the order of the source."""
    declaring = find_class(generation, owner)
    name, parenthesis, _ = method.partition("(")
    members = [one for one in generation.symbols_in(declaring.file) if one.owner == declaring.owner]
    methods = [one for one in members if one.kind in ("method", "constructor")]
    is_constructor = name.strip() in ("<init>", "new") or generation.names.classes(name.strip()) == [
        declaring
    ]
    named = [
        one for one in methods if one.name == name.strip() or (is_constructor and one.kind == "constructor")
    ]
    place = f"{declaring.owner} of {generation.label}"
    if not named:
        raise MemberNotFound(
            f"No method {name} is declared in {place}.",
            _declared_elsewhere(generation, name, members)
            or did_you_mean(name, dict.fromkeys(one.name for one in methods)),
        )
    found = [one for one in named if overload.fits(one) and (not parenthesis or _has_signature(one, method))]
    if not found:
        raise MemberNotFound(f"No overload of {name} in {place} fits.", f"There are: {_listed(named)}.")
    if overload.number is not None:
        if counted(overload.number, "The overload's index", 0) >= len(found):
            raise MemberNotFound(
                f"{name} in {place} has no overload {overload.number}.", f"There are: {_listed(found)}."
            )
        return [found[overload.number]]
    return found


def _declared_elsewhere(generation: Generation, name: str, members: list[Declared]) -> str | None:
    """An inherited method is read from the class that declares it."""
    if field := next((one for one in members if one.name == name and one.kind == "field"), None):
        return f"It is a field, on line {field.line} of {generation.paths[field.file]}."
    same = (one for one, _ in generation.names.exactly(name) if one.name == name and one.kind == "method")
    package = members[0].owner.rpartition(".")[0]
    owners = sorted({one.owner for one in same}, key=lambda one: (one.rpartition(".")[0] != package, one))
    return f"It is declared in {listed(owners, _MOST_OWNERS)}." if owners else None


def find_class(generation: Generation, written: str) -> Declared:
    found = generation.names.classes(written.strip())
    if not found:
        names = dict.fromkeys(one.owner for one in generation.names.types)
        near = nearest(simple_name(written), names, key=simple_name)
        raise ClassNotFound(
            f"No class {written} in {generation.label}.",
            f"Did you mean {' or '.join(near)}?" if near else None,
        )
    owners = list(dict.fromkeys(one.owner for one in found))
    if len(owners) > 1:
        raise Ambiguous(f"{written} fits {', '.join(owners[:_MOST_LISTED])}.", "Give the whole name.")
    if len(found) > 1:
        paths = ", ".join(generation.paths[one.file] for one in found[:_MOST_LISTED])
        raise Ambiguous(
            f"{owners[0]} is declared in {paths}.", "Read one by its path, or index one source folder."
        )
    return found[0]


def _file_of(generation: Generation, class_name: str) -> int:
    try:
        return find_class(generation, class_name).file
    except ClassNotFound:
        # An anonymous class, or a file that does not parse.
        stem = "/" + class_spellings(class_name.strip())[-1].partition("$")[0].replace(".", "/")
        files = [
            at for at, path in enumerate(generation.paths) if f"/{path}".rpartition(".")[0].endswith(stem)
        ]
        if len(files) != 1:
            raise
        return files[0]


def _file_at(generation: Generation, path: str) -> int:
    """It looks among the index's own files, and never on the disk."""
    wanted = "/" + path.replace("\\", "/").removeprefix("./").lstrip("/")
    found = {known: file for file, known in enumerate(generation.paths) if f"/{known}".endswith(wanted)}
    if wanted[1:] in found:
        return found[wanted[1:]]
    if not found:
        if generation.names.classes(path.strip()):
            return find_class(generation, path).file
        near = nearest(wanted.rpartition("/")[2], generation.paths, key=lambda one: one.rpartition("/")[2])
        raise EntryNotFound(
            f"No file {path} in {generation.label}.", f"Did you mean {' or '.join(near)}?" if near else None
        )
    if len(found) > 1:
        raise Ambiguous(f"{path} fits {', '.join([*found][:_MOST_LISTED])}.", "Give the whole path.")
    return found.popitem()[1]


def _has_signature(method: Declared, written: str) -> bool:
    """A list of parameters or a descriptor, or else any part of the declaration."""
    if "".join(written.split()) in "".join(method.signature.split()):
        return True
    return "(" in written and ")" in written and takes(method, written_parameters(written))


def _listed(methods: Sequence[Declared]) -> str:
    return "; ".join(f"[{number}] {one.signature}" for number, one in enumerate(methods[:_MOST_LISTED]))
