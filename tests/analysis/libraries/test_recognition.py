import re
import shutil

import pytest

import jarlab
from tests.support.constants import dexed
from tests.support.downloads import ASM, artifact
from tests.support.libraries import (
    CLI,
    CSV,
    GSON,
    METER,
    classes_of,
    found,
    reference,
    relocated,
    stating,
    versions_in,
)
from tests.support.programs import files_of, java, javac, make_jar

COLUMNS = ["group", "artifact", "version", "purl", "license", "package", "evidence", "score"]
ARGUMENTS = ("-k", "b", '{"a": 1, "b": [2, {"c": null}]}')


def test_a_relocated_library_without_metadata(tmp_path):
    jar = make_jar(tmp_path / "app.jar", relocated(tmp_path, GSON, "com.google.gson", "app.internal.json"))

    table = found(jar)

    assert list(table.columns[:8]) == COLUMNS
    [row] = table.itertuples()
    assert (row.purl, row.package) == ("pkg:maven/com.google.code.gson/gson@2.10.1", "app.internal.json")
    assert (row.score, row.license, row.archive) == (1, "Apache-2.0", "app.jar")
    assert row.evidence == f"fingerprint: identical code in {len(classes_of(GSON))} classes"


def test_a_shrunk_and_renamed_bundle(obfuscated):
    table = found(obfuscated[0])
    assert versions_in(table) == {"gson": ["2.10.1"], "commons-cli": ["1.5.0"]}
    assert set(table.score) == {1}


def test_code_that_became_dex(tmp_path):
    jar = make_jar(tmp_path / "app.jar", relocated(tmp_path, CLI, "org.apache.commons.cli", "a"))
    table = found(dexed(jar, tmp_path / "classes.dex"))
    assert versions_in(table) == {"commons-cli": ["1.5.0"]}
    assert "similar code" in table.evidence[0]


def test_versions_with_the_same_code_are_all_given(tmp_path):
    tree = "org.ow2.asm:asm-tree:9.7"
    assert classes_of(tree) == classes_of(f"{tree}.1")

    table = found(make_jar(tmp_path / "app.jar", classes_of(tree)))

    assert list(table.version) == ["9.7", "9.7.1"]
    assert list(table.versions) == [["9.7", "9.7.1"]] * 2


def test_an_operator_and_an_added_method_tell_versions_apart(tmp_path):
    releases = {"1.0": ("+", ""), "1.1": ("*", ""), "1.2": ("*", "static void reset() { }")}
    (tmp_path / "jars").mkdir()
    classes = {}
    for version, parts in releases.items():
        classes[version] = files_of(javac({"Meter.java": METER % parts}, tmp_path / version))
        make_jar(tmp_path / "jars" / f"meter-{version}.jar", classes[version])

    for version in releases:
        table = found(make_jar(tmp_path / f"app{version}.zip", classes[version]), tmp_path / "jars")
        assert versions_in(table) == {"meter": [version]}
        assert table.purl.isna().all()


def test_two_copies_in_different_versions(tmp_path):
    old = relocated(tmp_path, "com.google.code.gson:gson:2.9.1", "com.google.gson", "old.json")
    with jarlab.open(make_jar(tmp_path / "app.jar", old | classes_of(GSON))) as ws:
        table = ws.libraries(reference())
        assert dict(zip(table.package, table.version, strict=True)) == {
            "old.json": "2.9.1",
            "com.google.gson": "2.10.1",
        }
        assert ws.name_libraries().id is None


def test_a_version_that_the_reference_lacks_is_marked_as_the_nearest(tmp_path):
    table = found(make_jar(tmp_path / "app.jar", classes_of("com.google.code.gson:gson:2.12.0")))
    assert versions_in(table) == {"gson": ["2.11.0"]}
    assert table.score[0] < 1
    assert "nearest in the reference" in table.evidence[0]


def test_unrelated_code_gives_nothing(tmp_path, zoo_jar):
    for jar in (
        zoo_jar,
        make_jar(tmp_path / "a.jar", classes_of(ASM)),
        make_jar(tmp_path / "b.jar", {"a": ""}),
    ):
        table = found(jar)
        assert table.empty
        assert list(table.columns[:8]) == COLUMNS


def test_a_fat_jar_in_the_reference_does_not_hide_what_it_holds(tmp_path):
    both = classes_of(GSON) | classes_of(CSV)
    fat = make_jar(tmp_path / "tool-3.jar", both | stating("net.example:tool:3"))
    app = make_jar(tmp_path / "app.jar", both)

    for among in ([fat, *reference()], [tmp_path, *reference()]):
        assert versions_in(found(app, among)) == {"gson": ["2.10.1"], "commons-csv": ["1.8"]}


