"""The bodies that need no compiler: one that returns a constant, and one that returns the default."""

from __future__ import annotations

from typing import Any

from jarlab.editing.patching.constants import BOXES, STRING, Constant, Value, constant, natural_type
from jarlab.editing.patching.listing import OPCODES_BY_NAME, Listing
from jarlab.errors import InvalidParams
from jarlab.formats.access import STATIC
from jarlab.formats.classfile import Method
from jarlab.formats.descriptors import java_type, split_method
from jarlab.formats.slots import parameter_slots

_PREFIXES = {"V": "", "J": "l", "F": "f", "D": "d", "L": "a", "[": "a"}
_OBJECTS = ("Ljava/lang/Object;", "Ljava/io/Serializable;", "Ljava/lang/Comparable;")
_BOX_OF = {primitive: box for box, primitive in BOXES.items()}


def returning(name: str, descriptor: str, superclass: str | None, value: Value | None = None) -> Listing:
    """None gives 0, false or null. A constructor calls `super()`."""
    result = split_method(descriptor)[1]
    prefix = _PREFIXES.get(result[0], "i")
    steps = []
    if name == "<init>" and superclass:
        steps += [
            _step("local", "aload", 0),
            _step("method", "invokespecial", superclass, name, "()V", False),
        ]
    if value is not None:
        steps += _pushing(value, result)
    elif prefix:
        steps.append(_step("plain", "aconst_null" if prefix == "a" else f"{prefix}const_0"))
    return Listing([*steps, _step("plain", f"{prefix}return")])


def with_names_of(old: Method, listing: Listing) -> Listing:
    """The listing, with what the old code called `this` and the parameters."""
    static = bool(old.access & STATIC)
    slots = {*parameter_slots(old.descriptor, static=static), *([] if static else [0])}
    named = {one.slot: one for one in (old.body.local_variables if old.body else ()) if not one.start}
    variables: list[list[Any]] = [
        [0, "variable", 0, slot, one.name, one.descriptor, "start", "end"]
        for slot, one in named.items()
        if slot in slots
    ]
    return Listing([[0, "label", 0, "start"], *listing.steps, [0, "label", 0, "end"], *variables])


def returned(value: Value, descriptor: str) -> Value:
    """What `returning` makes of the value, such as "3" of 3 for a String."""
    wanted = _constant_type(value, split_method(descriptor)[1])
    wanted = BOXES.get(wanted, wanted)
    if wanted in ("F", "D"):
        return float(value)
    made: Value = constant(value, wanted)[1]
    return bool(made) if wanted == "Z" else chr(int(made)) if wanted == "C" else made


def _constant_type(value: Value, result: str) -> str:
    is_number = result == "Ljava/lang/Number;" and natural_type(value) in ("I", "J", "D")
    if result in _OBJECTS or is_number:
        return _BOX_OF.get(natural_type(value), STRING)
    return STRING if result == "Ljava/lang/CharSequence;" else result


def _pushing(value: Value, wanted: str) -> list[list[Any]]:
    if wanted == "V":
        raise InvalidParams("The method is void, so it cannot return a value.", "Give none.")
    wanted = _constant_type(value, wanted)
    if wanted in BOXES:
        boxing = _step("method", "invokestatic", wanted[1:-1], "valueOf", f"({BOXES[wanted]}){wanted}", False)
        return [_load(constant(value, BOXES[wanted])), boxing]
    if len(wanted) > 1 and wanted != STRING:
        raise InvalidParams(
            f"The only constant of type {java_type(wanted)} is null.", "Give no value, or write a body."
        )
    return [_load(constant(value, wanted))]


def _load(value: Constant) -> list[Any]:
    # Decompilers take only the short forms for booleans.
    if value[0] == "I" and 0 <= value[1] <= 5:
        return _step("plain", f"iconst_{value[1]}")
    return _step("constant", "ldc", value)


def _step(kind: str, opcode: str, *operands: Any) -> list[Any]:
    return [0, kind, OPCODES_BY_NAME[opcode].code, *operands]
