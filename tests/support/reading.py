"""Inputs that the tests of outlines and listings share."""

import functools
import tempfile
from pathlib import Path

from jarlab.formats.containers.jimage import JImage
from tests.support.programs import JAVA_SOURCES, files_of, javac, jdk_home


@functools.cache
def shop_files(*options):
    """tests/java/reading, compiled with those options, from entry name to bytes."""
    with tempfile.TemporaryDirectory() as folder:
        return files_of(javac(JAVA_SOURCES / "reading", Path(folder), "--release", "17", *options))


def java_base():
    """The classes of the JDK whose javap the tests run, from dotted name to bytes."""
    image = JImage(jdk_home() / "lib" / "modules")
    try:
        names = sorted(set(image.class_names("java.base")) - {"module-info"})
        return {name.replace("/", "."): image.read_class(name) for name in names}
    finally:
        image.close()
