import random

import pytest

import jarlab
from jarlab.editing.patching.methods import edit_method
from jarlab.symbols import Symbol
from tests.support.downloads import COMMONS_LANG, artifact
from tests.support.patching import refusal, with_version
from tests.support.programs import javac
from tests.support.remapping import classes_in, proguard

PROBE, DRAWER, ANONYMOUS = "Vault.probe", "Vault$Drawer.peek", "Vault$1.get"

BODIES = {
    "this and parameters": ("return this.owner + count + label + twice(coins);", "ada2x6"),
    "super": ("return super.describe() + describe() + secret() + level;", "basevaultprotected7"),
    "type variable": ('items.add((T) "b"); T first = items.get(0); return first.compareTo(first);', "0"),
    "nested classes": ("return new Drawer(4).peek() + Kind.BIG.name() + new Key().code;", "ada89BIG9"),
    "no imports": (
        "Map<String, Base> map = new TreeMap<>(); map.put(label, this); return map.keySet();",
        "[x]",
    ),
    "imports": (
        "import static java.lang.Math.max;\nimport java.util.zip.*;\n"
        "return max(count, new CRC32().getValue());",
        "2",
    ),
    "lambdas": (
        "IntUnaryOperator f = this::twice; Supplier<Supplier<String>> s = () -> () -> owner + label;"
        "return s.get().get() + f.applyAsInt(4);",
        "adax8",
    ),
    "try": (
        "try (StringReader in = new StringReader(label)) { in.close(); return in.read(); }"
        ' catch (IOException e) { return e.getMessage(); } finally { LOG.add("done"); }',
        "Stream closed",
    ),
    "checked exceptions": (
        "Thread.sleep(0); try { return twice(1) / 0; } catch (IOException e) { return e; }",
        "threw java.lang.ArithmeticException: / by zero",
    ),
    "switches": (
        "switch (Kind.BIG) { case SMALL: return 0; case BIG: break; }"
        "switch (4711) { case LIMIT: break; default: return 1; }"
        'return switch (label) { case "x" -> HOST; default -> 2; };',
        "old.example",
    ),
    "assert": ('assert count > 2 : "small"; return null;', "threw java.lang.AssertionError: small"),
    "joined types": ("Base b = count > 1 ? new Base.Left() : new Base.Right(); return b.describe();", "base"),
    "whole method": (
        "/** Doc. */\n@Deprecated Object probe(final long n, String... s) { return s + n; }",
        "x2",
    ),
    "annotated varargs": ("Object probe(long n, String @Nullable ... s) { return s + n; }", "x2"),
    "a comment at the end": ("return\n  label; // as it came", "x"),
}


@pytest.mark.parametrize("release", [8, 17])
@pytest.mark.parametrize("case", BODIES)
def test_a_body_runs(compiled, opened, jvm, release, case):
    ws, (body, expected) = opened(compiled(release)), BODIES[case]
    ws.edit_method(PROBE, body=body)
    assert jvm.run(ws) == expected


@pytest.mark.parametrize("release", [8, 17])
def test_nested_classes_reach_the_private_members_around_them(compiled, opened, jvm, release):
    ws = opened(compiled(release))
    ws.edit_method(DRAWER, body="coins = twice(depth + 4); return Vault.this.owner + coins + new Key().code;")
    ws.edit_method(ANONYMOUS, body="return owner + note.length() + describe();")
    assert (jvm.run(ws, "inner"), jvm.run(ws, "anonymous")) == ("ada109", "ada8vault")


def test_a_private_member_without_an_accessor_is_refused_until_it_is_opened(compiled, opened, jvm):
    ws = opened(compiled(8))
    assert (
        "no access to vault.Vault.items" in refusal(ws, "edit_method", DRAWER, body="return items;").message
    )
    ws.edit_field("Vault.items", access="final")
    ws.edit_method(DRAWER, body="return items;")
    assert jvm.run(ws, "inner") == "[]"


def test_constructors_and_initialisers(ws, jvm):
    result = ws.edit_method("Vault.<init>(String)", body="super(40); this.owner = owner + level;")
    assert "The old code set items, coins" in result.notices[0]
    assert jvm.run(ws) == "ada400"
    ws.edit_method("Vault$Drawer.<init>", body="this.depth = depth + owner.length();")
    assert jvm.run(ws, "inner") == "ada40129"
    assert "Only vault.Vault itself" in refusal(ws, "edit_method", DRAWER, body="return level;").message
    ws.edit_method("Vault.<clinit>", body='LOG = List.of("fresh"); counter = 1;')
    assert jvm.run(ws, "log") == "[fresh]"


