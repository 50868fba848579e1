"""A refactored program compiles, and prints what it printed before."""

import pytest

from jarlab import JarlabError, kit
from tests.support.programs import java, javac, require, run
from tests.support.tools import call

PROGRAM = """\
import java.util.Map;
import java.util.function.*;
import java.util.List;
import static java.lang.Math.abs;
import static java.lang.Math.max;
import java.util.List;
import java.util.Set;

/** Unlike a {@link Set}. See {@link #count}. */
public class Main {
    private int count = 42;
    enum Colour { red, total }
    static class Other { int count = 7; int scale(int n) { return -n; } }
    static class Heir extends Other { int own() { return count + scale(1); } }
    class Inner { int outer() { return count + Main.this.count + scale(2); } }

    Main(int count) { this.count += count; }

    private int scale(int n) { return n * count; }

    /** @param total where to start */
    int sum(int total, Colour colour, Main twin, Other other) {
        total: for (int count = 0; count < 3; count++)
            if (count == 1) continue total; // total
            else if (count > 1) total += count;
            else
                total -= 42;
        switch (colour) { case total: total++; break; default: }
        int fixed = total;
        IntSupplier later = new IntSupplier() {
            int total = 5;
            public int getAsInt() { return total + fixed + count; }
        };
        IntUnaryOperator shadow = count -> count + this.count, method = this::scale;
        if (fixed > 0) if (fixed > 1000) total = 0; else total += 42;
        do total++; while (total < -42);
        return total + later.getAsInt() + shadow.applyAsInt(1) + method.applyAsInt(3) + twin.count
            + other.count + other.scale(2) + ((Main) twin).scale(1);
    }

    public static void main(String[] arguments) {
        Main main = new Main(1);
        for (int count : List.of(1, 2)) System.out.println("count é" + max(count, 42L));
        System.out.println(main.sum(99, Colour.total, new Main(2), new Other()));
        System.out.println(new Heir().own() + " " + main.new Inner().outer() + " 42");
    }
}
"""
STEPS = [
    {"refactoring": "rename", "old_name": "count", "new_name": "amount", "line": 11},
    {"refactoring": "rename", "old_name": "scale", "new_name": "times", "line": 19},
    {"refactoring": "rename", "old_name": "total", "new_name": "start", "line": 22},
    {"refactoring": "rename", "old_name": "count", "new_name": "index", "line": 23},
    {"refactoring": "rename", "old_name": "fixed", "new_name": "copy"},
    {"refactoring": "extract_constant", "value": "42", "new_name": "ANSWER"},
    {"refactoring": "extract_constant", "value": "count é", "new_name": "LABEL"},
    {"refactoring": "add_braces"},
    {"refactoring": "organize_imports"},
]


def refactored(code, steps=STEPS):
    for step in steps:
        result = kit.refactor_code(code=code, **step)
        assert result["changed"]
        code = result["code"]
    return code


