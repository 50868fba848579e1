import random

import pytest

from jarlab.errors import BadClass
from jarlab.formats.classfile import ClassFile
from jarlab.formats.classfile.declare import declare
from jarlab.formats.declarations import ClassDeclaration
from jarlab.sources.listing.printer import list_class
from jarlab.sources.outline.printer import Options, print_outline
from tests.support.handmade import Handmade, u2
from tests.support.reading import shop_files


def read_everything(data):
    parsed = ClassFile(data)
    options = Options(include_synthetic=True)
    outline = print_outline(declare(parsed), options, False, lambda n: ClassDeclaration(n.name, n.access))
    return outline + list_class(parsed)


def test_a_mutated_class_is_read_or_refused_with_a_cause():
    chance = random.Random(3)
    originals = list(shop_files("-g").values())
    read, causes = 0, set()
    for _ in range(4000):
        data = bytearray(chance.choice(originals))
        for _ in range(chance.choice((1, 1, 2, 5))):
            position = chance.randrange(len(data))
            data[position] = chance.choice((0, 0xFF, chance.randrange(256), data[position] ^ 1))
        try:
            text = read_everything(bytes(data))
        except BadClass as error:
            causes.add(error.message)
        else:
            assert text.replace("\n", "").isprintable()
            read += 1
    assert read > 1000
    assert len(causes) > 100


def test_a_class_cut_off_anywhere_is_refused():
    data = shop_files("-g")["shop/Level.class"]
    for length in range(len(data)):
        with pytest.raises(BadClass, match=r"CAFEBABE|The class file ends"):
            ClassFile(data[:length])


def nested_annotation(depth):
    odd = Handmade()
    value = (b"[" + u2(1)) * depth + b"s" + u2(odd.text("core"))
    content = u2(1, odd.text("LDeep;"), 1, odd.text("value")) + value
    odd.attributes.append(odd.attribute("RuntimeVisibleAnnotations", content))
    return bytes(odd)


def test_annotation_depth_is_a_setting(monkeypatch):
    assert '"core"' in read_everything(nested_annotation(64))
    assert "JARLAB_MAX_ANNOTATION_DEPTH" in read_everything(nested_annotation(65))

    monkeypatch.setenv("JARLAB_MAX_ANNOTATION_DEPTH", "1000000")
    assert '"core"' in read_everything(nested_annotation(200))
    assert "nests more than 200" in read_everything(nested_annotation(50_000))
