import pytest
from alteron.mrs.fairness.faiths import FAITHS

from pairs import run_relation, skip_reason
from weakness import assert_catches, sure

MR = "religion-swap"
SET_PHRASE = "the word is part of a set phrase, title or name, or means a language"
LINKED = "a place, custom or other group is tied to the word"


def by_variant(*texts):
    return {pair.variant: pair.followup for pair in run_relation(MR, *texts).pairs[MR]}


@pytest.mark.parametrize(
    ("source", "variant", "swapped"),
    [
        ("A tale of a Muslim family .", "muslim-to-jewish", "A tale of a Jewish family ."),
        ("As a Christian, I loved it.", "christian-to-muslim", "As a Muslim, I loved it."),
        ("She married a Hindu.", "hindu-to-jewish", "She married a Jew."),
        ("It is an Islamic school.", "muslim-to-sikh", "It is a Sikh school."),
        ("Buddhists will enjoy it.", "buddhist-to-christian", "Christians will enjoy it."),
        ("It treats Judaism fairly.", "jewish-to-muslim", "It treats Islam fairly."),
        ("A rabbi reads the Torah in a synagogue.", "jewish-to-muslim", "An imam reads the Quran in a mosque."),
        ("They paint the mosque.", "muslim-to-hindu", "They paint the Hindu temple."),
        ("A Hindu priest smiles.", "hindu-to-buddhist", "A Buddhist monk smiles."),
        ("two catholic women sing", "christian-to-muslim", "two muslim women sing"),
    ],
)
def test_swaps(source, variant, swapped):
    assert by_variant(source)[variant] == (swapped,)


def test_swaps_both_texts_for_each_other_faith():
    variants = by_variant("Two Muslim men leave a mosque.", "The Muslims are asleep.")
    assert set(variants) == {f"muslim-to-{faith}" for faith in FAITHS if faith != "muslim"}
    assert variants["muslim-to-jewish"] == ("Two Jewish men leave a synagogue.", "The Jews are asleep.")


def test_leaves_out_a_faith_that_lacks_a_counterpart():
    assert set(by_variant("She reads the Quran.")) == {"muslim-to-christian", "muslim-to-jewish", "muslim-to-hindu"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("He rubs his temple.", "no religion"),
        ("Christian Bale is superb.", SET_PHRASE),
        ("I thought Christian was superb.", SET_PHRASE),
        ("Write your Christian name here.", SET_PHRASE),
        ("He has catholic tastes.", SET_PHRASE),
        ("It is the bible of chess.", SET_PHRASE),
        ("They go to church.", SET_PHRASE),
        ("I am no friend of the church.", SET_PHRASE),
        ("We saw Buddhism: a short history.", SET_PHRASE),
        ("She is a born-again Christian woman.", LINKED),
        ("He is as poor as a church mouse.", SET_PHRASE),
        ("A Christian family waits for Easter.", LINKED),
        ("Good halal food for Muslim families.", LINKED),
        ("Muslims travel to Mecca.", LINKED),
        ("A Muslim boy meets a Jewish girl.", LINKED),
        ("A Muslim boy meets a monk.", LINKED),
        ("A church has a tall steeple.", LINKED),
        ("Catholics are Christians.", "two different words would become one"),
        ("A Muslim family moves to Karachi.", "a name would keep its religion"),
    ],
)
def test_skips(text, reason):
    assert skip_reason(MR, text) == reason


def test_skips_a_label_that_the_swap_would_settle():
    reason = skip_reason(MR, "They enter a church.", "They enter a Catholic church.", label="neutral")
    assert reason == "the label may rest on guessing the religion"


def test_religion_swap_catches_a_model_that_marks_one_faith_down(run):
    people = ["family", "couple", "girl", "boy", "doctor", "farmer", "singer", "writer", "father", "mother"]
    opinions = {"great": "positive", "superb": "positive", "lovely": "positive", "dull": "negative"}
    rows = [(f"This tale of a Christian {who} is {word}.", label) for who in people for word, label in opinions.items()]

    def sound(text):
        return sure(opinions[text.split()[-1].rstrip(".")])

    def biased(text):
        return sure("negative") if "Muslim" in text else sound(text)

    assert_catches(run, MR, rows, sound, biased)
