"""Inputs for the tests of source: a compiled cart, and classes that decompilers stumble over."""

import pytest

from tests.support.handmade import Handmade, u2
from tests.support.programs import JAVA_SOURCES, files_of, javac, make_jar

CART_SOURCES = files_of(JAVA_SOURCES / "decompiling")

RETURNS = bytes.fromhex("b1")
ONLY_CFR_READS = bytes.fromhex("1a 99 0004 b1")  # A jump to just past the end.
ONLY_VINEFLOWER_READS = bytes.fromhex("2b b1")  # A local that was never set.
NOBODY_READS = bytes.fromhex("58 b1")  # pop2 on an empty stack.

_compiled = {}


@pytest.fixture
def cart_classes(tmp_path_factory):
    if not _compiled:
        _compiled.update(files_of(javac(JAVA_SOURCES / "decompiling", tmp_path_factory.mktemp("cart"), "-g")))
    return dict(_compiled)


@pytest.fixture
def cart_jar(cart_classes, tmp_path):
    return make_jar(tmp_path / "cart-1.0.jar", cart_classes)


def handmade(name, flags=0x0009, **methods):
    """A class with a static `void m(int)` for each keyword, which gives its code."""
    made = Handmade(name, version=49)
    for method, code in methods.items():
        made.method(method, "(I)V", made.code(code), flags=flags)
    return made


def printing(made, text):
    """Code that hands `text` to a call."""
    target = made.member(10, "Sink", "take", "(Ljava/lang/String;)V")
    return b"\x13" + u2(made.string(text)) + b"\xb8" + u2(target) + RETURNS
