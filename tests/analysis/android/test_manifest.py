import json
import struct
from xml.etree import ElementTree

import pytest

from jarlab import JarlabError
from tests.support.android import NAMESPACE, all_but_archive, as_module, entries_of, link, manifest, rows
from tests.support.dex import assemble, simple_class
from tests.support.programs import make_jar
from tests.support.tools import call

ANDROID = "{http://schemas.android.com/apk/res/android}"
TABLES = "components permissions resources resource_refs signers native_libraries native_methods"


def test_components_have_the_values_that_android_applies(opened, shop_apk):
    ws = opened(shop_apk)
    assert rows(ws, "components", "kind", "name", "exported", "permission", "enabled") == [
        ("activity", "com.acme.Main", True, "com.acme.ALL", True),
        ("activity", "com.acme.Plain", False, "com.acme.ALL", True),
        ("activity", "com.acme.Closed", False, "com.acme.ALL", True),
        ("activity", "com.acme.NoAction", False, "com.acme.ALL", True),
        ("activity-alias", "com.acme.Door", True, None, True),
        ("activity-alias", "com.acme.Wall", False, None, True),
        ("service", "org.other.Sync", True, "com.acme.OWN", True),
        ("receiver", "com.acme.Boot", True, None, True),
        ("receiver", "com.acme.Off", False, "com.acme.ALL", False),
        ("provider", "com.acme.Data", False, "com.acme.ALL", True),
    ]
    by_name = ws.components.set_index("name")
    assert by_name.target["com.acme.Door"] == "com.acme.Closed"
    provider = by_name.loc["com.acme.Data", ["authorities", "read_permission", "write_permission"]]
    assert list(provider) == ["shop.example", "com.acme.READ", "com.acme.ALL"]
    assert json.loads(by_name.intent_filters["com.acme.Main"]) == [
        {
            "actions": ["android.intent.action.VIEW"],
            "categories": ["android.intent.category.BROWSABLE"],
            "data": [{"scheme": "https", "host": "shop.example"}, {"pathPrefix": "/cart"}],
            "priority": 7,
            "autoVerify": True,
        }
    ]


@pytest.mark.parametrize(("target", "exported"), [(None, True), (16, True), (17, False), ("Q", False)])
def test_a_provider_is_exported_by_default_before_sdk_17(opened, tmp_path, target, exported):
    provider = '<provider android:name=".P" android:authorities="p" android:readPermission="a.READ"/>'
    ws = opened(link(tmp_path, manifest(provider, target)))
    # Anyone may write to it, so it does not count as guarded.
    assert rows(ws, "components", "exported", "permission") == [(exported, None)]


def test_permissions(opened, shop_apk):
    assert rows(opened(shop_apk), "permissions", "name", "kind", "protection_level", "max_sdk") == [
        ("com.acme.OWN", "declared", "signature|privileged", None),
        ("com.acme.ALL", "declared", "normal", None),
        ("com.acme.OWN", "requested", "signature|privileged", None),
        ("android.permission.SEND_SMS", "requested", "dangerous", 28),
        ("org.other.UNKNOWN", "requested", None, None),
    ]


def test_a_bundle_and_a_library_give_the_same_tables(opened, shop_apk, shop_source, tmp_path):
    apk = opened(shop_apk)
    aab = opened(make_jar(tmp_path / "shop.aab", as_module(shop_apk, tmp_path)))
    aar = opened(make_jar(tmp_path / "shop.aar", {**shop_source, "R.txt": ""}))
    for table in ("components", "permissions"):
        assert all_but_archive(aab, table) == all_but_archive(aar, table) == all_but_archive(apk, table)
    assert all_but_archive(aab, "resources") == all_but_archive(apk, "resources")
    assert aab.manifest == apk.manifest

    def values(ws):
        found = rows(ws, "resources", "type", "name", "config", "value")
        return {row[:3]: json.loads(row[3]) if row[3][0] in "[{" else row[3] for row in found}

    assert values(aar) == values(apk)
    assert aar.resources.id.isna().all()
    assert aab.problems.empty and aar.problems.empty


def test_a_feature_module_takes_its_target_and_permission_from_the_base(opened, shop_apk, tmp_path):
    provider = '<provider android:name=".Extra" android:authorities="e"/>'
    feature = link(tmp_path, manifest(provider, None, root='split="extra"'))
    entries = as_module(feature, tmp_path, "extra") | as_module(shop_apk, tmp_path)
    for source in (make_jar(tmp_path / "shop.aab", entries), [feature, shop_apk]):
        ws = opened(source)
        assert rows(ws, "components", "name", "exported", "permission")[-1] == (
            ("com.acme.Extra", False, "com.acme.ALL")
        )
        assert call("get_manifest")["splits"] == ["extra"]
        assert "split=" not in ws.manifest


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_library_manifest_as_people_save_it(opened, tmp_path, encoding):
    text = f"""<?xml version="1.0"?>\r\n<!-- é -->\r
    <manifest {NAMESPACE.replace("xmlns:android", "xmlns:a")} xmlns:t="http://schemas.android.com/tools"
        package="lib"><uses-permission a:name="gone" t:node="remove"/><application>
      <provider a:name=".Café" a:authorities="${{applicationId}}.x"/></application></manifest>"""
    ws = opened(make_jar(tmp_path / "a.aar", {"AndroidManifest.xml": text.encode(encoding), "R.txt": ""}))
    assert rows(ws, "components", "name", "exported", "authorities") == [
        ("lib.Café", False, "${applicationId}.x")
    ]
    assert ws.permissions.empty


