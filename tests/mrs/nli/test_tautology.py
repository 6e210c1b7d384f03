import pytest

from pairs import followups, run_relation, skip_reason
from weakness import assert_catches, sure

MR = "tautology"
PREMISE = "A farmer mends a gate."
NEGATIONS = {"not", "no", "never"}
REPORT = "the clause could fall under a condition, a doubt or a report"


@pytest.mark.parametrize(
    ("hypothesis", "start", "end"),
    [
        ("The farmer is busy.", "The farmer is busy, and ", "."),
        ("There is a gate!", "There is a gate, and ", "!"),
        ("two  farmers are working", "two  farmers are working, and ", ""),
        ("He 's busy .", "He 's busy , and ", " ."),
        ("HE IS BUSY.\n", "HE IS BUSY, AND ", ".\n"),
    ],
)
def test_joins_a_clause_inside_the_sentence(hypothesis, start, end):
    results = followups(MR, PREMISE, hypothesis)
    assert len(results) == 2
    for premise, followup in results:
        assert premise == PREMISE
        assert followup.startswith(start)
        assert followup.endswith(end)
        assert followup.removeprefix(start).removesuffix(end).replace(" ", "").isalpha()
        assert followup.isupper() == hypothesis.isupper()


def test_one_variant_has_a_negation_word_and_each_has_several_wordings():
    seen = {"affirmative": set(), "negated": set()}
    for seed in range(20):
        for pair in run_relation(MR, PREMISE, "He is busy.", seed=seed).pairs[MR]:
            seen[pair.variant].add(pair.followup[1])
            assert NEGATIONS.isdisjoint(pair.followup[1].split()) == (pair.variant == "affirmative")
    assert all(len(wordings) > 2 for wordings in seen.values())


def test_the_clause_is_about_something_else():
    for seed in range(10):
        for _, followup in followups(MR, "Children draw circles.", "They draw a square.", seed=seed):
            assert (followup.count("square"), followup.count("circle")) == (1, 0)


@pytest.mark.parametrize(
    ("hypothesis", "reason"),
    [
        ("Is he busy?", "a question"),
        ("Mend the gate.", "an imperative"),
        ("A farmer at a gate.", "a fragment"),
        ("A farmer wrapped in a coat.", "a fragment"),
        ("He is busy. She is idle.", "not one short sentence"),
        ("He isn't busy.", "the clause could fall under a negation"),
        ("Nobody is busy.", "the clause could fall under a negation"),
        ("He is busy if it rains.", REPORT),
        ("She says that he is busy.", REPORT),
        ("According to her, he is busy.", REPORT),
        ('The sign reads "Keep out".', "the clause could fall within a quotation or an aside"),
        ("She knows that he is busy.", "the clause could join a subordinate one"),
        ("He lives in the U.S.", "the sentence does not end plainly"),
    ],
)
def test_skips(hypothesis, reason):
    assert skip_reason(MR, PREMISE, hypothesis) == reason


def test_tautology_catches_a_model_that_reads_any_negation_as_contradiction(run):
    people = ["man", "woman", "boy", "girl", "chef", "nurse", "doctor", "farmer"]
    doings = ["reading", "walking", "singing", "eating", "dancing"]
    rows = [(f"A {who} is {doing}.", f"The {who} is {doing}.", "entailment") for who in people for doing in doings]
    rows += [(f"A {who} is running.", f"The {who} is not running.", "contradiction") for who in people]

    def weak(premise, hypothesis):
        return sure("entailment" if NEGATIONS.isdisjoint(hypothesis.split()) else "contradiction")

    def sound(premise, hypothesis):
        return weak(premise, hypothesis.split(",")[0])

    assert_catches(run, MR, rows, sound, weak, task="nli")
