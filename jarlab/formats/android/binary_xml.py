"""The compiled XML of an APK, read as leniently as Android's ResXMLTree reads it."""

from __future__ import annotations

from jarlab.formats.android.chunks import STRING_POOL, Chunk, StringPool, read_chunk
from jarlab.formats.android.model import Attribute, BadResource, Element, check_depth

_START_NAMESPACE, _START_ELEMENT, _END_ELEMENT, _CDATA = 0x100, 0x102, 0x103, 0x104
_RESOURCE_MAP = 0x180
_ATTRIBUTE_SIZE = 20


def is_binary_xml(data: bytes) -> bool:
    """Android ignores the type that the file starts with, and malware changes it."""
    return data.startswith(b"\3\0\x08\0") or (data[2:4] == b"\x08\0" and data[8:12] == b"\1\0\x1c\0")


def read_binary_xml(data: bytes) -> Element:
    strings = None
    ids: tuple[int, ...] = ()
    prefixes: dict[str, str] = {}
    path: list[Element] = []
    for chunk in read_chunk(memoryview(data)).children():
        body = chunk.header_size
        if chunk.type == STRING_POOL and not path:
            strings = StringPool(chunk)
        elif chunk.type == _RESOURCE_MAP and not path:
            ids = chunk.unpack(f"<{(len(chunk.data) - body) // 4}I", body)
        elif strings is None:
            continue
        elif chunk.type == _START_NAMESPACE:
            prefix, namespace = map(strings.get, chunk.unpack("<II", body))
            prefixes[namespace or ""] = prefix or ""
        elif chunk.type == _START_ELEMENT:
            element = _element(chunk, strings, ids)
            element.prefixes, prefixes = prefixes, {}
            if path:
                path[-1].children.append(element)
            path.append(element)
            check_depth(len(path))
        elif chunk.type == _END_ELEMENT and path:
            if len(path) == 1:
                break
            path.pop()
        elif chunk.type == _CDATA and path:
            path[-1].children.append(strings.get(chunk.unpack("<I", body)[0]) or "")
    if not path:
        raise BadResource("It holds no element.")
    return path[0]


def _element(chunk: Chunk, strings: StringPool, ids: tuple[int, ...]) -> Element:
    namespace, name, start, size, count = chunk.unpack("<IIHHH", chunk.header_size)
    if count * _ATTRIBUTE_SIZE > len(chunk.data):
        raise BadResource(f"An element claims {count:,} attributes, and has no room for them.")
    element = Element(strings.get(name) or "", strings.get(namespace) or "")
    for number in range(count):
        namespace, name, raw, kind, data = chunk.unpack("<III3xBI", chunk.header_size + start + number * size)
        element.attributes.append(
            Attribute(
                strings.get(namespace) or "",
                strings.get(name) or "",
                ids[name] if name < len(ids) else 0,
                strings.value(kind, data),
                strings.get(raw),
            )
        )
    return element
