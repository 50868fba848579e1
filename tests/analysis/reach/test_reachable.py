import random
from itertools import islice

import networkx as nx
import pytest

import jarlab
from jarlab.analysis.dispatch import Dispatch
from jarlab.analysis.reach.queries import call_graph
from jarlab.formats.scan import kinds
from tests.support.downloads import COMMONS_LANG, artifact
from tests.support.handmade import Handmade, u2
from tests.support.programs import JAVA_SOURCES, files_of, java, javac, make_jar
from tests.support.reach import edges, short, unreachable
from tests.support.tools import call

MAIN = "app.Main.main([Ljava/lang/String;)V"


def test_what_the_jvm_runs_is_reachable(plain, plain_jar):
    ran = set(java("-jar", plain_jar).split())
    assert len(ran) > 12
    assert ran <= {method.partition("(")[0] for method in plain.reachable()}


def test_dead_code_is_not(plain):
    dead = {f"DeadCircle.{name}" for name in ("<clinit>", "area", "label", "run", "toString")}
    dead |= {"Derived.<clinit>", "Derived.deadInitializer", "Note.deadSetter", "Level.valueOf"}
    assert {one for one in unreachable(plain) if "lambda$deadMaker" not in one} == {
        *dead,
        "Main.deadMaker",
        "Main.sink",
    }


@pytest.mark.parametrize(
    ("via", "caller", "callee"),
    [
        ("default", "Main.main", "Shape.label"),
        ("bridge", "ByLength.compare", "ByLength.compare"),
        ("functional", "Main.walk", "Main.referenced"),
        ("initializer", "Main.main", "Base.<clinit>"),
        ("callback", "Main.main", "ByLength.compare"),
        ("callback", "Main.main", "Note.toString"),
        ("thread", "Main.main", "Job.run"),
        ("thread", "Main.main", "Task.call"),
        ("serialization", "Main.main", "Note.readResolve"),
        ("finalizer", "Main.main", "Note.finalize"),
    ],
)
def test_each_kind_of_edge_has_its_reason(plain, via, caller, callee):
    assert (caller, callee) in edges(plain, via)


def test_rta_is_within_cha(plain):
    whole, cha, rta = plain.call_graph(), plain.call_graph("Main.main"), plain.call_graph(algorithm="rta")
    assert set(rta.edges) < set(cha.edges) < set(whole.edges)
    assert set(rta) == plain.reachable() == {MAIN, *nx.descendants(rta, MAIN)}
    assert set(cha) == plain.reachable(algorithm="cha")
    assert "DeadCircle.area" in map(short, cha)
    assert set(map(short, rta[plain.resolve("Main.walk")])) == {
        "Step.take",
        "Main.referenced",
        "Main.lambda$main$1",
    }


def test_a_root_may_be_given_any_argument(plain):
    assert {"Square.area", "DeadCircle.area", "Main.sink"} <= set(map(short, plain.reachable("Main.measure")))
    assert "Main.main" not in map(short, plain.reachable(["Main.near", "Main.far"]))


def test_paths_come_shortest_first_and_end(plain):
    found = [list(map(short, path)) for path in plain.paths("Main.main", "Main.target")]
    assert found == [
        ["Main.main", "Main.near", "Main.target"],
        ["Main.main", "Main.far", "Main.near", "Main.target"],
    ]
    assert len(plain.paths(None, "Main.target", limit=1)) == 1
    assert plain.paths("Main.main", "Main.sink") == []
    assert plain.paths("Main.main", "Main.sink", algorithm="cha")
    assert plain.paths("Main.deadMaker", "DeadCircle.run")


def test_paths_agree_with_networkx():
    ws = jarlab.open(artifact(COMMONS_LANG))
    graph, rng, compared = ws.call_graph(), random.Random(1), 0
    for source in rng.sample(sorted(ws.methods.id), 40):
        if onward := sorted(nx.descendants(graph, source)):
            target = rng.choice(onward)
            found = ws.paths(source, target, limit=3, algorithm="cha")
            assert all(nx.is_simple_path(graph, path) for path in found)
            assert list(map(len, found)) == list(
                map(len, islice(nx.shortest_simple_paths(graph, source, target), 3))
            )
            compared += 1
    assert compared > 20


def test_linking_in_bulk_agrees_with_one_lookup_at_a_time():
    snapshot = jarlab.open(artifact(COMMONS_LANG)).snapshot
    graph, dispatch, calls = call_graph(snapshot), Dispatch(snapshot), snapshot.facts.tables["calls"]
    virtual = calls[(calls["kind"] == kinds.CALL_VIRTUAL) | (calls["kind"] == kinds.CALL_INTERFACE)]
    expected = {}
    for caller, named in zip(
        *(snapshot.facts.symbols(virtual[one]) for one in ("caller", "callee")), strict=True
    ):
        resolved = dispatch.resolve(named)
        expected.setdefault(caller, set()).update([resolved or named, *dispatch.overrides(named, resolved)])
    for caller in random.Random(2).sample(sorted(expected), 500):
        callees = graph.callees(caller)
        assert {one for one, via in callees.items() if "override" in via} <= expected[caller] <= set(callees)


