"""Keeping serializable lambdas readable after a rename.

`$deserializeLambda$` tells them apart by comparing names as strings, behind a switch on a hash code. Those
strings are shared with other code, so the method is written anew, as one plain test for each lambda.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from itertools import pairwise

from jarlab.formats.classfile.code import Body
from jarlab.formats.classfile.model import ClassFile
from jarlab.formats.classfile.opcodes import OPCODES, Operands
from jarlab.formats.classfile.pool import MethodHandle, MethodType, Tag
from jarlab.formats.classfile.remap.editor import Editor, counted, u2
from jarlab.formats.classfile.remap.names import Names
from jarlab.formats.descriptors import PRIMITIVES, split_method

_FORM = "java/lang/invoke/SerializedLambda"
_BOXES = {"I": "Integer", "C": "Character"}
_CODES = {opcode.name: bytes([opcode.code]) for opcode in OPCODES}
_SAME_FRAME_EXTENDED = b"\xfb"
_LONGEST_CODE = 0xFFFF


def follow_serializable_lambdas(original: bytes, remapped: bytes, position: int, names: Names) -> bytes:
    """`position` is that of the method among its class's."""
    before, after = ClassFile(original), ClassFile(remapped)
    body, code = before.methods[position].body, after.methods[position].attribute("Code")
    if body is None or code is None:
        return remapped
    sites = dict(_call_sites(before, body))
    old = [_answers(before, site, owner) for site, owner in sites.items()]
    new = [_answers(after, site, owner and names.classes[owner]) for site, owner in sites.items()]
    if old == new:
        return remapped
    editor = Editor(after.pool)
    captured = [split_method(after.pool.dynamic(site).descriptor)[0] for site in sites]
    tests = [_test(editor, *lambda_) for lambda_ in zip(sites, new, captured, strict=True)]
    instructions = b"".join(tests) + _refusal(editor)
    frames = [_SAME_FRAME_EXTENDED + u2(len(test) - (at > 0)) for at, test in enumerate(tests)]
    head = struct.pack(">HHI", 3 + 2 * max(map(len, captured)), 1, len(instructions))
    stack_map = editor.attribute("StackMapTable", counted(frames))
    if len(instructions) > _LONGEST_CODE:
        raise editor.too_large(f"needs over {_LONGEST_CODE:,} bytes of code for its serializable lambdas")
    editor.replace_content(code, head + instructions + counted([]) + counted([stack_map]))
    return editor.finish()


def _call_sites(class_file: ClassFile, body: Body) -> Iterator[tuple[int, str]]:
    """Each lambda that the method makes, with the implementing class that it tests for."""
    pool, owner = class_file.pool, ""
    for previous, instruction in pairwise(body.instructions()):
        form = instruction.opcode.operands
        if (
            form in (Operands.CONSTANT, Operands.NEAR_CONSTANT)
            and previous.opcode.operands is Operands.METHOD
        ):
            if pool.member(previous.operands[0]).name == "getImplClass":
                owner = str(pool.constant(instruction.operands[0]))
        elif form is Operands.CALL_SITE:
            bootstrap = class_file.bootstrap(pool.dynamic(instruction.operands[0]))
            if [type(argument) for argument in bootstrap.arguments[:2]] == [MethodType, MethodHandle]:
                yield instruction.operands[0], owner


def _answers(class_file: ClassFile, site: int, owner: str) -> dict[str, str]:
    """What each getter of the serialized form gives for this lambda."""
    call = class_file.pool.dynamic(site)
    interface_type, implementation = class_file.bootstrap(call).arguments[:2]
    assert isinstance(interface_type, MethodType) and isinstance(implementation, MethodHandle)
    return {
        "getImplMethodName": implementation.member.name,
        "getImplMethodSignature": implementation.member.descriptor,
        "getImplClass": owner or implementation.member.owner,
        "getFunctionalInterfaceClass": split_method(call.descriptor)[1][1:-1],
        "getFunctionalInterfaceMethodName": call.name,
        "getFunctionalInterfaceMethodSignature": interface_type.descriptor,
    }


def _test(editor: Editor, site: int, answers: dict[str, str], captured: list[str]) -> bytes:
    """Code that returns the lambda if the answers fit, and else goes on after itself."""
    code = b"".join(_captured(editor, at, descriptor) for at, descriptor in enumerate(captured))
    code += _CODES["invokedynamic"] + u2(site, 0) + _CODES["areturn"]
    for getter, answer in reversed(answers.items()):
        code = b"".join(
            (
                _CODES["aload_0"] + _call(editor, _FORM, getter, "()Ljava/lang/String;"),
                _CODES["ldc_w"] + u2(editor.string(answer)),
                _call(editor, "java/lang/Object", "equals", "(Ljava/lang/Object;)Z"),
                _CODES["ifeq"] + u2(3 + len(code)) + code,
            )
        )
    return code


def _captured(editor: Editor, position: int, descriptor: str) -> bytes:
    code = _CODES["aload_0"] + _CODES["sipush"] + u2(position)
    code += _call(editor, _FORM, "getCapturedArg", "(I)Ljava/lang/Object;") + _CODES["checkcast"]
    if word := PRIMITIVES.get(descriptor):
        box = "java/lang/" + _BOXES.get(descriptor, word.title())
        return code + u2(editor.class_(box)) + _call(editor, box, f"{word}Value", f"(){descriptor}")
    return code + u2(editor.class_(descriptor[1:-1] if descriptor.startswith("L") else descriptor))


def _refusal(editor: Editor) -> bytes:
    error = "java/lang/IllegalArgumentException"
    return b"".join(
        (
            _CODES["new"] + u2(editor.class_(error)) + _CODES["dup"],
            _CODES["ldc_w"] + u2(editor.string("Invalid lambda deserialization")),
            _call(editor, error, "<init>", "(Ljava/lang/String;)V", "invokespecial") + _CODES["athrow"],
        )
    )


def _call(editor: Editor, owner: str, name: str, descriptor: str, opcode: str = "invokevirtual") -> bytes:
    method = editor.constant(Tag.METHODREF, editor.class_(owner), editor.name_and_type(name, descriptor))
    return _CODES[opcode] + u2(method)
