"""`java.util.Properties` is the oracle."""

import random

from jarlab.formats.properties import properties
from tests.support.programs import java

LOADER = """\
import java.nio.file.*;
import java.util.*;

public class Loader {
    public static void main(String[] arguments) throws Exception {
        Properties read = new Properties();
        read.load(Files.newBufferedReader(Path.of(arguments[0])));
        HexFormat hex = HexFormat.of();
        for (String key : read.stringPropertyNames())
            System.out.println(hex.formatHex((key + "\\0" + read.getProperty(key)).getBytes("UTF-8")));
    }
}
"""
PIECES = [*"ab=: \t\f#!é\u00a0", "\\\\", "\\=", "\\ ", "\\f", "\\n", "\\q", "\\u0041", "\\\n", "\\\r\n  "]


def test_odd_lines_are_read_as_java_reads_them(tmp_path):
    chance = random.Random(1)
    lines = (f"k{number}" + "".join(chance.choices(PIECES, k=8)) for number in range(500))
    text = "".join(chance.choice(["", " ", "#", "\n"]) + line + chance.choice("\r\n") for line in lines)
    (tmp_path / "odd.properties").write_bytes(text.encode())
    (tmp_path / "Loader.java").write_text(LOADER)

    printed = java(tmp_path / "Loader.java", tmp_path / "odd.properties")
    theirs = dict(bytes.fromhex(line).decode().split("\0") for line in printed.split())
    assert len(theirs) > 300
    assert {key: value for key, value, _ in properties(text)} == theirs
