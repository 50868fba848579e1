"""Edits as JSON, the same in a saved file and in a journal."""

from __future__ import annotations

import base64
import keyword
import zlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from jarlab import settings
from jarlab.editing.change import Change, Variable
from jarlab.editing.errors import BadSavedFile
from jarlab.editing.record import METHODS, PATCH_METHODS, Author, Edit
from jarlab.editing.renaming.legal import check_name
from jarlab.editing.storage.fields import checked, field
from jarlab.errors import InvalidParams
from jarlab.formats.mutf8 import shown
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

# The type of each cell in a row: the key's parts, then the value.
_ROWS = {
    "classes": (str, str),
    "members": (str, str, str, str),
    "variables": (str, str, str, int, int, str),
    "comments": (str, str, str, str),
    "patches": (str, str),
    "line_tables": (str, str),
}
_LARGEST_ID = 2**53
_WINDOW = 1 << 15


def edit_to_json(edit: Edit, base: Snapshot) -> dict[str, Any]:
    change = edit.change
    rows: dict[str, Sequence[object]] = {
        "classes": list(change.classes.items()),
        "members": [(*member, name) for member, name in change.members.items()],
        "variables": [(*one.method, one.slot, one.start, name) for one, name in change.variables.items()],
        "comments": [(*symbol, text) for symbol, text in change.comments.items()],
        "patches": [
            (name, (data and _packed(data, base, name)) or "") for name, data in change.patches.items()
        ],
        "line_tables": list(change.line_tables.items()),
    }
    return {
        "id": edit.id,
        "time": edit.time.isoformat(),
        "author": edit.author.name,
        "summary": edit.summary,
        "method": edit.method,
        "arguments": edit.arguments,
        **{part: found for part, found in rows.items() if found},
    }


def edits_from_json(listed: list[Any], base: Snapshot, earlier: Sequence[Edit] = ()) -> list[Edit]:
    """`earlier`, and then these."""
    edits = list(earlier)
    for fields in listed:
        try:
            edit = _edit(checked(fields, dict, "it"), base)
            if not (edits[-1].id if edits else 0) < edit.id < _LARGEST_ID:
                raise BadSavedFile("its id is not above the one before")
            if edit.method == "revert" and edit.reverts not in {one.id for one in edits}:
                raise BadSavedFile("it reverts no earlier edit")
        except (BadSavedFile, InvalidParams) as error:
            raise BadSavedFile(
                f"entry {len(edits) + 1} of the history: {error.message.rstrip('.')}"
            ) from None
        edits.append(edit)
    return edits


def _call(fields: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The method and its arguments. The history's script spells their names as code."""
    method, arguments = field(fields, "method", str), _keywords(field(fields, "arguments", dict))
    if method not in (*METHODS, *PATCH_METHODS):
        raise BadSavedFile(f"{method!r} is no kind of edit")
    if method == "revert":
        field(arguments, "edit_id", int)
    if "workspace" in arguments:
        _keywords(field(field(arguments, "workspace", dict), "open", dict))
        for call in field(arguments["workspace"], "calls", list):
            field(checked(call, dict, "a call"), "id", int)
            _call(call)
    return method, arguments


def _keywords(arguments: dict[str, Any]) -> dict[str, Any]:
    if not all(name.isidentifier() and not keyword.iskeyword(name) for name in arguments):
        raise BadSavedFile("an argument's name is not a word")
    return arguments


def _edit(fields: dict[str, Any], base: Snapshot) -> Edit:
    method, arguments = _call(fields)
    try:
        time = datetime.fromisoformat(field(fields, "time", str)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise BadSavedFile('"time" is not an ISO 8601 time') from None
    author, summary = (shown(field(fields, name, str)) for name in ("author", "summary"))
    return Edit(
        field(fields, "id", int), time, Author(author), summary, method, arguments, _change(fields, base)
    )


def _change(fields: dict[str, Any], base: Snapshot) -> Change:
    change = Change(
        dict(_rows(fields, "classes")),
        {Symbol(*row[:3]): row[3] for row in _rows(fields, "members")},
        {Variable(Symbol(*row[:3]), *row[3:5]): row[5] for row in _rows(fields, "variables")},
        {Symbol(*row[:3]): row[3] for row in _rows(fields, "comments")},
        {name: _unpacked(text, base, name) if text else b"" for name, text in _rows(fields, "patches")},
        dict(_rows(fields, "line_tables")),
    )
    if not all(member.name and member.descriptor for member in change.members):
        raise BadSavedFile('a row of "members" names no member')
    if not all(0 <= one.slot < 1 << 16 and -1 <= one.start < 1 << 16 for one in change.variables):
        raise BadSavedFile('a row of "variables" has a number out of range')
    names = {
        *((name, "class") for name in change.classes.values()),
        *((name, member.kind) for member, name in change.members.items()),
        *((name, "variable") for name in change.variables.values()),
    }
    for name, kind in names:
        if name:
            check_name(name, kind, as_java=False)
    return change


def _rows(fields: dict[str, Any], part: str) -> Iterator[Any]:
    for row in field(fields, part, list, []):
        if type(row) is not list or tuple(map(type, row)) != _ROWS[part]:
            raise BadSavedFile(f'a row of "{part}" is malformed: {row!r:.80}')
        yield [shown(cell) if type(cell) is str else cell for cell in row]


def _packed(data: bytes, base: Snapshot, name: str) -> str:
    """A patched class is mostly its original, which therefore serves as zlib's dictionary."""
    packer = zlib.compressobj(9, zdict=base.class_bytes(name)[:_WINDOW])
    return base64.b64encode(packer.compress(data) + packer.flush()).decode()


def _unpacked(text: str, base: Snapshot, name: str) -> bytes:
    original = base.find_class_bytes(name) if base.locate(name) else None
    if original is None:
        raise BadSavedFile(f"it patches {name}, which is no class file of the inputs")
    unpacker = zlib.decompressobj(zdict=original[:_WINDOW])
    try:
        data = unpacker.decompress(base64.b64decode(text), int(settings.ENTRY_SIZE.value))
    except (ValueError, zlib.error):
        data = b""
    if not (data and unpacker.eof):
        raise BadSavedFile(f"the patch of {name} is damaged")
    return data
