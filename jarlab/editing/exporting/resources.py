"""The files in which a runtime or a container looks up the names of classes."""

from __future__ import annotations

import re
from collections import defaultdict

from jarlab.editing.exporting import manifests
from jarlab.editing.exporting.entry import Entry
from jarlab.errors import BadArchive
from jarlab.formats.classfile.remap import Renamer
from jarlab.formats.java_escapes import unicode_escape
from jarlab.formats.properties import properties

_ROOT = r"(?:BOOT-INF/classes/|WEB-INF/classes/|classes/)?(?:META-INF/versions/\d+/)?META-INF/"
# Each is named after a class, and lists classes.
_NAMED_LIST = re.compile(rf"({_ROOT}(?:services/|spring/(?=.*\.imports$)))([^/]+?)((?:\.imports)?)")
_PROPERTIES = re.compile(rf"{_ROOT}(?:spring\.(?:factories|components|handlers)|spring/aot\.factories)")
_ADDED_UP = re.compile(rf"{_ROOT}(?:spring\.(?:factories|components)|spring/aot\.factories)")
# Spring loads all of these into one `Properties`.
_LOADED_TOGETHER = re.compile(rf"{_ROOT}spring\.(?:handlers|schemas)")
_WEB_DESCRIPTOR = re.compile(r"WEB-INF/web\.xml|META-INF/web-fragment\.xml")

_NAME = r"[^\s#=,:\\<>\ufeff]+"
_LISTED = re.compile(rf"(#[^\r\n]*)|({_NAME})")
_IN_ELEMENT = re.compile(rf"(<(?:[\w:-]+-class|exception-type)>\s*)({_NAME})")


def is_followed(name: str) -> bool:
    """Whether an export brings the class names in that entry up to date."""
    return any(kind.fullmatch(name) for kind in (_NAMED_LIST, _PROPERTIES, _WEB_DESCRIPTOR))


def joined(first: Entry, later: Entry) -> Entry | None:
    """One entry that reads as the two do on a class path. None unless it is read from every jar."""
    if _ADDED_UP.fullmatch(first.name):
        return first._replace(data=_added_up(first.read(), later.read()))
    if _NAMED_LIST.fullmatch(first.name) or _LOADED_TOGETHER.fullmatch(first.name):
        return first._replace(data=first.read() + b"\n" + later.read())
    return None


def follow(entry: Entry, renamer: Renamer) -> Entry:
    if "-INF/" not in entry.name.upper():
        return entry

    def renamed(name: str) -> str:
        return name if "/" in name else renamer.class_name(name.replace(".", "/")).replace("/", ".")

    try:
        if manifests.is_manifest(entry.name):
            return manifests.follow(entry, renamer)
        if not is_followed(entry.name):
            return entry
        text = entry.read().decode("utf-8", "surrogateescape")
    except BadArchive:
        return entry
    if named := _NAMED_LIST.fullmatch(entry.name):
        entry = entry._replace(name=named[1] + renamed(named[2]) + named[3])
    pattern = _IN_ELEMENT if _WEB_DESCRIPTOR.fullmatch(entry.name) else _LISTED
    new = pattern.sub(lambda match: (match[1] or "") + (renamed(match[2]) if match[2] else ""), text)
    return entry if new == text else entry._replace(data=new.encode("utf-8", "surrogateescape"))


def _added_up(*files: bytes) -> bytes:
    """Spring adds up a key's lists from several files, but within one file the last counts."""
    lists: dict[str, list[str]] = defaultdict(list)
    for data in files:
        for key, names in {one.key: one.value for one in properties(data.decode("latin-1"))}.items():
            lists[key] += [names] if names.strip() else []
    return "".join(f"{_escaped(key)}={_escaped(','.join(names))}\n" for key, names in lists.items()).encode()


def _escaped(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_$.,-]", lambda match: unicode_escape(match[0]), text)
