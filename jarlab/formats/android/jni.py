"""The JNI functions that a library exports, and the names that a native method is looked up by."""

from __future__ import annotations

import io
import re
import struct

from jarlab.formats.android.model import BadResource
from jarlab.progress import check_cancelled
from jarlab.symbols import Symbol

ON_LOAD = "JNI_OnLoad"

_ESCAPES = {".": "_", "/": "_", "_": "_1", ";": "_2", "[": "_3"}
_SMALLEST_SYMBOL = 16


def jni_names(method: Symbol) -> tuple[str, str]:
    """The short name and the long one, in the order in which a runtime tries them."""
    short = f"Java_{_mangled(method.owner)}_{_mangled(method.name)}"
    return short, f"{short}__{_mangled(method.descriptor[1:].rpartition(')')[0])}"


def jni_exports(library: bytes) -> frozenset[str]:
    """`JNI_OnLoad` and the `Java_` functions, from the dynamic segment, which is what the linker reads."""
    if not library.startswith(b"\x7fELF"):
        raise BadResource("It is not an ELF file. It may be encrypted, or data under a library's name.")
    if b"Java_" not in library and ON_LOAD.encode() not in library:
        return frozenset()
    from elftools.common.exceptions import ELFError
    from elftools.construct import ConstructError
    from elftools.elf.dynamic import DynamicSegment
    from elftools.elf.elffile import ELFFile

    found = set()
    try:
        for segment in ELFFile(_without_sections(library)).iter_segments("PT_DYNAMIC"):
            assert isinstance(segment, DynamicSegment)
            for index in range(min(segment.num_symbols(), len(library) // _SMALLEST_SYMBOL)):
                check_cancelled()
                symbol = segment.get_symbol(index)
                is_exported = symbol["st_shndx"] != "SHN_UNDEF" and symbol["st_info"]["bind"] != "STB_LOCAL"
                if is_exported and (symbol.name == ON_LOAD or symbol.name.startswith("Java_")):
                    found.add(symbol.name)
    except (
        ELFError,
        ConstructError,
        struct.error,
        ArithmeticError,
        AssertionError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise BadResource(f"Its dynamic symbols cannot be read: {str(error)[:200]}.") from None
    return frozenset(found)


def _without_sections(library: bytes) -> io.BytesIO:
    """Packers garble the section headers, which pyelftools would trust, so e_shoff and its kin are zeroed."""
    stream = io.BytesIO(library)
    for offset, size in ((0x28, 8), (0x3C, 4)) if library[4:5] == b"\2" else ((0x20, 4), (0x30, 4)):
        stream.seek(offset)
        stream.write(bytes(size))
    return stream


def _mangled(name: str) -> str:
    def escape(match: re.Match[str]) -> str:
        units = match[0].encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
        return _ESCAPES.get(match[0]) or "".join(f"_0{unit}" for unit in units)

    return re.sub(r"[^A-Za-z0-9]", escape, name)
