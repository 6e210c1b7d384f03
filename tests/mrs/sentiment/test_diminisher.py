from itertools import product
from random import Random

import pytest
from alteron.mrs.sentiment import diminisher

from alteron.relations.interface import Example, apply_edits
from alteron.relations.parsing import parse
from pairs import run_relation, skip_reason
from toy import THINGS
from weakness import assert_catches, sure

NOT_SOFTENED = "the opinion word cannot be softened"
MODIFIED = "the opinion word is already modified"
EMPHATIC = "the sentence is too emphatic to soften"


def over_seeds(source, label):
    example = Example("sentiment", label, (source,), next(parse([(source,)])))
    outcomes = (diminisher.transform(example, Random(seed)) for seed in range(30))
    return {apply_edits(example.texts, edits).text for each in outcomes for edits in each.values()}


@pytest.mark.parametrize(
    ("source", "label", "template", "adverbs"),
    [
        ("The soup was tasty.", "positive", "The soup was {} tasty.", ["fairly", "reasonably"]),
        ("The ending is touching.", "positive", "The ending is {} touching.", ["fairly"]),
        ("It 's dull .", "negative", "It 's {} dull .", ["somewhat", "slightly", "a little", "a bit"]),
        ("It is an awkward menu.", "negative", "It is a {} awkward menu.", ["somewhat"]),
        ("Good soup.", "positive", "{} good soup.", ["Fairly", "Reasonably"]),
        ("The plot is very dull.", "negative", "The plot is {} dull.", ["somewhat", "slightly", "a little", "a bit"]),
        ("It is an extremely funny book.", "positive", "It is a {} funny book.", ["fairly"]),
    ],
)
def test_softens_with_an_adverb_that_suits_the_word_and_its_side(source, label, template, adverbs):
    assert over_seeds(source, label) == {template.format(adverb) for adverb in adverbs}


@pytest.mark.parametrize(("source", "variant"), [("It is good.", "added"), ("It is very good.", "replaced")])
def test_variants(source, variant):
    assert [pair.variant for pair in run_relation("diminisher", source).pairs["diminisher"]] == [variant]


@pytest.mark.parametrize(
    ("source", "label", "reason"),
    [
        ("The view is magnificent.", "positive", NOT_SOFTENED),
        ("The soup was awful.", "negative", NOT_SOFTENED),
        ("I loved it.", "positive", NOT_SOFTENED),
        ("The soup was fairly tasty.", "positive", MODIFIED),
        ("The soup was very, very tasty.", "positive", MODIFIED),
        ("The soup was not very tasty.", "positive", "the opinion word is negated"),
        ("It is a clever masterpiece.", "positive", EMPHATIC),
        ("It is very funny and very clever.", "positive", EMPHATIC),
        ("What a dull book.", "negative", EMPHATIC),
        ("The talk was dull and painfully long.", "negative", EMPHATIC),
        ("The room is ugly, but the bed is comfortable.", "positive", "the sentence is mixed"),
        ("We left. They went on with a dull film.", "negative", "the opinion word is mentioned only in passing"),
        ("She moves to town. Her landlord is rude.", "negative", "the opinion word may describe the story"),
        ("The soup was tasty.", "neutral", "the label is neutral"),
        ("The soup was tasty.", "1", "the label names no polarity"),
    ],
)
def test_skips(source, label, reason):
    assert skip_reason("diminisher", source, label=label) == reason


def test_diminisher_catches_a_model_that_takes_any_adverb_for_emphasis(run):
    labels = {"good": "positive", "enjoyable": "positive", "dull": "negative", "clumsy": "negative"}
    rows = [(f"The {thing} was {word}.", labels[word]) for thing, word in product(THINGS, labels)]

    def model(shift):
        def answer(text):
            *before, word = text.rstrip(".").split()
            return sure(labels[word], 0.8 if before[-1] == "was" else 0.8 + shift)

        return answer

    assert_catches(run, "diminisher", rows, model(-0.1), model(0.15))