def test_code_confirms_metadata_or_contradicts_it(tmp_path):
    claims = stating(GSON) | stating("commons-cli:commons-cli:1.6.0")
    table = found(make_jar(tmp_path / "app.jar", classes_of(GSON) | classes_of(CLI) | claims))

    assert versions_in(table) == {"gson": ["2.10.1"], "commons-cli": ["1.5.0", "1.6.0"]}
    evidence = dict(zip(table.version, table.evidence, strict=True))
    assert re.fullmatch(r"META-INF/.*pom.properties; fingerprint: identical code .*", evidence["2.10.1"])
    assert evidence["1.5.0"].startswith("fingerprint")


def test_a_nested_jar_without_coordinates_is_known_by_its_hash(tmp_path):
    nested = {"WEB-INF/lib/x.jar": artifact("org.ow2.asm:asm-tree:9.7").read_bytes()}
    [row] = found(make_jar(tmp_path / "app.war", nested)).itertuples()
    assert (row.purl, row.archive) == ("pkg:maven/org.ow2.asm/asm-tree@9.7", "app.war!WEB-INF/lib/x.jar")
    assert row.evidence.startswith("the same SHA-256 as asm-tree-9.7.jar")


def test_naming_restores_proguards_mapping_in_one_step_and_the_jar_still_runs(obfuscated, tmp_path):
    jar, mapping = obfuscated
    truth = jarlab.open(jar)
    truth.apply_mappings(mapping, reverse=True)
    ws = jarlab.open(jar)
    before = list(ws.methods.id)
    ws.libraries(reference())

    result = ws.name_libraries()

    assert result.summary.startswith("Named gson, commons-cli: renamed")
    for table, column, least in (
        ("classes", "name", 0.95),
        ("methods", "name", 0.9),
        ("fields", "name", 0.85),
    ):
        given, real, was = (getattr(one, table)[column] for one in (ws, truth, jarlab.open(jar)))
        assert (given == real)[given != was].mean() > 0.98
        assert (given == real).mean() > least
    assert ws.libraries(reference()).package.tolist() == ["com.google.gson", "org.apache.commons.cli"]
    exported = ws.export_jar(tmp_path / "named.jar")
    assert java("-cp", exported, "app.Main", *ARGUMENTS) == '[2,{"c":null}]\n'
    assert list(jarlab.load(ws.save(tmp_path / "work.jarlab")).methods.id) == list(ws.methods.id)
    assert list(ws.history.kind) == ["name_libraries"]
    ws.undo()
    assert list(ws.methods.id) == before


def test_naming_keeps_the_analysts_names_and_can_be_replayed(obfuscated):
    ws = jarlab.open(obfuscated[0])
    parser = re.search(r"com.google.gson.JsonParser -> (\S+):", obfuscated[1].read_text())[1]
    ws.rename(parser, "MyParser")

    ws.name_libraries(reference())

    assert {"x.MyParser", "com.google.gson.JsonObject"} <= set(ws.classes.name)
    assert ws.name_libraries(reference()).id is None
    replayed = {}
    exec(ws.history_script(), replayed)
    assert list(replayed["ws"].methods.id) == list(ws.methods.id)


def test_naming_with_nothing_recognised_changes_nothing(zoo):
    result = zoo.name_libraries(reference())
    assert result.id is None
    assert "No library was recognised" in result.notices[0]


@pytest.mark.parametrize("kind", ["coordinates", "folder", "repository"])
def test_each_kind_of_reference(tmp_path, kind):
    tree = "org.ow2.asm:asm-tree:9.9"
    place = tmp_path / "jars" / ("org/ow2/asm/asm-tree/9.9" if kind == "repository" else "")
    place.mkdir(parents=True)
    shutil.copy(artifact(tree), place)

    among = tree if kind == "coordinates" else tmp_path / "jars"
    table = found(make_jar(tmp_path / "app.jar", classes_of(tree)), among)

    assert versions_in(table) == {"asm-tree": ["9.9"]}
    assert list(table.group.dropna()) == ([] if kind == "folder" else ["org.ow2.asm"])


def test_a_class_that_outside_code_needs_keeps_its_package_unless_forced(tmp_path):
    library = files_of(javac({"Meter.java": METER % ("+", "static void reset() { }")}, tmp_path / "library"))
    jar = make_jar(tmp_path / "meter-1.jar", library)
    sources = {
        "Meter.java": METER.replace("acme.meter", "a") % ("+", "static void reset() { }"),
        "Main.java": "package a; class Main { public static void main(String[] none) { Meter.reset(); } }",
    }
    ws = jarlab.open(javac(sources, tmp_path / "app"))

    assert "Set force" in ws.name_libraries(jar).notices[0]
    assert set(ws.classes.name) == {"a.Main", "a.Meter"}
    ws.name_libraries(jar, force=True)
    assert set(ws.classes.name) == {"a.Main", "acme.meter.Meter"}
