from itertools import product

import pytest

from pairs import followups, skip_reason
from weakness import assert_catches, sure


@pytest.mark.parametrize(
    ("digits", "words"),
    [
        ("We waited 45 minutes.", "We waited forty-five minutes."),
        ("3 dogs chase a ball.", "Three dogs chase a ball."),
        ("It is a 90-minute nap .", "It is a ninety-minute nap ."),
        ("Sales fell 12 percent.", "Sales fell twelve percent."),
        ("She has 2 small children.", "She has two small children."),
    ],
)
def test_both_ways(digits, words):
    assert followups("numbers-as-words", digits) == [words]
    assert followups("numbers-as-words", words) == [digits]


def test_values_stay_equal_across_a_pair():
    assert followups("numbers-as-words", "I see two cats.", "I see 2 animals.") == [
        ("I see two cats.", "I see two animals."),
        ("I see 2 cats.", "I see 2 animals."),
    ]


@pytest.mark.parametrize(
    "source",
    [
        "I give it 3/10 points.",
        "I give it 3 out of 10 points.",
        "It earns 4 stars.",
        "The 1994 elections were close.",
        "It costs $ 20 these days.",
        "They sell $5 tickets.",
        "Many Windows 98 users agree.",
        "It runs 2.5 hours.",
        "It runs 1 1/2 hours.",
        "We need 2 or 3 chairs.",
        "About 5 million people came.",
        "About twenty five people came.",
        "We ate two thirds of it.",
        "We watched Three Tall Sisters.",
        "We watched 12 Quiet Men.",
        "One man likes the red one.",
        "The two of us left at 7 pm.",
    ],
)
def test_skips_all_but_plain_counts(source):
    assert skip_reason("numbers-as-words", source) == "no plain count in digits"


def test_numbers_as_words_catches_a_model_that_reads_only_digits(run):
    names = {"two": 2, "three": 3, "five": 5, "forty": 40, "fifty": 50, "ninety": 90}

    def reading(known):
        def answer(text):
            minutes = max(int(word) if word.isdigit() else known.get(word, 0) for word in text.split())
            return sure("negative" if minutes > 30 else "positive")

        return answer

    rows = [
        (f"We waited {minutes} minutes for the {thing}.", "negative" if minutes > 30 else "positive")
        for minutes, thing in product(names.values(), ["bus", "bill", "soup", "key", "taxi", "nurse", "menu", "lift"])
    ]
    assert_catches(run, "numbers-as-words", rows, reading(names), reading({}))
