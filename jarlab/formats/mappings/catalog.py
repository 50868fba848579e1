"""The formats: how each is told, read and written, and what it can hold."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from jarlab.errors import InvalidParams
from jarlab.formats.mappings import enigma, jadx, proguard, simple, srg, tiny
from jarlab.formats.mappings.model import Mappings
from jarlab.formats.mappings.parsing import Parser


class Format(NamedTuple):
    read: Callable[[Parser, Sequence[str]], None]
    write: Callable[[Mappings], Iterator[str]]
    opening: str
    """A pattern for its first line that is no comment, where that line gives it away."""
    holds: str
    """What it can state besides one new name for each class and member."""
    unwritable: str = r"[ \t\n\r\v\f\x1c-\x1f]|^#"
    """A pattern for names that it cannot spell."""


CATALOG = {
    "TinyV1": Format(tiny.read_v1, tiny.write_v1, r"v1(\t|( +\S+){2})", "namespaces", r"[\t\n\r]| $"),
    "TinyV2": Format(
        tiny.read_v2, tiny.write_v2, r"tiny\s+\d+\s", "namespaces comments parameters locals", r" $"
    ),
    "ProGuard": Format(proguard.read, proguard.write, r".*->", "frames", r"[ \t\n\r\v\f\x1c-\x1f(),:]|->|^#"),
    "SRG": Format(srg.read_srg, srg.write_srg, r"(PK|CL|FD|MD):\s", "packages untyped"),
    "TSRG": Format(srg.read_tsrg, srg.write_tsrg, "", "packages untyped"),
    "TSRG2": Format(srg.read_tsrg2, srg.write_tsrg2, r"tsrg2\s", "namespaces packages parameters untyped"),
    "Enigma": Format(enigma.read, enigma.write, r"CLASS\s", "comments parameters"),
    "JADX": Format(jadx.read, jadx.write, r"[pcfm]\s+\S+\s+=", "packages"),
    "Simple": Format(simple.read, simple.write, "", "untyped"),
}
FORMATS = tuple(CATALOG)


def format_name(text: str) -> str:
    """The format's own spelling: `TinyV2` for `tiny_v2`."""
    wanted = re.sub(r"[\s_-]", "", str(text)).lower()
    for name in FORMATS:
        if name.lower() == wanted:
            return name
    raise InvalidParams(f"There is no mapping format {text!r}.", f"Choose from {', '.join(FORMATS)}.")


def detect(lines: Sequence[str]) -> str | None:
    """None where there is nothing but comments."""
    content = (line for line in lines if line.strip() and not line.lstrip().startswith("#"))
    first = next(content, None)
    if first is None:
        return None
    for name, known in CATALOG.items():
        if known.opening and re.match(known.opening, first.lstrip()):
            return name
    # The two have the same class lines. TSRG indents members, and Simple puts a dot after their owner.
    for line in (first, *content):
        if "." in line.split()[0].removeprefix("./"):
            return "Simple"
        if line[0] in " \t":
            break
    return "TSRG"