def test_enums_interfaces_and_records(ws, compiled, opened, jvm):
    ws.edit_method("Vault$Kind.<init>(String, int, int)", body="this.weight = weight + ordinal() + 1;")
    ws.edit_method("Vault$Kind.size", body="return this == SMALL ? values().length : 0;")
    ws.edit_method("Vault$Kind$1.size", body="return super.size() + weight;")
    assert jvm.run(ws, "kind") == "4 22"
    ws.edit_method("Lock.state", body='Supplier<String> s = () -> "is " + isOpen(); return s.get();')
    assert jvm.run(ws, "lock") == "is false"
    switch = 'int a;\nswitch (Vault.Kind.BIG) { case BIG: return "b"; default: return "c"; }'
    assert refusal(ws, "edit_method", "Lock.state", body=switch).message.startswith("Line 2")
    assert "listing" in refusal(ws, "edit_method", "Vault$Kind.<clinit>", body="").suggestion
    record = opened(compiled(folder="modern"))
    record.edit_method("Point.<init>", body="this.x = x * 10; this.name = name;")
    record.edit_method("Point.probe", body="return name() + x + this;")
    assert jvm.run(record, cls="modern.Point") == "p20Point[x=20, name=p]"


def test_without_debugging_information_parameters_have_the_decompilers_names(compiled, opened, jvm):
    ws = opened(compiled(debug=False))
    assert "long var1, String var3" in ws.source(PROBE)
    ws.edit_method(PROBE, body="return var3 + var1;")
    assert jvm.run(ws) == "x2"


def test_a_body_sees_new_names(ws, jvm):
    ws.rename(
        {"vault.Vault": "bank.Safe", "vault.Clerk": "bank.Clerk", "Vault.owner": "holder", "Base": "Root"}
    )
    ws.rename("Safe.probe", "tag", variable="label")
    assert (
        "owner cannot be resolved" in refusal(ws, "edit_method", "Safe.probe", body="return owner;").message
    )
    ws.edit_method(
        "Safe.probe", body="Safe<T> self = this; return self.holder + tag + new Root().describe();"
    )
    assert jvm.run(ws, cls="bank.Safe") == "adaxbase"


@pytest.mark.parametrize("rules", [(), ("-keepattributes InnerClasses,EnclosingMethod,Signature",)])
def test_obfuscated_classes(compiled, opened, jvm, tmp_path, rules):
    (tmp_path / "names.txt").write_text("a\ndo\nif\n")
    keep = "-keepclassmembers class * { static java.lang.Object inner(); }"
    words = [f"-{kind}obfuscationdictionary '{tmp_path / 'names.txt'}'" for kind in ("", "class")]
    jar, _ = proguard(
        jvm.jar(compiled(8)),
        tmp_path,
        "-dontshrink",
        "-dontoptimize",
        "-repackageclasses a",
        keep,
        *words,
        *rules,
    )
    with jarlab.open(jar) as ws:
        for method in ws.methods[ws.methods.descriptor.str.endswith(")Ljava/lang/Object;")].itertuples():
            if "static" not in method.access and "bridge" not in method.access:
                ws.edit_method(method.id, body='return "in " + getClass().getPackage().getName();')
        owner = ws.methods[ws.methods.name == "inner"].owner.item()
        assert jvm.run(ws, "inner", owner) == "in a"


def test_members_that_java_cannot_tell_apart_are_not_guessed(ws):
    ws.add_field("Vault", "coins", "J")
    advice = refusal(ws, "edit_method", PROBE, body="return coins;").suggestion
    assert "vault.Vault.coins:I, vault.Vault.coins:J. Rename them first" in advice


@pytest.mark.filterwarnings("ignore:2 inputs were merged")
def test_the_advice_on_a_new_class_works_where_a_lambda_does_not(compiled, opened, jvm, tmp_path):
    old = with_version(compiled(8), "vault/Vault.class", 48)
    ws = opened(old)
    for body in ("return new Object() {};", "return (Runnable) () -> {};"):
        advice = refusal(ws, "edit_method", PROBE, body=body).suggestion
        assert "open it in a list with the archive" in advice and "use a lambda" not in advice
    source = 'package mine; public class Own { public String toString() { return "own"; } }'
    with jarlab.open(
        [*ws.snapshot.classpath.sources, javac({"mine/Own.java": source}, tmp_path / "own")]
    ) as both:
        both.edit_method(PROBE, body="return new Own();")
        assert jvm.run(both) == "own"


