import subprocess

import pytest

from jarlab import sources
from tests.support.programs import require
from tests.support.searching import ACME, CLIENT, SHELF, edited_acme, line_of, refusal, tree

pytestmark = pytest.mark.usefixtures("acme")


def test_a_file_is_read_by_its_path_or_by_a_class_in_it():
    text = (ACME / CLIENT).read_text()
    for path in (CLIENT, "Client.java", CLIENT.replace("/", "\\")):
        assert sources.get_source("1.0", path) == text
    for name in (
        "Client",
        "net.acme.http.Client.Pool",
        "Client$Pool$State",
        "net/acme/http/Client",
        "Client$1",
    ):
        assert sources.get_source("1.0", class_name=name) == text
    assert sources.get_source("1.0", class_name="Closing") == (ACME / SHELF).read_text()
    assert "net.acme.http.Client" in refusal(sources.get_source, "1.0", class_name="Cleint").suggestion
    assert refusal(sources.get_source, "1.0", f"../searching/{CLIENT}").code == "ENTRY_NOT_FOUND"
    assert refusal(sources.get_source, "1.0").code == "INVALID_PARAMS"


def test_a_range_includes_its_last_line_and_stays_within_the_file():
    lines = (ACME / CLIENT).read_text().splitlines(keepends=True)
    assert sources.get_source_range("1.0", CLIENT, 3, 4) == "".join(lines[2:4])
    assert sources.get_source_range("1.0", CLIENT, 2, 3, context_lines=3) == "".join(lines[:6])
    assert sources.get_source_range("1.0", CLIENT, 60, 999) == "".join(lines[59:])
    for first, last in [(0, 3), (5, 4), (999, 1000)]:
        assert refusal(sources.get_source_range, "1.0", CLIENT, first, last).code == "INVALID_PARAMS"


@pytest.mark.parametrize(
    ("owner", "method", "choice", "declares"),
    [
        ("Client", "send", {"parameter_types": ["String", "int"]}, "int retries)"),
        ("Client", "send", {"parameter_types": ["java.lang.String"]}, "send(String text) {"),
        ("Client", "send", {"parameter_types": ["Map<String, List<T>>", "T", "byte..."]}, "batch, T"),
        ("Client", "send", {"parameter_types": ["java.util.Map", "Number", "byte[]"]}, "batch, T"),
        ("Client", "send", {"parameter_count": 1}, "send(String text) {"),
        ("Client", "send", {"overload_index": 2}, "batch, T"),
        ("Client", "send", {"signature": "int retries"}, "int retries)"),
        ("Client", "send", {"signature": "send(String, int)"}, "int retries)"),
        ("Client", "send", {"signature": "(Ljava/lang/String;)V"}, "send(String text) {"),
        ("Client", "send", {"signature": "text", "overload_index": 1}, "int retries)"),
        ("Client", "send(String)", {}, "send(String text) {"),
        ("net.acme.http.Client", "Client", {"parameter_types": []}, "Client() {"),
        ("Client", "<init>", {"parameter_count": 1}, "Client(String host)"),
        ("net.acme.http.Client.Pool", "isFree", {}, "isFree"),
        ("Client$Pool.State", "next", {}, "State next"),
    ],
)
def test_a_method_is_chosen(owner, method, choice, declares):
    assert declares in sources.get_method_source("1.0", owner, method, **choice)


def test_a_method_comes_whole_with_its_documentation():
    first = line_of(CLIENT, "Sends the text")
    assert sources.get_method_source("1.0", "Client", "send", parameter_count=2) == sources.get_source_range(
        "1.0", CLIENT, first, first + 3
    )
    assert "label.trim()" in sources.get_method_source(
        "1.0", "Slot", "Slot", parameter_types=["int", "String"]
    )


def test_an_ambiguous_request_lists_the_choices(tmp_path):
    error = refusal(sources.get_method_source, "1.0", "Client", "send")
    assert error.code == "AMBIGUOUS"
    assert (
        "[0] public void send(String text); [1] public void send(String text, int retries); [2]"
        in error.message
    )
    for choice in ({"parameter_count": 9}, {"overload_index": 3}):
        assert (
            "[1] public void send("
            in refusal(sources.get_method_source, "1.0", "Client", "send", **choice).suggestion
        )
    assert refusal(sources.get_method_source, "1.0", "Client", "sned").suggestion == "Did you mean send?"
    twins = {f"{name}/Node.java": f"package {name}; class Node {{ void go() {{}} }}" for name in "ab"}
    sources.index_sources("twins", tree(tmp_path / "src", twins))
    assert "a.Node, b.Node" in refusal(sources.get_method_source, "twins", "Node", "go").message
    assert "a/Node.java, b/Node.java" in refusal(sources.get_source, "twins", "Node.java").message


def test_git_applies_the_diff_of_a_method_to_the_whole_file(tmp_path):
    changed = ("System.out.println(text + retries);", "retries--;\n        System.err.println(text);")
    new = edited_acme(tmp_path / "new", changed)
    sources.index_sources("2.0", new)
    diff = sources.compare_method_source("1.0", "2.0", "Client", "send", parameter_count=2)
    old = edited_acme(tmp_path / "old")
    command = [require("git", "git"), "apply", "--verbose"]
    applied = subprocess.run(command, input=str(diff), cwd=old, text=True, capture_output=True, check=True)
    assert (old / CLIENT).read_text() == (new / CLIENT).read_text()
    assert "offset" not in applied.stderr


