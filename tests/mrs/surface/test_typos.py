from difflib import get_close_matches
from random import Random

import pytest

import toy
from alteron.corpus import Example, Skip
from alteron.relations.interface import apply_edits
from pairs import REGISTRY, followups, skip_reason
from weakness import assert_catches, sure

RELATIONS = ["keyboard-typo", "char-swap", "char-drop", "char-repeat", "ocr-confusion"]
ROWS = [
    (f"{opening} {word}.", "positive" if word in toy.GOOD else "negative")
    for opening in ("It was", "It is", "All so", "Oh, how", "Far too", "And yet so")
    for word in toy.GOOD + toy.BAD
]


def typos(mr_id, text, seeds=60):
    transform, example = REGISTRY.load(mr_id).transform, Example("topic", "any", (text,))
    outcomes = (transform(example, Random(seed)) for seed in range(seeds))
    return {apply_edits(example.texts, edits).text for edits in outcomes if not isinstance(edits, Skip)}


@pytest.mark.parametrize(
    ("mr_id", "text", "expected"),
    [
        ("char-swap", "Quick", {"Uqick", "Qiuck", "Qucik", "Quikc"}),
        ("char-drop", "Awkward", {"Wkward", "Awkwrd", "Awkwad", "Awkwar"}),
        ("char-repeat", "a film", {"a ffilm", "a fiilm", "a filmm"}),
        ("ocr-confusion", "a jump", {"a jnmp", "a jurnp"}),
        ("ocr-confusion", "A JOKE<br>", {"A J0KE<br>", "A JOKF<br>"}),
        ("ocr-confusion", "A JOKE", {"A J0KE", "A JOKF"}),
    ],
)
def test_every_slip(mr_id, text, expected):
    assert typos(mr_id, text) == expected


def test_a_finger_lands_on_a_neighbouring_key_and_keeps_the_case():
    found = typos("keyboard-typo", "Jungle", 150)
    assert {typo[0] for typo in found} > {"J"}
    assert {typo[0] for typo in found} <= set("JUIHKNM")
    assert {typo[1] for typo in found} == set("uyhj")  # "Jingle" is a word


@pytest.mark.parametrize("mr_id", RELATIONS)
def test_typos_fall_anywhere_in_a_word(mr_id):
    found = typos(mr_id, "delicious", 100)
    places = {max(at for at in range(10) if typo.startswith("delicious"[:at])) for typo in found}
    assert min(places) <= 1
    assert max(places) >= 7
    assert len(places) >= 7


@pytest.mark.parametrize(
    ("mr_id", "word", "never"),
    [
        ("keyboard-typo", "loved", "lived"),
        ("keyboard-typo", "realize", "realise"),
        ("keyboard-typo", "workers", "wormers"),
        ("char-swap", "trial", "trail"),
        ("char-swap", "center", "centre"),
        ("char-drop", "friend", "fiend"),
        ("char-drop", "hotter", "hoter"),
        ("char-repeat", "desert", "dessert"),
        ("ocr-confusion", "modern", "modem"),
    ],
)
def test_a_typo_is_never_another_word_nor_close_to_a_likely_one(mr_id, word, never):
    assert never not in typos(mr_id, word)


@pytest.mark.parametrize("mr_id", RELATIONS)
def test_names_acronyms_and_jargon_stay(mr_id):
    found = typos(mr_id, "Apple let Mr. Baker of NATO see a splendid zorbulator")
    assert found
    for followup in found:
        assert followup.startswith("Apple let Mr. Baker of NATO see a ")
        assert followup.endswith(" zorbulator")


def test_one_word_of_a_pair_changes():
    changed = {
        (premise != "A splendid day.", hypothesis != "It is dreadful.")
        for premise, hypothesis in (
            followups("char-swap", "A splendid day.", "It is dreadful.", seed=seed)[0] for seed in range(8)
        )
    }
    assert changed == {(True, False), (False, True)}


@pytest.mark.parametrize(
    ("mr_id", "text", "reason"),
    [
        ("keyboard-typo", "It is so. mp3s", "no ordinary word of four or more plain letters"),
        ("char-swap", "to New York", "no ordinary word of four or more plain letters"),
        ("char-repeat", "a café at www.example.org/films", "no ordinary word of four or more plain letters"),
        ("char-drop", "a good film", "no slip leaves a word that is wrong and still clear"),
    ],
)
def test_skips(mr_id, text, reason):
    assert skip_reason(mr_id, text) == reason


def last_word(text):
    return text.rstrip(".").split()[-1].lower()


def spell_checking(text):
    [nearest] = get_close_matches(last_word(text), toy.GOOD + toy.BAD, n=1, cutoff=0)
    return sure("positive" if nearest in toy.GOOD else "negative")


def matching_by(key):
    """A model that knows a word by `key` alone, and so forgives some slips and not others."""
    known = [key(word) for word in toy.GOOD]
    return lambda text: sure("positive" if key(last_word(text)) in known else "negative")


def test_keyboard_typo_catches_a_model_that_needs_the_right_letters(run):
    assert_catches(run, "keyboard-typo", ROWS, spell_checking, matching_by(set))


def test_char_swap_catches_a_model_that_needs_the_letters_in_order(run):
    assert_catches(run, "char-swap", ROWS, matching_by(sorted), matching_by(str))


def test_char_drop_catches_a_model_that_needs_every_letter(run):
    assert_catches(run, "char-drop", ROWS, spell_checking, matching_by(sorted))


def test_char_repeat_catches_a_model_that_does_not_squeeze_repeats(run):
    assert_catches(run, "char-repeat", ROWS, matching_by(set), matching_by(str))


def test_ocr_confusion_catches_a_model_without_spelling_correction(run):
    assert_catches(run, "ocr-confusion", ROWS, spell_checking, matching_by(str))
