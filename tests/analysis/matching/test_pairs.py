import random
import zipfile

import pytest

import jarlab
from jarlab.analysis.matching.pairs import match
from tests.support.constants import dexed
from tests.support.dex import assemble, simple_class
from tests.support.downloads import ASM, COMMONS_LANG, artifact
from tests.support.programs import javac, make_jar
from tests.support.remapping import proguard

pytestmark = pytest.mark.usefixtures("own_home")

GSON = "com.google.code.gson:gson:2.11.0"


def pairs(old, new):
    found = jarlab.match(old, new)
    return dict(zip(found.old, found.new, strict=True))


def restored(jar, mapping=None):
    """Each id of the jar with its real one, by ProGuard's mapping."""
    with jarlab.open(jar) as ws:
        before = [*ws.classes.name, *ws.methods.id, *ws.fields.id]
        if mapping:
            ws.apply_mappings(mapping, reverse=True, force=True)
        return dict(zip(before, [*ws.classes.name, *ws.methods.id, *ws.fields.id], strict=True))


def test_two_releases_pair_as_their_mappings_say(releases):
    old, new = (restored(one.jar, one.mapping) for one in releases)

    found = pairs(releases[0].jar, releases[1].jar)

    assert all(old[one] == new[other] for one, other in found.items())
    assert sum(one != other for one, other in found.items()) > 20
    # Nothing tells the two empty classes apart.
    assert {real.split(".")[1] for one, real in old.items() if one not in found} == {"SpareOne", "SpareTwo"}


def test_a_jar_pairs_with_obfuscated_dex(releases, tmp_path):
    dexed(releases[1].jar, tmp_path / "classes.dex")
    real = restored(releases[1].jar, releases[1].mapping)

    found = pairs(releases[0].plain, tmp_path / "classes.dex")

    assert all(one == real[other] for one, other in found.items())
    assert {one for one in restored(releases[0].plain) if "Spare" not in one} == set(found)


def test_a_real_library_renamed(tmp_path):
    rules = (
        "-dontshrink",
        "-dontoptimize",
        "-dontpreverify",
        "-repackageclasses ''",
        "-overloadaggressively",
    )
    jar, mapping = proguard(artifact(ASM), tmp_path, *rules)
    real = restored(jar, mapping)

    found = pairs(artifact(ASM), jar)

    assert sum(one == real[other] for one, other in found.items()) >= 0.99 * max(len(found), len(real))


def test_readable_names_that_were_dealt_out_anew_do_not_mislead():
    with jarlab.open(artifact(ASM)) as ws:
        names = [name for name in ws.classes.name if "$" not in name]
        ws.rename(dict(zip(names, random.Random(8).sample(names, len(names)), strict=True)), force=True)

        found = jarlab.match(artifact(ASM), ws).query("kind == 'class'")

        assert list(found.new) == list(ws.classes.name)


def test_a_build_against_itself_is_paired_whole(releases):
    found = jarlab.match(releases[0].jar, releases[0].jar)

    assert list(found.columns) == ["kind", "old", "new", "score"]
    assert list(found.old) == list(found.new) == list(restored(releases[0].jar))
    assert list(found.kind.unique()) == ["class", "method", "field"] and (found.score == 1).all()


def test_a_library_is_found_in_a_larger_program_and_only_where_allowed():
    with jarlab.open(artifact(ASM)) as part, jarlab.open([artifact(GSON), artifact(ASM)]) as whole:
        whole.rename({name: f"x.C{at}" for at, name in enumerate(whole.classes.name)}, force=True)
        wanted = list(whole.classes.name)[-len(part.classes) :]

        assert list(jarlab.match(part, whole).query("kind == 'class'").new) == wanted
        assert not match(part.snapshot, whole.snapshot, within=set(whole.classes.name) - set(wanted)).ids()


def test_a_static_method_is_followed_to_another_class(tmp_path):
    method = 'static String tag(int n) { return Integer.toOctalString(n * 7919).concat("-x").trim(); }'
    rest = 'class Door { String open(String key) { return key.replace("a", "b").repeat(3).strip(); } }'
    old = javac({"Tags.java": f"class Tags {{ {method} }} {rest}"}, tmp_path / "old")
    new = javac({"Door.java": rest.replace("{", "{ " + method, 1)}, tmp_path / "new")

    assert pairs(old, new)["Tags.tag(I)Ljava/lang/String;"] == "Door.tag(I)Ljava/lang/String;"


def test_unrelated_archives_give_an_empty_table(releases):
    for old, new in ((artifact(GSON), artifact(COMMONS_LANG)), (releases[0].jar, artifact(ASM))):
        found = jarlab.match(old, new)

        assert found.empty
        assert found.dtypes.equals(jarlab.match(releases[0].jar, releases[1].jar).dtypes)


def test_archives_without_code_or_with_broken_code(releases, tmp_path):
    empty = make_jar(tmp_path / "empty.jar", {"readme.txt": b"no code"})
    circle = tmp_path / "circle.dex"
    call = "invoke-static {}, La/A;->absent()V"
    circle.write_bytes(assemble([simple_class("a.A", call, "a.B"), simple_class("a.B", superclass="a.A")]))
    with zipfile.ZipFile(releases[0].plain) as jar:
        entries = {name: jar.read(name) for name in jar.namelist()}
    broken = make_jar(tmp_path / "broken.jar", entries | {"vault/Digest.class": b"\xca\xfe\xba\xbe"})

    for old, new in ((empty, empty), (empty, releases[0].jar), (circle, empty), (circle, releases[0].jar)):
        assert not pairs(old, new)
    assert pairs(circle, circle)["a.A"] == "a.A"
    assert "vault.Login" in pairs(broken, releases[0].jar)
    with pytest.raises(jarlab.JarlabError, match=r"absent\.jar"):
        jarlab.match(tmp_path / "absent.jar", empty)


def test_a_bridge_pairs_only_with_one_that_calls_the_same(tmp_path):
    """Once `shallowClone`'s bridges are shrunk away, those of `clone` stand where they stood."""
    plain = artifact("org.jsoup:jsoup:1.18.1")
    keep = (
        "-keepclassmembers,allowobfuscation class org.jsoup.nodes.* { *** clone(); }",
        "-keepclassmembers,allowobfuscation class *.*.*.Document { *.*.*.Document shallowClone(); }",
        "-keep class org.jsoup.Jsoup { *** parse(java.lang.String); }",
    )
    jar, mapping = proguard(plain, tmp_path, *keep, "-dontoptimize", "-overloadaggressively")
    real = restored(jar, mapping)

    found = {old: real[new] for old, new in pairs(plain, jar).items() if "lone()" in old}

    assert len(found) > 20 and [*found] == [*found.values()]


def test_a_method_that_was_inlined_into_a_constructor_is_not_taken_for_it(tmp_path):
    plain = artifact("net.objecthunter:exp4j:0.4.8")
    keep = (
        "-keep,allowobfuscation class **.ExpressionBuilder { <init>(...); *** build(); }",
        "-keepclassmembers,allowobfuscation class **.Expression { *** evaluate(); *** setVariable(...); }",
    )
    jar, _ = proguard(plain, tmp_path, *keep)

    found = pairs(plain, jar)

    assert len(found) > 50
    assert [old for old, new in found.items() if ("<init>" in old) != ("<init>" in new)] == []
