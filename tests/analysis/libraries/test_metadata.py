import json

import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from packageurl import PackageURL

import jarlab
from tests.support.downloads import APPIUM_SETTINGS, apk, artifact
from tests.support.libraries import CLI, GSON, classes_of, reference, stating, versions_in
from tests.support.programs import make_jar
from tests.support.tools import call

TREE = "org.ow2.asm:asm-tree:9.7"


def stated(path):
    with jarlab.open(path) as ws:
        return ws.libraries([]).set_index("artifact")


@pytest.fixture
def boot(tmp_path):
    sbom = {"components": [{"group": "org.ow2.asm", "name": "asm-tree", "version": "9.7"}]}
    plain = make_jar(tmp_path / "plain.jar", classes_of(CLI)).read_bytes()
    entries = {
        "META-INF/MANIFEST.MF": "Start-Class: app.Main\nSbom-Location: META-INF/sbom/application.cdx.json\n",
        "META-INF/sbom/application.cdx.json": json.dumps(sbom),
        "BOOT-INF/lib/gson-2.10.1.jar": artifact(GSON).read_bytes(),
        "BOOT-INF/lib/asm-tree-9.7.jar": artifact(TREE).read_bytes(),
        "BOOT-INF/lib/in-house-4.2.RELEASE.jar": plain,
    }
    return make_jar(tmp_path / "boot.jar", entries)


def test_the_jars_of_a_spring_boot_application(boot):
    table = stated(boot)

    assert table.version.to_dict() == {"gson": "2.10.1", "asm-tree": "9.7", "in-house": "4.2.RELEASE"}
    assert table.package.to_dict() == {
        "gson": "com.google.gson",
        "asm-tree": "org.objectweb.asm.tree",
        "in-house": "org.apache.commons.cli",
    }
    assert table.license.dropna().to_dict() == {"gson": "Apache-2.0", "asm-tree": "BSD-3-Clause"}
    assert table.group.dropna().to_dict() == {"gson": "com.google.code.gson", "asm-tree": "org.ow2.asm"}
    assert table.score["in-house"] < table.score["gson"] == 1


def test_a_fat_jar_with_odd_metadata(tmp_path):
    pom = "<project><licenses><license><name>{}</name></license></licenses></project>"
    windows = "\ufeffversion = 1+2\r\ngroupId:a.b\r\nartifactId=windows\r\n"
    odd = {
        "META-INF/maven/a.b/windows/pom.properties": windows,
        "META-INF/maven/a.b/windows/pom.xml": pom.format("The MIT\r\n License").encode("utf-16"),
        "META-INF/maven/a.b/cut/pom.xml": "<project><licen",
        "META-INF/maven/a.b/dual/pom.xml": pom.format("GPL-2.0 or MIT"),
        "META-INF/maven/a.b/unfilled/pom.properties": "groupId=a.b\nartifactId=unfilled\nversion=${revision}",
    }
    entries = classes_of(GSON) | stating(GSON) | stating("a.b:cut:1") | stating("a.b:dual:1") | odd

    table = stated(make_jar(tmp_path / "app-1.0.jar", entries))

    assert list(table.index) == ["cut", "dual", "windows", "gson"]
    assert table.package.dropna().to_dict() == {"gson": "com.google.gson"}
    assert (table.license["windows"], table.license["dual"]) == ("MIT", "GPL-2.0 or MIT")
    assert table.purl["windows"] == PackageURL("maven", "a.b", "windows", "1+2").to_string()


def test_a_real_app():
    with jarlab.open(apk(APPIUM_SETTINGS)) as ws:
        table = ws.libraries([]).set_index(["group", "artifact"])
        version = ws.read("META-INF/androidx.core_core.version").decode().strip()
    assert table.loc["androidx.core", "core"][["version", "package"]].tolist() == [version, "androidx.core"]
    assert ("com.google.android.gms", "play-services-location") in table.index
    assert ("org.jetbrains.kotlinx", "kotlinx-coroutines-core") in table.index


def test_the_dependencies_of_an_app_bundle(tmp_path):
    def field(number, data):
        return bytes([number << 3 | 2, len(data)]) + data

    name = "BUNDLE-METADATA/com.android.tools.build.libraries/dependencies.pb"
    data = field(1, field(1, field(1, b"com.squareup.okio") + field(2, b"okio") + field(5, b"3.6.0")))
    assert list(stated(make_jar(tmp_path / "a.aab", {name: data})).purl) == [
        "pkg:maven/com.squareup.okio/okio@3.6.0"
    ]
    assert stated(make_jar(tmp_path / "b.aab", {name: data[:-3]})).empty


def valid_sbom(text):
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    return json.loads(text)


def test_the_sbom_is_valid_and_has_every_candidate(boot, tmp_path):
    shaded = make_jar(tmp_path / "shaded.jar", classes_of(TREE))
    ws = jarlab.open([shaded, boot], name='<"shop">\ud800')
    table = ws.libraries(reference())

    document = valid_sbom(ws.export_sbom(tmp_path / "bom.json").read_text(encoding="utf-8"))

    components = {one.get("purl", one["name"]): one for one in document["components"]}
    assert set(components) == {*table.purl.dropna(), "in-house"}
    assert {PackageURL.from_string(purl).version for purl in table.purl.dropna()} >= {"9.7", "9.7.1"}
    assert components["pkg:maven/org.ow2.asm/asm-tree@9.7.1"]["evidence"]["identity"][0]["confidence"] == 0.5
    assert components["pkg:maven/com.google.code.gson/gson@2.10.1"]["licenses"] == [
        {"license": {"id": "Apache-2.0"}}
    ]
    document["components"][0]["type"] = "jar"
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(json.dumps(document)) is not None


def test_an_empty_sbom_and_what_it_may_replace(zoo, zoo_jar, tmp_path):
    path = tmp_path / "notes.json"
    path.write_text("mine")
    for target, options in ((path, {}), (zoo_jar, {"overwrite": True})):
        with pytest.raises(jarlab.JarlabError) as raised:
            zoo.export_sbom(target, [], **options)
        assert raised.value.code == "NOT_ALLOWED"
    assert path.read_text() == "mine"

    zoo.export_sbom(path, [], overwrite=True)
    assert valid_sbom(zoo.export_sbom(path, []).read_text())["components"] == []


def test_the_tool(tmp_path):
    ws = jarlab.open(make_jar(tmp_path / "app.jar", classes_of(TREE)))
    unknown = call("identify_libraries", reference=[])
    assert "No metadata" in unknown["notice"]
    assert unknown["unidentifiedPackages"] == {"org.objectweb.asm.tree": len(ws.classes)}

    known = call("identify_libraries", reference=list(map(str, reference())))
    [row] = known["libraries"]

    assert known["unidentifiedPackages"] == {}
    assert "archive" not in row and None not in row.values()
    assert (row["purl"], row["versions"]) == ("pkg:maven/org.ow2.asm/asm-tree", ["9.7", "9.7.1"])
    assert versions_in(ws.libraries(reference())) == {"asm-tree": row["versions"]}
    text = call("identify_libraries", format="cyclonedx")
    assert len(valid_sbom(text[: text.rindex("}") + 1])["components"]) == 2


def test_a_package_is_not_guessed_where_two_suit_the_coordinates():
    with jarlab.open(artifact("com.github.siom79.japicmp:japicmp:0.23.1", "jar-with-dependencies")) as ws:
        packages = ws.libraries([]).set_index("artifact").package.dropna()
    assert packages["txw2"] == "com.sun.xml.txw2"
    assert "jakarta.xml.bind-api" not in packages
