"""Saying in a few words what binary data is."""

from __future__ import annotations

import math
import struct
from collections import Counter

_FORMATS = {
    b"\x89PNG": "a PNG image",
    b"GIF8": "a GIF image",
    b"\xff\xd8\xff": "a JPEG image",
    b"\0\0\1\0": "a Windows icon",
    b"%PDF": "a PDF document",
    b"PK\3\4": "a zip archive",
    b"JM\1\0": "a jmod archive",
    b"\x1f\x8b": "gzip data",
    b"BZh": "bzip2 data",
    b"\xfd7zXZ": "xz data",
    b"\x28\xb5\x2f\xfd": "Zstandard data",
    b"\x7fELF": "native code (ELF)",
    b"MZ": "native code for Windows",
    b"\xcf\xfa\xed\xfe": "native code for macOS",
    b"\0asm": "a WebAssembly module",
    b"dex\n": "a DEX file",
    b"\3\0\x08\0": "Android binary XML",
    b"\2\0\x0c\0": "an Android resource table",
    b"\xac\xed\0\5": "a serialized Java object",
    b"\xfe\xed\xfe\xed": "a Java key store (JKS)",
    b"\xce\xce\xce\xce": "a Java key store (JCEKS)",
    b"\x30\x82": "ASN.1 data, such as a certificate, a key or a signature",
    b"SQLite format 3": "an SQLite database",
    b"\0\1\0\0\0": "a TrueType font",
    b"OTTO": "an OpenType font",
    b"wOF": "a web font",
    b"OggS": "Ogg media",
    b"ID3": "MP3 audio",
}
_RIFF_FORMATS = {b"WEBP": "a WebP image", b"WAVE": "WAV audio"}
_ELF_MACHINES = {3: "x86", 40: "ARM", 62: "x86-64", 183: "ARM64", 243: "RISC-V"}


def describe(data: bytes) -> str:
    if data.startswith(b"\xca\xfe\xba\xbe"):
        # A universal binary has a small count where a class file has its major version.
        return "a class file" if int.from_bytes(data[6:8]) >= 45 else "native code for macOS"
    if data.startswith(b"RIFF") and data[8:12] in _RIFF_FORMATS:
        return _RIFF_FORMATS[data[8:12]]
    for magic, name in _FORMATS.items():
        if data.startswith(magic):
            return name + _detail(data)
    # Random bytes come to 7.8 bits each over a kilobyte; code and tables stay under 7.
    if len(data) >= 1024 and _entropy(data[: 1 << 16]) > 7.6:
        return "data of an unknown format, probably compressed or encrypted"
    return "data of an unknown format"


def size_in_words(size: int) -> str:
    for unit, factor in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= factor:
            return f"{size / factor:.1f} {unit}"
    return f"{size} B"


def _detail(data: bytes) -> str:
    if data.startswith(b"\x89PNG") and len(data) >= 24:
        return " of {}x{} pixels".format(*struct.unpack_from(">2I", data, 16))
    if data.startswith(b"GIF8") and len(data) >= 10:
        return " of {}x{} pixels".format(*struct.unpack_from("<2H", data, 6))
    if data.startswith(b"\x7fELF") and (machine := _ELF_MACHINES.get(int.from_bytes(data[18:20], "little"))):
        return f" for {machine}"
    return ""


def _entropy(data: bytes) -> float:
    return -sum(count / len(data) * math.log2(count / len(data)) for count in Counter(data).values())
