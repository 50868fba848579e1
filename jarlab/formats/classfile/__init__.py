"""One class file, read on demand (JVMS chapter 4). Class names here are internal ones, with slashes."""

from jarlab.formats.classfile.attributes import Attribute, InnerClass
from jarlab.formats.classfile.code import Body, Handler, Instruction, LocalVariable
from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.model import ClassFile, Field, Method, java_release
from jarlab.formats.classfile.opcodes import OPCODES, Opcode, Operands
from jarlab.formats.classfile.pool import (
    Bootstrap,
    ClassRef,
    Constant,
    ConstantPool,
    Dynamic,
    MemberRef,
    MethodHandle,
    MethodType,
    Tag,
)

__all__ = [
    "OPCODES",
    "Attribute",
    "Body",
    "Bootstrap",
    "ClassFile",
    "ClassRef",
    "Constant",
    "ConstantPool",
    "Cursor",
    "Dynamic",
    "Field",
    "Handler",
    "InnerClass",
    "Instruction",
    "LocalVariable",
    "MemberRef",
    "Method",
    "MethodHandle",
    "MethodType",
    "Opcode",
    "Operands",
    "Tag",
    "java_release",
]
