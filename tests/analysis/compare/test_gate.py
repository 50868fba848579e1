"""What keeps a check in CI from passing, or from failing, for the wrong reason."""

import pytest

import jarlab
from jarlab.cli import main
from tests.support.downloads import KOTLIN, artifact
from tests.support.programs import make_jar
from tests.support.tools import call
from tests.support.zoo import saying


@pytest.fixture(scope="module")
def jars(built):
    text = "public class {} {{ {} }}"
    old, new = (
        built(name, {"lib.A": text.format("A", members), "lib.impl.AB": text.format("AB", members)})
        for name, members in (("old", "public static void gone() {}"), ("new", ""))
    )
    client = built("client", {"app.Main": "class Main { void m() { lib.A.gone(); } }"}, class_path=[old])
    return str(old), str(new), str(client)


def test_an_input_without_classes_is_refused(jars, tmp_path, capsys):
    old, new, _ = jars
    sources = str(make_jar(tmp_path / "lib-sources.jar", {"lib/A.java": b"class A {}"}))

    assert main(["diff", sources, new, "--fail-on", "binary"]) == 2
    assert main(["diff", old, new, "--client", sources, "--fail-on", "binary"]) == 2
    assert capsys.readouterr().err.count("lib-sources.jar has no classes") == 2
    assert main(["diff", old, sources, "--fail-on", "binary"]) == 3
    corrupt = str(make_jar(tmp_path / "bad.jar", {"lib/A.class": b"\xca\xfe\xba\xbe"}))
    assert main(["diff", corrupt, new, "--fail-on", "binary"]) == 1
    assert "bad.jar has no readable class" in capsys.readouterr().err


@pytest.mark.parametrize("command", [["linkage", "--fail-on", "error"], ["findings"], ["entry-points"]])
def test_a_table_command_tells_what_it_could_not_read(command, jars, tmp_path, capsys):
    def run(path):
        return main([*command, str(path)]), *capsys.readouterr()

    (tmp_path / "empty").mkdir()
    corrupt = {"lib/Bad.class": b"\xca\xfe\xba\xbe"}
    with jarlab.open(jars[0]) as sound:
        mixed = corrupt | {"lib/A.class": sound.snapshot.class_bytes("lib.A")}

    status, out, err = run(tmp_path / "empty")
    assert (status, out, "has no classes" in err) == (2, "", True)
    status, out, err = run(make_jar(tmp_path / "bad.jar", corrupt))
    assert (status, out, "has no readable class" in err) == (1, "", True)
    status, out, err = run(make_jar(tmp_path / "mixed.jar", mixed))
    assert (status, "1 entry could not be read in full: lib/Bad.class" in err) == (0, True)
    assert run(jars[0]) == (0, out, "")


def test_a_client_that_is_read_in_part_is_not_cleared(jars, tmp_path, capsys):
    old, new, _ = jars
    client = make_jar(
        tmp_path / "app.jar", {"a/A.class": saying("hi"), "app/Main.class": b"\xca\xfe\xba\xbe"}
    )

    assert main(["diff", old, new, "--client", str(client), "--fail-on", "unknown"]) == 3
    assert "app/Main.class" in capsys.readouterr().out
    assert "app/Main.class" in call("compare_versions", old=old, new=new, client=str(client))["notices"][0]
    with jarlab.open(client) as ws:
        for ask in (ws.findings, ws.linkage, lambda: jarlab.diff(old, new).impact(ws)):
            with pytest.warns(UserWarning, match="app/Main.class"):
                ask()
        assert "app/Main.class" in call("jar_find_class", name="Main")
        assert "app/Main.class" in str(call("find_paths", target="Runtime.exec"))


@pytest.mark.parametrize(
    ("entry", "detail"),
    [("lib/A.class", "it is in lib.jar, but cannot be read"), ("lib/A.java", "lib.jar has only its source")],
)
def test_linkage_says_why_a_supplied_class_is_missing(jars, tmp_path, entry, detail):
    with jarlab.open(jars[2], libs=make_jar(tmp_path / "lib.jar", {entry: b"class A {}"})) as ws:
        assert list(ws.linkage().detail) == [detail]


def test_a_method_whose_parameter_type_was_removed_needs_no_libs(built):
    text = "public class A {{ public static void use({} x) {{}} }}"
    old, new = (
        built(name, {"lib.A": text.format(name), f"lib.{name}": f"public class {name} {{}}"})
        for name in ("Before", "After")
    )

    changes = jarlab.diff(old, new).changes.set_index("symbol")

    assert changes.source_breaking["lib.A.use(Llib/Before;)V"]
    assert changes.missing.isna().all()


