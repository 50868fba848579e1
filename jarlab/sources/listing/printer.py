"""The bytecode listing of a class file, or of some of its members."""

from __future__ import annotations

from collections.abc import Mapping

from jarlab.code import Code
from jarlab.errors import BadClass
from jarlab.formats import access
from jarlab.formats.classfile import ClassFile, Field, Method, java_release
from jarlab.progress import check_cancelled
from jarlab.sources.java_literals import quoted, visible
from jarlab.sources.listing.instructions import write_body
from jarlab.sources.listing.operands import OperandWriter

ORIGIN = "bytecode"
_CLASS_KINDS = {
    "interface": access.INTERFACE,
    "annotation": access.ANNOTATION,
    "enum": access.ENUM,
    "module": access.MODULE,
}


def list_class(parsed: ClassFile, comments: Mapping[str, str] | None = None) -> Code:
    """A method whose code is malformed is reported, and the others are still listed."""
    out = OperandWriter(parsed, comments)
    _header(out, parsed)
    for field in out.separated(parsed.fields, "", before="\n"):
        _field(out, field)
    for method in parsed.methods:
        check_cancelled()
        out.write("\n")
        # A writer of its own, so that a failure leaves no half of a method behind.
        block = OperandWriter(parsed, comments)
        try:
            _method(block, method)
        except BadClass as error:
            out.problems.append(error.message)
            _open_method(out, method)
            out.write("  // The code is malformed: see the end of this listing.\n.end method\n")
        else:
            out.append(block.finish(ORIGIN))
    out.problems += parsed.problems
    return out.finish(ORIGIN)


def list_member(parsed: ClassFile, member: Field | Method, comments: Mapping[str, str] | None = None) -> Code:
    out = OperandWriter(parsed, comments)
    if isinstance(member, Field):
        _field(out, member)
    else:
        _method(out, member)
    return out.finish(ORIGIN)


def _header(out: OperandWriter, parsed: ClassFile) -> None:
    out.comment_on(parsed.name.replace("/", "."))
    kinds = [word for word, bit in _CLASS_KINDS.items() if parsed.access & bit]
    _directive(out, ".class", access.words(parsed.access, "class"), *kinds)
    out.class_name(parsed.name, declaration=True)
    release = java_release(parsed.major_version)
    out.write(f"\n.version {parsed.major_version} {parsed.minor_version}  // Java {release}\n")
    _class_lines(out, ".super ", (parsed.superclass,) if parsed.superclass else ())
    _class_lines(out, ".implements ", parsed.interfaces)
    if parsed.source_file is not None:
        out.write(f".source {quoted(parsed.source_file)}\n")


def _field(out: OperandWriter, field: Field) -> None:
    out.comment_on(out.member_id(out.parsed.name, field.name, field.descriptor))
    _directive(out, ".field", access.words(field.access, "field"))
    out.declare(field.name, field.descriptor)
    if field.value is not None:
        out.write(" = ")
        out.constant(field.value, "")
    out.write("\n")


def _method(out: OperandWriter, method: Method) -> None:
    _open_method(out, method)
    try:
        if method.body:
            _class_lines(out, "  .throws ", method.throws)
            write_body(out, method.body)
    except BadClass as error:
        symbol = visible(out.member_id(out.parsed.name, method.name, method.descriptor))
        raise BadClass(f"Cannot list {symbol}: {error.message}") from None
    out.write(".end method\n")


def _open_method(out: OperandWriter, method: Method) -> None:
    out.comment_on(out.member_id(out.parsed.name, method.name, method.descriptor))
    _directive(out, ".method", access.words(method.access, "method"))
    out.declare(method.name, method.descriptor)
    out.write("\n")


def _directive(out: OperandWriter, *words: str) -> None:
    out.write(" ".join(filter(None, words)) + " ")


def _class_lines(out: OperandWriter, directive: str, names: tuple[str, ...]) -> None:
    for name in names:
        out.write(directive)
        out.class_name(name)
        out.write("\n")
