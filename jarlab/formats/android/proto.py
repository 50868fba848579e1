"""The XML and the resources.pb of an app bundle. The field numbers are those of aapt2's Resources.proto."""

from __future__ import annotations

from jarlab.formats.android import model
from jarlab.formats.android.config import protobuf_config
from jarlab.formats.android.model import Attribute, BadResource, Bag, Element, Resource, Table, Type, Value
from jarlab.formats.android.wire import Message
from jarlab.progress import check_cancelled

_PRIMITIVES = {
    3: Type.FLOAT,
    6: Type.INT_DEC,
    7: Type.INT_HEX,
    8: Type.BOOLEAN,
    9: Type.ARGB8,
    10: Type.RGB8,
    11: Type.ARGB4,
    12: Type.RGB4,
    13: Type.DIMENSION,
    14: Type.FRACTION,
}
# String, RawString, StyledString and FileReference all have their text first.
_TEXTS = (2, 3, 4, 5)
_ARITIES = dict(enumerate(("zero", "one", "two", "few", "many")))
_UNBOUNDED = {model.MIN_KEY: 0x80000000, model.MAX_KEY: 0x7FFFFFFF}


def read_proto_xml(data: bytes) -> Element:
    root = _element(Message(data).message(1), 1)
    if not root.name:
        raise BadResource("It holds no element.")
    return root


def read_proto_table(data: bytes) -> Table:
    table = Table([], [])
    for package in Message(data).messages(2):
        for kind in package.messages(3):
            check_cancelled()
            first = (package.message(1).number(1) & 0xFF) << 24 | (kind.message(1).number(1) & 0xFF) << 16
            try:
                for entry in kind.messages(3):
                    table.resources.extend(_resources(first, kind.text(2), entry))
            except BadResource:
                table.faults.append(f"The entries of type {kind.text(2)} are corrupt.")
    return table


def _element(element: Message, depth: int) -> Element:
    model.check_depth(depth)
    return Element(
        name=element.text(3),
        namespace=element.text(2),
        attributes=list(map(_attribute, element.messages(4))),
        children=[
            _element(node.message(1), depth + 1) if 1 in node else node.text(2)
            for node in element.messages(5)
        ],
        prefixes={declared.text(2): declared.text(1) for declared in element.messages(1)},
    )


def _attribute(attribute: Message) -> Attribute:
    raw = attribute.text(3)
    value = _item(attribute.message(6)) if 6 in attribute else Value(Type.STRING, 0, raw)
    return Attribute(attribute.text(1), attribute.text(2), attribute.number(5), value, raw or None)


def _resources(first_id: int, kind: str, entry: Message) -> list[Resource]:
    number, found = first_id | entry.message(1).number(1) & 0xFFFF, []
    for variant in entry.messages(6):
        config, held = variant.message(1), variant.message(2)
        value = _bag(held.message(5)) if 5 in held else _item(held.message(4))
        if value is not None:
            qualifiers = protobuf_config(config.numbers, config.text(3))
            found.append(Resource(number, kind, entry.text(2), qualifiers, value))
    return found


def _item(item: Message) -> Value:
    if 1 in item:
        return _reference(item.message(1))
    for field in _TEXTS:
        if field in item:
            return Value(Type.STRING, 0, item.message(field).text(1))
    primitive = item.message(7)
    for field, kind in _PRIMITIVES.items():
        if field in primitive:
            return Value(kind, primitive.number(field))
    return Value(Type.NULL, int(2 in primitive))


def _reference(reference: Message) -> Value:
    kind = Type.ATTRIBUTE if reference.number(1) else Type.REFERENCE
    return Value(kind, reference.number(2), "" if reference.number(2) else reference.text(3))


def _bag(compound: Message) -> Bag | None:
    """As aapt2 would flatten it. None for a styleable or a macro, which no APK holds."""
    if 1 in compound:
        return _attribute_definition(compound.message(1))
    if 2 in compound:
        style = compound.message(2)
        parent = _reference(style.message(1)) if 1 in style else None
        return Bag([(one.message(3).number(2), _item(one.message(4))) for one in style.messages(3)], parent)
    if 4 in compound:
        return Bag([(0, _item(one.message(3))) for one in compound.message(4).messages(1)])
    if 5 in compound:
        return Bag(
            [
                (model.QUANTITY_KEYS[_ARITIES.get(one.number(3), "other")], _item(one.message(4)))
                for one in compound.message(5).messages(1)
            ]
        )
    return None


def _attribute_definition(attribute: Message) -> Bag:
    numbers = {key: attribute.number(at) for at, key in enumerate((model.FORMAT_KEY, *_UNBOUNDED), 1)}
    bag = Bag([(key, Value(Type.INT_DEC, one)) for key, one in numbers.items() if one != _UNBOUNDED.get(key)])
    for symbol in attribute.messages(4):
        bag.items.append((symbol.message(3).number(2), Value(Type.INT_DEC, symbol.number(4))))
    return bag
