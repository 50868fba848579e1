"""Inputs for the tests that read DEX: a small shop, and a class with every opcode."""

import functools
import re
import struct
from pathlib import Path

import jarlab
from jarlab.formats.dex.opcodes import OPCODES, Reference
from tests.support.dex import assemble
from tests.support.programs import make_jar

SHOP = {path.stem: path.read_text("utf-8") for path in sorted(Path(__file__).parents[1].glob("smali/shop/*"))}

_BOOTSTRAP = (
    "LAll;->link(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)"
    "Ljava/lang/invoke/CallSite;"
)
_REFERENCES = {
    Reference.STRING: r'"\u0000 \u00e9\ud83d\ude00 \ud800 \"\'\\ \n\t # ~"',
    Reference.TYPE: "[[LAll;",
    Reference.FIELD: "LAll;->field:[I",
    Reference.METHOD: "LAll;->other(JLAll;)[Z",
    Reference.PROTO: "(ILAll;)V",
    Reference.METHOD_HANDLE: "instance-get@LAll;->field:[I",
    Reference.CALL_SITE: (
        'site("name", (I)V, 0x1, -0x2L, 1.5f, 2.5, "s", LAll;, ()V, invoke-static@LAll;->every()V)@'
        + _BOOTSTRAP
    ),
}
# Each format with the ends of its ranges.
_OPERANDS = {
    "10x": [""],
    "12x": ["v1, v14"],
    "11n": ["v3, -0x8", "v15, 0x7"],
    "11x": ["v255"],
    **{form: [":near"] for form in ("10t", "20t", "30t")},
    "22x": ["v200, p0"],
    "21t": ["v200, :near"],
    "21s": ["v200, -0x8000", "v0, 0x7fff"],
    "21h": ["v200, -0x80000000", "v0, 0x7fff0000"],
    **{form: ["v200, @"] for form in ("21c", "31c")},
    "23x": ["v1, v200, v255"],
    "22b": ["v200, v201, -0x80", "v0, v1, 0x7f"],
    "22t": ["v1, v14, :near"],
    "22s": ["v1, v14, -0x8000", "v0, v1, 0x7fff"],
    "22c": ["v1, v14, @"],
    "32x": ["v300, p1"],
    "31i": ["v200, -0x80000000", "v0, 0x7fffffff"],
    "31t": ["v200, :{}"],
    "35c": ["{}, @", "{v1, v2, v3, v4, v15}, @"],
    "3rc": ["{}, @", "{v300 .. v304}, @", "{p0 .. p1}, @", "{v399 .. v401}, @"],
    "45cc": ["{v1, v2}, @, (I)J"],
    "4rcc": ["{v1 .. v9}, @, (I)J"],
    "51l": ["v200, -0x8000000000000000L", "v0, 0x1"],
}
_PAYLOADS = """
    :packed-switch
    .packed-switch -0x1
        :start
        :handler
    .end packed-switch
    :sparse-switch
    .sparse-switch
        -0x80000000 -> :handler
        0x7fffffff -> :start
    .end sparse-switch
""" + "".join(
    f"    :array{width}\n    .array-data {width}\n{elements}\n    .end array-data\n"
    for width, elements in {1: "-0x80t 0x7ft 0x1t", 2: "-0x8000s", 4: "", 8: "-0x1L 0x100000000L"}.items()
)
_FIELDS = ("B = -0x80t", "S = -0x1s", "C = '\\uffff'", "I = 0x7fffffff", "J = -0x100000000L", "Z = true")
_FIELDS += ("F = -1.5f", "D = 1.0E-300", 'Ljava/lang/String; = "it\\\'s"', "Ljava/lang/Class; = LAll;")


def shop_dex(*leave_out):
    return assemble(text for name, text in SHOP.items() if name not in leave_out)


def open_dex(folder, *files):
    """A workspace of an app with these DEX files."""
    entries = {f"classes{number if number > 1 else ''}.dex": data for number, data in enumerate(files, 1)}
    return jarlab.open(make_jar(folder / "app.apk", entries))


@functools.cache
def every_opcode_dex():
    lines = []
    for opcode in OPCODES.values():
        variants = _OPERANDS[opcode.format]
        if opcode.name == "const-wide/high16":
            variants = ["v200, -0x8000000000000000L", "v0, 0x1000000000000L"]
        elif opcode.name == "fill-array-data":
            variants = [f"v0, :array{width}" for width in (1, 2, 4, 8)]
        elif opcode.format == "31t":
            variants = [variants[0].format(opcode.name)]
        for operands in variants:
            text = operands.replace("@", _REFERENCES.get(opcode.reference, ""))
            lines += [f":at{opcode.code}", "nop"] if ":near" in text else []
            lines.append(f"{opcode.name} {text.replace(':near', f':at{opcode.code}')}")
    fields = "".join(f".field static final f{number}:{text}\n" for number, text in enumerate(_FIELDS))
    return assemble(
        f".class public LAll;\n.super Ljava/lang/Object;\n{fields}"
        ".method public static every(J)V\n.registers 402\n:start\n"
        + "\n".join(lines)
        + "\n:end\n.catch Ljava/lang/Error; {:start .. :end} :handler\n.catchall {:start .. :end} :start\n"
        + f":handler\nreturn-void\n{_PAYLOADS}.end method\n"
    )


def essence(smali):
    """The lines of a class without annotations, debug information, comments and indentation."""
    smali = re.sub(r"(?m)^ *\.annotation (?:.*\n)+? *\.end annotation\n", "", smali)
    lines = (line.strip() for line in smali.split("\n"))
    skipped = (
        ".line",
        ".local ",
        ".end local",
        ".restart",
        ".param",
        ".end param",
        ".end field",
        ".prologue",
    )
    kept = [line for line in lines if line and not line.startswith(("#", *skipped))]
    return [_in_one_notation(line if '"' in line else line.partition("    #")[0]) for line in kept]


def _in_one_notation(line):
    """Java and Python choose different digits and exponents for the same real number."""
    real = line.startswith(".field") and re.fullmatch(r"(.*:([FD]) = )(.*?)f?", line)
    return real[1] + struct.pack(real[2].lower(), float(real[3])).hex() if real else line
