"""A small program with an interface, an abstract class and overloads, for the tests of tools."""

import functools
import tempfile
from pathlib import Path

import pytest

from tests.support.programs import JAVA_SOURCES, files_of, javac, make_jar

SHOP_CLASSES = ["shop.Book", "shop.Ebook", "shop.Item", "shop.Priced", "shop.Shop"]


@functools.cache
def _entries():
    with tempfile.TemporaryDirectory() as folder:
        return files_of(javac(JAVA_SOURCES / "link", Path(folder), "-g"))


def make_shop(path):
    return make_jar(path, _entries())


@pytest.fixture
def shop(tmp_path):
    return make_shop(tmp_path / "shop.jar")
