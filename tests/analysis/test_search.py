import pytest

import jarlab

EXEC = "java.lang.Runtime.exec([Ljava/lang/String;)Ljava/lang/Process;"


@pytest.mark.parametrize(
    ("query", "kind", "matches"),
    [
        ("hello", "string", {"Hello, "}),
        ("exec", "method", {EXEC}),
        ("Runtime#exec", "method", {EXEC}),
        ("Ljava/lang/Runtime;->exec([Ljava/lang/String;)", "method", {EXEC}),
        ("java/lang/Runtime", "class", {"java.lang.Runtime", "java.lang.runtime.ObjectMethods"}),
        ("Ljava/lang/Runtime;", "class", {"java.lang.Runtime"}),
        ("Ljava/lang/Runtime;", "method", {EXEC, "java.lang.Runtime.getRuntime()Ljava/lang/Runtime;"}),
        ("cats", "field", {"zoo.Zoo.cats:Ljava/util/List;"}),
        ("lynx", "declaration", {"zoo.other.Strays$Lynx"}),
        ("0xCAFEBABE", "number", {"-889275714"}),
        ("0.1f", "number", {"0.1"}),
        ("-9_223_372_036_854_775_808L", None, {"-9223372036854775808"}),
        ("%", None, set()),
    ],
)
def test_matches(zoo, query, kind, matches):
    assert set(zoo.search(query, kind).match) == matches


def test_a_hit_says_where_it_stands(zoo):
    hit = zoo.search("exec", "method").iloc[0]
    call = zoo.calls[zoo.calls.callee == EXEC].iloc[0]
    assert (
        hit[["symbol", "owner", "offset", "line"]].tolist()
        == call[["caller", "caller_class", "offset", "line"]].tolist()
    )
    assert zoo.search("main", "string").symbol.tolist() == ["zoo.Zoo"]
    assert set(zoo.search("cats", "field").kind) == {"write"}


def test_options(zoo):
    assert zoo.search("hello", ignore_case=False).empty
    assert set(zoo.search("^(meow|woof)$", regex=True).match) == {"meow", "woof"}
    everything = zoo.search("sound")
    assert set(everything.type) == {"declaration", "method"}
    assert zoo.search("sound", limit=5).equals(everything.head(5))


@pytest.mark.parametrize(
    "arguments",
    [
        {"query": ""},
        {"query": "(", "regex": True},
        {"query": "x", "type": "number"},
        {"query": "x", "type": "y"},
    ],
)
def test_bad_queries(zoo, arguments):
    with pytest.raises(jarlab.JarlabError) as caught:
        zoo.search(**arguments)
    assert caught.value.code == "INVALID_PARAMS"