def test_swapped_builds_and_a_stranger_as_client_are_pointed_out(jars, built, capsys):
    old, new, client = jars
    stranger = built("stranger", {"other.Main": "class Main {}"})

    with pytest.warns(UserWarning, match="swapped"):
        jarlab.diff(new, old).impact(client)
    assert (
        "No code of stranger.jar uses"
        in call("compare_versions", old=old, new=new, client=str(stranger))["notices"][0]
    )
    assert "notices" not in call("compare_versions", old=old, new=new, client=client)
    main(["diff", new, old, "--client", client])
    assert "swapped" in capsys.readouterr().out
    assert "give match" in repr(jarlab.diff(old, stranger))


@pytest.mark.parametrize(
    ("ignored", "status", "for_client"),
    [
        (["lib"], 0, 0),
        (["*.impl"], 3, 3),
        (["lib.A"], 3, 0),
        (["lib.impl.A", "lib.A"], 3, 0),
        (["*.impl", "lib.A#gone"], 0, 0),
        (["lib.impl.AB.gone()V", "lib.A.gone()V"], 0, 0),
    ],
)
def test_ignored_changes_do_not_fail_the_command(jars, ignored, status, for_client):
    old, new, client = jars
    command = ["diff", old, new, "--fail-on", "binary", *(f"--ignore={one}" for one in ignored)]

    assert (main(command), main([*command, "--client", client])) == (status, for_client)


def test_what_kotlin_keeps_internal_is_no_api(built):
    """Which are internal is taken from Okio's sources."""
    old, new = (artifact(f"com.squareup.okio:okio-jvm:{version}") for version in ("3.13.0", "3.18.2"))
    found = jarlab.diff(old, new)
    public = found.changes.groupby("symbol").public.any()

    assert not found.changes.binary_breaking.any()
    assert not public["okio.internal.FixedLengthSource"]
    assert not public["okio.-Base64.encodeBase64([B[B)Ljava/lang/String;"]
    assert not public["okio.AsyncTimeout.access$getHead$cp()Lokio/AsyncTimeout;"]
    assert public["okio.ByteString.base64()Ljava/lang/String;"]
    assert public["okio.BufferedSink.utf8Appendable()Ljava/lang/Appendable;"]
    # Java does not know of the metadata, so it can use them all the same.
    text = "class Main { Object source = new okio.internal.FixedLengthSource(null, 0, true); }"
    client = built("intruder", {"app.Main": text}, class_path=[old])
    assert set(found.impact(client).error) == {"NoClassDefFoundError"}


def test_what_kotlin_publishes_for_inline_functions_is_api(built):
    other = built("no-kotlin", {"other.Main": "class Main {}"})
    breaks = jarlab.diff(artifact(KOTLIN), other).changes.set_index("symbol").binary_breaking

    assert breaks["kotlin.internal.ProgressionUtilKt"] and breaks["kotlin.collections.CollectionsKt"]
    assert breaks["kotlin.Pair"] and not breaks["kotlin.collections.EmptyList"]


def test_a_successor_with_the_same_parameters_shows_its_result(built):
    old = built("chained", {"lib.P": "public class P { public P each(int n) { return this; } }"})
    new = built("unchained", {"lib.P": "public class P { public void each(int n) {} }"})

    assert "the new build has void each(int)" in " ".join(jarlab.diff(old, new).changes.detail.dropna())


def test_a_removed_overload_names_its_successor_and_a_name_compares_them_all(built):
    text = """public class P {{
        public static int read() {{ return {1}; }} public static void read(String s{0}) {{}} }}"""
    old = built("narrow", {"lib.P": text.format("", 1)})
    new = built("wide", {"lib.P": text.format(", int limit", 2)})
    client = built("reader", {"app.R": 'class R { void m() { lib.P.read(""); } }'}, class_path=[old])
    upgrade = jarlab.diff(old, new)

    assert upgrade.impact(client).detail.item() == "the new build has read(String, int) and read()"
    answer = call("compare_versions", old=str(old), new=str(new), client=str(client))
    assert str(answer).count("the new build has") == 1
    changed = {line[0] + line[1:].strip() for line in upgrade.source("P#read").splitlines()}
    assert changed >= {
        "-public static void read(String var0) {",
        "+public static void read(String var0, int var1) {",
        "-return 1;",
        "+return 2;",
    }


def test_an_empty_new_build_is_pointed_out_and_causes_come_before_uses(jars, built, tmp_path):
    shell = str(make_jar(tmp_path / "shell.jar", {"lib/A.kotlin_metadata": b""}))
    twice = {"app.Main": "class Main { void m() { lib.A.gone(); lib.A.gone(); } }"}
    answer = call(
        "compare_versions", old=jars[0], new=shell, client=str(built("twice", twice, class_path=jars[:1]))
    )

    assert answer["notices"][0].startswith("shell.jar has no classes")
    assert [key for key in answer if key in ("changes", "impact")] == ["changes", "impact"]
    assert [(one["symbol"], one["failingUses"]) for one in answer["changes"]] == [("lib.A", 2)]
    assert len(answer["impact"]) == 1
