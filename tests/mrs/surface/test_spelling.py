import re
from difflib import get_close_matches
from inspect import getmodule
from itertools import product

import pytest
from spellchecker import SpellChecker

from alteron.relations.registry import read_registry
from pairs import followups, skip_reason
from weakness import assert_catches, sure

THINGS = ["play", "show", "book", "meal", "trip", "song", "room", "talk"]


@pytest.mark.parametrize(
    ("mr_id", "source", "expected"),
    [
        ("misspelling", "I definitely want a separate room.", ["I definately want a seperate room."]),
        ("misspelling", "Weird , is n't it ?", ["Wierd , is n't it ?"]),
        ("misspelling", "A friend lent me A Beautiful Mind.", ["A freind lent me A Beautiful Mind."]),
        ("us-uk-spelling", "My favorite  color is gray.", ["My favourite  colour is grey."]),
        ("us-uk-spelling", "Travellers criticised the theatre's bar.", ["Travelers criticized the theater's bar."]),
        ("us-uk-spelling", "A grey harbor.", ["A grey harbour.", "A gray harbor."]),
        ("us-uk-spelling", "The Labor Party has no humor.", ["The Labor Party has no humour."]),
        ("us-uk-spelling", "A cheque for ten metres of rope.", ["A check for ten meters of rope."]),
    ],
)
def test_followups(mr_id, source, expected):
    assert followups(mr_id, source) == expected


def test_a_text_all_in_capitals_is_not_taken_for_a_name():
    assert followups("misspelling", "SO WEIRD") == ["SO WIERD"]
    assert followups("us-uk-spelling", "LABOR HATES THE COLOR") == ["LABOR HATES THE COLOUR"]


def test_both_texts_of_a_pair_are_respelt():
    assert followups("us-uk-spelling", "A gray cat naps.", "The cat is gray.") == [
        ("A grey cat naps.", "The cat is grey.")
    ]


def test_at_most_three_words_are_misspelt():
    assert followups("misspelling", "weird " * 9)[0].count("wierd") == 3


def test_a_misspelling_is_never_a_word():
    lexicon = getmodule(read_registry().load("misspelling").transform).MISSPELLINGS
    assert not SpellChecker().known(lexicon.values())


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (["We saw the World Trade Center."], "the word may be part of a name"),
        (["we drove to pearl harbor"], "the word may be part of a name"),
        (["Gray scored twice."], "the word may be part of a name"),
        (["Defense Minister Roe left."], "the word may be part of a name"),
        (["She runs the Arts Center.", "She runs the center."], "the word may be part of a name"),
        (["Check the meter, the tire and the program."], "no word that the UK spells differently"),
        (["A humorous story of honorary size."], "no word that the UK spells differently"),
        (["See example.com/color"], "no word that the UK spells differently"),
    ],
)
def test_us_uk_spelling_skips(texts, reason):
    assert skip_reason("us-uk-spelling", *texts) == reason


def test_misspelling_skips_names():
    assert skip_reason("misspelling", "We met Sally Field.") == "no commonly misspelt word outside a name"


def reviews(good, bad):
    return [
        (f"The {thing} was {word}.", "positive" if word in good else "negative")
        for thing, word in product(THINGS, good + bad)
    ]


def knowing(good, cutoff):
    """A model that takes a word for one of the good ones if it is at least this similar."""

    def answer(text):
        found = any(get_close_matches(word, good, cutoff=cutoff) for word in re.findall(r"\w+", text))
        return sure("positive" if found else "negative")

    return answer


def test_misspelling_catches_a_model_that_knows_only_correct_spellings(run):
    good, bad = ["excellent", "beautiful", "wonderful"], ["terrible", "awful", "ridiculous"]
    assert_catches(run, "misspelling", reviews(good, bad), knowing(good, 0.8), knowing(good, 1))


def test_us_uk_spelling_catches_a_model_that_knows_only_american_spellings(run):
    good, bad = ["colorful", "marvelous", "mesmerizing"], ["humorless", "lackluster", "disorganized"]
    assert_catches(run, "us-uk-spelling", reviews(good, bad), knowing(good, 0.8), knowing(good, 1))
