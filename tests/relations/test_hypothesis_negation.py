import pytest
from alteron.mrs.nli.hypothesis_negation import validate

from alteron.corpus import Edit, Example, Skip
from alteron.corpus.relation import apply_edits
from pairs import followups, run_relation, skip_reason

MR = "hypothesis-negation"
PREMISE = "A man in a green coat is rowing a boat across a lake."
QUANTIFIER = "a count or quantifier"
INDEFINITE = "an indefinite or generic subject"
OUTSIDE = "a phrase or clause lies outside the negation"
MODAL = "a modal whose negation is no contradiction"


@pytest.mark.parametrize(
    ("hypothesis", "negated"),
    [
        ("The man is on a lake.", "The man is not on a lake."),
        ("The man was rowing.", "The man was not rowing."),
        ("The man rows a boat.", "The man does not row a boat."),
        ("The man took a boat.", "The man did not take a boat."),
        ("They own a boat.", "They do not own a boat."),
        ("The man has a coat.", "The man does not have a coat."),
        ("The man has found a boat.", "The man has not found a boat."),
        ("The man does his exercises.", "The man does not do his exercises."),
        ("The man got soaked by the rain.", "The man did not get soaked by the rain."),
        ("He can row.", "He cannot row."),
        ("He will cross the lake.", "He will not cross the lake."),
        ("He's on a lake.", "He's not on a lake."),
        ("He’s on a lake.", "He’s not on a lake."),
        ("He 's on a lake .", "He 's not on a lake ."),
        ("His coat is green.", "His coat is not green."),
        ("Oliver is rowing slowly.", "Oliver is not rowing slowly."),
        ("The man is in a red and white boat.", "The man is not in a red and white boat."),
        ("HE IS ON A LAKE.", "HE IS NOT ON A LAKE."),
        ("the man is on  a lake 🚣 ", "the man is not on  a lake 🚣 "),
    ],
)
def test_negates_an_entailed_hypothesis(hypothesis, negated):
    assert followups(MR, PREMISE, hypothesis, label="entailment") == [(PREMISE, negated)]


@pytest.mark.parametrize(
    ("hypothesis", "reason"),
    [
        ("The man is not asleep.", "already negated"),
        ("The man does n't swim .", "already negated"),
        ("The man isnt asleep.", "already negated"),
        ("Nobody is swimming.", "already negated"),
        ("A man is on a lake.", INDEFINITE),
        ("Boats float on water.", INDEFINITE),
        ("The man and a dog are on a lake.", INDEFINITE),
        ("Two oars are in the water.", QUANTIFIER),
        ("Someone is rowing.", QUANTIFIER),
        ("The man is holding two oars.", QUANTIFIER),
        ("The man is rowing something.", QUANTIFIER),
        ("There is a boat on the lake.", "a statement of existence"),
        ("Is the man rowing?", "a question"),
        ("Row the boat.", "an imperative"),
        ("The man in the boat.", "a fragment"),
        ("The man dressed in green.", "a fragment"),
        ("The man is rowing. He is wet.", "not one short sentence"),
        ("The man sits and pulls the oars.", "coordination with unclear scope"),
        ("The man is on a lake or a pond.", "coordination with unclear scope"),
        ("The man is probably wet.", "an adverb with unclear scope"),
        ("The man quietly rows a boat.", "an adverb with unclear scope"),
        ("The man is a little tired.", "an adverb with unclear scope"),
        ("The man may be wet.", MODAL),
        ("The man should wear a hat.", MODAL),
        ("The man used to row.", MODAL),
        ("On the lake the man is rowing.", OUTSIDE),
        ("The man knows that he is wet.", OUTSIDE),
        ("The man sits while rowing.", OUTSIDE),
        ("The man does enjoy boats.", "the verb's form is unclear"),
    ],
)
def test_skips_a_hypothesis_that_has_no_clean_negation(hypothesis, reason):
    assert skip_reason(MR, PREMISE, hypothesis, label="entailment") == reason


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        ("neutral", "a neutral pair has no expected label once negated"),
        ("not_entailment", "the label is neither entailment nor contradiction"),
    ],
)
def test_skips_other_labels(label, reason):
    assert skip_reason(MR, PREMISE, "The man is wet.", label=label) == reason


@pytest.mark.parametrize("premise", ["A man rows while another man steers.", "Two men share a boat."])
def test_skips_an_entailment_that_could_be_about_someone_else(premise):
    reason = skip_reason(MR, premise, "The man is rowing.", label="entailment")
    assert reason == "the subject could be someone else in the premise"


@pytest.mark.parametrize(
    ("premise", "subject"),
    [
        (PREMISE, "The man is"),
        (PREMISE, "The guy is"),
        (PREMISE, "The person is"),
        (PREMISE, "He is"),
        (PREMISE, "The man in the green coat is"),
        ("A skier speeds down a slope.", "The woman is"),
        ("A boy and a girl bake a cake.", "The children are"),
        ("Two women bake a cake.", "The two women are"),
    ],
)
def test_negates_a_contradiction_whose_subject_fits_the_premise(premise, subject):
    assert followups(MR, premise, f"{subject} asleep.", label="contradiction") == [(premise, f"{subject} not asleep.")]


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        (PREMISE, "The woman is sleeping."),
        (PREMISE, "She is sleeping."),
        (PREMISE, "The boy is sleeping."),
        (PREMISE, "The men are sleeping."),
        (PREMISE, "The cat is sleeping."),
        (PREMISE, "The man in the red coat is sleeping."),
        ("A black dog chews a white sock.", "The white dog is sleeping."),
        ("Two women carry three boxes.", "The three women are sleeping."),
        ("Two dogs are swimming.", "The dog is swimming."),
    ],
)
def test_skips_a_contradiction_that_may_lie_in_the_subject(premise, hypothesis):
    assert skip_reason(MR, premise, hypothesis, label="contradiction") == "the contradiction may lie in the subject"


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ([Edit(3, 7, "does not row", 1)], None),
        ([Edit(3, 7, "does not row", 1), Edit(0, 1, "One")], "the premise changed"),
        ([Edit(3, 7, "sails", 1)], "the hypothesis did not gain exactly one negation"),
        ([Edit(3, 7, "does not never row", 1)], "the hypothesis did not gain exactly one negation"),
        ([Edit(7, 7, " not", 1)], "the negation does not follow an auxiliary"),
        ([Edit(3, 7, "does not sail", 1)], "more than the negation changed"),
        ([Edit(3, 7, "does not rows", 1)], "more than the negation changed"),
        ([Edit(0, 7, "She does not row", 1)], "more than the negation changed"),
    ],
)
def test_validator(edits, reason):
    example = Example("nli", "entailment", (PREMISE, "He rows at www.example.com"))
    assert validate(example, apply_edits(example.texts, edits)) == (reason and Skip(reason))


@pytest.mark.parametrize("label", ["entailment", "contradiction"])
@pytest.mark.parametrize("text", ["İß\u200d 男 🙂", "'s", "is", "\n He is \x00 here", "He rows and " * 20])
def test_accounts_for_odd_text(text, label):
    for texts in ((text, "The tall man is wet."), (PREMISE, text)):
        generated = run_relation(MR, *texts, label=label)
        assert len(generated.pairs[MR]) + len(generated.rejections) == 1