def test_a_folder_of_source_opens_as_an_app(opened, shop_apk, shop_source, tmp_path):
    for name, text in shop_source.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert all_but_archive(opened(tmp_path), "components") == all_but_archive(opened(shop_apk), "components")


def test_a_manifest_that_spells_too_much_is_a_problem(opened, tmp_path, monkeypatch):
    service = f'<service android:name=".S" android:permission="{"p" * 5000}"/>'
    ws = opened(link(tmp_path, manifest(service * 100)))
    monkeypatch.setenv("JARLAB_MAX_TEXT_SIZE", "50K")
    assert rows(ws, "problems", "entry", "code") == [("AndroidManifest.xml", "LIMIT_EXCEEDED")]
    with pytest.raises(JarlabError, match="JARLAB_MAX_TEXT_SIZE"):
        _ = ws.manifest


def test_nesting_is_bounded(opened, tmp_path):
    deep = manifest("<a>" * 5000 + "</a>" * 5000)
    ws = opened(make_jar(tmp_path / "a.aar", {"AndroidManifest.xml": deep, "R.txt": ""}))
    assert "nested more than" in ws.problems.message[0]


def test_entities_are_not_expanded(opened, tmp_path):
    (tmp_path / "private.txt").write_text("PRIVATE")
    doctype = f'<!DOCTYPE manifest [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    ws = opened(make_jar(tmp_path / "a.aar", {"AndroidManifest.xml": doctype + manifest("&x;"), "R.txt": ""}))
    assert rows(ws, "problems", "entry", "code") == [("AndroidManifest.xml", "BAD_RESOURCE")]
    with pytest.raises(JarlabError, match="entities are not expanded"):
        _ = ws.manifest


def pooled(text):
    return struct.pack("<H", len(text)) + text.encode("utf-16-le") + b"\0\0"


def test_attributes_are_read_by_id_whatever_they_are_called(opened, shop_apk, tmp_path):
    entries = entries_of(shop_apk)
    data = entries["AndroidManifest.xml"]
    lies = {"exported": "priority", "permission": "", "targetSdkVersion": "<&>", "enabled": "label"}
    for name, lie in lies.items():
        # The first is the attribute's. An element of that name has a string of its own.
        data = data.replace(pooled(name), pooled(lie).ljust(len(pooled(name)), b"\0"), 1)
    assert data != entries["AndroidManifest.xml"]
    # Android looks at neither the file's type nor what follows its end.
    packed = opened(
        make_jar(tmp_path / "a.apk", entries | {"AndroidManifest.xml": b"\0\0" + data[2:] + b"junk"})
    )
    plain = opened(shop_apk)
    assert all_but_archive(packed, "components") == all_but_archive(plain, "components")
    assert packed.manifest == plain.manifest


def test_the_manifest_is_xml_with_references_by_name(opened, shop_apk):
    root = ElementTree.fromstring(opened(shop_apk).manifest)
    assert root.get("package") == "com.acme"
    assert root.find("application/service").get(ANDROID + "exported") == "@bool/indirect"


@pytest.mark.parametrize("broken", ["AndroidManifest.xml", "resources.arsc"])
def test_a_broken_part_is_a_problem_and_the_rest_loads(opened, shop_apk, tmp_path, broken, capfd):
    entries = entries_of(shop_apk)
    ws = opened(make_jar(tmp_path / "a.apk", entries | {broken: entries[broken][:300]}))
    [(entry, code, message)] = rows(ws, "problems", "entry", "code", "message")
    assert (entry, code) == (broken, "BAD_RESOURCE") and "cut off" in message
    assert (ws.components.empty, ws.resources.empty) == (
        broken != "resources.arsc",
        broken == "resources.arsc",
    )
    assert call("jar_overview").startswith("a.apk")
    if broken == "resources.arsc":
        assert 'android:label="@0x7f' in ws.manifest
    else:
        with pytest.raises(JarlabError, match=r"manifest of a\.apk cannot be read.*cut off"):
            call("get_manifest")
    assert capfd.readouterr() == ("", "")


def test_on_a_jar_the_tables_are_empty_with_the_same_columns(opened, shop_apk, zoo_jar):
    app, jar = opened(shop_apk), opened(zoo_jar)
    for table in TABLES.split():
        assert getattr(jar, table).empty
        assert getattr(jar, table).dtypes.equals(getattr(app, table).dtypes)
        assert jar.sql(f"select count(*) n from {table}").n[0] == 0
    with pytest.raises(JarlabError, match="has no Android manifest"):
        _ = jar.manifest


def test_components_follow_renames(opened, shop_apk, tmp_path):
    code = assemble([simple_class(f"com.acme.{name}") for name in ("Main", "Closed", "Door", "App")])
    ws = opened(make_jar(tmp_path / "a.apk", entries_of(shop_apk) | {"classes.dex": code}))
    before = rows(ws, "components", "name", "target")
    ws.rename({"Main": "Closed", "Closed": "Main", "Door": "Gate", "App": "Shop"})
    found = {row[0]: row[1:] for row in rows(ws, "components", "manifest_name", "name", "target")}
    assert found["com.acme.Main"] == ("com.acme.Closed", None)
    assert found["com.acme.Door"] == ("com.acme.Door", "com.acme.Main")
    told = call("get_manifest", kind="activity")
    assert told["application"] == "com.acme.Shop"
    assert [one.get("manifestName") for one in told["components"][:2]] == ["com.acme.Main", None]
    ws.undo()
    assert rows(ws, "components", "name", "target") == before
