"""Telling from its content what a file is, and saying so when it is nothing that can be opened."""

from __future__ import annotations

from jarlab.errors import BadArchive
from jarlab.formats.containers.base import Container
from jarlab.formats.containers.blob import Blob
from jarlab.formats.containers.files import SingleFile
from jarlab.formats.containers.zip import Zip
from jarlab.formats.containers.zipdirectory import LOCAL_SIGNATURE, locate
from jarlab.formats.dexheader import DEX_MAGIC, header_offsets, refuse_optimized

CLASS_MAGIC = b"\xca\xfe\xba\xbe"
JMOD_MAGIC = b"JM\1\0"

CODE_SUFFIXES = (".jar", ".war", ".ear", ".aar", ".jmod", ".apk")
"""Content decides what a file is, but a search through a folder or an archive goes by these."""
ARCHIVE_SUFFIXES = (*CODE_SUFFIXES, ".rar", ".zip")
"""Of the archives that another may hold."""

_DOWNLOAD_AGAIN = "Copy or download it again."
_UNPACK = "Unpack it, and open what is inside."
_WHAT_OPENS = "Give a jar, an APK or another zip, a class or DEX file, or a directory of classes."

_OTHER_FORMATS = {
    b"version https://git-lfs": ("a Git LFS pointer", "Run `git lfs pull` to get the file itself."),
    b"\x1f\x8b": ("gzip data", _UNPACK),
    b"\xfd7zXZ": ("xz data", _UNPACK),
    b"7z\xbc\xaf": ("a 7-Zip archive", _UNPACK),
    b"Rar!": ("a RAR archive", _UNPACK),
    b"\xca\xfe\xd0\x0d": ("a Pack200 file", "Turn it into a jar with unpack200, from JDK 13 or older."),
    b"\xda\xda\xfe\xca": ("a JDK image", "Unpack it with `jimage extract`."),
    b"\x7fELF": ("a native (ELF) program", _WHAT_OPENS),
    b"MZ": ("a Windows program", _WHAT_OPENS),
    CLASS_MAGIC: ("a native (Mach-O) program, or a class file that is cut off", _WHAT_OPENS),
    b"%PDF": ("a PDF document", _WHAT_OPENS),
    b"\x89PNG": ("a PNG image", _WHAT_OPENS),
}


class SingleDex(SingleFile):
    """A DEX file by itself."""


def open_container(blob: Blob, label: str, name: str) -> Container:
    """`name` is the file's own, and names the entry where the file is a single class or DEX."""
    head = blob.read(0, 1024)
    if is_class_file(head):
        return SingleFile(blob, label, name)
    if head.startswith(DEX_MAGIC):
        single = SingleDex(blob, label, name)
        header_offsets(single.read(0), label)
        return single
    extent = locate(blob)
    if extent is None:
        refuse_optimized(blob.read(0, 4096), label)
        what, suggestion = _describe(head, blob)
        raise BadArchive(f"{label} is {what}.", suggestion)
    return Zip(blob, extent, label)


def is_class_file(head: bytes) -> bool:
    # A universal Mach-O binary has the same magic, then a small count where the major version would be.
    return head.startswith(CLASS_MAGIC) and int.from_bytes(head[6:8]) >= 45


def _describe(head: bytes, blob: Blob) -> tuple[str, str]:
    if not head:
        return "empty (0 bytes)", _DOWNLOAD_AGAIN
    launched = head.startswith(b"#!") and LOCAL_SIGNATURE in blob.read(0, 1 << 16)
    if launched or head.startswith((b"PK", JMOD_MAGIC)):
        return f"a truncated zip, cut off after {blob.size:,} bytes", _DOWNLOAD_AGAIN
    for magic, (what, suggestion) in _OTHER_FORMATS.items():
        if head.startswith(magic):
            return f"{what}, not an archive of classes", suggestion
    if head[257:262] == b"ustar":
        return "a tar file, not an archive of classes", _UNPACK
    text = head.decode("utf-16" if head[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace").strip()
    if any(tag in text.lower() for tag in ("<!doctype html", "<html", "<head>", "<body")):
        return "an HTML page, not an archive", "A download probably saved an error or login page."
    if text and "\0" not in text and text.count("\ufffd") < len(text) / 8:
        return f"text that starts {text.splitlines()[0][:60]!r}, not an archive", _WHAT_OPENS
    return f"binary data that starts {head[:8].hex(' ')}, not an archive", _WHAT_OPENS
