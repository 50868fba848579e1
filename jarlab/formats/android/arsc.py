"""An APK's resources.arsc. A bad entry or chunk costs only itself: Android reads neither until it must."""

from __future__ import annotations

from collections.abc import Iterator

from jarlab.formats.android.chunks import STRING_POOL, Chunk, StringPool, read_chunk
from jarlab.formats.android.config import binary_config
from jarlab.formats.android.model import BadResource, Bag, Resource, Table, Type, Value
from jarlab.progress import check_cancelled

_TABLE, _PACKAGE, _TYPE = 0x0002, 0x0200, 0x0201
_SPARSE, _OFFSET16 = 1, 2
_COMPLEX, _COMPACT = 1, 8
_CONFIG_OFFSET = 20
_TYPE_ID_OFFSET = 284
_MAP_SIZE = 12


def read_arsc(data: bytes) -> Table:
    root = read_chunk(memoryview(data))
    if root.type != _TABLE:
        raise BadResource("It does not start as a resource table does.")
    table = Table([], [])
    strings = None
    try:
        for chunk in root.children():
            if chunk.type == STRING_POOL and strings is None:
                strings = StringPool(chunk)
            elif chunk.type == _PACKAGE:
                if strings is None:
                    raise BadResource("Its string pool is missing.")
                _Package(chunk, strings).read_into(table)
    except BadResource as error:
        table.faults.append(error.message)
    return table


class _Package:
    def __init__(self, chunk: Chunk, strings: StringPool) -> None:
        self._chunk, self._strings = chunk, strings
        self._id, types, _, keys = chunk.unpack("<I256xIII", 8)
        self._types, self._keys = (StringPool(read_chunk(chunk.data, at)) for at in (types, keys))
        self._first_type = 1
        if chunk.header_size > _TYPE_ID_OFFSET:
            self._first_type += chunk.unpack("<I", _TYPE_ID_OFFSET)[0]
        # Entries may share their items, so a small table can claim billions of them.
        self._items_left = len(chunk.data)

    def read_into(self, table: Table) -> None:
        for chunk in self._chunk.children():
            if chunk.type == _TYPE:
                check_cancelled()
                try:
                    self._read_type(chunk, table)
                except BadResource as error:
                    table.faults.append(error.message)

    def _read_type(self, chunk: Chunk, table: Table) -> None:
        type_id, flags, count, start, config_size = chunk.unpack("<BB2xIII", 8)
        kind = self._types.get(type_id - self._first_type) or f"type{type_id}"
        config = binary_config(bytes(chunk.data[_CONFIG_OFFSET : _CONFIG_OFFSET + min(config_size, 64)]))
        for index, offset in _offsets(chunk, flags, count):
            number = (self._id & 0xFF) << 24 | type_id << 16 | index & 0xFFFF
            try:
                key, value = self._entry(chunk, start + offset)
            except BadResource:
                table.faults.append(f"The entry of {number:#010x} is corrupt.")
            else:
                table.resources.append(Resource(number, kind, self._keys.get(key) or "", config, value))

    def _entry(self, chunk: Chunk, at: int) -> tuple[int, Value | Bag]:
        size, flags, key = chunk.unpack("<HHI", at)
        if flags & _COMPACT:
            # The key stands in place of the size, and the data in place of the key.
            return size, self._strings.value(flags >> 8, key)
        if not flags & _COMPLEX:
            return key, self._strings.value(*chunk.unpack("<3xBI", at + size))
        parent, count = chunk.unpack("<II", at + 8)
        end = at + size + count * _MAP_SIZE
        if end > len(chunk.data) or count > self._items_left:
            raise BadResource("An entry claims more items than there is room for.")
        self._items_left -= count
        items = (chunk.unpack("<I3xBI", item) for item in range(at + size, end, _MAP_SIZE))
        return key, Bag(
            [(name, self._strings.value(kind, data)) for name, kind, data in items],
            Value(Type.REFERENCE, parent) if parent else None,
        )


def _offsets(chunk: Chunk, flags: int, count: int) -> Iterator[tuple[int, int]]:
    """The index of each entry that has a value here, and its offset."""
    if flags & _SPARSE:
        pairs = chunk.unpack(f"<{2 * count}H", chunk.header_size)
        return ((index, 4 * offset) for index, offset in zip(pairs[::2], pairs[1::2], strict=True))
    layout, absent, scale = ("H", 0xFFFF, 4) if flags & _OFFSET16 else ("I", 0xFFFFFFFF, 1)
    offsets = chunk.unpack(f"<{count}{layout}", chunk.header_size)
    return ((index, scale * offset) for index, offset in enumerate(offsets) if offset != absent)
