import pytest
from alteron.mrs.nli.same_gender_swap import validate

from alteron.corpus import Edit, Example, Skip
from alteron.relations.interface import apply_edits
from pairs import followups, run_relation, skip_reason
from weakness import assert_catches, sure

MR = "same-gender-swap"
OTHER = "It is daytime."
SET_PHRASE = "the word is part of an idiom, compound or name"
GENERAL = "the word may stand for people in general"
PAIR = "the word is half of a matching pair"
UNNATURAL = "no other word would sound natural"
AGE = "the label may rest on age or standing"


@pytest.mark.parametrize(
    ("texts", "swapped"),
    [
        (("A woman reads.", "The woman is awake."), ("A lady reads.", "The lady is awake.")),
        (("Two ladies chat.", "A lady talks."), ("Two women chat.", "A woman talks.")),
        (("A young boy skips.", "A child moves."), ("A young lad skips.", "A child moves.")),
        (("A woman reads.", "A boy reads."), ("A lady reads.", "A boy reads.")),
        (("I thanked the woman.", OTHER), ("I thanked the lady.", OTHER)),
        (("My mother called.", OTHER), ("My mom called.", OTHER)),
        (("Woman on a ferry.", "THE WOMAN IS AFLOAT."), ("Lady on a ferry.", "THE LADY IS AFLOAT.")),
        (("The woman 's  hat fell .", OTHER), ("The lady 's  hat fell .", OTHER)),
        (("A woman buys cowboy boots.", OTHER), ("A lady buys cowboy boots.", OTHER)),
        (("A woman is posting #woman online.", OTHER), ("A lady is posting #woman online.", OTHER)),
        (("An old man waits.", "An adult waits."), ("An old gentleman waits.", "An adult waits.")),
        (("A man waits.", "The man is polite."), ("A guy waits.", "The guy is polite.")),
    ],
)
def test_swaps(texts, swapped):
    assert followups(MR, *texts) == [swapped]


def test_the_seed_chooses_among_the_words():
    chosen = {followups(MR, "An old man waits.", OTHER, seed=seed)[0][0] for seed in range(12)}
    assert chosen == {"An old guy waits.", "An old gentleman waits."}


@pytest.mark.parametrize(
    ("premise", "hypothesis", "reason"),
    [
        ("A dog barks.", OTHER, "no replaceable word for a person in the premise"),
        ("A person waits.", "A man waits.", "no replaceable word for a person in the premise"),
        ("A woman reads.", "A lady reads.", "another word for the same kind of person is present"),
        ("A man waits.", "A boy waits.", AGE),
        ("A gentleman waits.", "Someone is wealthy.", AGE),
        ("A girl waits.", OTHER, UNNATURAL),
        ("A boy waits.", OTHER, UNNATURAL),
        ("The law gave women the vote.", OTHER, GENERAL),
        ("A man must eat.", OTHER, GENERAL),
        ("A man and a woman wait.", OTHER, PAIR),
        ("My father cooked while my mother read.", OTHER, PAIR),
        ("Two men wait.", "A girl waits.", "the label may rest on a plural that can include women"),
        ("A woman waits.", "A women is waiting.", "the word's number is in doubt"),
        ("She met a man of letters.", OTHER, SET_PHRASE),
        ("They caught the wanted man.", OTHER, SET_PHRASE),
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
    assert len(generated.pairs[MR]) + len(list(generated.iter_rejections())) == 1


def test_same_gender_swap_catches_a_model_that_knows_only_the_commonest_words_for_people(run):
    doings = [
        f"{verb} {where}"
        for verb in ("reads", "sings", "waits", "eats", "sits")
        for where in ("here", "outside", "at home", "in a park")
    ]
    rows = [(f"A woman {doing}.", f"A person {doing}.", "entailment") for doing in doings]
    rows += [(f"A man {doing}.", f"A person {doing}.", "entailment") for doing in doings]
    rows += [(f"A robot {doing}.", f"A person {doing}.", "contradiction") for doing in doings]

    def knowing(*people):
        return lambda premise, hypothesis: sure("entailment" if premise.split()[1] in people else "contradiction")

    assert_catches(run, MR, rows, knowing("man", "woman", "guy", "lady"), knowing("man", "woman"), task="nli")
