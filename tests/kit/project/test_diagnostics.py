"""Maven and javac decide what is missing, and whether the advice mends it."""

import os
import re

import pytest

from jarlab import kit
from jarlab.errors import InvalidParams, NotAllowed
from jarlab.index.jdk import jdk_image
from jarlab.kit.diagnostics.jdk import is_in_the_jdk
from jarlab.ops import Caller, dispatch
from jarlab.sandbox import Sandbox
from tests.support.caches import empty_home
from tests.support.downloads import COMMONS_LANG, GUAVA, artifact
from tests.support.mariadb import PASSWORD, USER, mariadb
from tests.support.programs import files_of, java, javac, require, run
from tests.support.projects import dependencies, dependency, expected, mvn, pom, project, reported

DATABIND = "com.fasterxml.jackson.core:jackson-databind"
BOM = "com.fasterxml.jackson:jackson-bom:2.18.2"
COMPILER = """<properties><maven.compiler.release>17</maven.compiler.release><lang>3.17.0</lang></properties>
  <build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version>
  </plugin></plugins></build>"""
NO_CORE = (
    "<exclusions><exclusion><groupId>*</groupId>"
    "<artifactId>jackson-core</artifactId></exclusion></exclusions>"
)


def importing(name, *imports):
    package, _, simple = name.rpartition(".")
    lines = [f"import {each.replace(' //', '; //') if '//' in each else each + ';'}" for each in imports]
    return "\n".join(
        [f"package {package};", *lines, f"public class {simple} {{ public static class In {{}} }}"]
    )


def build(*app_dependencies):
    managed = dependencies(
        f"{BOM} <type>pom</type><scope>import</scope>", "org.apache.commons:commons-lang3:${lang}"
    )
    return {
        "pom.xml": pom(
            "parent",
            "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>",
            f"<dependencyManagement>{managed}</dependencyManagement>",
            COMPILER,
        ),
        "core/pom.xml": pom("core", dependencies(DATABIND), parent="parent"),
        "core/src/main/java/acme/core/Core.java": importing(
            "acme.core.Core", "com.fasterxml.jackson.databind.*"
        ),
        "app/pom.xml": pom("app", dependencies(*app_dependencies), parent="parent"),
    }


APP = "app/src/main/java/acme/app/App.java"
SOUND = build("com.acme:core:${project.version}", "org.apache.commons:commons-lang3 <scope>test</scope>") | {
    APP: importing(
        "acme.app.App",
        *("acme.core.Core.In", "com.fasterxml.jackson.core.JsonParser.Feature", "javax.sql.*"),
        *("static com.fasterxml.jackson.annotation.JsonInclude.Include.*", "org.w3c.dom.Node"),
    ),
    "app/src/test/java/acme/AppTest.java": importing(
        "acme.AppTest", "acme.app.App", "org.apache.commons.lang3.*"
    ),
}
BROKEN = build("org.apache.commons:commons-lang3 <scope>test</scope>", f"{DATABIND} {NO_CORE}") | {
    APP: importing(
        "acme.app.App",
        "com.fasterxml.jackson.annotation.JsonInclude",
        "com.fasterxml.jackson.databind.node.*",
        "com.fasterxml.jackson.core.JsonParser // expect:missing-dependency",
        "org.apache.commons.lang3.StringUtils // expect:wrong-scope",
        "acme.core.Core // expect:missing-dependency",
        "javax.annotation.PostConstruct // expect:missing-dependency",
        "javax.annotation.processing.Processor",
    )
}


def test_no_false_alarm_and_the_class_path_is_mavens(tmp_path):
    result = kit.project_diagnostic(project(tmp_path, SOUND))
    assert (result["findings"], result["complete"]) == ([], True)
    assert kit.project_diagnostic(tmp_path / "app")["findings"] == []

    log = mvn(tmp_path, "-X", "test-compile")
    last_path = re.findall(r"-classpath (\S+)", log)[-1].split(os.pathsep)
    ours = (each["library"].split(":") for each in result["libraries"] if each["module"] == "app")
    assert {f"{each[1]}-{each[2]}.jar" for each in ours if len(each) > 1} == {
        os.path.basename(each) for each in last_path if each.endswith(".jar")
    }


