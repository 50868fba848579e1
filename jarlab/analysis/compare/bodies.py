"""A method's code without what depends on the compiler, so that a recompiled method equals the original.

Left out: pool numbers, offsets, the numbering of locals, and debug data. Lambdas, accessors and `$values`
stand inside the code that uses them, since their names are counters and newer targets need no accessors.
"""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import Any

from jarlab.analysis.compare.build import Build
from jarlab.analysis.compare.concatenation import Step, folded
from jarlab.analysis.compare.liveness import unused_constants
from jarlab.analysis.compare.model import Member
from jarlab.formats import classfile
from jarlab.formats.access import STATIC
from jarlab.formats.classfile import ClassFile, Dynamic, Instruction, MemberRef, MethodHandle, Operands
from jarlab.formats.declarations import Primitive
from jarlab.formats.descriptors import is_method_descriptor, split_method
from jarlab.formats.mutf8 import shown
from jarlab.index.declaration import dotted

_DEEPEST = 16
_OBJECTS = ("toString()", "hashCode()", "getClass()", "equals(Ljava/lang/Object;)")
_NULL_CHECKS = [
    [("dup",), (verb, owner, name, descriptor), ("pop",)]
    for verb, owner, name, descriptor in (
        ("invoke", "java/lang/Object", "getClass", "()Ljava/lang/Class;"),
        ("invokestatic", "java/util/Objects", "requireNonNull", "(Ljava/lang/Object;)Ljava/lang/Object;"),
    )
]
_LAST_PARAMETER = re.compile(r"L[^;]+;\)V$")


class Bodies:
    def __init__(self, build: Build) -> None:
        self._build = build
        self._known: dict[Hashable, list[Step]] = {}

    def steps(self, member: Member, modern: bool, depth: int = 0) -> list[Step]:
        """`modern` says that one side is for Java 9 or later, and may join strings in another way."""
        key = member.symbol, modern
        if key not in self._known:
            holder, method = self._build.find(member.symbol.owner), member.details
            self._known[key] = [("itself", member.symbol.descriptor)]
            if holder and isinstance(holder.code, ClassFile) and isinstance(method, classfile.Method):
                steps = _Reader(self, holder.code, modern, depth).read(method)
                self._known[key] = folded(steps) if modern else steps
        return self._known[key]

    def helper(self, reference: MemberRef) -> Member | None:
        if not reference.name.startswith(("lambda$", "access$", "$values", "<init>")):
            return None
        if reference.name == "<init>" and "$" not in reference.descriptor:
            return None
        owner = dotted(reference.owner)
        holder = self._build.find(owner) if owner in self._build.files else None
        member = holder.declared((shown(reference.name), shown(reference.descriptor))) if holder else None
        return member if member and member.is_helper and member.is_well_typed else None


