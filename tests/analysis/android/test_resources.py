import re
import struct
from xml.etree import ElementTree

import pytest

from jarlab import JarlabError
from tests.support.android import aapt2, all_but_archive, as_module, entries_of, link, manifest, rows
from tests.support.dex import assemble, simple_class
from tests.support.programs import files_of, javac, make_jar
from tests.support.tools import body, call, pages

CONFIGS = """mcc310-mnc4 mcc310-mnc00 b+sr+Latn b+es+419 fil-rPH b+de+DE+1996 ldrtl sw600dp-w720dp-h500dp
small xlarge-long notlong round notround widecg nowidecg highdr lowdr land car watch-night notnight
tvdpi anydpi nodpi 300dpi finger keyssoft qwerty navhidden dpad 800x480 v26"""


def test_values_read_as_source_spells_them(opened, shop_apk):
    values = {
        row[:3]: row[3] for row in rows(opened(shop_apk), "resources", "type", "name", "config", "value")
    }
    expected = {
        ("string", "greeting", ""): 'Tom & "Jerry" <3 😀',
        ("string", "greeting", "fr"): "Salut",
        ("bool", "indirect", ""): "@bool/open",
        ("bool", "modern", "v21"): "true",
        ("integer", "debt", ""): "-5",
        ("color", "ink", ""): "#80ff0000",
        ("dimen", "gap", ""): "-1.5dp",
        ("array", "sizes", ""): '["S", "@string/host"]',
        ("plurals", "items", ""): '{"other": "items", "one": "item"}',
        ("style", "Shop.Dark", ""): '{"parent": "@android:style/Theme", "android:textSize": "9sp"}',
        ("layout", "main", ""): "res/layout/main.xml",
    }
    assert {key: values[key] for key in expected} == expected


def test_every_qualifier_is_spelled_as_aapt_spells_it(opened, tmp_path):
    files = {
        f"res/values-{config}/a.xml": '<resources><bool name="b">true</bool></resources>'
        for config in CONFIGS.split()
    }
    apk = link(tmp_path, manifest(target=None), files, "--no-resource-removal", "--min-sdk-version", "1")
    # aapt2 prints the stand-in that the table has for a network code of zero.
    dump = aapt2("dump", "resources", apk).replace("mnc65535", "mnc00")
    dumped = set(re.findall(r"^ {6}\((.*)\) true", dump, re.MULTILINE))
    assert len(dumped) == len(files)
    for path in (apk, make_jar(tmp_path / "a.aab", as_module(apk, tmp_path))):
        assert set(opened(path).resources.config) == dumped


def test_sparse_tables(opened, tmp_path):
    many = "".join(f'<string name="s{number:02}">{number}</string>' for number in range(40))
    files = {
        "res/values/a.xml": f"<resources>{many}</resources>",
        "res/values-de-v26/a.xml": '<resources><string name="s33">drei</string></resources>',
    }
    dense = link(tmp_path / "dense", manifest(), files)
    sparse = link(tmp_path / "sparse", manifest(), files, "--enable-sparse-encoding")
    assert len(entries_of(sparse)["resources.arsc"]) < len(entries_of(dense)["resources.arsc"])
    assert all_but_archive(opened(sparse), "resources") == all_but_archive(opened(dense), "resources")


def test_compact_entries_with_short_offsets_and_a_bad_one_among_them(opened, tmp_path):
    """Android 14's encodings, which the aapt2 of a stable Debian cannot write."""
    values = "".join(f'<string name="{name}">{text}</string>' for name, text in ("ax", "by", "cz"))
    entries = entries_of(link(tmp_path, manifest(), {"res/values/a.xml": f"<resources>{values}</resources>"}))
    table = bytearray(entries["resources.arsc"])
    chunk = table.rindex(b"\1\2\x54\0")
    offsets, start = chunk + 0x54, chunk + struct.unpack_from("<I", table, chunk + 16)[0]
    table[chunk + 9] = 2
    struct.pack_into("<3H", table, offsets, 0x7000, 0xFFFF, 2)
    struct.pack_into("<HHI", table, start + 8, 2, 0x0308, 2)
    ws = opened(make_jar(tmp_path / "a.apk", entries | {"resources.arsc": bytes(table)}))
    assert rows(ws, "resources", "hex_id", "name", "value") == [("0x7f010002", "c", "z")]
    assert "0x7f010000 is corrupt" in ws.problems.message[0]


def test_splits_add_their_resources(opened, shop_apk, shop_source, tmp_path):
    files = dict(shop_source)
    base = link(tmp_path, files.pop("AndroidManifest.xml"), files, "--split", f"{tmp_path / 'fr.apk'}:fr")
    parts = {"config.fr.apk": (tmp_path / "fr.apk").read_bytes(), "base.apk": base.read_bytes()}
    ws = opened(make_jar(tmp_path / "shop.xapk", parts))
    columns = ("id", "name", "config", "value")
    assert sorted(rows(ws, "resources", *columns)) == sorted(rows(opened(shop_apk), "resources", *columns))
    assert ws.sql("select archive from resources where config = 'fr'").archive[0] == "shop.xapk!config.fr.apk"
    assert len(ws.components) == 10