def test_findings_are_javacs_and_the_advice_mends_the_build(tmp_path):
    before = files_of(project(tmp_path, BROKEN))
    assert reported(kit.project_diagnostic(tmp_path)) == expected(BROKEN)
    advice, plan = kit.fix_maven_dependencies(tmp_path), kit.fix_all(tmp_path)
    assert files_of(tmp_path) == before
    assert plan["diffs"] == advice["diffs"]
    assert len(plan["steps"]) == len(advice["changes"]) == 4

    log = mvn(tmp_path, "--fail-never", "compile")
    assert {int(line) for line in re.findall(r"App\.java:\[(\d+),", log)} == {
        each[1] for each in expected(BROKEN)
    }
    (change,) = advice["diffs"]
    run(require("git", "Git (Debian: git)"), "apply", "-p0", input=change["diff"], cwd=tmp_path)
    mvn(tmp_path, "compile")
    assert kit.project_diagnostic(tmp_path)["findings"] == []


def test_faults_of_the_pom_itself(tmp_path):
    files = {
        "pom.xml": f"""
<?xml version="1.0"?><project><name>Bj&oslash;rn</name>
  <modules><module>gone</module></modules> <!-- expect:missing-module -->
  <dependencies>
    {dependency("org.apache.commons:commons-lang3:3.1")} <!-- expect:duplicate-dependency -->
    {dependency(COMMONS_LANG)} <!-- expect:unused-dependency -->
    {dependency("com.google.code.gson:gson")} <!-- expect:missing-version -->
    {dependency("org.slf4j:slf4j-api:${slf4j}")} <!-- expect:undefined-property -->
  </dependencies>
</project>""",
        "src/main/java/a/A.java": importing("a.A", "org.slf4j.Logger // expect:unverified-import"),
    }
    assert reported(kit.project_diagnostic(project(tmp_path, files))) == expected(files)
    assert {each["action"] for each in kit.fix_maven_dependencies(tmp_path)["changes"]} == {
        "remove",
        "set-version",
    }

    project(tmp_path, {"pom.xml": "<project>\n<a></project>"})
    assert reported(kit.project_diagnostic(tmp_path)) == [("pom.xml", 2, "malformed-pom")]


def test_poms_that_are_their_own_parents(tmp_path):
    files = {"pom.xml": pom("a", parent="a").replace("</parent>", "<relativePath>.</relativePath></parent>")}
    assert "own ancestor" in kit.project_diagnostic(project(tmp_path, files))["findings"][0]["message"]


def test_a_source_folder_is_not_taken_for_a_project_without_dependencies(tmp_path):
    with pytest.raises(InvalidParams, match="Its project is"):
        kit.project_diagnostic(project(tmp_path, SOUND) / "app/src/main/java")


def test_a_folder_of_jars_and_a_misspelt_class(tmp_path):
    source = importing("a.A", "org.apache.commons.lang3.Range", "org.apache.commons.lang3.StringUtil")
    project(tmp_path, {"lib/renamed.jar": artifact(COMMONS_LANG).read_bytes(), "a/A.java": source})
    (finding,) = kit.project_diagnostic(tmp_path)["findings"]
    assert (finding["rule"], finding["line"]) == ("missing-class", 3)
    assert finding["message"].endswith("StringUtils?")


@pytest.mark.parametrize("setting", ["JARLAB_OFFLINE", "JARLAB_ALLOW"])
def test_what_cannot_be_fetched_is_not_called_missing(tmp_path, monkeypatch, setting):
    empty_home(tmp_path / "home", monkeypatch)
    monkeypatch.setenv(setting, "1" if setting == "JARLAB_OFFLINE" else str(tmp_path))
    result = kit.project_diagnostic(project(tmp_path / "shop", SOUND))
    assert {each["rule"] for each in result["findings"]} == {"unverified-import"}
    assert not result["complete"]


def test_a_build_file_cannot_lead_out_of_the_roots(tmp_path):
    outside = (
        "<modules><module>../out</module></modules><build><sourceDirectory>../out</sourceDirectory></build>"
    )
    files = {"in/pom.xml": pom("a", outside), "out/pom.xml": pom("hidden"), "out/A.java": "import hidden.B;"}
    root = project(tmp_path, files) / "in"
    result = dispatch.call("project_diagnostic", {"path": "."}, Caller("test", Sandbox(root, (root,))))
    assert [each["rule"] for each in result["findings"]] == ["missing-module"]
    assert "hidden" not in str(result)


