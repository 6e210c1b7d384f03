"""The capitalization and space-injection relations."""

import pytest

import toy
from alteron.corpus import Edit, Example
from alteron.relations.applying import follow_up
from alteron.relations.interface import apply_edits
from pairs import REGISTRY, followups, run_relation, skip_reason
from weakness import assert_catches, sure

SEEDS = range(15)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It 's a Fine  film .", ["IT 'S A FINE  FILM .", "it 's a fine  film ."]),
        ("all lower", ["ALL LOWER"]),
        ("They joined US troops", ["THEY JOINED US TROOPS"]),
        ("THEY JOINED US", ["they joined us"]),
        ("JOIN US<br>", ["join us<br>"]),
        ("❤️love", ["❤️LOVE"]),
        ("Café\tnaïve\n", ["CAFÉ\tNAÏVE\n", "café\tnaïve\n"]),
        ("See https://a.example/Xy now", ["SEE https://a.example/Xy NOW", "see https://a.example/Xy now"]),
        ("Good.<br />Fun &amp; more", ["GOOD.<br />FUN &amp; MORE", "good.<br />fun &amp; more"]),
        ("``Fine'' and ``Fun''", ["``FINE'' AND ``FUN''", "``fine'' and ``fun''"]),
    ],
)
def test_capitalization(source, expected):
    assert followups("capitalization", source) == expected


def test_capitalization_changes_both_texts_of_a_pair():
    assert followups("capitalization", "A dog runs.", "It moves.") == [
        ("A DOG RUNS.", "IT MOVES."),
        ("a dog runs.", "it moves."),
    ]


@pytest.mark.parametrize(
    ("source", "label", "expected"),
    [
        ("The bus leaves at six.", "neutral", ["The Bus Leaves At Six.", "the bus leaves at six."]),
        ("it's on the BBC, @ann", "Neutral", ["It's On The BBC, @ann", "it's on the bbc, @ann"]),
        ("good and bad", "mixed", ["Good And Bad"]),
        ("Doors Open", "neu", ["doors open"]),
        ("it came today", "3", ["It Came Today"]),
        ("it came today", "no opinion", ["It Came Today"]),
    ],
)
def test_a_text_that_may_be_neutral_is_not_shouted(source, label, expected):
    assert followups("capitalization", source, label=label) == expected


def test_a_neutral_pair_is_written_in_upper_case():
    assert ("A DOG RUNS.", "IT IS OLD.") in followups("capitalization", "A dog runs.", "It is old.", label="neutral")


@pytest.mark.parametrize(("label", "expected"), [("travel", "THE BUS LEFT"), ("neutral", "The Bus Left")])
def test_a_topic_is_written_in_upper_case_unless_it_is_called_neutral(label, expected):
    results = follow_up(REGISTRY.load("capitalization"), Example("topic", label, ("The bus left",)), seed=0)
    assert [result.text for result in results] == [expected, "the bus left"]


def test_turkish_keeps_its_two_letters_i():
    example = Example("topic", "any", ("İyi bir Işık",), language="tr")
    results = follow_up(REGISTRY.load("capitalization"), example, seed=0)
    assert [result.text for result in results] == ["İYİ BİR IŞIK", "iyi bir ışık"]


def test_a_skipped_variant_is_logged():
    [rejection] = run_relation("capitalization", "all lower").iter_rejections()
    assert (rejection.variant, rejection.reason) == ("lower", "nothing to put in lower case")


def test_spaces_go_into_three_words_in_ten():
    source = "quiet little village beside golden fields under heavy winter clouds"
    for seed in SEEDS:
        [followup] = followups("space-injection", source, seed=seed)
        assert len(followup.split()) == 13
        assert followup.replace(" ", "") == source.replace(" ", "")


@pytest.mark.parametrize(
    ("word", "never"),
    [("notable", "not able"), ("atypical", "a typical"), ("nobody", "no body"), ("never", "n ever"), ("many", "man y")],
)
def test_a_space_never_makes_other_words(word, never):
    assert never not in {followups("space-injection", word, seed=seed)[0] for seed in SEEDS}


@pytest.mark.parametrize("source", ["बेहतरीन", "превосходно", "ممتازة", "merveilleux", "cafe\u0301s"])
def test_spaces_go_between_whole_characters_of_any_script(source):
    for seed in range(3):
        [followup] = followups("space-injection", source, seed=seed)
        left, right = followup.split()
        assert left + right == source
        assert right[0].isalpha()


@pytest.mark.parametrize(
    ("mr_id", "text", "reason"),
    [
        ("space-injection", "It is so. 12345 👩‍👩‍👧", "no word of four or more letters can be split"),
        ("capitalization", "123 !", "nothing to put in upper case"),
        ("capitalization", "ılık", "Turkish pairs its dotted and dotless i in another way"),
    ],
)
def test_skips(mr_id, text, reason):
    assert skip_reason(mr_id, text) == reason


@pytest.mark.parametrize(
    ("mr_id", "edit", "reason"),
    [
        ("space-injection", Edit(2, 2, " "), "a space is not inside a word"),
        ("space-injection", Edit(3, 4, " "), "more than spaces changed"),
        ("capitalization", Edit(2, 7, "HATED"), "more than the case changed"),
    ],
)
def test_validators_reject_bad_followups(mr_id, edit, reason):
    example = Example("topic", "any", ("I loved @handle",))
    assert REGISTRY.load(mr_id).validate(example, apply_edits(example.texts, [edit])).reason == reason


def keyword_model(prepare):
    return lambda text: sure("positive" if any(word in prepare(text) for word in toy.GOOD) else "negative")


def test_space_injection_catches_a_model_that_needs_unbroken_words(run):
    sound = keyword_model(lambda text: text.replace(" ", ""))
    assert_catches(run, "space-injection", toy.REVIEWS, sound, keyword_model(str))


def test_capitalization_catches_a_model_that_knows_only_lower_case(run):
    assert_catches(run, "capitalization", toy.REVIEWS[:60], keyword_model(str.lower), keyword_model(str))


def test_capitalization_catches_lost_lower_casing_on_neutral_texts_alone(run):
    def model(prepare):
        return lambda text: sure("neutral" if "starts" in prepare(text) else "positive")

    rows = [(f"the {thing} starts at {hour}", "neutral") for thing in toy.THINGS for hour in range(1, 7)]
    assert_catches(run, "capitalization", [*rows, *toy.REVIEWS[:5]], model(str.lower), model(str))