def test_old_class_versions(compiled, opened, jvm):
    ws = opened(with_version(compiled(8), "vault/Vault.class", 48))
    lambda_error = refusal(ws, "edit_method", PROBE, body="int n = 1;\nreturn (Runnable) () -> {};").message
    assert "Line 2" in lambda_error and "Java 1.4, which has no invokedynamic" in lambda_error
    assert "class literals" in refusal(ws, "edit_method", PROBE, body="return Vault.class;").message
    ws.edit_method(PROBE, body='var s = ""; for (int i = 0; i < count; i++) s += twice(i); return s;')
    assert jvm.run(ws) == "02"


@pytest.mark.parametrize(
    ("body", "line", "reason"),
    [
        ("int a = 1;\nreturn missing;", 2, "missing cannot be resolved"),
        ("int a = 1\r\nreturn a;", 1, 'insert ";"'),
        ("import java.util.List;\n\nimport no.Such;\nreturn 1;", 3, "import no.Such cannot be resolved"),
        ("// header\nObject probe(long a,\n String b) {\n  int c = b;\n  return c;\n}", 4, "Type mismatch"),
        ("if (count > 1) {\n  return 1;\n}\n", 3, "must return a result"),
        ("if (count > 1) {\n  return 1;\nreturn 2;", 3, "Syntax error"),
        ("return 1;\n}\nvoid other() {", 2, "closes the method"),
        ("int a;\nreturn new Object() {};", 2, "anonymous or local class"),
        ("int a;\nreturn hidden;", 2, "not visible"),
        ('int a;\nowner = "";\nreturn 1;', 2, "is final"),
        ("Runnable r = () -> {\n  nothing();\n};\nreturn r;", 2, "nothing() is undefined"),
    ],
)
def test_an_error_gives_the_line_of_the_body(ws, body, line, reason):
    error = refusal(ws, "edit_method", PROBE, body=body)
    assert error.code == "PATCH_REFUSED"
    assert error.message.startswith(f"Line {line}, `") and reason in error.message


def test_a_missing_library_is_named_and_libs_supply_it(compiled, opened, jvm):
    entries = compiled()
    library = jvm.jar({name: entries.pop(name) for name in list(entries) if "parts" in name})
    ws = opened(entries)
    assert "lack of vault.parts.Base" in refusal(ws, "edit_method", PROBE, body="return level;").suggestion
    ws.edit_method(PROBE, body="return owner + label;")
    assert jvm.run(ws, libs=[library]) == "adax"
    ws = opened(entries, libs=[library])
    ws.edit_method(PROBE, body="return level + new Base.Left().describe();")
    assert jvm.run(ws, libs=[library]) == "7base"


def test_decompiled_methods_of_a_real_library_compile_and_verify(jvm):
    entries = {f"{name}.class": data for name, data in classes_in(artifact(COMMONS_LANG)).items()}
    with jarlab.open(artifact(COMMONS_LANG)) as ws:
        methods = ws.methods[(ws.methods.code_size > 20) & ~ws.methods.access.str.contains("synthetic")]
        small = ws.classes[ws.classes["size"] < 8000].name
        chosen = methods[methods.owner.isin(small) & (methods.name != "<clinit>")].groupby("owner").head(1)
        patched, failures = [], []
        for method in random.Random(5).sample(list(chosen.itertuples()), 30):
            symbol, text = (
                Symbol(method.owner, method.name, method.descriptor),
                ws.source(method.id, engine="vineflower"),
            )
            try:
                entries[method.owner.replace(".", "/") + ".class"] = edit_method(
                    ws.snapshot, symbol, None, text
                ).data
                patched.append(method.owner)
            except jarlab.JarlabError as error:
                failures.append(f"{symbol}: {error}")
    # A decompiler leaves out a cast now and then, and some methods hold an anonymous class.
    assert len(failures) <= 3, failures
    assert jvm.ask("link", jvm.jar(entries), *patched) == f"linked {len(patched)}"