GRADLE = {
    "settings.gradle": "rootProject.name = 'shop' /* src/**/ \ninclude 'core',\n  ':app'",
    "gradle.properties": "langVersion=3.17.0",
    "gradle/libs.versions.toml": f"""
        [versions]
        jackson = "2.18.2"
        [libraries]
        jackson-bom = {{ module = "com.fasterxml.jackson:jackson-bom", version.ref = "jackson" }}
        jackson-databind = {{ module = "{DATABIND}" }}
        [bundles]
        json = ["jackson-databind"]""",
    "build.gradle": "subprojects { apply plugin: 'java-library'; repositories { mavenCentral() } }",
    "core/build.gradle": f"""
        ext {{ versions = [guava: '{GUAVA.rpartition(":")[2]}'] }}
        dependencies {{
            api platform(libs.jackson.bom)
            api(libs.bundles.json) {{ exclude module: 'jackson-annotations' }}
            implementation group: 'com.google.guava', name: 'guava', version: versions.guava
            // api 'org.slf4j:slf4j-api:2.0.17'
        }}""",
    "core/src/main/java/acme/core/Core.java": importing(
        "acme.core.Core", "com.google.common.base.Strings", "com.fasterxml.jackson.databind.JsonNode"
    ),
    "app/build.gradle.kts": """
        plugins { `java-library` }
        val langVersion: String by project
        dependencies {
            implementation(project(":core"))
            compileOnly("org.apache.commons:commons-lang3:$langVersion")
        }""",
    APP: importing(
        "acme.app.App",
        *("acme.core.Core", "com.fasterxml.jackson.core.JsonParser", "org.apache.commons.lang3.Range"),
        "com.google.common.base.Strings // expect:wrong-scope",
        "com.fasterxml.jackson.annotation.JsonInclude // expect:missing-dependency",
    ),
    "app/src/test/java/a/T.java": importing("a.T", "org.apache.commons.lang3.Range // expect:wrong-scope"),
}


def test_gradle(tmp_path):
    result = kit.project_diagnostic(project(tmp_path, GRADLE))
    assert (reported(result), result["complete"]) == (expected(GRADLE), True)
    snippets = [each["snippet"] for each in kit.fix_maven_dependencies(tmp_path / "app")["changes"]]
    assert snippets == [
        f'implementation("{GUAVA}")',
        'implementation("com.fasterxml.jackson.core:jackson-annotations")',
        f'testImplementation("{COMMONS_LANG}")',
    ]


@pytest.mark.parametrize("script", ["plugins { id 'acme.conventions' }", "dependencies { api pick() }"])
def test_a_script_that_must_run_leaves_imports_unverified(tmp_path, script):
    files = {"build.gradle": script, "src/main/java/a/A.java": importing("a.A", "org.slf4j.Logger")}
    (finding,) = kit.project_diagnostic(project(tmp_path, files))["findings"]
    assert finding["rule"] == "unverified-import"
    assert "build.gradle:1" in finding["message"]


def test_gradles_dynamic_versions_and_extended_configurations(tmp_path):
    script = """configurations { compileOnly { extendsFrom annotationProcessor } }
        dependencies { annotationProcessor 'org.apache.commons:commons-lang3:3.17.+' }"""
    files = {"build.gradle": script, "src/main/java/a/A.java": importing("a.A", "org.apache.commons.lang3.*")}
    result = kit.project_diagnostic(project(tmp_path, files))
    assert (result["findings"], [each["library"] for each in result["libraries"]]) == ([], [COMMONS_LANG])


def test_the_jdks_packages():
    names = [
        name.replace("/", ".") for module in jdk_image().modules() for name in jdk_image().class_names(module)
    ]
    public = [name for name in names if name.startswith(("java.", "javax.", "org.w3c.", "org.xml."))]
    assert len(public) > 5000
    assert [name for name in public if not is_in_the_jdk(name, 17)] == []
    assert [is_in_the_jdk("javax.xml.bind.JAXB", release) for release in (8, 11)] == [True, False]


STARTS_JAVAFX = """public class WindowTest {
    @org.junit.Test public void shows() throws Exception {
        var shown = new java.util.concurrent.CompletableFuture<Boolean>();
        javafx.application.Platform.startup(() -> {
            var stage = new Stage();
            stage.setScene(new javafx.scene.Scene(new javafx.scene.Group(), 50, 50));
            stage.show();
            shown.complete(stage.isShowing());
        });
        org.junit.Assert.assertTrue(shown.get(60, java.util.concurrent.TimeUnit.SECONDS));
    }
}"""


