"""jarlab sees what the JVM would load, and says what it set aside."""

import io
import os
import struct
import zipfile

import pytest

import jarlab
from tests.support.downloads import GUAVA, artifact
from tests.support.programs import java, jdk_tool, make_jar, run
from tests.support.zoo import saying

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate name")

MULTI_RELEASE = {"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\r\nMulti-Release: true\r\n\r\n"}


def zipped(entries, compression=zipfile.ZIP_DEFLATED):
    return make_jar(io.BytesIO(), entries, compression).getvalue()


def said(source, **options):
    with jarlab.open(source, **options) as ws:
        return ws.strings.value.tolist()


def agrees_with_the_jvm(*paths):
    """What a.A prints, once jarlab's tables and its reading of one class are shown to be of that copy."""
    printed = java("-cp", os.pathsep.join(map(str, paths)), "a.A").strip()
    assert said(paths) == [printed]
    with jarlab.open(paths) as unscanned:
        assert printed.encode() in unscanned.snapshot.class_bytes("a.A")
    return printed


def failure(source, **options):
    with pytest.raises(jarlab.JarlabError) as caught:
        said(source, **options)
    return caught.value


def bent(data, field, layout, value):
    """The zip with one field of its last central record changed."""
    data = bytearray(data)
    struct.pack_into(layout, data, data.rindex(b"PK\1\2") + field, value)
    return bytes(data)


@pytest.mark.parametrize("adjusted", [False, True])
def test_launch_script(tmp_path, adjusted):
    path, script = tmp_path / "app.jar", b"#!/bin/sh\nexec java -jar $0\n"
    path.write_bytes(script if adjusted else script + zipped({"a/A.class": saying("one")}))
    if adjusted:
        with zipfile.ZipFile(path, "a") as jar:
            jar.writestr("a/A.class", saying("one"))
    assert agrees_with_the_jvm(path) == "one"


def test_of_two_entries_with_one_name_the_last_loads(tmp_path):
    jar = make_jar(tmp_path / "a.jar", [("a/A.class", saying("first")), ("a/A.class", saying("last"))])
    assert agrees_with_the_jvm(jar) == "last"
    ws = jarlab.open(jar)
    assert ws.entries.shadowed.tolist() == [True, False]
    assert ws.class_copies.loaded.tolist() == [False, True]
    assert ws.class_copies.sha256.nunique() == 2


def test_class_path_order_and_misplaced_copies(tmp_path):
    for folder in "xy":
        (tmp_path / folder).mkdir()
    misplaced = make_jar(tmp_path / "m.jar", {"elsewhere/B.class": saying("misplaced")})
    jars = [make_jar(tmp_path / folder / "a.jar", {"a/A.class": saying(folder)}) for folder in "xy"]
    assert agrees_with_the_jvm(misplaced, *jars) == "x"
    assert jarlab.open(jars).class_copies.archive.tolist() == ["x/a.jar", "y/a.jar"]
    assert jarlab.open(misplaced).classes.name.tolist() == ["a.A"]


def test_a_class_dressed_as_a_folder(tmp_path):
    assert agrees_with_the_jvm(make_jar(tmp_path / "a.jar", {"a/A.class/": saying("hidden")})) == "hidden"


def test_wrong_crc_is_read_and_reported(tmp_path):
    (tmp_path / "a.jar").write_bytes(bent(zipped({"a/A.class": saying("one")}), 16, "<I", 1))
    assert agrees_with_the_jvm(tmp_path / "a.jar") == "one"
    assert jarlab.open(tmp_path / "a.jar").problems[["entry", "code"]].values.tolist() == [
        ["a/A.class", "BAD_CRC"]
    ]
    (tmp_path / "b.jar").write_bytes(bent(zipped({"note.txt": "text"}), 16, "<I", 1))
    assert jarlab.open(tmp_path / "b.jar").problems.code.tolist() == ["BAD_CRC"]


@pytest.mark.parametrize(
    ("field", "layout", "value"),
    [(24, "<I", 0), (24, "<I", 7), (24, "<I", 99_999), (8, "<H", 1), (10, "<H", 77)],
)
def test_bent_headers(tmp_path, field, layout, value):
    (tmp_path / "a.jar").write_bytes(bent(zipped({"a/A.class": saying("one")}), field, layout, value))
    assert said(tmp_path / "a.jar") == ["one"]


def test_corrupt_data_costs_one_entry(tmp_path):
    data = bytearray(zipped({"a/B.class": saying("two", "a/B"), "a/A.class": saying("one")}))
    data[39:60] = b"\xff" * 21
    (tmp_path / "a.jar").write_bytes(data)
    ws = jarlab.open(tmp_path / "a.jar")
    assert ws.classes.name.tolist() == ["a.A"]
    assert ws.problems.message.tolist() == ["The compressed data of a/B.class is corrupt."]


