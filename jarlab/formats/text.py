"""Bytes to text, whatever encoding they were saved in."""

from __future__ import annotations

import codecs
import re
from typing import NamedTuple

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF8: "UTF-8",
    codecs.BOM_UTF32_LE: "UTF-32LE",
    codecs.BOM_UTF32_BE: "UTF-32BE",
    codecs.BOM_UTF16_LE: "UTF-16LE",
    codecs.BOM_UTF16_BE: "UTF-16BE",
}
_SAMPLE_SIZE = 8192
# Tab, line ends, form feed, DOS's end of file and escape all occur in text.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b"))
# The legacy code pages of scripts other than Latin.
_CODE_PAGES = [
    "gb18030",
    "big5",
    "cp932",
    "euc_jp",
    "cp949",
    "cp1251",
    "koi8_r",
    "cp1253",
    "cp1255",
    "cp1256",
]


class Text(NamedTuple):
    content: str
    """Without a byte order mark. Line ends are as they were saved."""
    encoding: str


def as_text(data: bytes) -> Text | None:
    """The text in `data`, or None where it is binary."""
    if _unicode_form(data) is None:
        sample = data[:_SAMPLE_SIZE]
        # A stray control character, even NUL, turns up in sources; binary data is one in ten or more.
        if (len(sample) - len(sample.translate(None, _CONTROLS))) * 100 > len(sample):
            return None
    return _decode(data)


def decode(data: bytes) -> str:
    """The text of a file that is known to be text, such as a source file. It never fails."""
    return _decode(data).content


def split_lines(text: str) -> list[str]:
    """The lines as compilers and editors number them; `str.splitlines` also breaks at form feeds."""
    lines = unix_lines(text).split("\n")
    return lines if lines[-1] else lines[:-1]


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> Text:
    if form := _unicode_form(data):
        return Text(data.decode(form, "replace").removeprefix("\ufeff"), form)
    content = data.decode("utf-8", "replace")
    damaged = content.count("\ufffd") - data.count("\ufffd".encode())
    if not damaged:
        return Text(content, "UTF-8")
    # Legacy text forms valid UTF-8 sequences only by chance, so a majority of them decides.
    if len(content) - len(content.encode("ascii", "ignore")) > 3 * damaged:
        return Text(content, "UTF-8")
    return _declared(data) or _other_script(data) or _western(data)


def _unicode_form(data: bytes) -> str | None:
    for mark, form in _MARKS.items():
        if data.startswith(mark):
            return form
    sample = data[:_SAMPLE_SIZE]
    if len(data) % 2 or len(data) < 4 or sample.count(0) * 4 < len(sample):
        return None
    # UTF-16 without a mark: the high half of most units is zero, and the rest is printable.
    for form, high in (("UTF-16LE", sample[1::2]), ("UTF-16BE", sample[::2])):
        if high.count(0) * 2 > len(high) and "".join(sample.decode(form, "ignore").split()).isprintable():
            return form
    return None


def _declared(data: bytes) -> Text | None:
    """By the file's own word: an XML declaration or an HTML `charset`."""
    named = re.search(rb"""<(?:\?xml|meta)[^<>]*?(?:encoding|charset)\s*=\s*["']?([\w-]+)""", data[:1024])
    try:
        # Only an encoding in which the declaration itself reads the same can be the true one.
        if named and named[0].decode(encoding := named[1].decode()) == named[0].decode("ascii"):
            return Text(data.decode(encoding), encoding)
    except (LookupError, ValueError):
        pass
    return None


def _other_script(data: bytes) -> Text | None:
    # Accented letters stand singly among ASCII ones, and a detector mistakes short samples of them.
    # Other scripts come as whole words of high bytes.
    runs = re.findall(rb"[\x80-\xff]+", data[: 1 << 20])
    in_words = sum(len(run) for run in runs if len(run) >= 4)
    if in_words < 16 or in_words * 2 < sum(map(len, runs)):
        return None
    from charset_normalizer import from_bytes

    # The detector takes code for noise, so it is shown only the stretches that are not ASCII.
    stretches = re.findall(rb"(?:[\x80-\xff][\x20-\x7e]?)+", data[: 1 << 20])
    best = from_bytes(b" ".join(stretches), cp_isolation=_CODE_PAGES).best()
    return Text(data.decode(best.encoding, "replace"), best.encoding) if best else None


def _western(data: bytes) -> Text:
    # The two differ only where Latin-1 has control characters, which no text holds.
    if re.search(rb"[\x80-\x9f]", data):
        return Text(data.decode("cp1252", "replace"), "windows-1252")
    return Text(data.decode("latin-1"), "ISO-8859-1")