def test_the_program_prints_the_same(tmp_path):
    after = refactored(PROGRAM)
    before, now = (javac({"Main.java": text}, tmp_path / str(n)) for n, text in enumerate([PROGRAM, after]))

    assert java("-cp", now, "Main") == java("-cp", before, "Main") != ""
    for expected in (
        "import static java.lang.Math.max;\n\nimport java.util.List;\nimport java.util.Set;\n",
        "private int amount = ANSWER;",
        "Main(int count) { this.amount += count; }",
        "return count + scale(1);",
        "/** @param start where",
        "{@link #amount}",
        "{ continue total; } // total",
        "case total: start++;",
        "max(count, 42L)",
        'LABEL = "count é";',
    ):
        assert expected in after
    assert "Map" not in after


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_keeps_its_encoding_and_line_ends(tmp_path, encoding, newline):
    file = tmp_path / "Main.java"
    file.write_bytes(saved := PROGRAM.replace("\n", newline).encode(encoding))

    assert "+    private int amount" in call("refactor_code", path=str(file), **STEPS[0])["diff"]
    assert file.read_bytes() == saved
    for step in STEPS:
        call("refactor_code", path=str(file), apply=True, **step)
    assert file.read_bytes() == refactored(PROGRAM).replace("\n", newline).encode(encoding)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("class A { int a; }", "not private"),
        ("class A { private int a; int f(int b) { return a + b; } }", "b is in use"),
        ("class A { int b; int f(int a) { return a + b; } }", "b is in use"),
        ("class A { private void a() {}\nprivate void a(int n) {} }", "overloaded"),
        ("class A { private int a; int f() { return g().a; } A g() { return this; } }", "is not stated"),
        ("class A { private int a; int f() { var v = this; return v.a; } }", "is not stated"),
        ("class A { @Column private int a; }", "@Column may bind"),
        ("@Data class A { private int a; }", "@Data may bind"),
        ("class A { void f(@PathVariable long a) {} }", "@PathVariable may bind"),
        ("class A implements java.io.Serializable { private int a; }", "serialized form"),
        ('class A { private int a; Object f = A.class.getDeclaredField("a"); }', "reflection"),
        ("class A extends Unknown { private void a() {} }", "Unknown is in neither"),
        ("class B { int b; } class A { void f(int a) { new B() { int c = a; }; } }", "inherits a b"),
        ("class A { boolean f(Object o) { return o instanceof String a && a.isEmpty(); } }", "pattern"),
        ("class A { void f(int n) { final int a = 1; switch (n) { case a: } } }", "case label"),
        ("record A(int a) {}", "components"),
        ("class a {}", "is a class"),
        ("class A { int f(int a) { // \\u000a a++;\nreturn a; } }", "escape"),
    ],
)
def test_an_unsafe_rename_is_refused(code, reason):
    with pytest.raises(JarlabError, match=reason) as caught:
        kit.refactor_code("rename", code=code, old_name="a", new_name="b", line=1)
    assert caught.value.code == "UNSUPPORTED"


def test_supertypes_are_read_from_the_source_tree_and_the_jdk(tmp_path):
    for name, text in {
        "p/Base.java": "package p; public class Base extends Thread { protected void taken(int n) {} }",
        "q/A.java": "package q; import p.Base; class A extends Base { private void a(long n) { a(1); } }",
    }.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)

    for name in ("taken", "join"):
        with pytest.raises(JarlabError, match=f"inherits a {name}"):
            kit.refactor_code("rename", tmp_path / "q/A.java", old_name="a", new_name=name)
    assert (
        "free(1)" in kit.refactor_code("rename", tmp_path / "q/A.java", old_name="a", new_name="free")["diff"]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"refactoring": "extract_method"}, "no refactoring 'extract_method'"),
        ({"refactoring": "rename", "old_name": "count"}, "needs newName"),
        ({"refactoring": "rename", "old_name": "count", "new_name": "x"}, "declared at lines 11, 13, 17"),
        ({"refactoring": "rename", "old_name": "fixd", "new_name": "x"}, "Did you mean fixed"),
        ({"refactoring": "rename", "old_name": "fixed", "new_name": "class"}, "keyword"),
        ({"refactoring": "extract_constant", "value": "43", "new_name": "X"}, "has the literal 43"),
        ({"refactoring": "extract_constant", "value": "42", "new_name": "count"}, "in use at line 11"),
        ({"refactoring": "add_braces", "apply": True}, "needs a path"),
        ({"refactoring": "add_braces", "code": "class A {\nint }"}, "syntax error at line 2"),
    ],
)
def test_bad_arguments_name_the_cause(arguments, message):
    with pytest.raises(JarlabError, match=message):
        kit.refactor_code(**{"code": PROGRAM} | arguments)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_patch_applies_the_diff(tmp_path, newline):
    text, file = f"class A {{{newline}  private int a;{newline}}}", tmp_path / "A.java"
    file.write_bytes(text.encode())
    diff = kit.refactor_code("rename", file, old_name="a", new_name="b")["diff"]
    (tmp_path / "change").write_bytes(diff.encode())
    run(require("patch", "patch"), "--binary", "--fuzz=0", "-p0", "-i", "change", cwd=tmp_path)
    assert file.read_bytes() == text.replace("int a", "int b").encode()
