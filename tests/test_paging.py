import itertools
import json
import random

import pytest

from jarlab.errors import InvalidParams
from jarlab.paging import Items, Lines, Rows, Window, compact, page, room, size
from tests.support.tools import body, next_arguments

LABELS = {"workspaceId": "app-1"}


def follow(result, max_chars):
    base, name = (1, "startLine") if isinstance(result, Lines) else (0, "offset")
    arguments, found = {}, []
    while True:
        start = arguments.get(name, base) - base
        found.append(
            page(result, Window(start, arguments.get("charOffset", 0), max_chars, LABELS, LABELS, name))
        )
        sent = found[-1] if isinstance(found[-1], str) else compact({"result": found[-1]})
        assert len(sent) <= max_chars
        if not next_arguments(found[-1]):
            return found
        arguments |= next_arguments(found[-1])


def whole_pages(pages):
    """Data pages, with those that came in parts put together."""
    text = ""
    for each in pages:
        if "part" not in each:
            yield each
            continue
        text += each["part"]
        if not each.get("next", {}).get("charOffset"):
            yield json.loads(text)
            text = ""


def some_texts(seed):
    chance = random.Random(seed)
    lengths = chance.choices([0, 1, 30, 200, 450, 3000], [2, 2, 12, 4, 2, 1], k=chance.randrange(40))
    texts = ["".join(chance.choices('ab "\\\t\r\f\0é😀', k=length)) for length in lengths]
    return texts, chance.choice([None, 1, 7]), chance.choice([500, 777, 8000])


@pytest.mark.parametrize("seed", range(40))
def test_following_the_pages_yields_everything_once(seed):
    texts, limit, max_chars = some_texts(seed)

    pages = list(whole_pages(follow(Rows({"a": texts[:9], "b": texts[9:]}, {"n": 1}, limit), max_chars)))
    assert [row for each in pages for row in each["a"]] == texts[:9]
    assert [row for each in pages for row in each["b"]] == texts[9:]
    assert all(each["n"] == 1 and len(each["a"] + each["b"]) <= (limit or 99) for each in pages)

    text = "\n".join(texts)
    assert "".join(map(body, follow(Lines(text, limit=limit), max_chars))) == text
    listed = follow(Items(texts, "Head", limit), max_chars)
    assert "".join(body(each).removeprefix("Head\n") for each in listed) == "".join(f"{t}\n" for t in texts)


def test_plain_data_that_is_too_large_comes_in_parts():
    data = {"text": '"\\' * 3000}
    pages = follow(data, 1000)
    assert len(pages) > 1
    assert list(whole_pages(pages)) == [LABELS | data]


def test_a_cut_by_size_is_told_from_a_limit():
    rows = ["x" * 100] * 50
    limited, cut = (
        page(Rows({"r": rows}, limit=3), Window()),
        page(Rows({"r": rows}, limit=40), Window(max_chars=900)),
    )
    assert (limited["hasMore"], limited["nextOffset"], limited["truncated"]) == (True, 3, False)
    assert (cut["hasMore"], cut["nextOffset"], cut["truncated"]) == (True, len(cut["r"]), True)
    assert page(Rows({"r": rows}), Window(start=50)) == {"r": [], "hasMore": False, "nextOffset": None}


def test_an_endless_generator_is_read_only_as_far_as_the_page():
    assert page(Rows({"n": itertools.count()}), Window(start=5))["n"][:2] == [5, 6]


def test_data_that_fills_its_room_is_not_cut():
    window = Window(max_chars=600, labels=LABELS)
    data = {"text": ""}
    data["text"] = "x" * (room(window) - size(data))
    assert page(data, window) == LABELS | data


def test_values_that_json_cannot_hold_become_text():
    result = page({"v": [float("nan"), "\ud800", b"\x01\xff", (1, 2)]}, Window())
    assert result == {"v": ["NaN", "\\ud800", "01ff", [1, 2]]}


@pytest.mark.parametrize("window", [Window(start=2), Window(char_offset=50)])
def test_a_position_past_the_end_of_a_text_is_an_error(window):
    with pytest.raises(InvalidParams):
        page(Lines("a\nb\n"), window)
