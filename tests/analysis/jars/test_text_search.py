import random
import re

import pytest

from jarlab.errors import InvalidParams, LimitExceeded
from tests.support.programs import make_jar
from tests.support.tools import body, pages


def search(jar, query, **arguments):
    found = pages("jar_search", jar=str(jar), query=query, **arguments)
    return [line for page in found for line in body(page).splitlines()]


def test_resources_sources_and_constants(shop):
    *in_entries, in_code = search(shop, "needle")
    assert in_entries == [
        "text/wide.txt:2: Grüße, needle",
        "text/old.properties:1: a=Grüße, NEEDLE",
        "shop/Notes.java:1: // needle, needle",
    ]
    assert in_code.startswith(r'shop.OrderService.main line 9: "needle in\ncode: ')
    assert search(shop, "orders.ex") == ['shop.OrderService.HOST:Ljava/lang/String;: "orders.example"']


@pytest.mark.parametrize(
    ("query", "arguments", "count"),
    [
        ("GRÜ", {}, 2),
        ("NEEDLE", {"ignore_case": False}, 1),
        ("needle", {"include_class_strings": False}, 3),
        ("needle", {"path": "*.class"}, 1),
        ("needle", {"path": "shop/"}, 2),
        ("needle$", {"regex": True, "path": "text/*"}, 2),
        ("value", {"path": "*.yml"}, 2000),
        ("${money.version}", {}, 1),
        ("Main-Class: shop.OrderService", {}, 1),
    ],
)
def test_options(query, arguments, count, shop):
    hits = search(shop, query, **arguments)
    assert len(set(hits)) == len(hits) == count
    assert not hits[0].startswith("No hits")


def test_lines_are_those_that_re_finds(tmp_path):
    chance = random.Random(3)
    lines = ["".join(chance.choices("abé", k=chance.randrange(6))) for _ in range(200)]
    jar = make_jar(tmp_path / "a.jar", {"a.txt": "\n".join(lines) + "\n"})
    for pattern in ["ab", "^é", "a$", "^$", "b*", "^a.é", "(ab|é){2}"]:
        expected = [f"a.txt:{at}: {line}" for at, line in enumerate(lines, 1) if re.search(pattern, line)]
        assert search(jar, pattern, regex=True) == expected


def test_a_long_line_is_shown_around_its_hit(tmp_path):
    jar = make_jar(tmp_path / "a.jar", {"app.min.js": "é" * 50_000 + "needle" + "y" * 50_000})
    [hit] = search(jar, "needle")
    assert re.fullmatch(r"app\.min\.js:1: …é{50}needley{94}…", hit)


def test_a_pattern_that_would_backtrack_for_ever(tmp_path):
    jar = make_jar(tmp_path / "a.jar", {"a.txt": "a" * 100_000 + "!"})
    assert search(jar, "(a+)+$", regex=True)[0].startswith("No hits")


@pytest.mark.parametrize(
    ("query", "cause"), [("(a", "missing \\)"), (r"(a)\1", "backreferences"), ("", "empty")]
)
def test_a_bad_query(query, cause, shop):
    with pytest.raises(InvalidParams, match=cause):
        search(shop, query, regex=True)


def test_what_could_not_be_searched_is_named(tmp_path, monkeypatch):
    jar = make_jar(tmp_path / "a.jar", {"big.txt": "needle" * 1000, "a.txt": "needle", "b.txt": "x" * 900})
    monkeypatch.setenv("JARLAB_MAX_ENTRY_SIZE", "1000")
    assert search(jar, "needle") == ["a.txt:1: needle", "Not searched, being corrupt or too large: big.txt."]
    monkeypatch.setenv("JARLAB_MAX_TOTAL_SIZE", "500")
    with pytest.raises(LimitExceeded, match="JARLAB_MAX_TOTAL_SIZE"):
        search(jar, "needle")


def test_androids_namespaces_do_not_bury_addresses(tmp_path):
    layout = '<a xmlns:android="http://schemas.android.com/apk/res/android"\n b="http://shop.example"/>'
    jar = make_jar(tmp_path / "app.aar", {"res/layout/a.xml": layout})
    assert search(jar, "http://") == ['res/layout/a.xml:2: b="http://shop.example"/>']
    assert search(jar, "schemas.android")[0].startswith("res/layout/a.xml:1: <a xmlns:android=")
