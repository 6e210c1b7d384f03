import re

import pytest

import toy
from pairs import run_relation
from weakness import assert_catches, sure


def variant(name, *texts):
    pairs = run_relation("contractions", *texts).pairs["contractions"]
    return next((" | ".join(pair.followup) for pair in pairs if pair.variant == name), None)


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("It is a fine hotel.", "It's a fine hotel."),
        ("I do not like it, and she will not come.", "I don't like it, and she won't come."),
        ("We cannot stay.", "We can't stay."),
        ("We cannot stay , and it does not matter .", "We ca n't stay , and it does n't matter ."),
        ("They are noisy again .", "They 're noisy again ."),
        ("Ann’s soup is not hot.", "Ann’s soup isn’t hot."),
        ("I am not hungry.", "I'm not hungry."),
        ("He has been away.", "He's been away."),
        ("She would love it.", "She'd love it."),
        ("She had taken the bus.", "She'd taken the bus."),
        ("We have seen worse.", "We've seen worse."),
        ("Do not order the fish.", "Don't order the fish."),
        ("There is a dog outside.", "There's a dog outside."),
    ],
)
def test_both_ways(long, short):
    assert variant("contracted", long) == short
    assert variant("expanded", short) == long


def test_both_texts_of_a_pair_change():
    assert variant("expanded", "He's asleep.", "He isn't awake.") == "He is asleep. | He is not awake."


@pytest.mark.parametrize(
    "source",
    [
        "Yes, it is.",
        "I know how hard it is to park here.",
        "Cheap as it is, we left.",
        "Some of you are late.",
        "You and I have seen it.",
        "They have two cats.",
        "We have to leave.",
        "He has beaten the record.",
        "The aim is not to win.",
        "It is not only long but dull.",
        "That is, nobody came.",
        "We watched Love Is Not Enough.",
        "Try `it is fine` there.",
    ],
)
def test_not_contracted(source):
    assert variant("contracted", source) is None


@pytest.mark.parametrize(
    "source",
    [
        "Isn't it lovely?",
        "Why don't you leave?",
        "Why didn't the waiter come?",
        "A fine day, wasn't it?",
        "Why isn't the pool open?",
        "The chef's soup was cold.",
        "It's finished.",
        "The town lost it's charm.",
        "She'd put it away.",
        "You'd better go.",
        "It ain't cheap.",
        "Let's go.",
        "There's two doors.",
        "We rented Don't Wake Father.",
    ],
)
def test_not_expanded(source):
    assert variant("expanded", source) is None


def negating_on(pattern):
    def answer(text):
        good = any(word in text for word in toy.GOOD)
        return sure("positive" if good != bool(re.search(pattern, text)) else "negative")

    return answer


def test_contractions_catches_a_model_that_misses_a_contracted_not(run):
    rows = [
        (text.replace("was", "was not"), "negative" if label == "positive" else "positive")
        for text, label in toy.REVIEWS[:50]
    ]
    assert_catches(run, "contractions", rows, negating_on(r"\bnot\b|n't"), negating_on(r"\bnot\b"))
