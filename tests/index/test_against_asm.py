"""Every row of every table, for real code from five compilers, against what ASM reads."""

import os
import struct
from collections import Counter

import pytest

import jarlab
from jarlab.formats import access
from jarlab.index.jdk import jdk_image
from tests.support import downloads
from tests.support.programs import JAVA_SOURCES, java, javac, make_jar

COLUMNS = {
    "classes": "name superclass interfaces version source_file",
    "methods": "id owner name descriptor access",
    "fields": "id owner name descriptor access",
    "calls": "caller callee caller_class callee_class callee_name kind offset line",
    "field_refs": "method field owner write offset line",
    "type_refs": "owner member type kind",
    "strings": "value owner member kind",
    "numbers": "value type member kind",
    "annotations": "target type visible parameter",
}
LIBRARIES = ["java.base", downloads.KOTLIN, downloads.SCALA, downloads.GROOVY, downloads.CLOJURE]


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    asm = downloads.artifact(downloads.ASM)
    classes = javac(JAVA_SOURCES / "oracle", tmp_path_factory.mktemp("oracle") / "classes", class_path=[asm])
    return f"{classes}{os.pathsep}{asm}"


@pytest.mark.parametrize("library", LIBRARIES)
def test_rows_equal_asms(library, oracle, tmp_path):
    if library == "java.base":
        image = jdk_image()
        jar = make_jar(
            tmp_path / "base.jar", {f"{n}.class": image.read_class(n) for n in image.class_names(library)}, 0
        )
    else:
        jar = downloads.artifact(library)
    java("-cp", oracle, "Rows", jar, tmp_path)

    with jarlab.open(jar) as ws:
        assert ws.problems.empty
        assert len(ws.classes) > 900
        for table, columns in COLUMNS.items():
            expected = Counter(asm_rows(table, tmp_path / table))
            found = Counter(our_rows(ws, table, columns.split()))
            assert expected
            assert (list(found - expected)[:3], list(expected - found)[:3]) == ([], []), table


def asm_rows(table, path):
    rows = path.read_bytes().decode().split("\n")[:-1]
    if table not in ("methods", "fields"):
        return rows
    parts = (row.rpartition("\t") for row in rows)
    return [f"{head}\t{access.words(int(flags), table[:-1])}" for head, _, flags in parts]


def our_rows(ws, table, columns):
    frame = getattr(ws, table)
    if table == "type_refs":
        frame = frame[~frame.kind.isin(["generic", "annotation"])]
    if table == "classes":
        frame["interfaces"] = frame.interfaces.map(" ".join)
    if table == "numbers":
        # Java and Python spell a real number differently, so the bits are compared.
        for kind, real, whole in (("float", "f", "i"), ("double", "d", "q")):
            texts = frame.value[frame.type == kind]
            bits = [struct.unpack(whole, struct.pack(real, float(text)))[0] for text in texts]
            frame.loc[texts.index, "value"] = list(map(str, bits))
    cells = [as_text(frame[column]) for column in columns]
    return cells[0].str.cat(cells[1:], sep="\t").tolist()


def as_text(column):
    text = column.map({True: "true", False: "false"}) if column.dtype == bool else column
    return text.astype("str").fillna("∅").str.replace("\t", "␉").str.replace("\n", "␊")
