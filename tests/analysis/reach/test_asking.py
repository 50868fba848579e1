"""Questions as people put them, and answers that must not mislead."""

import pytest

import jarlab
from jarlab.cli import main
from tests.support.programs import files_of, javac, make_jar
from tests.support.reach import short
from tests.support.tools import call

SOURCES = {
    "App.java": """package app; public class App {
        public static void main(String[] a) throws Exception {
            Class.forName("app.Plugin");
            Kinds.Class.forName("nested");
            Kinds.Class.own("own");
            javax.crypto.Cipher.getInstance("DES");
        }
        static void unused() throws Exception { Runtime.getRuntime().exec("ls"); } }""",
    "Kinds.java": """package app; class Kinds {
        static class Class { static void forName(String s) {} static void own(String s) {}
            static void later() {} static Runnable task() { return Class::later; } } }""",
    "Cipher.java": "package tls; enum Cipher {}",
}


@pytest.fixture(scope="module")
def jar(tmp_path_factory):
    folder = tmp_path_factory.mktemp("asking")
    return make_jar(folder / "app.jar", files_of(javac(SOURCES, folder / "classes")))


@pytest.fixture
def ws(jar):
    with jarlab.open(jar) as workspace:
        yield workspace


@pytest.mark.parametrize(
    ("callee", "values"),
    [
        ("Class.forName", ["app.Plugin"]),
        ("Kinds.Class.forName", ["nested"]),
        ("Class.own", ["own"]),
        ("Cipher.getInstance", ["DES"]),
        ("exec", ["ls"]),
        ("forName", ["app.Plugin", "nested"]),
        (["Cipher.getInstance", "Runtime.exec"], ["DES", "ls"]),
    ],
)
def test_a_namesake_does_not_hide_the_platforms_method(ws, callee, values):
    assert sorted(ws.arguments(callee).value) == values


def test_the_tools_mean_the_same_class(ws):
    (path,) = call("find_paths", target="Class.forName", workspaceId=ws.id)["paths"]
    assert path["steps"][-1]["method"].startswith("java.lang.Class.forName(")
    graph = call("get_call_graph", className="Class", methodName="forName", workspaceId=ws.id)
    assert graph["class"] == "java.lang.Class"


def test_mistakes_are_named(ws):
    with pytest.raises(jarlab.JarlabError, match="No class Makk in"):
        ws.arguments("Makk.getInstance")
    with pytest.raises(jarlab.JarlabError, match="one of its columns"):
        ws.reachable(ws.entry_points)
    with pytest.raises(jarlab.JarlabError, match="source names no method"):
        ws.paths(ws.entry_points.query("path == '/typo'").method, "Runtime.exec")


def test_no_path_names_the_dead_callers(ws):
    caveats = call("find_paths", target="Runtime.exec", workspaceId=ws.id)["caveats"]
    assert "Only code that is not reached calls the target: app.App.unused()V." in caveats
    uncalled = call("find_paths", target="Runtime.halt", workspaceId=ws.id)["caveats"]
    assert uncalled[0] == "No instruction in the listed classes calls the target."
    assert uncalled[0] not in caveats
    assert call("find_paths", target="App.unused", workspaceId=ws.id)["caveats"][0] == uncalled[0]
    by_reference = call("find_paths", target="Kinds.Class.later", workspaceId=ws.id)["caveats"]
    assert by_reference[0].startswith("Only code that is not reached calls")


def test_a_terminal_shows_a_step_on_each_line(jar, capsys):
    assert main(["find-paths", str(jar), "Class.own"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if line.strip().startswith("app.")]
    assert [(short(row[0]), row[1]) for row in rows] == [("App.main", "main"), ("Class.own", "direct")]
