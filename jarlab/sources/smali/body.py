"""A method's code: registers, instructions, labels named for their offsets, payloads and handlers."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from jarlab.errors import BadClass
from jarlab.formats.dex import ArrayPayload, Body, Instruction, SwitchPayload, Try
from jarlab.formats.dex.opcodes import Reference
from jarlab.formats.dex.values import call_site
from jarlab.sources.smali.writer import SmaliWriter, literal, string

_PAYLOAD_LABELS = {
    "fill-array-data": "array",
    "packed-switch": "pswitch_data",
    "sparse-switch": "sswitch_data",
}
_ELEMENT_SUFFIXES = {1: "t", 2: "s"}


def write_body(out: SmaliWriter, body: Body) -> None:
    out.write(f"    .registers {body.registers}\n")
    _Printer(out, body).print()


class _Printer:
    def __init__(self, out: SmaliWriter, body: Body) -> None:
        self.out, self.size = out, body.size
        self.first_parameter = body.registers - body.ins
        self.items = {item.offset: item for item in body.instructions()}
        self.labels: dict[int, set[str]] = defaultdict(set)
        self.switches: dict[int, list[int]] = defaultdict(list)
        """By a payload's offset, the switches that use it."""
        self.targets: dict[int, str] = {}
        """By an instruction's offset, the label that it names."""
        self.endings: dict[int, list[Try]] = defaultdict(list)
        """By an instruction's offset, the tries that end with it."""
        offsets = list(self.items)
        for block in body.tries:
            self._note_try(block, offsets)
        self._cases_left = 4 * body.size + (1 << 16)
        for item in self.items.values():
            if isinstance(item, Instruction) and item.opcode.format[2] == "t":
                self._note_branch(item)

    def print(self) -> None:
        out = self.out
        for offset, item in self.items.items():
            for label in sorted(self.labels.get(offset, ())):
                out.write(f"    {label}\n")
            try:
                if isinstance(item, Instruction):
                    self._instruction(item)
                elif isinstance(item, ArrayPayload):
                    self._array(item)
                else:
                    self._switch(item)
            except BadClass as error:
                raise BadClass(f"At code unit {offset}: {error.message}") from None
            if offset in self.endings:
                self._handlers(self.endings[offset])

    def _label(self, kind: str, target: int, source: int) -> str:
        if target not in self.items:
            raise BadClass(f"At code unit {source}: It leads to {target}, where no instruction starts.")
        label = f":{kind}_{target:x}"
        self.labels[target].add(label)
        return label

    def _note_try(self, block: Try, offsets: list[int]) -> None:
        if not block.start < block.end <= self.size:
            raise BadClass(
                f"At code unit {block.start}: A try ends at {block.end}, and the code at {self.size}."
            )
        self._label("try_start", block.start, block.start)
        # A try may end within the last instruction that it covers.
        last = bisect_left(offsets, block.end)
        end = offsets[last] if last < len(offsets) else self.size
        self.endings[offsets[last - 1]].append(block._replace(end=end))

        for caught, target in block.handlers:
            self._label("catch" if caught else "catchall", target, block.start)

    def _note_branch(self, branch: Instruction) -> None:
        name, source, (target,) = branch.opcode.name, branch.offset, branch.operands
        kind = _PAYLOAD_LABELS.get(name) or ("goto" if name.startswith("goto") else "cond")
        self.targets[source] = self._label(kind, target, source)
        if name not in _PAYLOAD_LABELS:
            return
        payload = self.items[target]
        if kind == "array" and isinstance(payload, ArrayPayload):
            return
        if kind == "array" or not isinstance(payload, SwitchPayload) or payload.packed != (name[0] == "p"):
            raise BadClass(f"At code unit {source}: {name} leads to {target}, where its payload is not.")
        self._cases_left -= len(payload.distances)
        if self._cases_left < 0:
            raise BadClass(f"At code unit {source}: Too many switches share the payload at {target}.")
        # Cases count from their switch, so smali needs a copy of the payload for each that shares it.
        if self.switches[target]:
            self.targets[source] += f"_{source:x}"
        self.switches[target].append(source)
        for distance in payload.distances:
            self._label(f"{name[0]}switch", source + distance, source)

    def _instruction(self, instruction: Instruction) -> None:
        out, (offset, opcode, registers, operands) = self.out, instruction
        if isinstance(registers, range):
            words = [self._range(registers)]
        else:
            words = [self._register(register) for register in registers]
            if opcode.format[1] == "5":
                words = [f"{{{', '.join(words)}}}"]
        if offset in self.targets:
            words.append(self.targets[offset])
        elif operands and not opcode.reference:
            words.append(literal(operands[0]))
        out.write(f"    {opcode.name} {', '.join(words)}".rstrip())
        if opcode.reference:
            for kind, index in zip((opcode.reference, Reference.PROTO), operands, strict=False):
                out.write(", ")
                self._reference(kind, index)
        out.write("\n")

    def _reference(self, kind: Reference, index: int) -> None:
        out, dex = self.out, self.out.dex
        match kind:
            case Reference.METHOD:
                out.member(dex.member("method", index))
            case Reference.FIELD:
                out.member(dex.member("field", index))
            case Reference.STRING:
                out.write(string(dex.string(index)))
            case Reference.TYPE:
                out.type(dex.type(index))
            case Reference.PROTO:
                out.type(dex.proto(index))
            case Reference.CALL_SITE:
                out.call_site(call_site(dex, index))
            case Reference.METHOD_HANDLE:
                out.value(dex.method_handle(index))

    def _register(self, number: int) -> str:
        return f"p{number - self.first_parameter}" if 0 <= self.first_parameter <= number else f"v{number}"

    def _range(self, registers: Sequence[int]) -> str:
        if not registers:
            return "{}"
        first, last = registers[0], registers[-1]
        if first < self.first_parameter:
            return f"{{v{first} .. v{last}}}"
        return f"{{{self._register(first)} .. {self._register(last)}}}"

    def _array(self, payload: ArrayPayload) -> None:
        suffix = _ELEMENT_SUFFIXES.get(payload.width, "")
        self.out.write(f"    .array-data {payload.width}\n")
        for element in payload.elements:
            self.out.write(f"        {literal(element)}{suffix}\n")
        self.out.write("    .end array-data\n")

    def _switch(self, payload: SwitchPayload) -> None:
        out, packed = self.out, payload.packed
        name = "packed-switch" if packed else "sparse-switch"
        if payload.offset not in self.switches:
            out.write(f"    # A {name} payload that nothing uses.\n")
        for copy, source in enumerate(self.switches.get(payload.offset, ())):
            if copy:
                out.write(f"    {self.targets[source]}\n")
            first = f" {literal(payload.keys.start)}" if isinstance(payload.keys, range) else ""
            out.write(f"    .{name}{first}\n")
            for key, distance in zip(payload.keys, payload.distances, strict=True):
                case = ":pswitch" if packed else f"{literal(key)} -> :sswitch"
                out.write(f"        {case}_{source + distance:x}\n")
            out.write(f"    .end {name}\n")

    def _handlers(self, blocks: list[Try]) -> None:
        out = self.out
        out.write(f"    :try_end_{blocks[0].end:x}\n")
        for start, end, handlers in blocks:
            for caught, target in handlers:
                kind = "catch" if caught else "catchall"
                out.write(f"    .{kind} ")
                if caught:
                    out.type(caught)
                    out.write(" ")
                out.write(f"{{:try_start_{start:x} .. :try_end_{end:x}}} :{kind}_{target:x}\n")
