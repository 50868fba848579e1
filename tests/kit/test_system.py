import json
import os
import re

import pytest

from jarlab import JarlabError, kit
from tests.support.programs import java, run

ZONED = """
import java.time.*;
public class Zoned {
    public static void main(String[] words) {
        for (int i = 0; i < words.length; i += 3) {
            var here = LocalDateTime.parse(words[i]).atZone(ZoneId.of(words[i + 1]));
            System.out.println(here.withZoneSameInstant(ZoneId.of(words[i + 2])));
        }
    }
}"""


def test_times_agree_with_java(tmp_path):
    cases = [
        ("2024-03-10T01:59:30", "America/New_York", "Europe/London"),
        ("2024-03-10T03:00:30", "America/New_York", "Asia/Kathmandu"),
        ("2024-10-27T02:30:30", "Europe/Paris", "Australia/Lord_Howe"),
        ("2011-12-29T23:59:59", "Pacific/Apia", "America/St_Johns"),
    ]
    (tmp_path / "Zoned.java").write_text(ZONED)
    printed = java(tmp_path / "Zoned.java", *(word for case in cases for word in case)).split()

    for case, line in zip(cases, printed, strict=True):
        result = kit.convert_time(*case)
        assert f"{result['time']}[{result['zone']}]" == line.replace("Z[", "+00:00[")
        assert kit.convert_time(line)["epochMillis"] == result["epochMillis"]


def test_a_repeated_hour_has_two_answers_and_a_skipped_one_none():
    twice = kit.convert_time("2024-11-03 01:30", "america/new york")
    assert (twice["time"], twice["later"]["time"]) == (
        "2024-11-03T05:30:00+00:00",
        "2024-11-03T06:30:00+00:00",
    )
    with pytest.raises(JarlabError, match="the clocks skip it"):
        kit.convert_time("2024-03-10 02:30", "America/New_York")


@pytest.mark.parametrize(
    "time", [1700000000, "1700000000000", "2023-11-14T22:13:20Z", "Tue, 14 Nov 2023 22:13:20 GMT"]
)
def test_spellings_of_one_instant(time):
    assert kit.convert_time(time, to_zone="UTC+5:30")["time"] == "2023-11-15T03:43:20+05:30"


@pytest.mark.parametrize(
    ("time", "zone", "complaint"),
    [
        ("now", "Tokio", "Asia/Tokyo"),
        ("now", "../../etc/passwd", "no time zone"),
        ("soon", "UTC", "not a time"),
    ],
)
def test_bad_times(time, zone, complaint):
    with pytest.raises(JarlabError, match=complaint):
        kit.convert_time(time, to_zone=zone)


def test_system_info_is_this_machines():
    info = kit.get_system_info()
    version = run(os.path.join(info["jvm"]["home"], "bin", "java"), "--version")
    assert re.search(r"\d[\d.]*", version)[0] == info["jvm"]["version"]
    assert info["hardware"]["memoryBytes"] == os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


@pytest.mark.parametrize(
    ("test", "found"),
    [
        ("match(@, 'a.b')", ["a.b", "axb"]),
        ("match(@, 'a[.]b')", ["a.b"]),
        ("search(@, '\\\\p{Lu}')", ["É"]),
        ("search(@, '(')", []),
        ("search(@, '(a|aa)+(a*)*c')", []),
    ],
)
def test_patterns_in_a_json_query(test, found):
    texts = ["a.b", "axb", "a\rb", "a.bb", "É", "\ud800", "a" * 5000, 1]
    assert [one["value"] for one in kit.json_query(f"$[?{test}]", code=json.dumps(texts))["matches"]] == found


@pytest.mark.parametrize("query", ["$" + "[*,*,*]" * 25 + ".absent", "$[?$" + "[*,*,*]" * 25 + "]"])
def test_a_json_query_that_multiplies_is_refused(query):
    with pytest.raises(JarlabError, match="steps"):
        kit.json_query(query, code="[" * 30 + "]" * 30)


def test_json_query(tmp_path):
    shelf = {"books": [{"title": "Ünï", "price": 8}, {"title": "B", "price": 23, "it's": None}]}
    file = tmp_path / "shelf.json"
    file.write_text(json.dumps(shelf, ensure_ascii=False, indent=1), encoding="utf-16", newline="\r\n")

    cheap = [{"path": "$['books'][0]['title']", "value": "Ünï"}]
    for source in ({"path": file}, {"code": shelf}, {"code": json.dumps(shelf)}):
        assert (
            kit.json_query("$.books[?@.price < 10 && length(@.title) == 3].title", **source)["matches"]
            == cheap
        )
    assert kit.json_query('$..["it\'s"]', file)["matches"] == [
        {"path": "$['books'][1]['it\\'s']", "value": None}
    ]


@pytest.mark.parametrize(
    ("query", "text", "complaint"),
    [
        ("books[0", "{}", "not valid JSONPath"),
        ("$", '{\n"a": 1,\n}', r"not valid JSON.*line [23]"),
        ("$", "[NaN]", "NaN"),
        ("$", "[1,\n]", "no comma after"),
        ("$", "{ // tsconfig\n}", "no comments"),
        ("$", " ", "empty"),
        ("$..a", "[" * 200_000, "too deeply"),
        ("$..a", "[" * 500 + "]" * 500, "too deeply"),
    ],
    ids=range(8),
)
def test_bad_json(query, text, complaint):
    with pytest.raises(JarlabError, match=complaint):
        kit.json_query(query, code=text)


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("items.0.id", "$.items[0].id"),
        (".items[] | .id", "$.items[*].id"),
        ("$.dependencies.left-pad", "$.dependencies['left-pad']"),
        ("$.items[?(@.id=1)]", "$.items[?(@.id==1)]"),
    ],
)
def test_a_query_in_another_dialect_is_spelled_out(query, meant):
    with pytest.raises(JarlabError) as raised:
        kit.json_query(query, code="{}")
    assert raised.value.suggestion == f"Did you mean {meant}"
