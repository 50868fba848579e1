import hashlib
import random
import zipfile

import pytest

from jarlab.errors import EntryNotFound, InvalidParams
from tests.support.downloads import JACKSON, artifact
from tests.support.programs import make_jar
from tests.support.tools import body, call, pages


def listed(jar, **arguments):
    lines = [
        line for page in pages("jar_list", jar=str(jar), **arguments) for line in body(page).splitlines()[1:]
    ]
    return [line.partition("  (")[0] for line in lines]


def read(jar, entry, **arguments):
    return call("jar_read_entry", jar=str(jar), entry=entry, **arguments).partition("\n")[2]


def test_the_pages_list_every_file_once():
    with zipfile.ZipFile(artifact(JACKSON)) as jar:
        assert listed(jar.filename) == [entry.filename for entry in jar.infolist() if not entry.is_dir()]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"pattern": "*.XML"}, ["pom.xml"]),
        ({"pattern": "**/*.{png,yml}"}, ["application.yml", "logo.png"]),
        ({"pattern": "text\\"}, ["wide.txt", "old.properties"]),
        ({"pattern": "text/[!w]?d.*"}, ["old.properties"]),
        ({"pattern": "/shop/*", "kind": "source"}, ["Notes.java"]),
        ({"pattern": "OrderService$1"}, ["OrderService$1.class"]),
        ({"kind": "binary"}, ["logo.png"]),
        ({"pattern": "*a" * 40 + "!"}, []),
    ],
)
def test_filters(arguments, expected, shop):
    assert [path.rpartition("/")[2] for path in listed(shop, **arguments)] == expected


def test_a_bad_glob(shop):
    with pytest.raises(InvalidParams, match="not a valid glob"):
        listed(shop, pattern="[z-a]")


def test_a_listed_path_reads_that_very_entry(boot):
    paths = listed(boot, pattern="a.txt")
    assert paths == ["a.txt", "BOOT-INF/lib/money.jar!a.txt"]
    assert [read(boot, path) for path in paths] == ["outer", "inner"]
    assert read(f"{boot}!tools/spare.jar", "a.txt") == "inner"


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_names_cannot_forge_lines_and_shadowed_entries_are_marked(tmp_path):
    jar = make_jar(tmp_path / "a.jar", [("a\n\x1b[2Jb.txt", "1"), ("x.txt", "1"), ("x.txt", "22")])
    assert call("jar_list", jar=str(jar)).splitlines()[1:] == [
        r"a\n\u001b[2Jb.txt  (1 B, text)",
        "x.txt  (1 B, text, shadowed)",
        "x.txt  (2 B, text)",
    ]
    assert read(jar, "x.txt") == "22"


def test_text_in_any_encoding(shop):
    assert read(shop, "text/wide.txt") == "one\nGrüße, needle\n"
    assert read(shop, "/text/old.properties") == "a=Grüße, NEEDLE\nb=2"
    assert "Implementation-Title: Café\n" in read(shop, "META-INF/MANIFEST.MF")
    assert "2 lines, ISO-8859-1" in call("jar_read_entry", jar=shop, entry="text/old.properties")


def test_lines_and_pages(shop, shop_entries):
    assert body(read(shop, "application.yml", start_line=3, line_count=2)) == "key2: value\nkey3: value\n"
    parts = [
        body(page).partition("\n")[2] for page in pages("jar_read_entry", jar=shop, entry="application.yml")
    ]
    assert len(parts) > 1
    assert "".join(parts) == shop_entries["application.yml"]


def test_binary_entries_are_described(shop, shop_entries, tmp_path):
    answer = call("jar_read_entry", jar=shop, entry="logo.png")
    assert "PNG image of 640x480 pixels, 30 bytes" in answer
    assert hashlib.sha256(shop_entries["logo.png"]).hexdigest() in answer
    assert "jar_class_outline" in read(shop, "shop/Reorder.class")
    jar = make_jar(tmp_path / "a.jar", {"secret.txt": random.Random(1).randbytes(5000), "empty": b""})
    assert "compressed or encrypted" in call("jar_read_entry", jar=str(jar), entry="secret.txt")
    assert call("jar_read_entry", jar=str(jar), entry="empty") == "empty (0 B, 0 lines, UTF-8)\n"


@pytest.mark.parametrize(
    ("entry", "meant"), [("aplication.yaml", "application.yml"), ("wide.txt", "text/wide.txt")]
)
def test_an_unknown_entry_offers_the_nearest(entry, meant, shop):
    with pytest.raises(EntryNotFound, match=f"Did you mean {meant}"):
        read(shop, entry)
    assert "Did you mean application.yml" in call("jar_list", jar=shop, pattern="aplication.yml")


@pytest.mark.parametrize("entry", ["META-INF/", "text"])
def test_a_folder_is_no_entry(entry, shop):
    with pytest.raises(InvalidParams, match=r"is a folder.*jar_list"):
        read(shop, entry)


def test_a_name_that_several_bundled_jars_hold_says_so(tmp_path):
    name = "META-INF/spring.factories"
    libs = {f"BOOT-INF/lib/{x}.jar": make_jar(tmp_path / x, {name: x.encode()}).read_bytes() for x in "ab"}
    jar = str(make_jar(tmp_path / "app.jar", libs))

    assert "first of 2" in call("jar_read_entry", jar=jar, entry=name)
    assert "first of" not in call("jar_read_entry", jar=jar, entry=f"BOOT-INF/lib/b.jar!{name}")