def test_find_paths_gives_the_line_and_reason_of_each_step(plain):

    lines = (JAVA_SOURCES / "reach/plain/app/Main.java").read_text().splitlines()
    (path,) = call("find_paths", target="Square.area", workspaceId=plain.id)["paths"]
    first, second, third = path["steps"]
    assert first == {"method": MAIN, "via": "main", "reason": "Main-Class in the manifest"}
    assert (second["via"], second["file"], lines[second["line"] - 1].strip()) == (
        "direct",
        "Main.java",
        "measure(shape);",
    )
    assert third["via"] == "override" and "shape.area()" in lines[third["line"] - 1]


def test_no_path_comes_with_caveats(tmp_path):
    code = """public class A { static native void n(); static void hidden() {} interface I { void m(); }
        static class B implements I { public void m() {} }
        public static void main(String[] a) throws Exception {
            n(); new Gone(); ((I) Class.forName(a[0]).getMethod(a[1]).invoke(null)).m();
            ((javax.naming.Context) null).lookup(""); } }"""
    files = files_of(javac({"A.java": code, "Gone.java": "class Gone {}"}, tmp_path / "classes"))
    del files["Gone.class"]
    jarlab.open(make_jar(tmp_path / "a.jar", files))
    result = call("find_paths", target="A.hidden")
    assert not result["reachable"] and not result["paths"]
    assert all(word in " ".join(result["caveats"]) for word in ("1 native", "reflection", "Gone"))
    assert "algorithm cha" in call("find_paths", target="A$B.m")["caveats"][0]
    assert "Context.lookup" in call("find_paths", target="javax.naming.InitialContext.lookup")["caveats"][0]


def test_method_handle_constants(tmp_path):
    made = Handmade("H")
    handle = made.constant(15, b"\x06" + u2(made.member(10, "H", "target", "()V")))
    made.method("holder", "()V", made.code(b"\x13" + u2(handle) + b"\x57\xb1"))
    made.method("target", "()V", made.code(b"\xb1"))
    assert edges(jarlab.open(make_jar(tmp_path / "h.jar", {"H.class": bytes(made)})), "handle") == {
        ("H.holder", "H.target")
    }


def test_missing_supertypes_and_cycles_give_problems_and_partial_results(tmp_path):
    main = "public static void main(String[] a) { new Orphan(); new A().m(); }"
    sources = {"M.java": f"class M {{ {main} }} class A {{ void m() {{}} }} class Gone {{}}"}
    sources["Orphan.java"] = "class Orphan extends Gone { public void hook() {} private void dead() {} }"
    files = files_of(javac(sources, tmp_path / "classes"))
    del files["Gone.class"]
    for name, parent in ("AB", "BA"):
        made = Handmade(name)
        made.superclass = made.cls(parent)
        files[f"{name}.class"] = bytes(made)
    ws = jarlab.open(make_jar(tmp_path / "a.jar", files))
    assert unreachable(ws) == {"Orphan.dead"}
    assert sorted(zip(ws.problems.entry, ws.problems.code, strict=True)) == [
        ("A.class", "CIRCULAR_INHERITANCE"),
        ("B.class", "CIRCULAR_INHERITANCE"),
        ("Orphan.class", "MISSING_SUPERTYPE"),
    ]


def test_results_follow_renames(plain_jar):
    ws = jarlab.open(plain_jar)
    ws.rename("app.Main", "app.Start")
    ws.rename("app.Start$Step.take", "go")
    assert list(ws.entry_points.reason) == ["Main-Class in the manifest"]
    assert ("Start.walk", "Start.referenced") in edges(ws, "functional")


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda ws: ws.call_graph(algorithm="spark"), "no algorithm"),
        (lambda ws: ws.reachable("Main.mian"), "No member"),
        (lambda ws: ws.reachable([3]), "names no symbol"),
        (lambda ws: ws.paths("Main.main", "Base.shared"), "is a field"),
        (lambda ws: ws.paths("Main.main", "Main.near", limit=0), "limit"),
    ],
)
def test_bad_questions(plain, ask, words):
    with pytest.raises(jarlab.JarlabError, match=words):
        ask(plain)


def test_a_library_without_its_dependencies_says_so_once_it_is_linked():
    ws = jarlab.open(artifact("org.apache.logging.log4j:log4j-api:2.14.1"))
    assert ws.problems.empty
    ws.paths("LogManager.getLogger", "Class.forName")
    assert any("org.osgi.framework.BundleActivator" in message for message in ws.problems.message)


def test_named_classes_count_only_once_reflection_is_unresolved(tmp_path):
    code = """public class A { static Class<?>[] all = {Kept.class};
        public static class Kept { public Kept() {} }
        public static class Filed { public void setSize(int size) {} public void dead() {} }
        static void make(String[] a) throws Exception {
            A.class.getResourceAsStream("/parts.xml"); Class.forName(a[0]).newInstance(); }
        public static void main(String[] a) {} }"""
    files = files_of(javac({"p/A.java": f"package p; {code}"}, tmp_path / "classes"))
    ws = jarlab.open(make_jar(tmp_path / "a.jar", files | {"parts.xml": '<part class="p.A$Filed"/>'}))
    assert set(map(short, ws.reachable())) == {"A.main", "A.<clinit>"}
    made = set(map(short, ws.reachable("A.make")))
    assert {"Kept.<init>", "Filed.<init>", "Filed.setSize"} <= made and "Filed.dead" not in made
