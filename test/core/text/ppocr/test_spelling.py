from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streettext.core.folding import fold
from streettext.core.text.ppocr.spelling import Alphabet, Look, agreed_words

CHARACTERS = ["", *"aAébe7&- "]
ALPHABET = Alphabet(CHARACTERS)


def look(*columns):
    """Each column is a sure character ('_' for blank), or the chances of several."""
    chances = np.zeros((len(columns), len(CHARACTERS)))
    for row, column in zip(chances, columns, strict=True):
        for character, chance in ({column: 1} if isinstance(column, str) else column).items():
            row[CHARACTERS.index(character.strip("_"))] = chance
    return Look(chances, ALPHABET, np.linspace(0, 1, len(columns)))


def said(words):
    return [(word.text, pytest.approx(word.confidence)) for word in words]


def test_repeats_merge_unless_a_blank_parts_them():
    assert said(look(*"_Aab_bé  & 7--7 - ").words) == [("Abbé", 1), ("&", 1), ("7-7", 1)]


def test_a_word_lies_where_its_letters_do():
    (word,) = look(*"-_a_b___-").words
    assert (word.first, word.last) == (0.25, 0.5)


def test_doubt_about_case_accents_or_punctuation_is_no_doubt():
    words = look({"é": 0.35, "e": 0.25, "b": 0.4}, {"_": 0.6, "-": 0.4}, {"A": 0.6, "a": 0.4}).words
    assert said(words) == [("éA", 0.6)]


def test_a_letter_that_may_have_been_dropped_is_doubt():
    assert said(look("a", {"_": 0.6, "e": 0.4}, "b").words) == [("ab", 0.6)]


@given(st.lists(st.tuples(*[st.floats(0.01, 1)] * 3), min_size=1, max_size=5))
def test_confidence_is_the_sum_over_every_path(weights):
    columns = [dict(zip("_ab", np.divide(row, sum(row)), strict=True)) for row in weights]
    for word in look(*columns).words:
        paths = product("_ab", repeat=len(columns))
        right = [path for path in paths if fold("".join(key for key, _ in groupby(path))) == word.text]
        assert word.confidence == pytest.approx(
            sum(np.prod(list(map(dict.get, columns, path))) for path in right)
        )


def test_looks_vote_word_by_word():
    first = look("a", {"b": 0.6, "e": 0.4}, " ", "7", {"a": 0.9, "b": 0.1})
    second = look("A", {"b": 0.1, "e": 0.9}, " ", "7", {"a": 0.4, "b": 0.6})
    assert said(agreed_words([first, second])) == [("Ae", 0.65), ("7a", 0.65)]


def test_a_lone_character_that_two_looks_place_apart_is_one_word():
    assert said(agreed_words([look(*"_7___"), look(*"___7_")])) == [("7", 1)]


def test_a_word_that_one_look_misses_is_half_as_likely():
    assert said(agreed_words([look(*"7 _ab"), look(*"___ab"), look(*"_____"), look(*"7 _ab")])) == [
        ("7", 0.5),
        ("ab", 0.75),
    ]