class _Reader:
    def __init__(self, bodies: Bodies, parsed: ClassFile, modern: bool, depth: int) -> None:
        self._bodies, self._parsed, self._modern, self._depth = bodies, parsed, modern, depth
        self._steps: list[Step] = []
        self._spare: int | None = None
        """Where an accessor that was just inlined copies its result, which the caller may discard."""
        self._constants: dict[int, Hashable] = {}

    def read(self, method: classfile.Method) -> list[Step]:
        body = method.body
        if body is None:
            return []
        instructions = list(body.instructions())
        unused = unused_constants(instructions, body.handlers)
        places = {target for one in instructions if one.operands for target in one.targets}
        places.update(place for handler in body.handlers for place in handler[:3])
        labels = {offset: number for number, offset in enumerate(sorted(places))}
        slots = {slot: slot for slot in range(_parameter_slots(method))}
        for instruction in instructions:
            if instruction.offset in labels:
                self._steps.append(("label", labels[instruction.offset]))
            name, slot = instruction.opcode.name, instruction.slot
            if instruction.offset in unused:
                continue
            if slot is not None:
                number = slots.setdefault(slot, len(slots))
                self._steps.append((name.partition("_")[0], number, *instruction.operands[1:]))
            elif targets := instruction.targets:
                cases = tuple((key, labels[to]) for key, to in instruction.cases if to != targets[0])
                verb = "switch" if name.endswith("switch") else name.removesuffix("_w")
                self._steps.append((verb, labels[targets[0]], cases))
            else:
                self._plain(instruction)
        return self._steps + [("catch", *map(labels.get, one[:3]), one.type) for one in body.handlers]

    def _plain(self, instruction: Instruction) -> None:
        steps, pool = self._steps, self._parsed.pool
        (_, name, form), operands = instruction.opcode, instruction.operands
        spare, self._spare = self._spare, None
        if name in ("pop", "pop2") and spare is not None and steps[-1][0] in ("putfield", "putstatic"):
            del steps[spare]
        elif form in (Operands.METHOD, Operands.INTERFACE_METHOD):
            self._call(name, pool.member(operands[0]))
        elif form is Operands.FIELD:
            field = pool.member(operands[0])
            # From 18 on, javac keeps the outer instance only where the class uses it.
            if (
                name == "putfield"
                and field.name.startswith("this$")
                and steps[-2:] == [("aload", 0), ("aload", 1)]
            ):
                del steps[-2:]
            else:
                steps.append((name, *field[:3]))
        elif form in (Operands.NEAR_CONSTANT, Operands.CONSTANT):
            steps.append(("ldc", self._constant(pool.constant(operands[0]))))
        elif form is Operands.CALL_SITE:
            steps.append((name, self._constant(pool.dynamic(operands[0]))))
        elif form in (Operands.CLASS, Operands.DIMENSIONS):
            steps.append((name, pool.class_name(operands[0]), *operands[1:]))
        else:
            steps.append((name, *operands))
            if name == "pop" and steps[-3:] in _NULL_CHECKS:
                del steps[-3:]
            elif name == "pop" and steps[-2:] == [("aload", 1), ("pop",)]:
                # From 25 on, javac checks the outer instance even where it does not keep it.
                del steps[-2:]

    def _call(self, verb: str, callee: MemberRef) -> None:
        helper = self._bodies.helper(callee) if self._depth < _DEEPEST else None
        if helper and callee.name == "<init>" and self._steps[-1:] == [("aconst_null",)]:
            # The way to a private constructor before nests: one more parameter, which is always null.
            self._steps[-1] = ("invokespecial", *callee[:2], _LAST_PARAMETER.sub(")V", callee.descriptor))
        elif helper and callee.name != "<init>":
            self._inline(helper)
        else:
            self._steps.append(self._reference(verb, callee))

    def _inline(self, helper: Member) -> None:
        inner = self._bodies.steps(helper, self._modern, self._depth + 1)
        count = len(split_method(helper.symbol.descriptor)[0])
        slots = [step[1] for step in inner[:count] if step[0][1:] == "load" and step[1:]]
        rest = inner[count:-1]
        if len(set(slots)) < count or slots != sorted(slots) or any(step[0] == "label" for step in rest):
            self._steps.append(("helper", tuple(inner)))
            return
        copies = [at for at, step in enumerate(rest) if step[0].startswith("dup")]
        self._spare = len(self._steps) + copies[-1] if copies else None
        self._steps += rest

    def _reference(self, verb: str, callee: MemberRef) -> Step:
        owner, name, descriptor, _ = callee
        # From 11 on, a private method is invoked as any other.
        is_private = verb == "invokespecial" and owner == self._parsed.name and name != "<init>"
        if verb not in ("invokevirtual", "invokeinterface") and not is_private:
            return verb, owner, name, descriptor
        # From 18 on, javac names the interface in a call to one of Object's methods.
        is_objects = f"{name}{descriptor}".startswith(_OBJECTS)
        return "invoke", "java/lang/Object" if is_objects else owner, name, descriptor

    def _constant(self, constant: Any, depth: int = 0) -> Hashable:
        if isinstance(constant, Primitive):
            # The text tells -0.0 from 0.0, and a NaN equals itself.
            return constant.type, repr(constant.value), constant.nan_bits
        if isinstance(constant, MethodHandle):
            helper = self._bodies.helper(constant.member) if self._depth < _DEEPEST else None
            if helper is None:
                return self._reference(*constant)
            return helper.symbol.descriptor, tuple(self._bodies.steps(helper, self._modern, self._depth + 1))
        if not isinstance(constant, Dynamic):
            return constant if isinstance(constant, str) else (type(constant).__name__, *constant)
        if constant.bootstrap not in self._constants and depth < _DEEPEST:
            self._constants[constant.bootstrap] = None
            method, arguments = self._parsed.bootstrap(constant)
            self._constants[constant.bootstrap] = tuple(
                self._constant(one, depth + 1) for one in (method, *arguments)
            )
        return constant.name, constant.descriptor, self._constants.get(constant.bootstrap)


def _parameter_slots(method: classfile.Method) -> int:
    types = split_method(method.descriptor)[0] if is_method_descriptor(method.descriptor) else []
    return len(types) + sum(one in ("J", "D") for one in types) + (not method.access & STATIC)