def test_an_id_in_code_joins_to_its_name_and_value(opened, shop_apk, tmp_path):
    number = re.search(r"(0x\w+) string/host", aapt2("dump", "resources", shop_apk))[1]
    holder = simple_class("com.acme.R$string", f"const v0, {number}")
    reader = simple_class("lib.Reader", "sget v0, Lcom/acme/R$style;->Shop_Dark:I")
    dex = assemble(
        [simple_class("com.acme.Main", f"const v0, {number}\nconst v0, 0x7f7f0000"), holder, reader]
    )
    ws = opened(make_jar(tmp_path / "a.apk", entries_of(shop_apk) | {"classes.dex": dex}))
    assert rows(ws, "resource_refs", "member", "type", "name") == [
        ("com.acme.Main.run()V", "string", "host"),
        ("lib.Reader.run()V", "style", "Shop.Dark"),
    ]
    for join in (
        "resource_refs n join resources r using (id)",
        "numbers n join resources r on n.value = r.id",
    ):
        found = ws.sql(f"select r.name, r.value from {join} where n.owner = 'com.acme.Main'")
        assert found.to_numpy().tolist() == [["host", "shop.example"]]


def test_a_library_names_its_resources_through_fields(opened, shop_source, tmp_path):
    source = (
        "package lib; class R { static class string { static int host; } } class A { int a = R.string.host; }"
    )
    classes = files_of(javac({"A.java": source}, tmp_path / "classes"))
    jar = make_jar(tmp_path / "classes.jar", {"lib/A.class": classes["lib/A.class"]})
    ws = opened(make_jar(tmp_path / "a.aar", {**shop_source, "classes.jar": jar.read_bytes()}))
    assert rows(ws, "resource_refs", "id", "name", "member") == [(None, "host", "lib.A.<init>()V")]


def test_compiled_xml_is_decoded_wherever_it_is_read(opened, shop_apk, tmp_path):
    aab = make_jar(tmp_path / "shop.aab", as_module(shop_apk, tmp_path))
    for path, folder in ((shop_apk, ""), (aab, "base/")):
        text = body(call("jar_read_entry", jar=str(path), entry=f"{folder}res/layout/main.xml"))
        layout = ElementTree.fromstring(text[text.index("<?xml") :])
        assert sorted(layout.attrib.values()) == ["@string/greeting", "a\nb"]
        hits = call("jar_search", jar=str(path), query="Salut|com.acme.READ", regex=True)
        assert "string/greeting (fr) = Salut" in hits
        assert 'android:readPermission="com.acme.READ"' in hits
    assert opened(shop_apk).read("AndroidManifest.xml") == entries_of(shop_apk)["AndroidManifest.xml"]


def test_corrupt_xml_is_named_and_does_not_stop_a_search(shop_apk, tmp_path):
    entries = entries_of(shop_apk)
    path = str(make_jar(tmp_path / "a.apk", {"res/cut.xml": entries["res/layout/main.xml"][:99], **entries}))
    with pytest.raises(JarlabError, match=r"res/cut\.xml is corrupt binary XML"):
        call("jar_read_entry", jar=path, entry="res/cut.xml")
    hits = call("jar_search", jar=path, query="TextView")
    assert "res/layout/main.xml:2" in hits and "too large: res/cut.xml" in hits


def test_query_resources(opened, shop_apk):
    ws = opened(shop_apk)
    number = int(ws.resources.id[ws.resources.name == "host"].iloc[0])

    def names(**arguments):
        return [row["name"] for row in call("query_resources", **arguments)["resources"]]

    for query in (
        hex(number),
        f"@{number:08X}",
        str(number),
        "@string/host",
        "com.acme.R.string.host",
        "com.acme:string/host",
        "SHOP.EX",
    ):
        assert names(query=query) == ["host"]
    assert names(query="host") == ["host", "sizes"]
    assert names(query="host", type="array") == ["sizes"]
    assert names(query="R.style.Shop_Dark") == ["Shop.Dark"]
    assert (
        names(query="%") == names(query="@android:string/host") == names(query="android.R.string.host") == []
    )
    paged = [row["value"] for page in pages("query_resources", limit=4) for row in page["resources"]]
    assert paged == list(ws.resources.value)
    with pytest.raises(JarlabError, match="Did you mean string"):
        names(type="strings")


def test_query_resources_tells_a_damaged_table_from_no_match(opened, shop_apk, tmp_path):
    opened(shop_apk)
    assert "notice" not in call("query_resources", query="absent")
    entries = entries_of(shop_apk)
    opened(make_jar(tmp_path / "a.apk", entries | {"resources.arsc": entries["resources.arsc"][:300]}))
    assert "resources.arsc of a.apk is damaged" in call("query_resources", type="string")["notice"]


def test_get_manifest(opened, shop_apk):
    ws = opened(shop_apk)
    whole = call("get_manifest")
    facts = {"package": "com.acme", "versionName": "1.2", "versionCode": 12, "minSdk": 14, "targetSdk": 30}
    facts |= {"label": 'Tom & "Jerry" <3 😀', "application": "com.acme.App", "usesCleartextTraffic": False}
    assert {key: whole[key] for key in facts} == facts
    assert (len(whole["permissions"]), len(whole["components"]), whole["signers"]) == (5, 10, [])
    open_activities = call("get_manifest", kind="activity", only_exported=True)["components"]
    assert [one["name"] for one in open_activities] == ["com.acme.Main", "com.acme.Door"]
    assert "".join(map(body, pages("get_manifest", kind="xml", max_chars=600))) == ws.manifest


def test_asking_for_a_values_file_leads_to_the_table(shop_apk):
    with pytest.raises(JarlabError, match="query_resources"):
        call("jar_read_entry", jar=str(shop_apk), entry="res/values/strings.xml")
