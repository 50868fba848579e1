import copy
import re
import struct

import pytest

from jarlab.errors import BadClass, LimitExceeded
from jarlab.formats.classfile import OPCODES, ClassFile, Operands
from jarlab.sources.listing.printer import list_class, list_member
from tests.support.handmade import Handmade, u2
from tests.support.listings import from_javap, from_listing
from tests.support.programs import javap
from tests.support.reading import java_base, shop_files

RETURN = b"\xb1"


def ldc_w(index):
    return b"\x13" + u2(index)


def listing_of(odd, code):
    odd.method("run", "()V", odd.code(code))
    parsed = ClassFile(bytes(odd))
    return list_member(parsed, parsed.methods[0])


def test_all_of_java_base_equals_javap():
    classes = java_base()
    printed = re.split(r"^}\n", javap("-c", "-p", *classes), flags=re.MULTILINE)[:-1]
    compared = 0
    for (name, data), expected in zip(classes.items(), printed, strict=True):
        rows = from_listing(list_class(ClassFile(data)))
        assert rows == from_javap(expected, name), name
        compared += len(rows)
    assert compared > 1_000_000


def test_every_opcode_equals_javap(tmp_path):
    odd = Handmade()
    operands = {
        Operands.NONE: b"",
        Operands.BYTE: b"\xfe",
        Operands.SHORT: b"\xfe\x01",
        Operands.LOCAL: b"\xf0",
        Operands.INCREMENT: b"\xf0\xff",
        Operands.BRANCH: u2(3),
        Operands.FAR_BRANCH: struct.pack(">i", -1),
        Operands.NEAR_CONSTANT: bytes([odd.string("near")]),
        Operands.CONSTANT: u2(odd.dynamic("answer", "I")),
        Operands.FIELD: u2(odd.member(9, "a/B", "count", "I")),
        Operands.METHOD: u2(odd.member(11, "a/B", "run", "()V")),
        Operands.INTERFACE_METHOD: u2(odd.member(11, "a/B", "run", "()V"), 0x100),
        Operands.CALL_SITE: u2(odd.constant(18, u2(0, odd.name_and_type("site", "()V"))), 0),
        Operands.CLASS: u2(odd.cls("[La/B;")),
        Operands.ARRAY_TYPE: b"\x0b",
        Operands.DIMENSIONS: u2(odd.cls("[[I")) + b"\x02",
    }
    code = b"".join(b"\0" + bytes([o.code]) + operands[o.operands] for o in OPCODES if o.operands in operands)
    code += b"\xc4\x15\x01\x00" + b"\xc4\xa9\x01\x00" + b"\xc4\x84\x01\x00\x80\x00"
    for nops in range(4):
        for opcode, table in ((b"\xaa", (0, -1, 0, 0, 0)), (b"\xab", (0, 2, -7, 0, 9, 0))):
            code += b"\0" * nops + opcode
            code += b"\0" * (-len(code) % 4) + struct.pack(f">{len(table)}i", *table)

    rows = from_listing(listing_of(odd, code))

    assert rows == from_javap(javap("-c", "-p", odd.write(tmp_path)), "Odd")
    assert {row[1].split()[0] for row in rows} == {opcode.name for opcode in OPCODES}


def test_a_method_shows_lines_variables_handlers_and_bootstrap_arguments():
    parsed = ClassFile(shop_files("-g")["shop/Till.class"])
    text = list_member(parsed, parsed.method("receipt", "(I)Ljava/lang/String;"))

    assert text.startswith(".method public receipt(I)Ljava/lang/String;\n  .limit stack 2\n")
    assert "  .line 13\n      7: iload_1  // count\n" in text
    assert "astore_2  // line\n" in text
    assert re.search(r"\n +handle invoke\w+ shop.Till.lambda\$receipt\$0\(\)Ljava/lang/String;\n", text)
    assert "  .var 1 count:I from L0 to L70\n" in text
    assert {f"  {label}:" for label in re.findall(r"\bL\d+\b", text)} <= set(text.split("\n"))


def test_spans_lead_to_symbols():
    text = list_class(ClassFile(shop_files("-g")["shop/Till.class"]))
    spans = {(text[span.start : span.end], span.symbol, span.declaration) for span in text.spans}

    assert spans >= {
        ("shop.Till", "shop.Till", True),
        ("total", "shop.Till.total:I", True),
        ("total", "shop.Till.total:I", False),
        ("parseInt", "java.lang.Integer.parseInt(Ljava/lang/String;)I", False),
        ("java/util/function/Supplier", "java.util.function.Supplier", False),
    }
    assert list(text.spans) == sorted(text.spans)


