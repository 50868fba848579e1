"""Code that is like a library's, and is or is not that library."""

import pytest

import jarlab
from tests.support.constants import dexed
from tests.support.downloads import artifact
from tests.support.libraries import GSON, METER, classes_of, found, stating, versions_in
from tests.support.programs import files_of, javac, make_jar

COLLECTIONS = "commons-collections:commons-collections:3.2.2"
JUNIT_5 = "org.junit.platform:junit-platform-console-standalone:1.11.4"
TARIFFS = "static String[] tariffs = {" + ", ".join(f'"tariff {number}"' for number in range(100)) + "};"


def test_a_library_does_not_pass_for_its_successor(tmp_path):
    jar = make_jar(tmp_path / "app.jar", classes_of(COLLECTIONS))
    assert found(jar, artifact("org.apache.commons:commons-collections4:4.1")).empty


def test_a_distant_release_is_still_the_library(tmp_path):
    jar = make_jar(tmp_path / "app.jar", classes_of("com.google.guava:guava:33.0.0-jre"))
    [row] = found(jar, artifact("com.google.guava:guava:20.0")).itertuples()
    assert (row.artifact, row.package) == ("guava", "com.google.common")
    assert row.score < 0.9


def test_one_copied_source_file_is_no_library(tmp_path):
    copied = {name: data for name, data in classes_of(COLLECTIONS).items() if "/BeanMap" in name}
    jar = make_jar(tmp_path / "app.jar", copied)
    assert found(jar, artifact("commons-beanutils:commons-beanutils:1.8.3")).empty


def test_what_a_library_carries_of_another_project_is_no_sign_of_it(tmp_path):
    junit = "junit:junit:4.10"
    carried = {name: data for name, data in classes_of(junit).items() if name.startswith("org/hamcrest/")}
    assert len(carried) > 10
    assert found(make_jar(tmp_path / "app.jar", carried), artifact(junit)).empty


def test_a_fat_jar_is_not_named_for_one_of_its_parts(tmp_path):
    junit, hamcrest = "junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"
    fat = artifact(JUNIT_5)
    app = make_jar(tmp_path / "app.jar", classes_of(junit) | classes_of(hamcrest))
    assert set(found(app, [fat, artifact(junit), artifact(hamcrest)]).artifact) == {"junit", "hamcrest-core"}
    # In an app, a few classes are like the fat jar's own by chance.
    stray = {name: data for name, data in classes_of(JUNIT_5).items() if "/tagexpression/Token" in name}
    assert stray and found(make_jar(tmp_path / "more.jar", classes_of(junit) | stray), fat).empty


def test_a_changed_copy_inside_a_library_that_states_its_coordinates():
    table = found(artifact("org.springframework:spring-core:6.1.14"), artifact("org.ow2.asm:asm:9.7"))
    assert dict(zip(table.artifact, table.package, strict=True)) == {
        "asm": "org.springframework.asm",
        "spring-core": "org.springframework",
    }


def test_a_stated_library_is_not_also_taken_for_what_it_forked(tmp_path):
    fork = classes_of("com.google.code.gson:gson:2.11.0") | stating("com.google:gson-fork:1")
    assert versions_in(found(make_jar(tmp_path / "app.jar", fork), artifact(GSON))) == {"gson-fork": ["1"]}


def test_the_host_does_not_own_what_it_has_shaded():
    with jarlab.open(artifact("com.nimbusds:nimbus-jose-jwt:9.37.3")) as ws:
        ws.name_libraries(artifact(GSON))
        assert list(ws.libraries(artifact(GSON)).package) == ["com.google.gson", "com.nimbusds.jose"]


def releases(folder, bodies):
    (folder / "jars").mkdir()
    for version, body in bodies.items():
        source = METER % ("+", f"{TARIFFS} static void reset() {{ {body} }}")
        classes = files_of(javac({"Meter.java": source}, folder / version, "--release", "8"))
        make_jar(folder / "jars" / f"meter-{version}.jar", classes)
    return folder / "jars"


def test_the_order_of_calls_tells_the_version_of_a_method_that_was_rewritten(tmp_path):
    bodies = {
        "1.0": "System.gc(); Thread.yield(); Thread.dumpStack();",
        "1.1": "Thread.yield(); System.gc(); Thread.dumpStack();",
    }
    jars = releases(tmp_path, bodies)
    for version, body in bodies.items():
        # As an optimiser leaves it: another signature, and something inlined.
        source = METER % ("+", f"{TARIFFS} static void a(int b) {{ {body} Math.abs(b); }}")
        app = javac({"Meter.java": source}, tmp_path / f"app{version}", "--release", "8")
        assert versions_in(found(app, jars)) == {"meter": [version]}


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_a_repeated_call_tells_the_version_in_dex(tmp_path, version):
    jars = releases(tmp_path, {"1.0": "System.gc();", "1.1": "System.gc(); System.gc();"})
    app = dexed(jars / f"meter-{version}.jar", tmp_path / "classes.dex")
    assert versions_in(found(app, jars)) == {"meter": [version]}
