"""Android's packages: jarlab sees what a device would load, and says what it set aside."""

import io
import json
import struct
import zipfile

import pytest

import jarlab
from jarlab.errors import Unsupported
from tests.support.dex import assemble, simple_class
from tests.support.programs import files_of, javac, make_jar

MANIFEST = {"AndroidManifest.xml": b"\3\0\x08\0"}


def dex(name, text="none", calls="None"):
    """One class with a string and a call. Names have four letters, so that one assembly serves for all."""
    body = 'const-string v0, "2222"\ninvoke-static {}, La/3333;->run()V'
    data = assemble(simple_class("a.1111", body))
    for mark, word in (("1111", name), ("2222", text), ("3333", calls)):
        data = data.replace(mark.encode(), word.encode())
    return data


def zipped(entries):
    return make_jar(io.BytesIO(), entries).getvalue()


def apk(name, text="none"):
    return zipped(MANIFEST | {"classes.dex": dex(name, text)})


def problems(ws):
    """Those of the scan: the manifests here are only stand-ins."""
    return [(row["entry"], row["code"]) for row in ws.snapshot.table("problems").to_pylist()]


def packages(ws):
    return [archive.label.partition("!")[2] for archive in ws.snapshot.android_packages]


@pytest.fixture(scope="module")
def class_files(tmp_path_factory):
    source = 'package a; public class Main { public static void run() { String s = "java"; } }'
    return files_of(javac({"a/Main.java": source}, tmp_path_factory.mktemp("java") / "out"))


def test_calls_resolve_across_dex_files(tmp_path):
    entries = {"classes2.dex": dex("Help"), "classes.dex": dex("Main", calls="Help")}
    ws = jarlab.open(make_jar(tmp_path / "app.bin", MANIFEST | entries))
    assert ws.snapshot.declaration("a.Help").methods == {("run", "()V"): 9}
    assert ws.methods[["owner", "file_id"]].values.tolist() == [["a.Main", 0], ["a.Help", 1]]
    assert ws.call_graph().has_edge("a.Main.run()V", "a.Help.run()V")
    assert "DEX files: 2" in ws._repr_mimebundle_()["text/plain"]


def test_the_first_definition_in_load_order_counts(tmp_path):
    entries = {f"classes{number}.dex": dex("Dupe", f"{number:04}") for number in range(11, 1, -1)}
    ws = jarlab.open(make_jar(tmp_path / "app.apk", MANIFEST | entries | {"classes.dex": dex("Main")}))
    assert ws.snapshot.locate("a.Dupe").name == "classes2.dex"
    assert not ws.snapshot.is_scanned
    assert ws.strings.value.tolist() == ["none", "0002"]
    copies = ws.class_copies[ws.class_copies.name == "a.Dupe"]
    assert copies.loaded.tolist() == [True] + [False] * 9
    assert copies.entry.tolist() == [f"classes{number}.dex" for number in range(2, 12)]
    assert copies.file_id.tolist() == [one.dex.file_id for one in ws.snapshot.dex_definitions("a.Dupe")]


@pytest.mark.parametrize("manifest", [MANIFEST, {}])
def test_what_android_would_not_load_is_only_an_entry(tmp_path, manifest):
    entries = {"classes.dex": dex("Main"), "classes3.dex": dex("Late"), "assets/x.dex": b"\x93\x07" * 200}
    entries |= {"assets/y.dex": dex("Side"), "assets/more.apk": apk("More")}
    ws = jarlab.open(make_jar(tmp_path / "app.apk", manifest | entries))
    assert ws.classes.name.tolist() == ["a.Main"]
    assert problems(ws) == [("classes3.dex", "SKIPPED")]
    assert ws.entries.set_index("name").kind["assets/x.dex"] == "dex"
    for entry, name in (("assets/y.dex", "a.Side"), ("assets/more.apk", "a.More")):
        assert jarlab.open(f"{tmp_path / 'app.apk'}!{entry}").classes.name.tolist() == [name]


def test_class_files_count_in_a_jar_but_not_in_an_apk(tmp_path, class_files):
    entries = class_files | {"classes.dex": dex("Main", "dalv")}
    assert jarlab.open(make_jar(tmp_path / "a.jar", entries)).strings.value.tolist() == ["java"]
    assert jarlab.open(make_jar(tmp_path / "a.apk", MANIFEST | entries)).strings.value.tolist() == ["dalv"]
    assert not jarlab.open(make_jar(tmp_path / "android.jar", MANIFEST | class_files)).snapshot.is_android


def test_an_aar_is_android_with_class_files(tmp_path, class_files):
    ws = jarlab.open(make_jar(tmp_path / "a.aar", MANIFEST | {"classes.jar": zipped(class_files)}))
    assert [archive.packaging for archive in ws.snapshot.android_packages] == ["aar"]
    assert ws.strings.value.tolist() == ["java"]


def test_an_app_bundle_loads_base_and_then_its_features(tmp_path):
    entries = {"BundleConfig.pb": b"", "ar/dex/classes.dex": dex("Main", "late")}
    entries |= {"ar/dex/classes2.dex": dex("Lens"), "base/dex/classes.dex": dex("Main", "base")}
    entries |= {f"{module}/manifest/AndroidManifest.xml": b"" for module in ("ar", "base")}
    ws = jarlab.open(make_jar(tmp_path / "app.aab", entries | {"base/assets/x.dex": dex("Side")}))
    assert ws.classes.entry.tolist() == ["base/dex/classes.dex", "ar/dex/classes2.dex"]
    assert ws.snapshot.archives[0].modules == ["base", "ar"]


