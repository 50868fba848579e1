"""One method through DAD.

androguard would parse a whole DEX first, which takes seconds. The classes here answer its questions from
jarlab's own reader, so it reads one method's code, and sees the current names.
"""

from __future__ import annotations

import io
import sys
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from jarlab.formats import access, descriptors
from jarlab.formats.dex import ClassDef, DexFile, Instruction, Member, MemberRef
from jarlab.formats.dex.opcodes import OPCODES
from jarlab.sources.code_writer import comment_lines

_limit = sys.getrecursionlimit()

from androguard.core import dex as andro  # noqa: E402
from androguard.core.analysis.analysis import MethodAnalysis  # noqa: E402
from androguard.decompiler.decompile import DvMethod  # noqa: E402
from loguru import logger  # noqa: E402

# Importing the decompiler sets the limit to 5,000, which may be less than the user asked for.
sys.setrecursionlimit(max(_limit, sys.getrecursionlimit()))
logger.disable("androguard")

# DAD passes over what came with DEX 038 as if it were a nop.
_UNKNOWN = {opcode for code, opcode in OPCODES.items() if code >= 0xFA}


class MethodText(NamedTuple):
    parameters: list[str]
    lines: list[str]
    """Of the body, without its braces."""


def method_text(cls: ClassDef, member: Member, names: Sequence[str | None]) -> MethodText | None:
    """None where DAD gives up. `names` are those of the parameters, as far as they are known."""
    try:
        body = cls.body(member)
        used = {
            item.opcode for item in (body.instructions() if body else ()) if isinstance(item, Instruction)
        }
        if used & _UNKNOWN:
            return None
        pool = _Pool(cls.dex)
        method = DvMethod(MethodAnalysis(pool, _Method(pool, member)))
        method.process()
        text: str = method.get_source()
    except Exception:  # Any exception means that DAD has met code which it cannot handle.
        return None
    lines = textwrap.dedent(text.partition("\n    {\n")[2].removesuffix("    }\n")).split("\n")[:-1]
    registers = method.lparams[0 if member.access & access.STATIC else 1 :]
    if any(opcode.name == "monitor-enter" for opcode in used):
        lines.insert(0, "// androguard leaves out the locking that this method does.")
    known = [f"p{register} is {name}" for register, name in zip(registers, names, strict=True) if name]
    if known:
        lines[:0] = comment_lines(", ".join(known))
    return MethodText([f"p{register}" for register in registers], lines)


class _Reference:
    """In place of a `MethodIdItem`."""

    def __init__(self, reference: MemberRef) -> None:
        self._reference = reference

    def get_class_name(self) -> str:
        return self._reference.owner

    def get_name(self) -> str:
        return self._reference.name

    def get_proto(self) -> tuple[str, str]:
        parameters, result = descriptors.split_method(self._reference.descriptor)
        return f"({' '.join(parameters)})", result

    def get_descriptor(self) -> str:
        return "".join(self.get_proto())

    def get_triple(self) -> tuple[str, str, str]:
        return self._reference.owner[1:-1], self._reference.name, self._reference.descriptor


class _Pool:
    """In place of a `ClassManager`, and of a `DEX`."""

    def __init__(self, dex: DexFile) -> None:
        self.dex = dex
        self.packer = andro.DalvikPacker(0x12345678)
        self.get_string = dex.string
        self.get_type = self.get_cm_type = dex.type

    def get_odex_format(self) -> bool:
        return False

    def get_method_ref(self, index: int) -> _Reference:
        return _Reference(self.dex.member("method", index))

    def get_field(self, index: int) -> tuple[str, str, str]:
        owner, name, descriptor = self.dex.member("field", index)
        return owner, descriptor, name


class _Method(_Reference):
    """In place of an `EncodedMethod`."""

    get_instructions = andro.EncodedMethod.get_instructions
    get_instructions_idx = andro.EncodedMethod.get_instructions_idx

    def __init__(self, pool: _Pool, member: Member) -> None:
        super().__init__(member.reference)
        self._member = member
        stream = io.BytesIO(pool.dex.data)
        stream.seek(member.code_offset)
        self._code = andro.DalvikCode(stream, pool)

    def get_access_flags(self) -> int:
        return self._member.access

    def get_code(self) -> object:
        return self._code

    def get_code_off(self) -> int:
        return self._member.code_offset
