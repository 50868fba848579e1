"""Instructions read back from a listing and from `javap -c -p`, in one form so that they can be compared."""

import json
import re
import struct

_INSTRUCTION = re.compile(r" +(\d+): ((?:wide )?[a-z][a-z_0-9]*) *(.*)")
_MEMBER = re.compile(r"(interface )?(.+)\.([^.(:]+):?([^.:]+)")
_JAVAP_CASE = re.compile(r" +(-?\d+|default): (\d+)")
_JAVAP_HANDLER = re.compile(r" +(\d+) +(\d+) +(\d+) +(?:any|Class (.+))")
_JAVAP_KINDS = {"Field": False, "Method": False, "InterfaceMethod": True}


def from_listing(text):
    rows = []
    for line in text.split("\n"):
        if found := _INSTRUCTION.fullmatch(line):
            offset, opcode, operand = found.groups()
            rows.append([int(offset), opcode, *_listed_operands(opcode, operand)])
        elif found := re.fullmatch(r" +(?:case (-?\d+)|default): L(\d+)", line):
            rows[-1].append((found[1] or "default", found[2]))
        elif found := re.fullmatch(r"  \.catch(?:all| (\S+)) from L(\d+) to L(\d+) using L(\d+)", line):
            rows.append(["catch", *found.groups()[1:], found[1]])
    return rows


def from_javap(text, class_name):
    rows = []
    for line in text.split("\n"):
        if found := _INSTRUCTION.fullmatch(line):
            offset, opcode, operand = found.groups()
            if re.fullmatch(r"(.load|.store|iinc|ret)_w", opcode):
                opcode = f"wide {opcode[:-2]}"
            rows.append([int(offset), opcode, *_javap_operands(opcode, operand, class_name)])
        elif found := _JAVAP_CASE.fullmatch(line):
            rows[-1].append(found.groups())
        elif found := _JAVAP_HANDLER.fullmatch(line):
            rows.append(["catch", *found.groups()[:3], found[4] and found[4].replace("/", ".")])
    return rows


def _listed_operands(opcode, operand):
    if operand.startswith('"'):
        return [_comparable(operand[1:-1])]
    operand = operand.partition("// ")[0].removesuffix("{").strip()
    if opcode == "invokedynamic" or operand.startswith("dynamic "):
        return [operand.removeprefix("dynamic ").replace(":", "")]
    if opcode.startswith(("invoke", "get", "put")):
        interface, *member = _MEMBER.fullmatch(operand).groups()
        return [bool(interface) or opcode == "invokeinterface", *member]
    if opcode.startswith("ldc"):
        return [operand] if operand.startswith("class ") else [_number(operand)]
    return (operand.removeprefix("L") if opcode.startswith(("if", "goto", "jsr")) else operand).split()


def _javap_operands(opcode, operand, class_name):
    if opcode.endswith("switch"):
        return []
    numbers, _, comment = operand.partition("// ")
    if not comment:
        return numbers.replace(",", " ").split()
    kind, _, value = comment.partition(" ")
    if kind == "String":
        return [_comparable(value)]
    value = value.replace('"', "")
    if kind in _JAVAP_KINDS:
        member, _, descriptor = value.partition(":")
        owner, _, name = member.rpartition(".")
        return [_JAVAP_KINDS[kind], owner.replace("/", ".") or class_name, name, descriptor]
    if kind.endswith("Dynamic"):
        return ["".join(value.split(":")[1:])]
    if kind == "class":
        name = value.replace("/", ".")
        return [f"class {name}"] if opcode.startswith("ldc") else [name, *numbers.split()[1:]]
    return [_number(value)]


def _number(text):
    if text[-1] in "fd":
        return struct.pack(">" + text[-1], float(text[:-1]))
    return text.upper()


def _comparable(escaped):
    """javap trims the spaces that end a string, and prints a lone surrogate as a question mark."""
    as_json = re.sub(r"\\(.)", lambda escape: "'" if escape[1] == "'" else escape[0], escaped)
    return json.loads(f'"{as_json}"', strict=False).encode("utf-8", "replace").rstrip(b" ")
