"""A small program with one of everything that the tables record."""

import functools
import tempfile
from pathlib import Path

from tests.support.handmade import Handmade, u2
from tests.support.programs import JAVA_SOURCES, files_of, javac


@functools.cache
def zoo_files():
    with tempfile.TemporaryDirectory() as folder:
        return files_of(javac(JAVA_SOURCES / "tables", Path(folder, "classes"), "--release", "17"))


def saying(text, name="a/A", version=52):
    """A class that the JVM can run, whose `main` prints `text`."""
    made = Handmade(name, version)
    out = made.member(9, "java/lang/System", "out", "Ljava/io/PrintStream;")
    println = made.member(10, "java/io/PrintStream", "println", "(Ljava/lang/String;)V")
    code = b"\xb2" + u2(out) + b"\x13" + u2(made.string(text)) + b"\xb6" + u2(println) + b"\xb1"
    made.method("main", "([Ljava/lang/String;)V", made.code(code))
    return bytes(made)
