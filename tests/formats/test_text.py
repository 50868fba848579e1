import gzip
import random
import struct

import pytest

from jarlab.formats.text import as_text, decode, split_lines

WESTERN = "greeting=Grüße, señor: ça va très bien\r\nsize=Größe\r\n"
JAVA = "package a;\n\n// {}\npublic class A {{\n    int count = 0;\n}}\n"


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "marked"])
@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16LE", "UTF-16BE"])
@pytest.mark.parametrize("text", [WESTERN, "ok", JAVA.format("日本語 😀 \ufffd")])
def test_unicode(text, encoding, mark):
    assert as_text((mark + text).encode(encoding)) == (text, encoding)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (WESTERN, "utf-32"),
        ("只有中文", "utf-16"),
        (WESTERN, "latin-1"),
        ("é", "latin-1"),
        ("a=ÄÖÜäöüß", "latin-1"),
        ("“costs” 5 €", "cp1252"),
        ('<?xml version="1.0" encoding="ISO-8859-2"?><a>Łódź</a>', "iso-8859-2"),
        ('<?xml version="1.0" encoding="UTF-16"?><a>Größen</a>', "latin-1"),
        ('<?xml version="1.0" encoding="rot13"?><a>Größen</a>', "latin-1"),
        (JAVA.format("这个方法用于计算用户的订单总数，如果没有订单就返回零。"), "gbk"),
        (JAVA.format("このメソッドはユーザーの注文の合計を計算して返します。"), "shift_jis"),
        (JAVA.format("Этот метод считает заказы пользователя и возвращает их число."), "cp1251"),
        ("", "ascii"),
    ],
)
def test_other_encodings(text, encoding):
    assert as_text(text.encode(encoding)).content == text


def test_one_bad_byte_does_not_spoil_utf8():
    assert decode(WESTERN.encode() + b"\xe9") == WESTERN + "\ufffd"


@pytest.mark.parametrize(
    "data",
    [
        b"\0",
        bytes(4000),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        gzip.compress(WESTERN.encode()),
        struct.pack("<200H", *range(200)),
        random.Random(1).randbytes(300),
    ],
)
def test_binary_data_is_no_text(data):
    assert as_text(data) is None


def test_any_bytes_decode_to_text_that_can_be_encoded():
    chance = random.Random(2)
    for _ in range(200):
        data = chance.choice([b"", b"\xff\xfe", b"\xff\xfe\0\0"]) + chance.randbytes(chance.randrange(60))
        assert decode(data).encode().decode() == decode(data)


def test_lines_are_numbered_as_javac_numbers_them():
    assert split_lines("a\r\nb\rc\n\nd\f\x85\u2028e\n") == ["a", "b", "c", "", "d\f\x85\u2028e"]
    assert split_lines("") == []