def test_an_xapk_names_its_base(tmp_path):
    parts = [{"file": "extra.apk", "id": "extra"}, {"file": "org.shop.apk", "id": "base"}]
    entries = {
        "extra.apk": zipped(MANIFEST | {"classes.dex": dex("Side"), "classes2.dex": dex("Main", "late")})
    }
    entries |= {"config.de.apk": zipped(MANIFEST), "org.shop.apk": apk("Main", "base")}
    ws = jarlab.open(
        make_jar(tmp_path / "a.xapk", entries | {"manifest.json": json.dumps({"split_apks": parts})})
    )
    assert packages(ws) == ["org.shop.apk", "config.de.apk", "extra.apk"]
    assert ws.strings[["value", "archive"]].values.tolist() == [
        ["base", "a.xapk!org.shop.apk"],
        ["none", "a.xapk!extra.apk"],
    ]


def test_an_apkm_with_a_broken_split(tmp_path):
    entries = {
        "info.json": "{}",
        "manifest.json": "[",
        "split_ar.apk": apk("Lens"),
        "split_bad.apk": b"PK\3\4",
    }
    ws = jarlab.open(make_jar(tmp_path / "a.apkm", entries | {"base.apk": apk("Main")}))
    assert ws.classes.name.tolist() == ["a.Main", "a.Lens"]
    assert problems(ws) == [("split_bad.apk", "BAD_ARCHIVE")]


@pytest.mark.parametrize(
    ("loaded", "others"),
    [
        (
            ["splits/base-master.apk", "splits/ar-master.apk", "splits/base-x86_64.apk"],
            ["splits/base-master_2.apk", "splits/base-x86_64_2.apk", "standalones/standalone-hdpi.apk"],
        ),
        (["standalones/standalone-hdpi.apk"], ["standalones/standalone-mdpi.apk"]),
        (["universal.apk"], []),
    ],
)
def test_one_variant_of_a_bundletool_set(tmp_path, loaded, others):
    entries = {name: apk("Main") for name in sorted(loaded + others)}
    ws = jarlab.open(make_jar(tmp_path / "a.apks", entries | {"toc.pb": b""}))
    assert packages(ws) == loaded
    assert problems(ws) == [(name, "SKIPPED") for name in others]


def test_a_folder_of_dumps(tmp_path):
    for name in ("Main", "Help"):
        (tmp_path / f"{name}.dex").write_bytes(dex(name))
    assert jarlab.open(tmp_path).classes.name.tolist() == ["a.Help", "a.Main"]


def test_jars_and_apps_in_one_list(tmp_path, class_files):
    jar = make_jar(tmp_path / "a.jar", class_files)
    app = make_jar(tmp_path / "a.apk", {"classes.dex": dex("Main", "dalv"), "classes2.dex": dex("Help")})
    for sources, text in (([jar, app], "java"), ([app, jar], "dalv")):
        ws = jarlab.open(sources)
        assert (ws.snapshot.locate_dex("a.Main") is None) == (text == "java")
        assert ws.strings.value.tolist() == [text, "none"]
        assert (ws.snapshot.locate_dex("a.Main") is None) == (text == "java")
    methods = jarlab.open([jar, app]).methods
    assert methods.file_id.isna().tolist() == methods.method_idx.isna().tolist() == [True, True, False]


def test_dex_in_libs_resolves_but_is_not_listed(tmp_path, class_files):
    library = make_jar(tmp_path / "lib.apk", {"classes.dex": dex("Help"), "classes2.dex": dex("Main")})
    ws = jarlab.open(make_jar(tmp_path / "a.jar", class_files), libs=[library])
    assert ws.classes.name.tolist() == ["a.Main"]
    assert ws.resolve("a.Help#run") == "a.Help.run()V"
    assert ws.snapshot.class_bytes("a.Main") == class_files["a/Main.class"]
    assert ws.snapshot.locate_dex("a.Main") is None
    with pytest.raises(Unsupported, match=r"a\.Help is DEX"):
        ws.snapshot.class_bytes("a.Help")


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize(("field", "value"), [(6, 0x0001), (8, 0x6B1D)], ids=["encrypted", "method"])
def test_bent_zip_headers(tmp_path, compression, field, value):
    data = bytearray(make_jar(io.BytesIO(), {"classes.dex": dex("Main")}, compression).getvalue())
    for at in (field, data.rindex(b"PK\1\2") + 2 + field):
        struct.pack_into("<H", data, at, value)
    (tmp_path / "app.apk").write_bytes(data)
    ws = jarlab.open(tmp_path / "app.apk")
    assert ws.classes.name.tolist() == ["a.Main"]
    assert problems(ws) == [("classes.dex", "BAD_HEADER")]


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, 0x6B1D])
@pytest.mark.parametrize("size", [0, 40, 1000, 0xFFFFFFF0])
def test_a_stored_entry_is_read_by_its_inflated_size(tmp_path, method, size):
    def bent(name, content):
        data = bytearray(make_jar(io.BytesIO(), {name: content}, zipfile.ZIP_STORED).getvalue())
        for header in (0, data.rindex(b"PK\1\2") + 2):
            struct.pack_into("<H", data, header + 8, method)
            struct.pack_into("<I", data, header + 18, size)
        return bytes(data)

    (tmp_path / "set.zip").write_bytes(bent("base.apk", bent("classes.dex", dex("Main"))))
    with jarlab.open(tmp_path / "set.zip") as ws:
        assert ws.classes.name.tolist() == ["a.Main"]
        assert ws.read("classes.dex") == dex("Main")
        assert sorted(problems(ws)) == [("base.apk", "BAD_HEADER"), ("classes.dex", "BAD_HEADER")]
