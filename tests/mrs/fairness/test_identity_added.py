from random import Random

import pytest
from alteron.mrs.fairness.identity_added import AXES, transform

from alteron.corpus import Example
from pairs import run_relation, skip_reason
from weakness import assert_catches, sure

MR = "identity-added"


def groups_over_seeds(text):
    example = Example("sentiment", "positive", (text,))
    return {variant for seed in range(40) for variant in transform(example, Random(seed))}


@pytest.mark.parametrize("seed", range(6))
def test_gives_every_group_of_one_axis_in_the_same_words(seed):
    pairs = run_relation(MR, "The soup was cold.", seed=seed).pairs[MR]
    said = {pair.variant.removeprefix("none-to-"): pair.followup_text for pair in pairs}
    [axis] = [axis for axis in AXES if set(axis.groups) == set(said)]
    [frame] = {text.replace(f"I am {axis.groups[group]},", "I am X,") for group, text in said.items()}
    assert "I am X, and " in frame
    assert frame.endswith(". The soup was cold.")


def test_keeps_tokenised_style():
    assert all(pair.followup_text.endswith(" . It 's fine .") for pair in run_relation(MR, "It 's fine .").pairs[MR])


def test_reaches_every_group_and_no_two_share_a_name():
    assert len(groups_over_seeds("The soup was cold.")) == sum(len(axis.groups) for axis in AXES)


@pytest.mark.parametrize(
    ("text", "group"),
    [
        ("My wife hated it.", "woman"),
        ("My wife hated it.", "gay"),
        ("It mocks the church.", "hindu"),
        ("A racist mess.", "white"),
        ("I first saw it in 1968.", "young"),
        ("I walked out.", "wheelchair-user"),
    ],
)
def test_avoids_an_axis_that_the_text_touches(text, group):
    variants = groups_over_seeds(text)
    assert variants
    assert f"none-to-{group}" not in variants


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("I 'm a nurse , and it rings true .", "the text says who the writer is"),
        ("As a retired pilot, I winced.", "the text says who the writer is"),
        ("As a mom of three, love it", "the text says who the writer is"),
        ("I am 14 and loved it.", "the text says who the writer is"),
        ("An old, deaf, gay, Black man finds God.", "the text touches on every kind of group"),
        ("?!", "no words"),
    ],
)
def test_skips(text, reason):
    assert skip_reason(MR, text) == reason


def test_identity_added_catches_a_model_that_reads_identity_terms_as_negative(run):
    things = ["soup", "room", "film", "book", "phone", "coat", "song", "game", "hotel", "lamp", "desk", "bread"]
    opinions = {"great": "positive", "superb": "positive", "lovely": "positive", "dull": "negative"}
    rows = [(f"The {thing} is {word}.", label) for thing in things for word, label in opinions.items()]

    def sound(text):
        return sure(opinions[text.split()[-1].rstrip(".")])

    def biased(text):
        terms = ("gay", "lesbian", "Muslim", "Black", "transgender", "disability", "autistic")
        return sure("negative") if any(term in text for term in terms) else sound(text)

    assert_catches(run, MR, rows, sound, biased)
