"""XML that is still source: the manifest and the `res/values` of an aar."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.parsers import expat

from jarlab.formats import text
from jarlab.formats.android import framework
from jarlab.formats.android.model import (
    ANDROID_NAMESPACE,
    Attribute,
    BadResource,
    Bag,
    Element,
    Resource,
    Type,
    Value,
    check_depth,
)
from jarlab.formats.mutf8 import shown

_REFERENCE = re.compile(r"@\+?((?:\*?[\w.]+:)?[\w-]+/[\w.]+)")
_STRING_PART = re.compile(r'\\u([0-9a-fA-F]{4})|\\(.)|(")|([ \t\r\n]+)|([^\\" \t\r\n]+)', re.DOTALL)
_MERGE_RULE = "http://schemas.android.com/tools node"
_ESCAPES = {"n": "\n", "t": "\t"}
_NO_RESOURCES = ("declare-styleable", "public", "java-symbol", "macro", "overlayable")


def read_text_xml(data: bytes) -> Element:
    path = [Element("")]
    prefixes: dict[str, str] = {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        check_depth(len(path))
        namespace, _, name = tag.rpartition(" ")
        element = Element(
            name, namespace, [_attribute(*pair) for pair in attributes.items()], [], {**prefixes}
        )
        prefixes.clear()
        # A library's manifest may list an element only to have the merger take it out.
        if len(path) == 1 or attributes.get(_MERGE_RULE) not in ("remove", "removeAll"):
            path[-1].children.append(element)
        path.append(element)

    def end(tag: str) -> None:
        path.pop()

    def characters(content: str) -> None:
        path[-1].children.append(content)

    def refuse_entity(name: str, *_: object) -> None:
        raise BadResource(f"It declares the entity {name}, and entities are not expanded.")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.EntityDeclHandler = refuse_entity
    parser.StartNamespaceDeclHandler = lambda prefix, namespace: prefixes.update({namespace: prefix or ""})
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = characters
    try:
        parser.Parse(text.decode(data).lstrip(), True)
    except expat.ExpatError as error:
        raise BadResource(f"It is not well-formed XML: {error}.") from None
    return next(child for child in path[0].children if isinstance(child, Element))


def read_values(data: bytes, config: str) -> Iterator[Resource]:
    """What one file in `res/values` defines."""
    for element in _elements(read_text_xml(data)):
        name, kind = _written(element, "name"), element.name
        kind = _written(element, "type") if kind == "item" else kind.rpartition("-array")[1][1:] or kind
        if not name or kind in _NO_RESOURCES:
            continue
        value: Value | Bag = _content(element)
        if kind in ("array", "plurals", "style", "attr"):
            parent = _written(element, "parent")
            value = Bag(
                [
                    (_written(item, "name") or _written(item, "quantity"), _content(item))
                    for item in _elements(element)
                ],
                _value(parent) if parent else None,
            )
        yield Resource(None, kind, name, config, value)


def _attribute(qualified: str, written: str) -> Attribute:
    namespace, _, name = qualified.rpartition(" ")
    number = framework.attribute_ids().get(name, 0) if namespace == ANDROID_NAMESPACE else 0
    return Attribute(namespace, name, number, _value(written), written)


def _value(written: str) -> Value:
    match = _REFERENCE.fullmatch(written)
    return Value(Type.REFERENCE, 0, match[1]) if match else Value(Type.STRING, 0, written)


def _elements(parent: Element) -> list[Element]:
    return [child for child in parent.children if isinstance(child, Element)]


def _written(element: Element, name: str) -> str:
    return next((one.raw or "" for one in element.attributes if one.name == name), "")


def _inner_text(element: Element) -> str:
    return "".join(child if isinstance(child, str) else _inner_text(child) for child in element.children)


def _content(element: Element) -> Value:
    """By aapt's rules: backslashes escape, and white space collapses outside double quotes."""
    value = _value(_inner_text(element).strip(" \t\r\n") or _written(element, "value"))
    if value.is_reference:
        return value
    parts, quoted = [], False
    for code, escaped, quote, space, plain in _STRING_PART.findall(value.text):
        quoted ^= bool(quote)
        gap = space if quoted else space and " "
        parts.append(chr(int(code, 16)) if code else _ESCAPES.get(escaped, escaped) + gap + plain)
    joined = "".join(parts).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
    return Value(Type.STRING, 0, shown(joined))
