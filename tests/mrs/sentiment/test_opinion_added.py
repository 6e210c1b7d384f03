from random import Random

import pytest
from alteron.mrs.sentiment import opinion_added

from alteron.relations.interface import Example, apply_edits
from pairs import followups, skip_reason
from toy import BAD, GOOD, REVIEWS
from weakness import assert_catches, sure


def over_seeds(source, label="positive"):
    example = Example("sentiment", label, (source,))
    outcomes = (opinion_added.transform(example, Random(seed)) for seed in range(100))
    return {(name, apply_edits(example.texts, edits).text) for each in outcomes for name, edits in each.items()}


def test_adds_varied_sentences_at_either_end():
    pairs = over_seeds("We ate here.")
    assert len(pairs) > 15
    assert {variant for variant, _ in pairs} == {"start", "end"}
    for variant, text in pairs:
        assert text.endswith(". We ate here.") if variant == "start" else text.startswith("We ate here. ")


def test_the_two_sides_share_no_sentence():
    assert over_seeds("We ate here.").isdisjoint(over_seeds("We ate here.", "very negative"))


@pytest.mark.parametrize(
    ("source", "variant"), [("But it works.", "end"), ("... and it works.", "end"), ("It works, and", "start")]
)
def test_chooses_the_end_that_can_take_a_sentence(source, variant):
    assert {variant for variant, _ in over_seeds(source)} == {variant}


def test_does_not_contradict_the_writers_own_advice():
    pairs = over_seeds("It is so bad that I recommend it.", "negative")
    assert all(text.count("recommend") == 1 and "advise" not in text for _, text in pairs)


def test_keeps_tokenised_text_tokenised():
    [followup] = followups("opinion-added", "it 's fine .")
    assert followup.startswith("it 's fine . ")
    assert followup.endswith(" .")
    assert " , " in followup


@pytest.mark.parametrize(
    ("source", "label", "reason"),
    [
        ("It works.", "neutral", "the label is neutral"),
        ("It works.", "1", "the label names no polarity"),
        ("10/10", "positive", "the text has no words"),
    ],
)
def test_skips(source, label, reason):
    assert skip_reason("opinion-added", source, label=label) == reason


def test_opinion_added_catches_a_model_that_reads_only_the_last_sentence(run):
    def sound(text):
        if any(f"was {word}" in text for word in BAD):
            return sure("negative")
        return sure("positive", 0.9 if any(f"was {word}" in text for word in GOOD) else 0.5)

    assert_catches(run, "opinion-added", REVIEWS, sound, lambda text: sound(text.split(". ")[-1]))
