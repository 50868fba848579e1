"""Editing a manifest so that every line that does not change stays as it was written."""

from __future__ import annotations

import re
from collections.abc import Callable

from jarlab.editing.exporting.entry import Entry
from jarlab.formats.classfile.remap import Renamer
from jarlab.formats.manifest import MANIFEST_NAME

_SIGNATURE = re.compile(r"META-INF/(?:[^/]+\.(?:SF|RSA|DSA|EC)|SIG-[^/]+)", re.IGNORECASE)
_EOL = rb"(?:\r\n|\r(?!\n)|\n)"
_ATTRIBUTE = re.compile(rb"([\w-]+): ?([^\r\n]*(?:%b [^\r\n]*)*)(%b?)" % (_EOL, _EOL))
_CONTINUATION = re.compile(_EOL + rb" ")
_BARE_SECTION = re.compile(rb"(?<=[\r\n])Name: [^\r\n]*+%b(?: [^\r\n]*+%b)*+(?:%b|\Z)" % (_EOL, _EOL, _EOL))
# Main-Class, Start-Class, Premain-Class, Bundle-Activator, and the like from other launchers.
_NAMES_A_CLASS = re.compile(r"(?:class|activator|plugin)$", re.IGNORECASE)
_LINE_LENGTH = 72


def is_manifest(name: str) -> bool:
    return name.upper().removeprefix("CLASSES/") == MANIFEST_NAME


def is_signature(name: str) -> bool:
    return _SIGNATURE.fullmatch(name) is not None


def first(entries: list[Entry]) -> list[Entry]:
    """`JarInputStream` finds a manifest only at the start."""
    return sorted(entries, key=lambda entry: (entry.name != "META-INF/", entry.name != MANIFEST_NAME))


def follow(entry: Entry, renamer: Renamer) -> Entry:
    def renamed(name: str, value: str) -> str:
        if _NAMES_A_CLASS.search(name):
            old = value.strip().replace(".", "/")
            new = renamer.class_name(old)
            return value if new == old else new.replace("/", ".")
        if name.lower() == "name" and value.endswith(".class"):
            return renamer.class_name(value.removesuffix(".class")) + ".class"
        if name.lower() == "name" and value.endswith("/"):
            return renamer.package_name(value[:-1]) + "/"
        return value

    return _with(entry, _edited(entry.read(), renamed))


def unsigned(entry: Entry) -> Entry:
    """A manifest without its digests. Any other entry is given back."""
    if not is_manifest(entry.name):
        return entry
    data = _edited(entry.read(), lambda name, value: None if name.lower().endswith("-digest") else value)
    return _with(entry, _BARE_SECTION.sub(b"", data))


def multi_release(entry: Entry) -> Entry:
    data = _edited(entry.read(), lambda name, value: None if name.lower() == "multi-release" else value)
    # After the whole of the first attribute, which need not be the version and may be wrapped.
    opening = _ATTRIBUTE.match(data)
    head = opening[0].rstrip(b"\r\n") if opening else b"Manifest-Version: 1.0"
    return _with(entry, head + b"\r\nMulti-Release: true\r\n" + data[opening.end() if opening else 0 :])


def _edited(data: bytes, change: Callable[[str, str], str | None]) -> bytes:
    """`change` gives an attribute's new value, or None to remove it."""

    def rewritten(match: re.Match[bytes]) -> bytes:
        old = _CONTINUATION.sub(b"", match[2]).decode("utf-8", "surrogateescape")
        new = change(match[1].decode(), old)
        if new is None:
            return b""
        return match[0] if new == old else _wrapped(f"{match[1].decode()}: {new}", match[3])

    return _ATTRIBUTE.sub(rewritten, data)


def _wrapped(attribute: str, end: bytes) -> bytes:
    lines = [b""]
    for char in attribute:
        encoded = char.encode("utf-8", "surrogateescape")
        if len(lines[-1]) + len(encoded) > _LINE_LENGTH:
            lines.append(b" ")
        lines[-1] += encoded
    return (end or b"\r\n").join(lines) + end


def _with(entry: Entry, data: bytes) -> Entry:
    return entry if data == entry.read() else entry._replace(data=data)