@pytest.mark.parametrize(("raw", "name"), [("é.txt".encode(), "é.txt"), (b"\x82x.txt", "éx.txt")])
def test_entry_names_without_the_utf8_flag(tmp_path, raw, name):
    (tmp_path / "a.jar").write_bytes(zipped({"##.txt": "text"}).replace(b"##.txt", raw))
    ws = jarlab.open(tmp_path / "a.jar")
    assert ws.read(name) == b"text"
    assert ws.problems[["entry", "code"]].values.tolist() == [[name, "BAD_ENTRY_NAME"]]


@pytest.mark.parametrize("top", ["BOOT-INF", "WEB-INF"])
def test_bundled_libraries_load_after_the_classes(tmp_path, top):
    library = zipped({"a/A.class": saying("library"), "b/B.class": saying("b", "b/B"), "x.txt": "inner"})
    entries = {
        f"{top}/lib/dep.jar": library,
        f"{top}/classes/a/A.class": saying("own"),
        "static/no.jar": library,
    }
    entries |= {f"{top}/lib/broken.jar": "<html>404</html>", "x.txt": "outer"}
    ws = jarlab.open(make_jar(tmp_path / "app.jar", entries, zipfile.ZIP_STORED))
    assert ws.strings[["value", "archive"]].values.tolist() == [
        ["own", "app.jar"],
        ["b", f"app.jar!{top}/lib/dep.jar"],
    ]
    assert "an HTML page" in ws.problems.message.item()
    assert [ws.read(name) for name in ("x.txt", f"{top}/lib/dep.jar!x.txt")] == [b"outer", b"inner"]


def test_ear_aar_and_nesting_at_any_depth(tmp_path):
    jar = zipped({"a/A.class": saying("deep")})
    war = zipped({"WEB-INF/lib/dep.jar": jar})
    ear = make_jar(
        tmp_path / "odd!name.bin", {"web.war": war, "lib/b.jar": zipped({"B.class": saying("b", "B")})}
    )
    assert said(ear) == ["deep", "b"]
    assert said(f"{ear}!web.war!/WEB-INF/lib/dep.jar") == ["deep"]
    assert "web.war" in failure(f"{ear}!web.wor").suggestion
    aar = make_jar(
        tmp_path / "a.aar", {"AndroidManifest.xml": "<manifest/>", "classes.jar": jar, "lint.jar": war}
    )
    assert jarlab.open(aar).class_copies.archive.tolist() == ["a.aar!classes.jar"]


def test_multi_release(tmp_path):
    entries = {f"META-INF/versions/{n}/a/A.class": saying(f"v{n}") for n in (9, 11)} | {
        "a/A.class": saying("base")
    }
    jar = make_jar(tmp_path / "multi.jar", MULTI_RELEASE | entries)
    assert agrees_with_the_jvm(jar) == "v11"
    assert [said(jar, release=release) for release in (8, 10, 21)] == [["base"], ["v9"], ["v11"]]
    assert jarlab.open(jar).class_copies.release.fillna(0).tolist() == [9, 11, 0]
    only_versioned = {"META-INF/versions/9/B.class": saying("b", "B")}
    assert agrees_with_the_jvm(make_jar(tmp_path / "plain.jar", entries | only_versioned)) == "base"


def test_jmod_directory_and_single_class(tmp_path):
    (tmp_path / "classes/a").mkdir(parents=True)
    (tmp_path / "classes/a/A.class").write_bytes(saying("one"))
    (tmp_path / "module-info.java").write_text("module m {}")
    run(jdk_tool("javac"), "-d", tmp_path / "classes", tmp_path / "module-info.java")
    run(jdk_tool("jmod"), "create", "--class-path", tmp_path / "classes", tmp_path / "m.jmod")
    (tmp_path / "renamed.bin").write_bytes(saying("one"))
    for name in ("m.jmod", "classes", "renamed.bin"):
        assert jarlab.open(tmp_path / name).classes.name.tolist() == ["a.A"]


def test_zip64_with_a_prefix_and_many_entries(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 100)
    data = zipped({f"{n}.txt": "" for n in range(66_000)} | {"a/A.class": saying("far")}, zipfile.ZIP_STORED)
    (tmp_path / "a.jar").write_bytes(b"#!/bin/sh\n" + data)
    ws = jarlab.open(tmp_path / "a.jar")
    assert (len(ws.entries), ws.strings.value.item()) == (66_001, "far")


def test_manifest_wrapped_in_mid_character(tmp_path):
    line = ("Main-Class: x" + "é" * 80).encode()
    manifest = b"\r\n ".join([line[:72], line[72:143], line[143:]]) + b"\r\n\r\nName: other\r\n"
    ws = jarlab.open(make_jar(tmp_path / "a.jar", {"META-INF/MANIFEST.MF": manifest}))
    assert dict(ws.snapshot.archives[0].manifest) == {"Main-Class": "x" + "é" * 80}


def test_libs_resolve_but_are_not_listed(tmp_path):
    ws = jarlab.open(make_jar(tmp_path / "a.jar", {"a/A.class": saying("one")}), libs=[artifact(GUAVA)])
    assert ws.classes.name.tolist() == ["a.A"]
    assert ws.resolve("com.google.common.base.Joiner#skipNulls").endswith("()Lcom/google/common/base/Joiner;")