def test_javafx_tests_run_with_no_display(tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    needed = dependencies("org.openjfx:javafx-graphics:21.0.8", "junit:junit:4.13.2 <scope>test</scope>")
    saved = pom("window", "<!-- Größe -->", needed, COMPILER).replace("\n", "\r\n").encode("utf-8-sig")
    project(
        tmp_path,
        {"pom.xml": saved, "src/test/java/WindowTest.java": "import javafx.stage.Stage;" + STARTS_JAVAFX},
    )

    shown = kit.fix_javafx_headless(tmp_path)
    assert [each["tool"] for each in kit.fix_all(tmp_path)["steps"]] == ["fix_javafx_headless"]
    assert (tmp_path / "pom.xml").read_bytes() == saved
    assert kit.fix_javafx_headless(tmp_path, apply=True) == shown | {"written": True}

    written = (tmp_path / "pom.xml").read_bytes()
    assert written.startswith(saved[:150])
    assert written.count(b"\n") == written.count(b"\r\n")
    assert "Tests run: 1, Failures: 0, Errors: 0" in mvn(tmp_path, "test")
    assert kit.fix_javafx_headless(tmp_path, apply=True) == {"written": False, "changes": []}


@pytest.mark.parametrize(("version", "platform"), [("21.0.2", "Monocle"), ("26", "Headless")])
@pytest.mark.parametrize("name", ["build.gradle", "build.gradle.kts"])
def test_headless_gradle(tmp_path, name, version, platform):
    project(tmp_path, {name: f'javafx {{\n version = "{version}"\n modules("javafx.controls")\n}}'})
    kit.fix_javafx_headless(tmp_path, apply=True)

    assert f'systemProperty("glass.platform", "{platform}")' in (tmp_path / name).read_text()
    assert ("openjfx-monocle:17" in (tmp_path / name).read_text()) == (platform == "Monocle")
    assert kit.fix_javafx_headless(tmp_path)["changes"] == []


def test_headless_refuses_a_project_without_javafx(tmp_path):
    with pytest.raises(InvalidParams, match="openjfx"):
        kit.fix_javafx_headless(project(tmp_path, {"pom.xml": pom("a")}), apply=True)


USES_THE_CLIENT = """public class Main {
    public static void main(String[] arguments) throws Exception {
        try (var db = shop.Db.connect()) {
            System.out.println(db.insert("INSERT INTO t (name) VALUES (?)", "x'); DROP TABLE t; --"));
            try {
                db.transaction(() -> db.update("DELETE FROM t") / 0);
            } catch (ArithmeticException rolledBack) {
                db.transaction(() -> db.update("INSERT INTO t (name) VALUES (?)", (Object) null));
            }
            System.out.println(db.query("SELECT id AS n FROM t WHERE name IS NULL"));
        }
    }
}"""


def test_the_jdbc_helper_connects(tmp_path):
    kit.create_mysql_client("Db", "shop", project(tmp_path / "src", {"Main.java": USES_THE_CLIENT}))
    classes = javac(tmp_path / "src", tmp_path / "classes")
    class_path = os.pathsep.join(map(str, [classes, artifact("com.mysql:mysql-connector-j:9.3.0")]))
    with mariadb() as server:
        server.run("CREATE DATABASE shop; CREATE TABLE shop.t (id INT AUTO_INCREMENT PRIMARY KEY, name TEXT)")
        url = f"jdbc:mysql://127.0.0.1:{server.port}/shop"
        environment = os.environ | {
            "DB_URL": url,
            "DB_USER": USER,
            "DB_PASSWORD": PASSWORD,
            "LC_ALL": "C.UTF-8",
        }

        assert java("-cp", class_path, "Main", env=environment).split() == ["1", "[{n=2}]"]
        assert server.run("SELECT name FROM shop.t ORDER BY id") == [("x'); DROP TABLE t; --",), (None,)]
    with pytest.raises(AssertionError, match="Set the environment variable DB_URL"):
        java("-cp", class_path, "shop.Db", env=environment | {"DB_URL": ""})


def test_the_helper_refuses_bad_names_and_overwrites_nothing(tmp_path):
    for name in ("my client", "class", "Connection", "Work", "System"):
        with pytest.raises(InvalidParams):
            kit.create_mysql_client(name)
    with pytest.raises(NotAllowed):
        kit.create_mysql_client(path=project(tmp_path, {"MySqlClient.java": "mine"}))
    assert files_of(tmp_path) == {"MySqlClient.java": b"mine"}
