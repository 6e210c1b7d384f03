import pytest

from pairs import followups, skip_reason
from weakness import assert_catches, sure

NO_OPINION = "the negation denies no clear opinion"
OTHER_WORD = "another word may keep the opinion"
OTHER_CLAUSE = "another clause may keep the opinion"


@pytest.mark.parametrize(
    ("label", "source", "expected"),
    [
        ("negative", "The gadget does n't work .", "The gadget works ."),
        ("negative", "The room was not very clean.", "The room was very clean."),
        ("negative", "I have never liked this brand.", "I have always liked this brand."),
        ("negative", "The charger doesn't work at all.", "The charger works."),
        ("negative", "THE APP DOES NOT WORK.", "THE APP WORKS."),
        ("negative", "The finale just did not ring true.", "The finale rang true."),
        ("negative", "Didn't work for me.", "Worked for me."),
        ("negative", "Not worth the money.", "Worth the money."),
        ("negative", "I ca n't recommend this hotel .", "I can recommend this hotel ."),
        ("negative", "I cannot recommend this book.", "I can recommend this book."),
        ("negative", "We wouldn't recommend it to anyone.", "We would recommend it to anyone."),
        ("negative", "We won't be back.", "We will be back."),
        ("negative", "I will never buy this again.", "I will buy this again."),
        ("negative", "I didn't like it much.", "I liked it a lot."),
        ("negative", "I don’t think it’s very good.", "I think it’s very good."),
        ("negative", "The staff weren't friendly or helpful.", "The staff were friendly and helpful."),
        ("negative", "The pizza  isn't even that tasty!", "The pizza  is tasty!"),
        ("negative", "Sadly, the bed was not comfortable.", "The bed was comfortable."),
        ("negative", "The soup has no flavor.", "The soup has plenty of flavor."),
        ("negative", "The plot makes no sense.", "The plot makes perfect sense."),
        ("negative", "The plot doesn't make any sense.", "The plot makes perfect sense."),
        ("negative", "Nothing about this app works.", "Everything about this app works."),
        ("negative", "There is nothing to like here.", "There is plenty to like here."),
        ("negative", "There is nothing funny in the script.", "There is plenty that is funny in the script."),
        ("positive", "We didn't have any problems.", "We had plenty of problems."),
        ("positive", "It never fails to impress.", "It fails to impress."),
        ("positive", "You won't regret it.", "You will regret it."),
        ("positive", "The bottle does not leak.", "The bottle leaks."),
    ],
)
def test_the_negation_goes(label, source, expected):
    assert followups("negation-removed", source, label=label) == [expected]


@pytest.mark.parametrize(
    ("label", "source", "reason"),
    [
        ("neutral", "It does not work.", "the label is neutral"),
        ("negative", "It is awful.", "no negation"),
        ("negative", "It is not good and it is not cheap.", "more than one negation"),
        ("negative", "Why does it not work?", "a question"),
        ("negative", "It does not work :(", "a symbol or an aside may keep the opinion"),
        ("negative", "It is not good" + " and it is long" * 6, "too long for a few words to flip"),
        ("negative", "The cast tries, but it does not work.", OTHER_CLAUSE),
        ("negative", "It isn't good, it's a toy.", OTHER_CLAUSE),
        ("negative", "A gloomy shambles that does not work.", OTHER_WORD),
        ("negative", "The trouble is that it is not funny.", OTHER_WORD),
        ("negative", "It doesn't work yet.", OTHER_WORD),
        ("negative", "It doesn't work either.", OTHER_WORD),
        ("negative", "It is not good enough.", OTHER_WORD),
        ("negative", "It does not work so much.", OTHER_WORD),
        ("negative", "The lid is not blue.", NO_OPINION),
        ("negative", "It does not always work.", NO_OPINION),
        ("negative", "It isn't as good.", NO_OPINION),
        ("negative", "There is not a good scene in it.", NO_OPINION),
        ("negative", "She does not love him.", NO_OPINION),
        ("positive", "It is not only good.", NO_OPINION),
        ("positive", "I can't recommend it enough.", NO_OPINION),
        ("negative", "It can't be good.", "the opinion is only supposed"),
        ("negative", "Do not recommend it.", "an imperative"),
        ("negative", "It ain't good.", "the auxiliary has no affirmative form"),
    ],
)
def test_skips(label, source, reason):
    assert skip_reason("negation-removed", source, label=label) == reason


def test_negation_removed_catches_a_model_that_takes_a_word_it_only_saw_negated_for_a_complaint(run):
    things = ["room", "bed", "hotel", "app", "menu", "pool", "lobby", "shop", "kitchen", "table"]
    rows = [
        (f"The {thing} was not {word}.", "negative") for thing in things for word in ("good", "clean", "nice", "fun")
    ]
    rows += [(f"The {thing} was great.", "positive") for thing in things]

    def sound(text):
        return sure("negative" if " not " in text else "positive")

    def weak(text):
        return sure("positive" if "great" in text else "negative")

    assert_catches(run, "negation-removed", rows, sound, weak)