def test_coordinates():
    with jarlab.open(GUAVA) as ws:
        assert ws.name == "guava-33.0.0-jre.jar"
        assert "com.google.common.base.Joiner" in set(ws.classes.name)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\n<!DOCTYPE html><html><body>404</body></html>", "HTML page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
        (zipped({"a/A.class": saying("one")})[:-30], "cut off"),
        (zipped({"dep.jar": zipped({"a": "b"}), "z": "z" * 99}, zipfile.ZIP_STORED)[:-200], "cut off"),
        (b'{"error": "not found"}', "text that starts"),
        (b"\x1f\x8b\x08", "gzip"),
        (b"\xca\xfe\xba\xbe\0\0\0\2", "Mach-O"),
        (bytes(range(256)), "binary data"),
    ],
    ids=range(9),
)
def test_what_is_no_archive_is_named(tmp_path, content, words):
    (tmp_path / "a.jar").write_bytes(content)
    error = failure(tmp_path / "a.jar")
    assert (error.code, words in error.message, bool(error.suggestion)) == ("BAD_ARCHIVE", True, True)


def test_wrong_arguments(tmp_path):
    jar = make_jar(tmp_path / "app.jar", {})
    assert jarlab.open(jar).classes.empty
    assert failure(tmp_path / "ap.jar").suggestion == "Did you mean app.jar?"
    for error in (failure(tmp_path / "*.jar"), failure(jar, libs=tmp_path / "**" / "*.jar")):
        assert f"Give the folder {tmp_path} " in error.suggestion
    assert {
        failure(source).code for source in ("", [], None, 3, "a\0b", "https://example.invalid/a.jar")
    } == {"INVALID_PARAMS"}
    assert failure(jar, release="17").code == "INVALID_PARAMS"


def test_a_rebuild_while_open(tmp_path):
    jar = make_jar(tmp_path / "a.jar", {"a/A.class": saying("old")}, zipfile.ZIP_STORED)
    replaced = jarlab.open(jar)
    make_jar(tmp_path / "b.jar", {"a/A.class": saying("new")}, zipfile.ZIP_STORED).replace(jar)
    assert replaced.strings.value.item() == "old"

    overwritten, before = jarlab.open(jar), jar.stat()
    while jar.stat().st_ctime_ns == before.st_ctime_ns:
        make_jar(jar, {"a/A.class": saying("odd")}, zipfile.ZIP_STORED)
        os.utime(jar, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(jarlab.JarlabError, match="has changed"):
        overwritten.arrow("classes")

    shrunk = jarlab.open(jar)
    jar.write_bytes(b"")
    with pytest.raises(jarlab.JarlabError, match="has changed"):
        shrunk.arrow("classes")


def test_a_directory_that_changes_or_links_out(tmp_path):
    (tmp_path / "classes").mkdir()
    (tmp_path / "classes/A.class").write_bytes(saying("old"))
    (tmp_path / "secret").write_text("secret")
    (tmp_path / "classes/link.txt").symlink_to(tmp_path / "secret")
    assert jarlab.open(tmp_path / "classes").problems.entry.tolist() == ["link.txt"]
    ws = jarlab.open(tmp_path / "classes")
    (tmp_path / "classes/A.class").write_bytes(saying("longer"))
    with pytest.raises(jarlab.JarlabError, match="has changed"):
        ws.arrow("classes")


@pytest.mark.parametrize(
    "setting", ["JARLAB_MAX_NESTING", "JARLAB_MAX_ARCHIVES", "JARLAB_MAX_ENTRIES", "JARLAB_MAX_TOTAL_SIZE"]
)
def test_a_limit_names_its_setting(tmp_path, monkeypatch, setting):
    data = zipped({"a/A.class": saying("deep")})
    for _ in range(4):
        data = zipped({"in.zip": data})
    (tmp_path / "a.zip").write_bytes(data)
    monkeypatch.setenv(setting, "3")
    error = failure(tmp_path / "a.zip")
    assert (error.code, setting in error.suggestion) == ("LIMIT_EXCEEDED", True)
    monkeypatch.setenv(setting, "1M")
    assert said(tmp_path / "a.zip") == ["deep"]


@pytest.mark.parametrize("declared", [10, 1 << 20])
def test_an_oversized_entry_is_refused_whatever_size_it_declares(tmp_path, monkeypatch, declared):
    data = zipped({"a/A.class": saying("one"), "Bomb.class": bytes(1 << 20)})
    (tmp_path / "a.jar").write_bytes(bent(data, 24, "<I", declared))
    monkeypatch.setenv("JARLAB_MAX_ENTRY_SIZE", "64K")
    ws = jarlab.open(tmp_path / "a.jar")
    assert (ws.classes.name.item(), ws.problems.code.item()) == ("a.A", "LIMIT_EXCEEDED")
    with pytest.raises(jarlab.JarlabError, match="JARLAB_MAX_ENTRY_SIZE"):
        ws.read("Bomb.class")
