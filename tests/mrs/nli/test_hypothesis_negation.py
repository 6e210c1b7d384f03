import pytest
from alteron.mrs.nli.hypothesis_negation import validate

from alteron.corpus import Edit, Example, Skip
from alteron.relations.interface import apply_edits
from pairs import followups, run_relation, skip_reason
from weakness import assert_catches, sure

MR = "hypothesis-negation"
PREMISE = "A man in a green coat is rowing a boat across a lake."
QUANTIFIER = "a count or quantifier"
INDEFINITE = "an indefinite or generic subject"
OUTSIDE = "a phrase or clause lies outside the negation"
MODAL = "a modal whose negation is no contradiction"
GUESS = "the entailment may be only a likely guess"
NO_NEGATION = "the verb has no natural negation"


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
        ("The man is cold and wet.", "The man is not cold and wet."),
        ("The man is quietly humming.", "The man is not quietly humming."),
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
def test_puts_the_negation_in_its_place(hypothesis, negated):
    premise = "Oliver, a man, never leaves his coat."
    assert followups(MR, premise, hypothesis, label="contradiction") == [(premise, negated)]


@pytest.mark.parametrize(
    ("premise", "hypothesis", "negated"),
    [
        (PREMISE, "The man is on a lake.", "The man is not on a lake."),
        (PREMISE, "The person is outdoors.", "The person is not outdoors."),
        ("A girl strums a banjo.", "The child has an instrument.", "The child does not have an instrument."),
        ("Last spring we sold the old mill to a baker.", "We sold the mill.", "We did not sell the mill."),
    ],
)
def test_negates_an_entailment_that_the_premise_spells_out(premise, hypothesis, negated):
    assert followups(MR, premise, hypothesis, label="entailment") == [(premise, negated)]


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        (PREMISE, "The man is a tourist."),
        (PREMISE, "The man loves boats."),
        ("A girl strums a banjo.", "The girl is outside."),
        ("We tried to sell the mill.", "We sold the mill."),
        ("We sold the mill, or maybe the barn.", "We sold the mill."),
        ("We sold the mill through a baker.", "We sold the mill to a baker."),
    ],
)
def test_skips_an_entailment_that_is_a_guess(premise, hypothesis):
    assert skip_reason(MR, premise, hypothesis, label="entailment") == GUESS


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label"),
    [
        (PREMISE, "A man is on a lake.", "entailment"),
        (PREMISE, "The man and a dog are on a lake.", "entailment"),
        (PREMISE, "Boats float on water.", "entailment"),
        (PREMISE, "Men are asleep.", "contradiction"),
        (PREMISE, "A man sleeps.", "contradiction"),
        (PREMISE, "A woman is asleep.", "contradiction"),
        (PREMISE, "A tall man is asleep.", "contradiction"),
        ("A man rows past a boy.", "A man is asleep.", "contradiction"),
    ],
)
def test_skips_an_indefinite_or_generic_subject(premise, hypothesis, label):
    assert skip_reason(MR, premise, hypothesis, label=label) == INDEFINITE


def test_an_indefinite_subject_will_do_in_a_contradiction_about_the_only_person_there():
    assert followups(MR, PREMISE, "A man is asleep.", label="contradiction") == [(PREMISE, "A man is not asleep.")]


@pytest.mark.parametrize("label", ["entailment", "contradiction"])
@pytest.mark.parametrize(
    "hypothesis",
    ["Two oars are in the water.", "One man is rowing.", "Someone is rowing.", "The man is holding two oars."],
)
def test_skips_counts(hypothesis, label):
    assert skip_reason(MR, PREMISE, hypothesis, label=label) == QUANTIFIER


@pytest.mark.parametrize("label", ["entailment", "contradiction"])
@pytest.mark.parametrize("opening", ["There is", "There's", "There might be", "Their is", "On the lake there is"])
def test_skips_there_is(opening, label):
    assert skip_reason(MR, PREMISE, f"{opening} a boat.", label=label) == "a statement of existence"


@pytest.mark.parametrize(
    ("hypothesis", "reason"),
    [
        ("The man is resting after his swim.", "the predicate takes something for granted"),
        ("The man stopped singing.", "the predicate takes something for granted"),
        ("The man is wearing a coat and a crown.", "coordination with unclear scope"),
        ("The man is rowing a boat.", "the hypothesis echoes the premise, so the label is in doubt"),
    ],
)
def test_skips_a_contradiction_that_may_outlast_the_negation(hypothesis, reason):
    assert skip_reason(MR, PREMISE, hypothesis, label="contradiction") == reason


@pytest.mark.parametrize(
    ("hypothesis", "reason"),
    [
        ("The man is not asleep.", "already negated"),
        ("The man does n't swim .", "already negated"),
        ("The man isnt asleep.", "already negated"),
        ("Nobody is swimming.", "already negated"),
        ("The man is rowing something.", QUANTIFIER),
        ("The man did.", NO_NEGATION),
        ("The man failed to row.", NO_NEGATION),
        ("The man is rowing a", "a fragment"),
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
        ("The man can be rude.", MODAL),
        ("The man has little time.", "an adverb with unclear scope"),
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


@pytest.mark.parametrize("premise", ["Some of the guests left.", "Most guests left."])
def test_skips_a_contradiction_that_is_about_only_some_of_the_subject(premise):
    reason = skip_reason(MR, premise, "The guests stayed.", label="contradiction")
    assert reason == "the premise speaks of only some of the subject"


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
        assert len(generated.pairs[MR]) + len(list(generated.iter_rejections())) == 1


def test_hypothesis_negation_catches_a_model_that_ignores_not(run):
    people = ["man", "woman", "boy", "girl", "chef", "nurse", "doctor", "farmer"]
    doings = ["reading", "walking", "singing", "eating", "dancing"]
    rows = [(f"A {who} is {doing}.", f"The {who} is {doing}.", "entailment") for who in people for doing in doings]
    rows += [(f"A {who} is running.", f"The {who} is asleep.", "contradiction") for who in people]

    def by_last_word(premise, hypothesis):
        return sure("entailment" if hypothesis.split()[-1] in premise else "contradiction")

    def sound(premise, hypothesis):
        agrees = (hypothesis.split()[-1] in premise) != (" not " in hypothesis)
        return sure("entailment" if agrees else "contradiction")

    assert_catches(run, MR, rows, sound, by_last_word, task="nli")
