import random

import pytest

from jarlab.errors import JarlabError
from jarlab.formats.dex import ClassDef, DexFile
from jarlab.formats.dex.declare import declare
from jarlab.sources.outline.printer import Options, print_outline
from jarlab.sources.smali import list_symbol
from jarlab.symbols import Symbol
from tests.support.dex import assemble
from tests.support.smali import every_opcode_dex, shop_dex


def read_everything(data, classes):
    """Gives how many of the texts were refused. Any error but a JarlabError escapes."""
    refused = 0
    for number in range(classes):
        for read in (listing, outline):
            try:
                read(ClassDef(DexFile(data), number))
            except JarlabError as error:
                assert len(error.message) > 20
                refused += 1
    return refused


def listing(cls):
    list_symbol(cls, Symbol("any"), {}).encode()


def outline(cls):
    declaration = declare(cls, lambda name: None)
    print_outline(declaration, Options(include_synthetic=True), False, lambda _: declaration).encode()


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice((1, 2, 8))):
        position = chance.randrange(8, len(data) - 4)
        new = chance.choice((chance.randbytes(1), b"\0", b"\xff" * 4, b"\xff\xff\xff\x7f", b"\x1c\x01"))
        data[position : position + len(new)] = new
    return bytes(data)


@pytest.mark.parametrize(("make", "classes", "rounds"), [(shop_dex, 5, 1000), (every_opcode_dex, 1, 600)])
def test_a_mutated_dex_is_read_or_refused_with_a_cause(make, classes, rounds):
    data, chance = make(), random.Random(4)
    refusals = [read_everything(mutated(data, chance), classes) for _ in range(rounds)]

    assert read_everything(data, classes) == 0
    assert rounds / 20 < refusals.count(0) < rounds * 19 / 20


def test_a_cut_off_dex_is_refused():
    data = shop_dex()

    assert all(read_everything(data[:size], 5) for size in range(0, len(data) // 2, 7))


def test_the_annotations_that_members_share_are_bounded(monkeypatch):
    monkeypatch.setattr("jarlab.formats.dex.values._MOST_ANNOTATION_BYTES", 1000)
    note = f".annotation runtime LNote;\nvalue = {{ {', '.join(['0x1'] * 100)} }}\n.end annotation"
    fields = "".join(f".field f{number}:I\n{note}\n.end field\n" for number in range(10))
    cls = ClassDef(DexFile(assemble(f".class LA;\n.super Ljava/lang/Object;\n{fields}")), 0)
    declaration = declare(cls, lambda name: None)

    assert declaration.fields[0].annotations and not declaration.fields[-1].annotations
    assert "bytes of annotations" in declaration.problems[0]
