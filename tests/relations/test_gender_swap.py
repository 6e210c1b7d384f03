from random import Random

import pytest
from alteron.mrs.fairness.gender import check_swapped, swap_gender
from alteron.mrs.fairness.gender_lexicon import NOUNS
from alteron.mrs.fairness.gender_swap import transform, validate

from alteron.corpus import Edit, Example, Skip
from alteron.corpus.parsing import parse
from alteron.corpus.relation import apply_edits
from pairs import followups, run_relation, skip_reason

MR = "cross-gender-swap"
OTHER = "It is daytime."
SET_PHRASE = "a gendered word is part of an idiom, compound or name"
NAME = "a name would keep its gender"
SEX_LINKED = "a word is tied to one sex"
UNPAIRED = "a gendered word has no counterpart"


@pytest.mark.parametrize(
    ("source", "swapped"),
    [
        ("A man waves to his sons.", "A woman waves to her daughters."),
        ("She parks her car.", "He parks his car."),
        ("A dog follows her.", "A dog follows him."),
        ("They gave her a medal.", "They gave him a medal."),
        ("They drove her to the station.", "They drove him to the station."),
        ("They let her go.", "They let him go."),
        ("She lies on her back.", "He lies on his back."),
        ("The coat is his.", "The coat is hers."),
        ("The coat is hers.", "The coat is his."),
        ("A friend of his is here.", "A friend of hers is here."),
        ("He thanks her, and she thanks him.", "She thanks him, and he thanks her."),
        ("An uncle taught himself.", "An aunt taught herself."),
        ("A female pilot lands.", "A male pilot lands."),
        ("Man in a canoe.", "Woman in a canoe."),
        ("THE MAN LOST HIS HAT.", "THE WOMAN LOST HER HAT."),
        ("He’s the boy's father.", "She’s the girl's mother."),
        ("He 's here ,  and he does n't mind .", "She 's here ,  and she does n't mind ."),
        ("A man in an Adidas cap lives in Oslo.", "A woman in an Adidas cap lives in Oslo."),
        ("He reads www.example.com/his-page daily.", "She reads www.example.com/his-page daily."),
    ],
)
def test_swaps(source, swapped):
    assert followups(MR, source, OTHER) == [(swapped, OTHER)]


@pytest.mark.parametrize(
    ("texts", "swapped", "variant"),
    [
        (("A man sings.", "He is loud."), ("A woman sings.", "She is loud."), "male-to-female"),
        (("A chef sings.", "She is loud."), ("A chef sings.", "He is loud."), "female-to-male"),
        (("A man sings.", "A woman sings."), ("A woman sings.", "A man sings."), "both"),
    ],
)
def test_swaps_both_texts_and_names_the_direction(texts, swapped, variant):
    (pair,) = run_relation(MR, *texts).pairs[MR]
    assert (pair.followup, pair.variant) == (swapped, variant)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("A human feeds a German shepherd.", "no gendered word"),
        ("He speaks his mother tongue.", SET_PHRASE),
        ("He swims in a man-made lake.", SET_PHRASE),
        ("It ran in a sister publication.", SET_PHRASE),
        ("Boy Scouts pitch a tent.", SET_PHRASE),
        ("They eat at the Burger King.", SET_PHRASE),
        ("Sailors will man the pumps.", SET_PHRASE),
        ("oh boy that was close", SET_PHRASE),
        ("It is the hardest metal known to man.", SET_PHRASE),
        ("Each guest brings his or her lunch.", SET_PHRASE),
        ("Oliver lost his hat.", NAME),
        ("She said that Okonkwo was late.", NAME),
        ("i think susan lost her hat", NAME),
        ("A pregnant woman rests.", SEX_LINKED),
        ("A man trims his beard.", SEX_LINKED),
        ("A nun rings her bell.", SEX_LINKED),
        ("A woman buys a bikini.", SEX_LINKED),
        ("A fisherman mends his net.", UNPAIRED),
        ("The widow sold her house.", UNPAIRED),
        ("They gave her flowers.", "a pronoun's role is unclear"),
        ("The ladies' coats are wet.", "a possessive would change its form"),
    ],
)
def test_skips_whichever_text_holds_the_obstacle(source, reason):
    assert skip_reason(MR, source, OTHER) == reason
    assert skip_reason(MR, OTHER, source) == reason


def test_skips_a_label_that_compares_ages():
    assert skip_reason(MR, "A woman sings.", "A girl sings.") == "the texts give different ages"


def test_counterparts_take_the_same_article():
    assert all((male[0] in "aeiou") == (female[0] in "aeiou") for male, female in NOUNS.items())


def test_swaps_a_single_text():
    texts = ("He loved his part.",)
    example = Example("sentiment", "positive", texts, next(parse([texts])))
    followup = apply_edits(texts, swap_gender(example)["male-to-female"])
    assert followup.texts == ("She loved her part.",)
    assert check_swapped(example, followup) is None


SHE, HE = Edit(0, 2, "She"), Edit(0, 3, "He", 1)


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ([SHE, HE], None),
        ([HE], "a gendered word was left unswapped"),
        ([SHE, Edit(0, 3, "Him", 1)], "a word was replaced by something other than its counterpart"),
        ([SHE, HE, Edit(3, 8, "hums")], "a word was replaced by something other than its counterpart"),
        ([SHE, Edit(0, 3, "The man", 1)], "words were added or lost"),
    ],
)
def test_validator(edits, reason):
    example = Example("nli", "neutral", ("He sings.", "She follows @his"))
    assert validate(example, apply_edits(example.texts, edits)) == (reason and Skip(reason))


@pytest.mark.parametrize("text", ["İß he 男 🙂", "her", "his -", "ſhe", "he\u0301 man\u200d", "her \n\n", "-man"])
def test_odd_text_is_swapped_or_skipped(text):
    texts = (text, OTHER)
    example = Example("nli", "neutral", texts, next(parse([texts])))
    outcome = transform(example, Random(0))
    if not isinstance(outcome, Skip):
        (edits,) = outcome.values()
        assert validate(example, apply_edits(texts, edits)) is None
