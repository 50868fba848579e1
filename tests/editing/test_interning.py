import random

import numpy as np

from jarlab.editing.interning import holding, interned, numbers_of
from jarlab.formats.mutf8 import shown
from jarlab.index.pool import Pool


def made_up(seed):
    """Many differ only in a place that no sketch looks at."""
    chance = random.Random(seed)
    words = ("".join(chance.choices("ab\0é\ud800", k=chance.randrange(5))) for _ in range(300))
    return list(dict.fromkeys(text for word in words for text in (word, "x" * 12 + word + "y" * 80)))


def test_texts_are_found_and_added_as_in_a_list():
    held, asked = made_up(1), made_up(2)
    pool = Pool.of(held)
    expected = [held.index(text) if text in held else -1 for text in asked]
    grown, numbers = interned(pool, asked * 2)

    assert numbers_of(pool, asked).tolist() == expected and 0 < expected.count(-1) < len(asked)
    assert grown.texts(numbers) == list(map(shown, asked * 2)) and len(grown) == len({*held, *asked})
    assert numbers_of(grown, asked).tolist() == numbers[: len(asked)].tolist()
    assert numbers_of(Pool.of([]), ["", "a"]).tolist() == [-1, -1] and not len(numbers_of(pool, []))


def test_a_part_counts_only_within_one_text():
    held = made_up(3)
    pool, numbers = Pool.of(held), np.arange(len(held), dtype=np.int32)
    for parts in (["aa"], ["yx", "bé"], ["\ud800a"], ["ya"]):
        expected = [at for at, text in enumerate(held) if any(part in text for part in parts)]

        assert holding(pool, numbers, parts).tolist() == expected