def test_an_overload_is_compared_with_itself_wherever_it_has_moved(tmp_path):
    added = (
        "    public void send(String text) {",
        "    void send() {}\n\n    public void send(String text) {",
    )
    sources.index_sources("2.0", edited_acme(tmp_path / "new", added, ("isFree", "isIdle")))
    assert sources.compare_method_source("1.0", "2.0", "Client", "send", overload_index=0) == ""
    assert "of 2.0" in refusal(sources.compare_method_source, "1.0", "2.0", "Pool", "isFree").message
    added_later = refusal(sources.compare_method_source, "1.0", "2.0", "Pool", "isIdle")
    assert "of 1.0" in added_later.message and "Only 2.0 has it" in added_later.suggestion


def test_without_a_choice_every_overload_is_compared(tmp_path):
    assert sources.compare_method_source("1.0", "1.0", "Client", "send") == ""
    edits = ("send(String text) {", "send(Object text) {"), ("println(text + retries)", "print(retries)")
    sources.index_sources("2.0", edited_acme(tmp_path / "new", *edits))
    diff = sources.compare_method_source("1.0", "2.0", "Client", "send")
    assert diff.count("+++ ") == 1 and diff.count("@@ -") == 3
    assert (
        "\n-    public void send(String text) {" in diff and "\n+    public void send(Object text) {" in diff
    )
    assert "\n+        System.out.print(retries);" in diff


def test_a_search_for_a_symbol_shows_its_head_and_says_where_it_ends(tmp_path):
    body = "    int go() {\n" + "        go();\n" * 19 + "    }"
    (tmp_path / "Long.java").write_text(f"class Long {{\n{body}\n}}")
    sources.index_sources("long", tmp_path)
    [hit] = sources.search_symbol("go", "long").itertuples()
    assert (hit.start_line, hit.end_line, hit.truncated) == (2, 22, True)
    assert hit.text.splitlines() == body.splitlines()[:3]


def test_an_overload_that_is_gone_is_not_compared_with_its_sibling(tmp_path):
    sources.index_sources("2.0", edited_acme(tmp_path / "a", ("send(String text) {", "post(String text) {")))
    error = refusal(sources.compare_method_source, "1.0", "2.0", "Client", "send", overload_index=0)
    assert "no longer has public void send(String text)" in error.message
    sources.index_sources("3.0", edited_acme(tmp_path / "b", ("send(String text) {", "send(Object text) {")))
    diff = sources.compare_method_source("1.0", "3.0", "Client", "send", overload_index=0)
    assert "+    public void send(Object text) {" in diff


def test_a_near_miss_is_understood_or_pointed_the_right_way():
    assert sources.get_source("1.0", "net.acme.http.Client") == sources.get_source("1.0", CLIENT)
    assert CLIENT in refusal(sources.get_source, "1.0", "Clint.java").suggestion
    assert "int retries" in sources.get_method_source("1.0", "Client", "send", parameter_types="String, int")
    assert "Client$Pool" in refusal(sources.get_method_source, "1.0", "Client", "isFree").suggestion
    line = line_of(CLIENT, "final String host")
    assert f"field, on line {line}" in refusal(sources.get_method_source, "1.0", "Client", "host").suggestion
    assert "one string" in refusal(sources.get_source, 1.0, CLIENT).suggestion


def test_an_overload_that_came_beside_the_only_one_is_compared(tmp_path):
    for label, more in (("one", ""), ("two", "void go(int far) {}\n")):
        sources.index_sources(
            label, tree(tmp_path / label, {"A.java": f"class A {{\nvoid go() {{}}\n{more}}}"})
        )

    assert "\n+void go(int far) {}" in sources.compare_method_source("one", "two", "A", "go")
    assert sources.compare_method_source("one", "two", "A", "go()") == ""


def test_the_methods_of_an_enums_constants_are_found_and_compared(tmp_path):
    text = """enum Op {
        ADD { int on(int a) {
            return twice(a); }
            int twice(int a) { return a + a; } },
        KEEP,
        FLIP { int on(int a) { return -a; } };
        int on(int a) { return a; }
    }"""
    for label, source in (("one", text), ("two", text.replace("-a", "~a").replace("a + a", "2 * a"))):
        sources.index_sources(label, tree(tmp_path / label, {"Op.java": source}))

    def added(owner, method):
        lines = sources.compare_method_source("one", "two", owner, method).splitlines()[2:]
        return [line[1:].strip() for line in lines if line.startswith("+")]

    assert added("Op", "on") == added("Op.FLIP", "on") == ["FLIP { int on(int a) { return ~a; } };"]
    assert added("Op", "twice") == ["int twice(int a) { return 2 * a; } },"]
    assert added("Op$ADD", "on") == []
    assert "twice(a)" in sources.get_method_source("one", "Op.ADD", "on")
    assert list(sources.search_symbol("twice", "one").owner) == ["Op$ADD"]
    assert list(sources.search_symbol("Op.ADD", "one").kind).count("field") == 1
