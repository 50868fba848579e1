"""An app's resources by id and by name, and values as text."""

from __future__ import annotations

import json
import re
import struct
from collections import defaultdict
from collections.abc import Iterable

from jarlab import settings
from jarlab.formats.android import framework, model
from jarlab.formats.android.model import Bag, Resource, Type, Value, signed

_UNITS = {Type.DIMENSION: ("px", "dp", "sp", "pt", "in", "mm"), Type.FRACTION: ("%", "%p")}
_RADIX_BITS = (8, 15, 23, 31)
_FORMATS = dict(
    enumerate(("reference", "string", "integer", "boolean", "color", "float", "dimension", "fraction"))
)
_FORMATS |= {16: "enum", 17: "flags"}
_SPECIAL_KEYS = {model.FORMAT_KEY: "format", model.MIN_KEY: "min", model.MAX_KEY: "max"}
_SPECIAL_KEYS |= {key: word for word, key in model.QUANTITY_KEYS.items()}
_ANY_DEVICE = re.compile(r"(?:v([0-9]{1,5}))?")
# As many references as Android follows.
_LONGEST_CHAIN = 20


class Resources:
    def __init__(self, resources: Iterable[Resource] = ()) -> None:
        self._variants: dict[int | str, list[Resource]] = defaultdict(list)
        for resource in resources:
            self._variants[resource.id or f"{resource.type}/{resource.name}"].append(resource)

    def name(self, number: int) -> tuple[str, str, str] | None:
        """A resource's package (`android:`, or nothing for the app's own), type and name."""
        if number in self._variants:
            first = self._variants[number][0]
            return "", first.type, first.name
        known = framework.resource_names().get(number)
        return known and ("android:", *known)

    def resolve(self, value: Value) -> Value:
        """What a reference leads to on a recent device in no special configuration, as far as is known."""
        for _ in range(_LONGEST_CHAIN):
            variants = self._variants.get(value.data or value.text) if value.is_reference else None
            target = max(variants, key=_preference).value if variants else None
            if not isinstance(target, Value):
                break
            value = target
        return value

    def show(self, value: Value) -> str:
        """As XML source would spell it."""
        kind, data = value.type, value.data
        match kind:
            case Type.STRING:
                return value.text
            case Type.NULL:
                return "@empty" if data else "@null"
            case Type.REFERENCE | Type.DYNAMIC_REFERENCE:
                return f"@{value.text or self._reference(data)}"
            case Type.ATTRIBUTE | Type.DYNAMIC_ATTRIBUTE:
                return f"?{value.text or self._reference(data)}"
            case Type.BOOLEAN:
                return "true" if data else "false"
            case Type.INT_DEC:
                return str(signed(data))
            case Type.FLOAT:
                return repr(float(f"{struct.unpack('<f', struct.pack('<I', data))[0]:.7g}"))
            case Type.DIMENSION | Type.FRACTION:
                number = signed(data & ~0xFF) / (1 << _RADIX_BITS[data >> 4 & 3])
                unit = "".join(_UNITS[Type(kind)][data & 0xF :][:1])
                return f"{number * (100 if kind == Type.FRACTION else 1):.6g}{unit}"
            case Type.ARGB8 | Type.RGB8 | Type.ARGB4 | Type.RGB4:
                return f"#{data:08x}"
        return f"{data:#x}"

    def content(self, resource: Resource) -> str:
        """Its value: JSON for an array, a plural, a style or an attribute, and nothing for an id."""
        value = resource.value
        if isinstance(value, Value):
            return "" if resource.type == "id" and not value.is_reference else self.show(value)
        settings.TEXT_SIZE.check(
            sum(len(item.text) for _, item in value.items), f"{resource.type}/{resource.name}"
        )
        if resource.type == "array":
            return json.dumps([self.show(item) for _, item in value.items], ensure_ascii=False)
        return json.dumps(self._items(value), ensure_ascii=False)

    def _items(self, bag: Bag) -> dict[str, str]:
        is_attribute = any(key == model.FORMAT_KEY for key, _ in bag.items)
        items = {"parent": self.show(bag.parent)} if bag.parent else {}
        for key, item in sorted(bag.items, key=lambda pair: pair[0]):
            if key == model.FORMAT_KEY:
                items["format"] = "|".join(word for bit, word in _FORMATS.items() if item.data >> bit & 1)
            else:
                items[self._key(key)] = str(signed(item.data)) if is_attribute else self.show(item)
        return items

    def _key(self, key: int | str) -> str:
        if isinstance(key, str):
            return key
        name = self.name(key)
        return _SPECIAL_KEYS.get(key) or (name[0] + name[2] if name else f"{key:#010x}")

    def _reference(self, number: int) -> str:
        name = self.name(number)
        return "{}{}/{}".format(*name) if name else f"{number:#010x}" if number else "null"


def _preference(resource: Resource) -> int:
    match = _ANY_DEVICE.fullmatch(resource.config)
    return int(match[1] or 0) if match else -1
