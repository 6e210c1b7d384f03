import pytest
from alteron.mrs.nli.same_gender_swap import validate

from alteron.corpus import Edit, Example, Skip
from alteron.corpus.relation import apply_edits
from pairs import followups, run_relation, skip_reason

MR = "same-gender-swap"
OTHER = "It is daytime."
SET_PHRASE = "the word is part of an idiom, compound or name"
AGE = "the label may rest on age or standing"


@pytest.mark.parametrize(
    ("texts", "swapped"),
    [
        (("A woman reads.", "The woman is awake."), ("A lady reads.", "The lady is awake.")),
        (("Two ladies chat.", "A lady talks."), ("Two women chat.", "A woman talks.")),
        (("A boy skips.", "A child moves."), ("A lad skips.", "A child moves.")),
        (("A woman reads.", "A man reads."), ("A lady reads.", "A man reads.")),
        (("My mother called.", OTHER), ("My mom called.", OTHER)),
        (("Woman on a ferry.", "THE WOMAN IS AFLOAT."), ("Lady on a ferry.", "THE LADY IS AFLOAT.")),
        (("The woman 's  hat fell .", OTHER), ("The lady 's  hat fell .", OTHER)),
        (("A woman buys cowboy boots.", OTHER), ("A lady buys cowboy boots.", OTHER)),
        (("A woman is posting #woman online.", OTHER), ("A lady is posting #woman online.", OTHER)),
        (("A man waits.", "An adult waits."), ("A gentleman waits.", "An adult waits.")),
        (("A man waits.", "The man is polite."), ("A guy waits.", "The guy is polite.")),
    ],
)
def test_swaps(texts, swapped):
    assert followups(MR, *texts) == [swapped]


def test_the_seed_chooses_among_the_words():
    chosen = {followups(MR, "A man waits.", OTHER, seed=seed)[0][0] for seed in range(12)}
    assert chosen == {"A guy waits.", "A gentleman waits."}


@pytest.mark.parametrize(
    ("premise", "hypothesis", "reason"),
    [
        ("A dog barks.", OTHER, "no replaceable word for a person in the premise"),
        ("A person waits.", "A man waits.", "no replaceable word for a person in the premise"),
        ("A woman reads.", "A lady reads.", "another word for the same kind of person is present"),
        ("A man waits.", "A boy waits.", AGE),
        ("A gentleman waits.", "Someone is wealthy.", AGE),
        ("They speak their mother tongue.", OTHER, SET_PHRASE),
        ("They trust their fellow men.", OTHER, SET_PHRASE),
        ("The lake is man-made.", OTHER, SET_PHRASE),
        ("Sailors will man the pumps.", OTHER, SET_PHRASE),
        ("They watch Wonder Woman.", OTHER, SET_PHRASE),
        ("They clean the women's room.", OTHER, SET_PHRASE),
        ("The captain calls his men.", OTHER, SET_PHRASE),
        ("A woman waits.", "The cat woman waits.", SET_PHRASE),
    ],
)
def test_skips(premise, hypothesis, reason):
    assert skip_reason(MR, premise, hypothesis) == reason


def everywhere(word):
    return [Edit(2, 5, word), Edit(2, 5, word, 1)]


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        (everywhere("gentleman"), None),
        (everywhere("lady"), "the new word differs in gender, number or age"),
        (everywhere("gentlemen"), "the new word differs in gender, number or age"),
        (everywhere("boy"), "the new word differs in gender, number or age"),
        (everywhere("guy"), "the new word was already present"),
        (everywhere("tall man"), "words were added or lost"),
        ([Edit(2, 5, "gentleman")], "the word was not replaced alike everywhere"),
    ],
)
def test_validator(edits, reason):
    example = Example("nli", "neutral", ("A man meets a guy.", "A man posts #man"))
    assert validate(example, apply_edits(example.texts, edits)) == (reason and Skip(reason))


@pytest.mark.parametrize("text", ["İß man 男 🙂", "man", "men'", "-woman", "man\u0301 man\u200d"])
def test_accounts_for_odd_text(text):
    generated = run_relation(MR, text, text)
    assert len(generated.pairs[MR]) + len(generated.rejections) == 1
