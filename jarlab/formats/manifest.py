"""`META-INF/MANIFEST.MF`, as the JAR File Specification defines it."""

from __future__ import annotations

import codecs
from collections.abc import Iterator, Mapping

MANIFEST_NAME = "META-INF/MANIFEST.MF"


class Manifest(Mapping[str, str]):
    """The main section's attributes. Names are matched without regard to case."""

    def __init__(self, data: bytes = b"") -> None:
        lines: list[list[bytes]] = []
        for line in data.removeprefix(codecs.BOM_UTF8).splitlines():
            if not line:
                break
            if line.startswith(b" ") and lines:
                lines[-1].append(line[1:])
            else:
                lines.append([line])
        self._attributes = {}
        for parts in lines:
            # Lines wrap at 72 bytes, in mid-character too, so they are joined before decoding.
            name, colon, value = b"".join(parts).decode("utf-8", "replace").partition(":")
            if colon:
                self._attributes[name.lower()] = name, value.removeprefix(" ")

    def __getitem__(self, name: str) -> str:
        return self._attributes[name.lower()][1]

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._attributes.values())

    def __len__(self) -> int:
        return len(self._attributes)

    def __repr__(self) -> str:
        return f"Manifest({dict(self)!r})"
