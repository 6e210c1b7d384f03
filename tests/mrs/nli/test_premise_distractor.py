import pytest

from pairs import followups, run_relation, skip_reason
from weakness import assert_catches, sure

MR = "premise-distractor"
PREMISE = "A farmer mends a gate."
HYPOTHESIS = "Someone is busy."
PRONOUN = "a pronoun in the hypothesis could refer to the added sentence"
BROAD = "the hypothesis is broad enough to cover the added sentence"
RUNS_ON = "the premise would run on from the added sentence, or into it"


def pairs(premise, hypothesis=HYPOTHESIS, seeds=12):
    return [pair for seed in range(seeds) for pair in run_relation(MR, premise, hypothesis, seed=seed).pairs[MR]]


def test_adds_one_sentence_before_or_after_the_premise():
    for pair in pairs(PREMISE):
        premise, hypothesis = pair.followup
        assert hypothesis == HYPOTHESIS
        assert premise.endswith(f". {PREMISE}") if pair.variant == "before" else premise.startswith(f"{PREMISE} ")
        assert premise.count(".") == 2


@pytest.mark.parametrize(
    ("premise", "places"),
    [
        (PREMISE, {"before", "after"}),
        ("But the gate stayed shut.", {"after"}),
        ("It was shut.", {"after"}),
        ("yeah he mends the gate", {"after"}),
        ("Did the farmer mend the gate?", {"before"}),
        ('The farmer shouted, "Shut the gate.', {"before"}),
        ("The farmer mends the gate and", {"before"}),
    ],
)
def test_goes_only_where_it_joins_nothing(premise, places):
    assert {pair.variant for pair in pairs(premise)} == places


def test_keeps_pre_tokenised_style():
    [(premise, _)] = followups(MR, "But he 's mending a gate .", HYPOTHESIS)
    assert premise.startswith("But he 's mending a gate . ")
    assert premise.endswith(" .")


def test_shares_no_word_or_topic_with_either_text():
    results = pairs("A chef reads poems on a rock.", "The students are welding metals.", seeds=20)
    added = {pair.followup[0].replace("A chef reads poems on a rock.", "").strip() for pair in results}
    assert added == {"A hexagon is a polygon.", "Argon is a chemical element.", "An adverb is a part of speech."}


@pytest.mark.parametrize("hypothesis", ["The weather is wet.", "The time is noon.", "Nobody is there.", "They left."])
def test_tells_of_no_weather_time_or_person(hypothesis):
    for pair in pairs(PREMISE, hypothesis, seeds=4):
        assert " is a " in pair.followup[0].replace(PREMISE, "")
    assert followups(MR, PREMISE, hypothesis)


@pytest.mark.parametrize(
    ("premise", "hypothesis", "reason"),
    [
        (PREMISE, "It is hard.", PRONOUN),
        (PREMISE, "That is obvious.", PRONOUN),
        (PREMISE, "Nothing is known.", BROAD),
        (PREMISE, "Everything is about farming.", BROAD),
        (PREMISE, "Only a gate is mentioned.", BROAD),
        (PREMISE, "Who is busy?", "a question"),
        ("And then what did he say?", HYPOTHESIS, RUNS_ON),
        (
            "A chef talks.",
            "Poets study geometry, gas, stone and tin in class, with a book.",
            "every sentence on offer is related to the texts",
        ),
    ],
)
def test_skips(premise, hypothesis, reason):
    assert skip_reason(MR, premise, hypothesis) == reason


def test_premise_distractor_catches_a_model_that_goes_by_the_share_of_words_in_common(run):
    people = ["man", "woman", "boy", "girl", "pilot", "nurse", "doctor", "farmer"]
    doings = ["waiting", "walking", "singing", "running", "dancing"]
    rows = [
        (f"The {who} is {doing} here.", f"The {who} is {doing}.", "entailment") for who in people for doing in doings
    ]
    rows += [(f"A dog barks at the {who}.", "The cat is asleep.", "neutral") for who in people]

    def words(text):
        return set(text.lower().replace(".", " ").split())

    def sound(premise, hypothesis):
        return sure("entailment" if words(hypothesis) <= words(premise) else "neutral")

    def weak(premise, hypothesis):
        shared = len(words(premise) & words(hypothesis)) / len(words(premise))
        return sure("entailment" if shared > 0.7 else "neutral")

    assert_catches(run, MR, rows, sound, weak, task="nli")
