"""The mapping files of ProGuard and R8. The readable names stand on the left, in Java's spelling."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from jarlab.formats.descriptors import PRIMITIVE_LETTERS, java_type, split_method
from jarlab.formats.mappings.model import UNNAMED, ClassMapping, FieldMapping, Frame, Mappings, MethodMapping
from jarlab.formats.mappings.parsing import Malformed, Parser, inside, words
from jarlab.formats.mappings.selecting import Translation, filled

_TYPE = re.compile(r"([^\[\];()]+)((?:\[\])*)")
_METHOD = re.compile(
    r"(?:([0-9]{1,10}):(?:([0-9]{1,10}):)?)?([^ \t:]+)[ \t]+([^ \t(]+)\(([^()]*)\)"
    r"(?::(-?[0-9]{1,10})(?::(-?[0-9]{1,10}))?)?"
)


def read(parser: Parser, lines: Sequence[str]) -> None:
    owner: ClassMapping | None = None
    last: ClassMapping | FieldMapping | None = None
    notes: list[str] = []
    for raw in parser.numbered(lines):
        line = raw.strip(" \t")
        if line[0] == "#":
            notes.append(line)
            continue
        if notes:
            _note(parser.mappings, owner, last, notes)
            notes = []
        left, arrow, right = line.partition("->")
        left, right = left.rstrip(" \t"), right.lstrip(" \t")
        if not (left and right) or " " in right:
            raise Malformed("it should end in one obfuscated name" if arrow else "it has no ->")
        if right[-1] == ":" and " " not in left:
            _finish(owner)
            last = owner = parser.add_class((left, right[:-1]))
        elif match := _METHOD.fullmatch(left):
            frame, last = _frame(match, right), None
            parser.add_method(owner, (frame.name, right), frame.descriptor)
            inside(owner, "class").frames.append(frame)
        elif len(row := words(left)) == 2 and "(" not in left:
            # R8 states the class that a moved field came from.
            last = parser.add_field(owner, (row[1].rpartition(".")[2], right), _descriptor(row[0]))
        else:
            raise Malformed("`Class -> a:`, `type field -> a` or `type method(types) -> a` is expected")
    if notes:
        _note(parser.mappings, owner, last, notes)
    _finish(owner)


def stacks(frames: Sequence[Frame]) -> Iterator[list[Frame]]:
    """The frames of each range, innermost first. Only the last is a method of the obfuscated class."""
    stack: list[Frame] = []
    for frame in frames:
        # Without original lines, these are overloads that stand on the same line.
        if stack and not (frame.lines and frame[:2] == stack[-1][:2] and stack[-1].original_lines):
            yield stack
            stack = []
        stack.append(frame)
    if stack:
        yield stack


def metadata(comments: Sequence[str], kind: str) -> dict[str, Any] | None:
    """R8's JSON comment whose id ends in `kind`."""
    for comment in comments:
        if kind not in comment:
            continue
        try:
            # R8 reads its JSON leniently, and its own documentation quotes with apostrophes.
            found = json.loads(comment[1:] if '"' in comment else comment[1:].replace("'", '"'))
        except (ValueError, RecursionError):
            continue
        if isinstance(found, dict) and str(found.get("id")).rpartition(".")[2] == kind:
            return found
    return None


def _note(
    mappings: Mappings, owner: ClassMapping | None, last: ClassMapping | FieldMapping | None, notes: list[str]
) -> None:
    """Comments belong to the line before them."""
    if owner is None:
        mappings.header = tuple(notes)
    elif last is None:
        owner.frames[-1] = owner.frames[-1]._replace(metadata=tuple(notes))
    else:
        last.metadata += tuple(notes)
        if isinstance(last, FieldMapping):
            last.residual = _residual(notes)


def _frame(match: re.Match[str], obfuscated_name: str) -> Frame:
    first, last, result, name, parameters, start, end = match.groups()
    owner, _, name = name.rpartition(".")
    lines = (int(first), int(last or first)) if first else None
    original = (int(start), int(end)) if end else (int(start),) if start else ()
    descriptor = _method_descriptor(parameters, result)
    return Frame(obfuscated_name, lines, owner.replace(".", "/"), name, descriptor, original)


def _finish(owner: ClassMapping | None) -> None:
    """Leave one record for each method that the obfuscated class has."""
    if owner is None or not any(frame.lines or frame.owner or any(frame[5:]) for frame in owner.frames):
        if owner:
            owner.frames = []
        return
    methods: dict[tuple[str, str], MethodMapping] = {}
    # A method that was moved here gives way to one of the class's own with the same name.
    for frame in sorted((stack[-1] for stack in stacks(owner.frames)), key=lambda frame: bool(frame.owner)):
        key = frame.name, frame.descriptor
        if key not in methods:
            methods[key] = MethodMapping((frame.name, frame.obfuscated_name), frame.descriptor)
        if frame.metadata and methods[key].names[1] == frame.obfuscated_name:
            methods[key].residual = methods[key].residual or _residual(frame.metadata)
    owner.methods = list(methods.values())


def _residual(comments: Sequence[str]) -> str:
    return str((metadata(comments, "residualsignature") or {}).get("signature", ""))


@functools.lru_cache(maxsize=1 << 14)
def _descriptor(java: str) -> str:
    match = _TYPE.fullmatch(java)
    if match is None:
        raise Malformed(f"{java!r} is not a type")
    return "[" * (len(match[2]) // 2) + (PRIMITIVE_LETTERS.get(match[1]) or f"L{match[1].replace('.', '/')};")


@functools.lru_cache(maxsize=1 << 14)
def _method_descriptor(parameters: str, result: str) -> str:
    types = [_descriptor(one.strip(" ")) for one in parameters.split(",")] if parameters.strip(" ") else []
    return f"({''.join(types)}){_descriptor(result)}"


def write(mappings: Mappings) -> Iterator[str]:
    # Line ranges and metadata describe the obfuscated side, and cannot be turned around.
    forwards = mappings.namespaces != UNNAMED[::-1]
    yield from mappings.header if forwards else ()
    new = Translation(mappings, 1)
    for owner in mappings.classes:
        yield class_line(owner.names[0], new.class_name(owner.names[0]))
        yield from owner.metadata if forwards else ()
        for field in owner.fields:
            if field.descriptor:
                yield f"    {java_type(field.descriptor)} {field.names[0]} -> {filled(field.names)[1]}"
                yield from _indented(field.metadata if forwards else ())
        frames = owner.frames if forwards else []
        framed = {(frame.name, frame.descriptor) for frame in frames}
        plain = [method for method in owner.methods if (method.names[0], method.descriptor) not in framed]
        yield from frame_lines(frames)
        yield from frame_lines(
            [Frame(filled(m.names)[1], None, "", m.names[0], m.descriptor, ()) for m in plain]
        )


def class_line(readable: str, obfuscated: str) -> str:
    return f"{readable} -> {obfuscated}:".replace("/", ".")


def frame_lines(frames: Sequence[Frame]) -> Iterator[str]:
    for frame in frames:
        parameters, result = split_method(frame.descriptor)
        lines = "".join(f"{line}:" for line in frame.lines or ())
        name = f"{frame.owner.replace('/', '.')}.{frame.name}" if frame.owner else frame.name
        original = "".join(f":{line}" for line in frame.original_lines)
        signature = f"{java_type(result)} {name}({','.join(map(java_type, parameters))})"
        yield f"    {lines}{signature}{original} -> {frame.obfuscated_name}"
        yield from _indented(frame.metadata)


def _indented(comments: Sequence[str]) -> list[str]:
    return [f"      {comment}" for comment in comments]
