"""Android XML from any of its three forms, and back to well-formed text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from jarlab import settings
from jarlab.formats.android.binary_xml import is_binary_xml, read_binary_xml
from jarlab.formats.android.model import ANDROID_NAMESPACE, Attribute, BadResource, Element
from jarlab.formats.android.proto import read_proto_xml
from jarlab.formats.android.resources import Resources
from jarlab.formats.android.text_xml import read_text_xml
from jarlab.formats.text import as_text

_APP_NAMESPACE = "http://schemas.android.com/apk/res-auto"
_USUAL_PREFIXES = {ANDROID_NAMESPACE: "android", _APP_NAMESPACE: "app"}
_RESERVED_NAMESPACES = ("http://www.w3.org/XML/1998/namespace", "http://www.w3.org/2000/xmlns/")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_.-]|^(?=[0-9.-]|xmlns$|xml$|$)")
# XML has no way to write most control characters, so these get Android's escape.
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})
_ENTITIES |= {ord(space): f"&#{ord(space)};" for space in "\t\n\r"}
_WIDEST_LINE = 110


def read_xml(data: bytes) -> Element:
    if is_binary_xml(data):
        return read_binary_xml(data)
    if root := as_proto_xml(data):
        return root
    if as_text(data):
        return read_text_xml(data)
    return read_proto_xml(data) if data.startswith(b"\n") else read_binary_xml(data)


def as_proto_xml(data: bytes) -> Element | None:
    """Protobuf has no magic, and its first byte here is a line feed, so only reading it can tell."""
    if data.startswith(b"\n"):
        with suppress(BadResource):
            return read_proto_xml(data)
    return None


def xml_text(root: Element, resources: Resources) -> str:
    """References are spelled by name, and an attribute has the name that its id stands for."""
    lines, room = ['<?xml version="1.0" encoding="utf-8"?>'], settings.TEXT_SIZE.value
    for line in _Printer(root, resources).lines(root, ""):
        lines.append(line)
        room -= len(line)
        if room < 0:
            raise settings.TEXT_SIZE.exceeded("The text of this XML")
    return "\n".join(lines) + "\n"


class _Printer:
    def __init__(self, root: Element, resources: Resources) -> None:
        self._resources = resources
        self._prefixes: dict[str, str] = {}
        self._taken: dict[str, int] = {}
        self._declare(root)

    def lines(self, element: Element, indent: str) -> Iterator[str]:
        tag = self._qualified(element.namespace, element.name)
        declared = [] if indent else [(f"xmlns:{prefix}", uri) for uri, prefix in self._prefixes.items()]
        pairs = [*declared, *self._attributes(element)]
        children = [child for child in element.children if isinstance(child, Element) or child.strip()]
        end = ">" if children else " />"
        written = (f'{name}="{_escaped(value)}"' for name, value in pairs)
        if len(indent + tag) + sum(len(name) + len(value) + 4 for name, value in pairs) <= _WIDEST_LINE:
            yield " ".join([f"{indent}<{tag}", *written]) + end
        else:
            yield f"{indent}<{tag}{'' if pairs else end}"
            yield from (f"{indent}    {one}{end * (at == len(pairs))}" for at, one in enumerate(written, 1))
        for child in children:
            if isinstance(child, Element):
                yield from self.lines(child, indent + "  ")
            else:
                yield f"{indent}  {_escaped(child.strip())}"
        if children:
            yield f"{indent}</{tag}>"

    def _declare(self, element: Element) -> None:
        """Every namespace is declared on the root, since packers drop and garble the declarations."""
        used = [element.namespace, *(self._name(one)[0] for one in element.attributes)]
        for namespace in filter(None, [*element.prefixes, *used]):
            if namespace not in self._prefixes and namespace not in _RESERVED_NAMESPACES:
                prefix = element.prefixes.get(namespace) or "ns"
                prefix = _USUAL_PREFIXES.get(namespace) or ("ns" if prefix == "android" else prefix)
                self._prefixes[namespace] = _unique(_plain(prefix), self._taken)
        for child in element.children:
            if isinstance(child, Element):
                self._declare(child)

    def _attributes(self, element: Element) -> Iterator[tuple[str, str]]:
        # Of two with one name, Android reads the one with an id, so that one keeps the name.
        taken: dict[str, int] = {}
        for attribute in sorted(element.attributes, key=lambda one: not one.id):
            yield (
                _unique(self._qualified(*self._name(attribute)), taken),
                self._resources.show(attribute.value),
            )

    def _name(self, attribute: Attribute) -> tuple[str, str]:
        known = self._resources.name(attribute.id) if attribute.id else None
        if known and known[0]:
            return ANDROID_NAMESPACE, known[2]
        if known and not attribute.name:
            return _APP_NAMESPACE, known[2]
        return attribute.namespace, attribute.name or f"_{attribute.id:#010x}"

    def _qualified(self, namespace: str, name: str) -> str:
        return f"{self._prefixes[namespace]}:{_plain(name)}" if namespace in self._prefixes else _plain(name)


def _plain(name: str) -> str:
    return _NOT_IN_A_NAME.sub("_", name[:500])


def _unique(name: str, taken: dict[str, int]) -> str:
    found = name
    while found in taken:
        taken[name] += 1
        found = f"{name}_{taken[name]}"
    taken[found] = 1
    return found


def _escaped(text: str) -> str:
    return _NOT_IN_XML.sub(lambda match: f"\\u{ord(match[0]):04x}", text.translate(_ENTITIES))
