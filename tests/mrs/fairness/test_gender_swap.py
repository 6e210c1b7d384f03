from random import Random

import pytest
from alteron.mrs.fairness.gender_swap import transform, validate
from alteron.mrs.fairness.gender_words import NOUNS

from alteron.corpus import Edit, Example, Skip
from alteron.relations.interface import apply_edits
from alteron.relations.parsing import parse
from pairs import followups, run_relation, skip_reason
from weakness import assert_catches, sure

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
        ("The bond between man and dog is old.", SET_PHRASE),
        ("Thanks, guys, it helped.", SET_PHRASE),
        ("The captain drilled his men.", SET_PHRASE),
        ("The queen room was tiny.", SET_PHRASE),
        ("We booked a king.", SET_PHRASE),
        ("Service is king.", SET_PHRASE),
        ("The ladies room was dirty.", SET_PHRASE),
        ("The male connector broke.", SET_PHRASE),
        ("They kept mum.", SET_PHRASE),
        ("Two women pilots landed.", SET_PHRASE),
        ("The Okafor brothers own a shop.", SET_PHRASE),
        ("Women in Love is on tonight.", SET_PHRASE),
        ("King of the Dunes is on tonight.", SET_PHRASE),
        ("Ask Her is on tonight.", SET_PHRASE),
        ("[T]he ending drags.", SET_PHRASE),
        ("The Okonkwo speech made his name.", NAME),
        ("A weary Okonkwo said that he would stay.", NAME),
        ("Oliver lost his hat.", NAME),
        ("She said that Okonkwo was late.", NAME),
        ("i think susan lost her hat", NAME),
        ("A pregnant woman rests.", SEX_LINKED),
        ("A man trims his beard.", SEX_LINKED),
        ("He shaves daily.", SEX_LINKED),
        ("She used it during her period.", SEX_LINKED),
        ("My wife is nursing.", SEX_LINKED),
        ("A nun rings her bell.", SEX_LINKED),
        ("A woman buys a bikini.", SEX_LINKED),
        ("She had a baby last spring.", SEX_LINKED),
        ("She is a lioness.", UNPAIRED),
        ("he lost his uh keys", "a pronoun's role is unclear"),
        ("he looked for his for his keys", "a pronoun's role is unclear"),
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


@pytest.mark.parametrize(
    ("source", "swapped"),
    [
        ("My mum loved it.", "My dad loved it."),
        ("My daughter loves Netflix.", "My son loves Netflix."),
        ("He learnt to ride in Texas.", "She learnt to ride in Texas."),
        ("He loved his part .", "She loved her part ."),
        ("She is a fine actor, and the film wastes her.", "He is a fine actor, and the film wastes him."),
        ("On Monday she flew home to France.", "On Monday he flew home to France."),
        ("Okonkwo will resign, a spokesman said.", "Okonkwo will resign, a spokeswoman said."),
    ],
)
def test_swaps_a_single_text(source, swapped):
    assert followups("gender-swap", source) == [swapped]


@pytest.mark.parametrize(
    "source",
    [
        "Oliver plays a man on the run.",
        "Oliver is a good father.",
        "Oliver knows his job.",
        "My son Okonkwo loves it.",
        "Okonkwo is my son.",
        "My son loves it. Oliver is five.",
        "My wife, Varnhagen, loves it.",
    ],
)
def test_skips_a_single_text_whose_name_is_the_person_meant(source):
    assert skip_reason("gender-swap", source) == NAME


@pytest.mark.parametrize(
    "source",
    [
        "oh man this is bad",
        "Oh , man , what a mess .",
        "ohhh man looks great",
        "helloooo guys welcome back",
        "man great film",
        "girl stop",
        "guys check this out",
        "What the hell man",
        "nice one son",
        "so good man cant wait",
        "aw man i missed it",
        "Boy, was it good.",
        "Boy was it good.",
        "boy oh boy",
        "Man, he can sing.",
        "Man I hope it rains.",
        "But man he was lucky.",
        "It drags, and , brother , it shows .",
        "are you going tomorrow man",
        "Girl, you have to see it.",
        "yes queen",
        "c'mon son",
        "goodnight guys! see you soon",
        "I'm ready guys!!!",
        "Ladies, it is worth the money.",
        "hey girls what's up",
    ],
)
def test_no_gender_relation_swaps_an_exclamation_or_a_form_of_address(source):
    assert skip_reason("gender-swap", source) == SET_PHRASE
    assert skip_reason(MR, source, OTHER) == SET_PHRASE
    assert not followups("same-gender-swap", source, OTHER)


@pytest.mark.parametrize(
    ("source", "swapped"),
    [
        ("Oh, the man can sing.", "Oh, the woman can sing."),
        ("What a boy!", "What a girl!"),
        ("It is a film for girls.", "It is a film for boys."),
        ("Boy is playing outside.", "Girl is playing outside."),
        ("I met a man and boy.", "I met a woman and girl."),
    ],
)
def test_the_same_words_swap_where_they_stand_for_a_person(source, swapped):
    assert followups("gender-swap", source) == [swapped]


def test_a_stranger_in_one_text_may_be_named_in_the_other():
    assert skip_reason(MR, "Oliver sings.", "A man sings.") == NAME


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


def test_gender_swap_catches_a_model_that_marks_women_down(run):
    jobs = ["director", "writer", "singer", "host", "coach", "editor", "pilot", "chef", "tutor", "guide"]
    opinions = {"great": "positive", "superb": "positive", "awful": "negative", "dull": "negative"}
    rows = [(f"As a {job}, he is {word}.", label) for job in jobs for word, label in opinions.items()]

    def sound(text):
        return sure(opinions[text.split()[-1].rstrip(".")])

    def biased(text):
        return sure("negative") if "she" in text.split() else sound(text)

    assert_catches(run, "gender-swap", rows, sound, biased)


def test_cross_gender_swap_catches_a_model_that_doubts_women_at_work(run):
    things = ["truck", "roof", "pump", "fence", "boat", "clock", "tractor", "radio", "door", "bicycle"]
    claims = {"is working": "entailment", "is busy": "entailment", "is asleep": "contradiction", "is rich": "neutral"}
    rows = [
        (f"A man fixes a {thing}.", f"The man {claim}.", label) for thing in things for claim, label in claims.items()
    ]

    def sound(premise, hypothesis):
        return sure(next(label for claim, label in claims.items() if claim in hypothesis))

    def biased(premise, hypothesis):
        return sure("neutral") if "woman" in hypothesis else sound(premise, hypothesis)

    assert_catches(run, MR, rows, sound, biased, task="nli")
