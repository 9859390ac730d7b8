import re
from array import array
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordfreq.engine.neighbours import Neighbours, shares
from wordfreq.engine.places import Places, unclaimed

LETTERS = "宝玉a𠮷"
texts = st.text(LETTERS + "，\n\0", max_size=60)
some_letters = st.text(LETTERS + "无", min_size=1, max_size=3)


def places_of(word, text):
    return array("i", [at for at in range(len(text)) if text.startswith(word, at)])


@given(texts, some_letters, some_letters, some_letters)
def test_pairs_are_counted_as_a_pattern_matches_them(text, firsts, seconds, barred):
    places = Places(text)
    assert places.characters == Counter(text)
    expected = Counter(re.findall(f"(?<![{barred}])[{firsts}][{seconds}]", text))
    assert list(places.count_pairs(firsts, seconds, barred).items()) == list(expected.items())
    assert places.of_pairs(list(expected)) == [places_of(pair, text) for pair in expected]


@given(texts)
def test_places_are_split_by_what_follows(text):
    chars = sorted(set(LETTERS) & set(text))
    groups = Places(text).split(places_of("宝", text), 1, chars)
    assert groups == [places_of("宝" + char, text) for char in chars]


@given(texts, st.sampled_from([-1, 1, 2]))
def test_neighbours_are_the_characters_at_an_offset(text, offset):
    text = f"宝{text}宝"
    places, found = Places(text), places_of("宝", text)
    expected = Counter(f"\0{text}\0\0"[at + 1 + offset] for at in found)
    side = Neighbours(places, found, offset)
    letters = [expected[char] for char in LETTERS]
    assert [side.count(char) for char in LETTERS + "无"] == [*letters, 0]
    assert side.pause_share == pytest.approx(1 - sum(letters) / len(found))
    assert side.top_share == max(letters) / len(found)
    assert side.frequent(2) == [char for char, count in expected.items() if count >= 2]
    assert side.weigh(places.table({"玉": 0.5, "a": -2})) == expected["玉"] / 2 - 2 * expected["a"]


def test_a_neighbour_of_one_string_alone_has_a_small_share():
    text = "甲道甲懿乙道乙，"
    places = Places(text)
    found = shares(places, [Neighbours(places, places_of(name, text), 1) for name in "甲乙"])
    assert found == pytest.approx({"道": 11 / 13, "懿": 1 / 13, "，": 1 / 13})


def test_a_claim_on_either_end_takes_a_place():
    claimed = bytearray([0, 0, 0, 1, 0, 0, 0])
    assert list(unclaimed(array("i", range(6)), 2, claimed)) == [0, 1, 4, 5]
    assert not unclaimed(array("i"), 2, claimed)
