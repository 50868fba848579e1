"""Protobuf's wire format, by field number. The `protobuf` package would need code generated from aapt2's."""

from __future__ import annotations

from jarlab.formats.android.model import BadResource

_VARINT, _FIXED64, _BYTES, _FIXED32 = 0, 1, 2, 5


class Message:
    """A field that is absent reads as zero or empty, as in proto3."""

    __slots__ = ("_parts", "numbers")

    def __init__(self, data: bytes | memoryview) -> None:
        self.numbers: dict[int, int] = {}
        """The low 32 bits of each numeric field; a float's are its bits."""
        self._parts: dict[int, list[memoryview]] = {}
        view, at = memoryview(data), 0
        while at < len(view):
            tag, at = _varint(view, at)
            field, form = tag >> 3, tag & 7
            if form == _VARINT:
                number, at = _varint(view, at)
                self.numbers[field] = number & 0xFFFFFFFF
            elif form == _BYTES:
                size, at = _varint(view, at)
                self._parts.setdefault(field, []).append(view[at : at + size])
                at += size
            elif form in (_FIXED32, _FIXED64):
                self.numbers[field] = int.from_bytes(view[at : at + 4], "little")
                at += 4 if form == _FIXED32 else 8
            else:
                raise BadResource("It is not well-formed protobuf.")
        if at > len(view):
            raise BadResource("It is cut off in a protobuf field.")

    def __contains__(self, field: int) -> bool:
        return field in self._parts or field in self.numbers

    def number(self, field: int) -> int:
        return self.numbers.get(field, 0)

    def text(self, field: int) -> str:
        return str(self._parts[field][-1], "utf-8", "replace") if field in self._parts else ""

    def message(self, field: int) -> Message:
        return Message(self._parts[field][-1] if field in self._parts else b"")

    def messages(self, field: int) -> list[Message]:
        return [Message(part) for part in self._parts.get(field, ())]


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    number = shift = 0
    while at < len(data) and shift < 70:
        byte = data[at]
        number, shift, at = number | (byte & 0x7F) << shift, shift + 7, at + 1
        if byte < 0x80:
            return number, at
    raise BadResource("It is cut off in a protobuf number.")
