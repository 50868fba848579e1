"""One DEX, read on demand ("Dalvik executable format"). Classes are named by their descriptors."""

from jarlab.formats.dex.code import ArrayPayload, Body, Instruction, SwitchPayload, Try
from jarlab.formats.dex.ids import DexFile, MemberRef, MethodHandle, Names
from jarlab.formats.dex.model import ClassDef, Member

__all__ = [
    "ArrayPayload",
    "Body",
    "ClassDef",
    "DexFile",
    "Instruction",
    "Member",
    "MemberRef",
    "MethodHandle",
    "Names",
    "SwitchPayload",
    "Try",
]