@pytest.mark.parametrize(
    ("tag", "content", "written"),
    [
        (3, struct.pack(">i", -5), "-5"),
        (5, struct.pack(">q", 5), "5L"),
        (4, struct.pack(">f", 0.1), "0.1f"),
        (6, struct.pack(">d", -0.0), "-0.0d"),
        (4, bytes.fromhex("7fc00000"), "NaNf"),
        (4, bytes.fromhex("7f800001"), "NaN(0x7f800001)f"),
    ],
)
def test_a_number_keeps_its_type_and_bits(tag, content, written):
    odd = Handmade()
    assert f"ldc_w {written}\n" in listing_of(odd, ldc_w(odd.constant(tag, content)))


def test_odd_names_are_quoted_and_comments_stay_comments():
    odd = Handmade()
    call = odd.member(10, "a b/C", "x\n      9: athrow\x1b", "(La b/C;)V")
    odd.method("\u3164", "()V", odd.code(b"\xb8" + u2(call)))

    text = list_class(ClassFile(bytes(odd)), {"Odd.\u3164()V": "first\n.end method"})

    assert '// first\n// .end method\n.method public static "\\u3164"()V\n' in text
    assert r'invokestatic "a b.C"."x\n      9: athrow\u001b""(La b/C;)V"' in text


def test_dynamic_constants_nest():
    odd = Handmade()
    outer = odd.dynamic("outer", "I", [odd.dynamic("inner", "J", [odd.cls("a/B")])])
    lines = [line.strip() for line in listing_of(odd, ldc_w(outer)).split("\n")]

    bootstrap = "bootstrap invokestatic Odd.make()V"
    assert lines[3:10] == [
        *("0: ldc_w dynamic outer:I {", bootstrap),
        *("dynamic inner:J {", bootstrap, "class a.B", "}"),
        "}",
    ]


def test_a_dynamic_constant_that_holds_itself_is_refused():
    odd = Handmade()
    with pytest.raises(BadClass, match="among its own arguments"):
        listing_of(odd, ldc_w(odd.dynamic("loop", "I", lambda itself: [itself])))


def test_constants_that_multiply_meet_the_size_limit(monkeypatch):
    monkeypatch.setenv("JARLAB_MAX_TEXT_SIZE", "1M")
    odd = Handmade()
    constant = odd.string("leaf")
    for _ in range(60):
        constant = odd.dynamic("pair", "I", [constant, constant])
    with pytest.raises(LimitExceeded, match="JARLAB_MAX_TEXT_SIZE"):
        listing_of(odd, ldc_w(constant))


def test_constants_that_multiply_are_listed_if_they_just_fit(monkeypatch):
    odd = Handmade()
    constant = odd.string("")
    for _ in range(9):
        constant = odd.dynamic("p", "I", [constant, constant])
    other = copy.deepcopy(odd)
    whole = listing_of(odd, ldc_w(constant))
    monkeypatch.setenv("JARLAB_MAX_TEXT_SIZE", str(len(whole) + 2))

    assert whole.count("bootstrap") == 511 and listing_of(other, ldc_w(constant)) == whole


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (b"\0\xfe", "At offset 1: There is no opcode 0xfe"),
        (b"\0\x11\0", "At offset 1: The code ends"),
        (b"\0\xb2\xff\xff", "At offset 1: Constant #65535 is used as a field or method"),
        (b"\xa7\0\1", "offset 1, where no instruction starts"),
        (b"\xaa\0\0\0" + struct.pack(">3i", 0, -(2**31), 2**31 - 1), "At offset 0: The code ends"),
    ],
)
def test_malformed_code_costs_only_its_method(code, cause):
    odd = Handmade()
    odd.method("bad", "()V", odd.code(code))
    odd.method("good", "()V", odd.code(RETURN))
    parsed = ClassFile(bytes(odd))

    text = list_class(parsed)

    assert from_listing(text) == [[0, "return"]]
    assert [cause in notice and "Odd.bad()V" in notice for notice in text.notices] == [True]
    with pytest.raises(BadClass, match=cause):
        list_member(parsed, parsed.methods[0])
