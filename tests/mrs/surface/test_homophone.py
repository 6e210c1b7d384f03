import re
from itertools import product

import pytest

import toy
from pairs import followups, skip_reason
from weakness import assert_catches, sure


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("They sold their house.", "They sold there house."),
        ("There is a queue outside.", "Their is a queue outside."),
        ("They're very kind.", "Their very kind."),
        ("Bring your coat.", "Bring you're coat."),
        ("You're not welcome.", "Your not welcome."),
        ("It 's a shame .", "Its a shame ."),
        ("The town lost its charm .", "The town lost it 's charm ."),
        ("The soup was too salty.", "The soup was to salty."),
        ("We want to leave.", "We want too leave."),
        ("Tea is cheaper than wine.", "Tea is cheaper then wine."),
    ],
)
def test_followups(source, expected):
    assert followups("homophone", source) == [expected]


@pytest.mark.parametrize(
    "source",
    [
        "We went there.",
        "I liked it too.",
        "The train is too slow.",
        "We promise to clean.",
        "They walked to town.",
        "I admire your singing.",
        "You're acting.",
        "Is their room free?",
        "We saw Their Finest Week.",
        "No, I know.",
    ],
)
def test_skips_where_the_other_word_would_make_sense_too(source):
    assert skip_reason("homophone", source) == "no word whose homophone would leave the meaning clear"


def test_homophone_catches_a_model_that_knows_excess_by_its_spelling(run):
    def complaining_at(pattern):
        return lambda text: sure("negative" if re.search(pattern, text) else "positive")

    rows = [
        (f"The {thing} was {degree} {word}.", label)
        for thing, word in product(toy.THINGS, ["sweet", "simple", "polite", "gentle"])
        for degree, label in (("too", "negative"), ("very", "positive"))
    ]
    assert_catches(run, "homophone", rows, complaining_at(r"was too? "), complaining_at(r"\btoo\b"))
