import json

import pytest

import jarlab
from jarlab.cli import main
from tests.support.downloads import COMMONS_LANG, artifact
from tests.support.programs import java

COMPILED_AGAINST = {
    "lib.Api": """public class Api {
        public int field, fixed;
        public void method() {} public void hidden() {} public void moved() {}
    }""",
    "lib.Gone": "public class Gone {}",
    "lib.Plain": "public class Plain {}",
    "lib.Open": "public interface Open {}",
    "lib.Task": "public interface Task { void go(); static void start(Task task) { task.go(); } }",
    "lib.Left": "public interface Left { default void both() {} }",
    "lib.Right": "public interface Right {}",
}
DEPLOYED = {
    "lib.Api": """public class Api {
        public final int fixed = 0; void hidden() {} public static void moved() {}
    }""",
    "lib.Plain": "public abstract class Plain {}",
    "lib.Open": "public sealed interface Open { final class One implements Open {} }",
    "lib.Task": "public interface Task { void run(); static void start(Task task) { task.run(); } }",
    "lib.Left": COMPILED_AGAINST["lib.Left"],
    "lib.Right": "public interface Right { default void both() {} }",
}
USES = (
    "new Api().method();",
    "new Api().field++;",
    "new Api().fixed = 1;",
    "new Api().hidden();",
    "new Api().moved();",
    "Object o = new Gone[0][0];",
    "new Plain();",
    "new Open() {};",
    "Task.start(() -> {});",
    "class Both implements Left, Right {} ((Left) new Both()).both();",
    "new int[0].clone(); java.lang.invoke.MethodHandles.zero(int.class).invoke(); new Api().toString();",
)
MAIN = """public class Main { public static void main(String[] count) throws Exception {
    for (int at = 0; at < Integer.parseInt(count[0]); at++) {
        try { Class.forName("app.Use" + at).getMethod("run").invoke(null); System.out.println("-"); }
        catch (java.lang.reflect.InvocationTargetException e) {
            System.out.println(e.getCause().getClass().getSimpleName());
        }
    }
} }"""


@pytest.fixture(scope="module")
def jars(built):
    old = built("lib-2", COMPILED_AGAINST)
    uses = {
        f"app.Use{at}": f"import lib.*; public class Use{at} {{ "
        f"public static void run() throws Throwable {{ {use} }} }}"
        for at, use in enumerate(USES)
    }
    return built("app", uses | {"app.Main": MAIN}, class_path=[old]), built("lib-1", DEPLOYED), old


def test_each_error_is_the_one_that_the_jvm_throws(jars):
    app, deployed, _ = jars
    thrown = java("-cp", f"{app}:{deployed}", "app.Main", len(USES)).split()
    with jarlab.open(app, libs=deployed) as ws:
        found = ws.linkage()
    errors = found.groupby(found.owner.str.partition("$")[0]).error.first()

    # HotSpot reports two defaults as AbstractMethodError in some releases, which is a subclass.
    thrown[9] = thrown[9].replace("AbstractMethodError", "IncompatibleClassChangeError")
    assert [errors.get(f"app.Use{at}", "-") for at in range(len(USES))] == thrown
    assert len(set(thrown)) == 8


def test_a_shadowed_version_is_named(jars):
    with jarlab.open(list(jars)) as ws:
        rows = ws.sql("select symbol, detail, archive from linkage where problem = 'duplicate_class'")
        method = ws.sql("select detail from linkage where problem = 'missing_method'").detail.item()
    details = dict(zip(rows.symbol, rows.detail, strict=True))

    assert details.keys() == DEPLOYED.keys() and set(rows.archive) == {"lib-2.jar"}
    assert details["lib.Api"].startswith("differs") and details["lib.Left"].startswith("identical")
    assert method == "not in lib-1.jar, which shadows lib-2.jar, where it is"


def test_the_command_lists_the_errors_and_fails_on_request(jars, capsys):
    app, deployed, right = map(str, jars)
    assert main(["linkage", app, "--libs", deployed]) == 0
    assert "missing_method lib.Api.method()V app.Use0.run()V" in " ".join(capsys.readouterr().out.split())
    assert main(["linkage", app, "--libs", deployed, "--fail-on", "missing_field", "--json"]) == 3
    assert "error" in json.loads(capsys.readouterr().out)["columns"]

    assert main(["linkage", app, "--libs", deployed, "--fail-on", "error"]) == 3
    assert main(["linkage", app, "--libs", right, "--fail-on", "error"]) == 0
    assert main(["linkage", right, "--libs", deployed, "--fail-on", "error"]) == 0
    assert main(["linkage", right, "--libs", deployed, "--fail-on", "duplicate_class"]) == 3


def test_sound_class_paths_have_no_rows(jars):
    for source in ([jars[0], jars[2]], artifact(COMMONS_LANG)):
        with jarlab.open(source) as ws:
            assert ws.linkage().values.tolist() == []
