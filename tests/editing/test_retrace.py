import pytest

import jarlab
from jarlab.errors import InvalidParams
from tests.support.downloads import artifact
from tests.support.programs import files_of, java, javac, make_jar
from tests.support.remapping import FIXTURES, PROGUARD, joined, proguard

KEEP = ("-keep class crash.Main { *** main(...); }", "-keepattributes SourceFile,LineNumberTable")


@pytest.fixture(scope="module")
def crash_jar(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crash")
    return make_jar(folder / "crash.jar", files_of(javac(FIXTURES / "crash", folder / "classes")))


@pytest.mark.parametrize("option", ["-dontoptimize", "-optimizationpasses 2 -allowaccessmodification"])
def test_agrees_with_proguards_retrace(option, crash_jar, tmp_path):
    obfuscated, mapping = proguard(crash_jar, tmp_path, *KEEP, option)
    trace = java("-cp", obfuscated, "crash.Main")
    (tmp_path / "trace.txt").write_text(trace)
    tools = joined(*map(artifact, PROGUARD))
    expected = java("-cp", tools, "proguard.retrace.ReTrace", mapping, tmp_path / "trace.txt")
    # This version of ReTrace puts the frames of one inlined stack on one line.
    expected = expected.replace(")\tat ", ")\n\tat ")
    with jarlab.open(obfuscated) as ws:
        ws.apply_mappings(mapping, reverse=True)
        assert ws.retrace(trace) == expected
        ws.save(tmp_path / "work.jarlab")
        ws.undo()
        assert ws.retrace(trace) == trace
        ws.redo()

    assert "Rules" not in trace and "\tat crash.Rules.check(Rules.java:10)\n" in expected
    assert (len(expected.splitlines()) > len(trace.splitlines())) == (option != "-dontoptimize")
    assert jarlab.load(tmp_path / "work.jarlab").retrace(trace) == expected


def test_renames_by_hand_give_the_trace_of_the_exported_jar(crash_jar, tmp_path):
    with jarlab.open(crash_jar) as ws:
        ws.rename({"crash.Rules": "Law", "crash.Rules.check": "enforce", "crash.Till.ring": "open"})
        trace = java("-cp", crash_jar, "crash.Main")

        assert ws.retrace(trace) == java("-cp", ws.export_jar(tmp_path / "out.jar"), "crash.Main") != trace


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    sources = {
        "a.java": "package p; class a { int b;\nvoid a() {}\nvoid a(int x) {} }",
        "e.java": "class e {}",
    }
    (folder / "r8.txt").write_text("""\
com.acme.Main -> p.a:
# {"id":"sourceFile","fileName":"It's.kt"}
    int count -> b
    1:3:void com.acme.Util.check(int):20:22 -> a
    1:3:void run():7 -> a
    4:9:void stop(int):30:30 -> a
com.acme.Failure -> e:
""")
    with jarlab.open(javac(sources, folder / "classes")) as ws:
        ws.apply_mappings(folder / "r8.txt", reverse=True)
        ws.rename("com.acme.Main.stop", "halt")
        yield ws


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "E/Crash( 12): \tat p.a.a(SourceFile:2) ~[app.jar:1]\r\n",
            "E/Crash( 12): \tat com.acme.Util.check(Util.java:21) ~[app.jar:1]\r\n"
            "E/Crash( 12): \tat com.acme.Main.run(It's.kt:7) ~[app.jar:1]\r\n",
        ),
        ("\tat app//p.a.a(Unknown Source:8)", "\tat app//com.acme.Main.halt(It's.kt:30)"),
        (
            "\tat p.a.a(Unknown Source)",
            "\tat com.acme.Main.run(Unknown Source)\n\t<OR> at com.acme.Main.halt(Unknown Source)",
        ),
        (
            'Exception in thread "main" e: e is p.a.',
            'Exception in thread "main" com.acme.Failure: e is com.acme.Main.',
        ),
        ('because "p.a.b" of p/a and p.ab', 'because "com.acme.Main.count" of com/acme/Main and p.ab'),
        ("\tat java.base/java.lang.Thread.run(Thread.java:840)\n\n\t... 3 more\n", None),
        ("at " * 20_000 + "a." * 20_000, None),
    ],
    ids=["inlined", "renamed again", "ambiguous", "thrown", "message", "foreign", "long"],
)
def test_lines_as_logs_have_them(line, expected, small):
    assert small.retrace(line) == (expected or line)


def test_only_text_is_taken(small):
    with pytest.raises(InvalidParams, match="as a string"):
        small.retrace(b"at p.a.a(SourceFile:2)")
