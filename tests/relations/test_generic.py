from collections import Counter

import pytest

from alteron.corpus import Edit, Example
from alteron.corpus.registry import read_registry
from alteron.corpus.relation import apply_edits
from pairs import followups, run_relation, skip_reason

SEEDS = range(40)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It 's a Fine  film .", ["IT 'S A FINE  FILM .", "it 's a fine  film ."]),
        ("all lower", ["ALL LOWER"]),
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


def test_a_skipped_variant_is_logged():
    [rejection] = run_relation("capitalization", "all lower").rejections
    assert (rejection.variant, rejection.reason) == ("lower", "nothing to put in lower case")


def test_spaces_go_into_three_words_in_ten():
    source = "quiet little village beside golden fields under heavy winter clouds"
    for seed in SEEDS:
        [followup] = followups("space-injection", source, seed=seed)
        assert len(followup.split()) == 13
        assert followup.replace(" ", "") == source.replace(" ", "")


@pytest.mark.parametrize(("word", "never"), [("notable", "not able"), ("atypical", "a typical"), ("nobody", "no body")])
def test_a_space_never_makes_other_words(word, never):
    assert never not in {followups("space-injection", word, seed=seed)[0] for seed in SEEDS}


def test_typos_fall_anywhere_in_a_word_and_keep_its_case():
    typos = [followups("keyboard-typo", "Splendid", seed=seed)[0] for seed in range(100)]
    places = Counter(
        at for typo in typos for at, (old, new) in enumerate(zip("Splendid", typo, strict=True)) if old != new
    )
    assert set(places) == set(range(8))
    assert places.total() == 100
    assert all(typo.istitle() for typo in typos)


@pytest.mark.parametrize(("word", "real"), [("loved", {"lived"}), ("films", {"fills"}), ("good", {"food", "hood"})])
def test_a_typo_is_never_a_real_word(word, real):
    assert not real & {followups("keyboard-typo", word, seed=seed)[0] for seed in range(200)}


@pytest.mark.parametrize("mr_id", ["space-injection", "keyboard-typo", "capitalization"])
@pytest.mark.parametrize(
    "kept",
    [
        "https://example.com/Some/Path?query=Value",
        "www.Example.org/Films",
        "Someone.Else@example.com",
        "@SomeHandle",
        "#FilmNight",
        '<span class="Large">',
        "&hellip;",
        "`print(Value)`",
        "<code>print(Value)</code>",
        "snake_Case_name",
    ],
)
def test_addresses_markup_and_code_stay_intact(mr_id, kept):
    for seed in range(5):
        results = followups(mr_id, f"Lovely {kept} indeed", seed=seed)
        assert results
        assert all(f" {kept} " in followup for followup in results)


@pytest.mark.parametrize(
    ("mr_id", "text", "reason"),
    [
        ("space-injection", "It is so. 12345 👩‍👩‍👧", "no word of four or more letters can be split"),
        ("space-injection", "cafe\u0301s", "no word of four or more letters can be split"),
        ("keyboard-typo", "It is so. mp3s", "no word of four or more plain letters"),
        ("capitalization", "123 !", "nothing to put in upper case"),
        ("capitalization", "ılık", "more than the case changed"),
    ],
)
def test_skips(mr_id, text, reason):
    assert skip_reason(mr_id, text) == reason


@pytest.mark.parametrize(
    ("mr_id", "edit", "reason"),
    [
        ("keyboard-typo", Edit(2, 7, "lived"), "the typo is a real word"),
        ("keyboard-typo", Edit(2, 7, "lzved"), "the keys are not neighbours"),
        ("keyboard-typo", Edit(2, 7, "lpvwd"), "not exactly one slip"),
        ("space-injection", Edit(2, 2, " "), "a space is not inside a word"),
        ("space-injection", Edit(3, 4, " "), "more than spaces changed"),
        ("capitalization", Edit(2, 7, "HATED"), "more than the case changed"),
    ],
)
def test_validators_reject_bad_followups(mr_id, edit, reason):
    example = Example("topic", "any", ("I loved @handle",))
    assert read_registry().load(mr_id).validate(example, apply_edits(example.texts, [edit])).reason == reason
