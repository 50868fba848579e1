"""Translating a stack trace of the archive as it is into the workspace's names."""

from __future__ import annotations

import re
from typing import NamedTuple

from jarlab.editing.snapshot import EditedSnapshot, edited
from jarlab.formats.mappings import ClassMapping, Frame
from jarlab.formats.mappings.lines import read_line_table
from jarlab.formats.mappings.proguard import metadata, stacks
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, outermost_name

_NAME = r"[\w$]+(?:[.-][\w$]+)*"
# What stands before the class may name its loader and its module: `app//` or `acme@1.0/`.
_FRAME = re.compile(
    r"(?P<before>(?:^\s*+|.*?(?<!\S)at\s+)(?:[^\s/(]*+/){0,2})(?P<owner>[^\s/(]+)\.(?P<name>[^\s/(.]++)"
    r"\((?P<file>[^():]*+(?::(?![0-9]+\))[^():]*+)?)(?::(?P<line>[0-9]{1,9}))?\)(?P<after>.*)"
)
_THROWN = re.compile(rf'(^\s*|(?:Caused by|Suppressed): |Exception in thread "[^"]*" )({_NAME})(?=:|\s*$)')
_QUALIFIED = re.compile(r"(?<![\w$./])[\w$]++(?:[./][\w$]++)+")
_OTHERWISE = "<OR> "


class _Place(NamedTuple):
    owner: str
    name: str
    line: int | None


def retrace(snapshot: Snapshot, text: str) -> str:
    """A frame that fits several methods is given once for each, and all but the first start with <OR>."""
    retracer = _Retracer(edited(snapshot))
    lines = []
    for line in re.split(r"(?<=\n)", text):
        content = line.rstrip("\r\n")
        end = line[len(content) :]
        lines.append((end or "\n").join(retracer.translate(content)) + end)
    return "".join(lines)


class _Retracer:
    def __init__(self, snapshot: EditedSnapshot) -> None:
        self._snapshot, self._names = snapshot, snapshot.names
        self._tables: dict[str, ClassMapping | None] = {}

    def translate(self, line: str) -> list[str]:
        frame = _FRAME.fullmatch(line)
        if frame is None:
            return [self._message(line)]
        seen = _Place(frame["owner"], frame["name"], int(frame["line"]) if frame["line"] else None)
        choices = list(dict.fromkeys(self._from_table(seen) or self._from_code(seen)))
        if choices == [(seen,)] and not (self._names and self._snapshot.base.locate_by_path(seen.owner)):
            return [line]
        lines = []
        for position, stack in enumerate(choices):
            for depth, place in enumerate(stack):
                before = frame["before"]
                if position and not depth:
                    before = re.sub(r"(?=at\s+\S*$)|$", _OTHERWISE, before, count=1)
                where = self._file(place, seen, frame["file"]) + (f":{place.line}" if place.line else "")
                lines.append(f"{before}{place.owner}.{place.name}({where}){frame['after']}")
        return lines

    def _from_table(self, seen: _Place) -> list[tuple[_Place, ...]]:
        """By the line ranges of an applied ProGuard or R8 mapping."""
        table = self._table(seen.owner)
        named = [
            stack for stack in stacks(table.frames if table else ()) if stack[0].obfuscated_name == seen.name
        ]
        if seen.line:
            fitting = [one for one in named if (lines := one[0].lines) and lines[0] <= seen.line <= lines[1]]
            named = fitting or [stack for stack in named if not stack[0].lines]
        else:
            named = [stack[-1:] for stack in named]
        return [self._unfolded(stack, seen) for stack in named]

    def _unfolded(self, stack: list[Frame], seen: _Place) -> tuple[_Place, ...]:
        own = self._names.class_name(seen.owner)
        # What the compiler made up, such as the class around a lambda, was never in the source.
        written = [frame for frame in stack if not metadata(frame.metadata, "synthesized")] or stack
        places = [
            _Place(frame.owner.replace("/", ".") or own, frame.name, _original_line(frame, seen.line))
            for frame in written
        ]
        if written[-1] is stack[-1] and not stack[-1].owner:
            places[-1] = places[-1]._replace(name=self._current_name(stack[-1], seen))
        return tuple(places)

    def _current_name(self, frame: Frame, seen: _Place) -> str:
        """The method may have been renamed again since the mapping was applied."""
        methods = [self._names.symbol(method) for method in self._methods(seen)]
        names = {method.name for method in methods if method.descriptor == frame.descriptor}
        names = names or {method.name for method in methods}
        return names.pop() if len(names) == 1 and seen.name not in names else frame.name

    def _from_code(self, seen: _Place) -> list[tuple[_Place, ...]]:
        """By the class's own line numbers, which tell methods of one name apart."""
        owner = self._names.class_name(seen.owner)
        host, mark, number = seen.owner.partition("$$Lambda")
        if owner == seen.owner:
            owner = self._names.class_name(host) + mark + number
        methods = self._methods(seen)
        if seen.line and len(methods) > 1:
            methods = [one for one in methods if seen.line in self._snapshot.base.lines(one)] or methods
        names = dict.fromkeys(map(self._names.member_name, methods)) or [seen.name]
        return [(_Place(owner, name, seen.line),) for name in names]

    def _methods(self, seen: _Place) -> list[Symbol]:
        declared = self._names.declare(seen.owner) if self._names.members else None
        signatures = declared.methods if declared else ()
        return [Symbol(seen.owner, *signature) for signature in signatures if signature[0] == seen.name]

    def _file(self, place: _Place, seen: _Place, file: str) -> str:
        own = place.owner == self._names.class_name(seen.owner)
        table = (
            self._table(seen.owner) if own else self._table(self._snapshot.original_class(place.owner) or "")
        )
        if file == "Native Method" or (file == "Unknown Source" and not seen.line):
            return file
        if stated := table and metadata(table.metadata, "sourceFile"):
            return str(stated.get("fileName"))
        stem, dot, suffix = file.rpartition(".")
        if own and dot and stem != outermost_name(seen.owner):
            return file
        return f"{outermost_name(place.owner)}.{suffix if own and dot else 'java'}"

    def _message(self, line: str) -> str:
        """A name without a package counts only where an exception's class stands."""
        thrown = _THROWN.search(line)
        if thrown is None:
            return _QUALIFIED.sub(self._qualified, line)
        rest = _QUALIFIED.sub(self._qualified, line[thrown.end() :])
        return line[: thrown.start(2)] + self._names.class_name(thrown[2]) + rest

    def _qualified(self, match: re.Match[str]) -> str:
        name = match[0].replace("/", ".")
        owner, _, member = name.rpartition(".")
        new = self._names.class_name(name)
        if new == name:
            found = self._snapshot.base.locate_by_path(owner) and self._names.declare(owner)
            members = (Symbol(owner, *one) for one in ((*found.methods, *found.fields) if found else ()))
            names = {self._names.member_name(one) for one in members if one.name == member}
            new = (
                f"{self._names.class_name(owner)}.{names.pop() if len(names) == 1 else member}"
                if names
                else name
            )
        return match[0] if new == name else new.replace(".", "/") if "." not in match[0] else new

    def _table(self, class_name: str) -> ClassMapping | None:
        if class_name not in self._tables:
            text = self._snapshot.line_tables.get(class_name.replace(".", "/"))
            self._tables[class_name] = read_line_table(text) if text else None
        return self._tables[class_name]


def _original_line(frame: Frame, line: int | None) -> int | None:
    if not (line and frame.original_lines):
        return line
    first, last = frame.original_lines[0], frame.original_lines[-1]
    return first + line - frame.lines[0] if frame.lines and first != last else first
