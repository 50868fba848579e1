"""The documents that panes show: a class in each of its forms, and resources."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, get_args

from pygments.lexers import get_lexer_for_filename
from pygments.util import ClassNotFound

from jarlab.code import Code
from jarlab.errors import InvalidParams
from jarlab.index.snapshot import Snapshot
from jarlab.sources.decompiler import decompile
from jarlab.sources.listing import disassemble
from jarlab.sources.outline import Options, outline
from jarlab.sources.resources import entry_text
from jarlab.sources.source import source
from jarlab.sources.splicing import escaped
from jarlab.symbols import Symbol
from jarlab.viewers.document import Document
from jarlab.viewers.mentions import class_spans

Form = Literal["source", "attached", "outline", "bytecode"]

_KEPT = 48
_DUMPED_BYTES = 64 << 10
_PRINTABLE = bytes(byte if 32 <= byte < 127 else ord(".") for byte in range(256))


def checked_form(form: Form) -> Form:
    """The browser may send any text."""
    if form not in get_args(Form):
        raise InvalidParams(f"There is no form {form!r}.", f"Use {', '.join(get_args(Form))}.")
    return form


def class_document(snapshot: Snapshot, class_name: str, form: Form) -> Document:
    """`source` is always decompiled, since only that text knows which symbol stands where."""
    makers: dict[Form, Callable[[], Code]] = {
        "source": lambda: decompile(snapshot, Symbol(class_name), None, snapshot.comments),
        "attached": lambda: source(snapshot, Symbol(class_name)),
        "outline": lambda: outline(snapshot, class_name, Options("private", False, False)),
        "bytecode": lambda: disassemble(snapshot, Symbol(class_name)),
    }
    return _kept(snapshot, (form, class_name), makers[form])


def entry_document(snapshot: Snapshot, entry: str) -> Document:
    return _kept(snapshot, ("entry", entry), lambda: _entry_code(snapshot, entry))


def _kept(snapshot: Snapshot, key: tuple[str, str], make: Callable[[], Code]) -> Document:
    recent: dict[tuple[str, str], Document] = snapshot.cached("viewers: documents", dict)
    document = recent.get(key)
    if document is None:
        document = recent[key] = Document(make())
        for old in list(recent)[:-_KEPT]:
            recent.pop(old, None)
    return document


def _entry_code(snapshot: Snapshot, entry: str) -> Code:
    location = snapshot.classpath.entry(entry)
    if text := entry_text(snapshot, location):
        language = "text"
        with suppress(ClassNotFound):
            language = get_lexer_for_filename(location.name).aliases[0]
        spans = class_spans(snapshot, text.content)
        return escaped(Code(text.content, language, text.encoding, spans=spans))
    data = location.read()
    lines = (data[at : at + 16] for at in range(0, min(len(data), _DUMPED_BYTES), 16))
    dump = "".join(
        f"{16 * at:08x}  {line.hex(' '):47}  {line.translate(_PRINTABLE).decode()}\n"
        for at, line in enumerate(lines)
    )
    cut = [f"Only the first {_DUMPED_BYTES:,} bytes are shown; ws.read gives them all."]
    return Code(dump, "text", f"binary, {len(data):,} bytes", cut if len(data) > _DUMPED_BYTES else ())
