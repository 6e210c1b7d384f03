import pytest
from alteron.mrs.sentiment import negation

from alteron.relations.interface import Edit, Example, Skip, apply_edits
from alteron.relations.parsing import parse
from pairs import followups, skip_reason
from weakness import assert_catches, sure

OTHER_OPINION = "another clause or phrase keeps the opinion"
NO_OPINION = "the main clause states no opinion that agrees with the label"
NEUTRAL = "the result would be merely neutral"
FRAGMENT = "a fragment or an imperative"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The soup was delicious.", "The soup was not at all delicious."),
        ("I loved it.", "I did not love it at all."),
        ("The garden looks lovely.", "The garden does not look lovely at all."),
        ("The tenor gives a splendid recital.", "The tenor does not give a splendid recital at all."),
        ("They have built a wonderful museum.", "They have not built a wonderful museum at all."),
        ("You will love this kettle.", "You will not love this kettle at all."),
        ("I would recommend this clinic.", "I would not recommend this clinic at all."),
        ("The duet is beautifully sung.", "The duet is not beautifully sung at all."),
        ("The tour is worth the fare.", "The tour is not at all worth the fare."),
        ("The staff were polite and helpful.", "The staff were not at all polite or helpful."),
        ("The sofa is also comfortable.", "The sofa is also not at all comfortable."),
        ("The set is visually stunning.", "The set is not at all visually stunning."),
        ("As a cookbook, it is useful.", "As a cookbook, it is not at all useful."),
        (
            "The bed is comfy and the host is friendly.",
            "The bed is not at all comfy and the host is not at all friendly.",
        ),
        ("Witty and warm, the play is charming.", "Neither witty nor warm, the play is not at all charming."),
        # An adverb of degree would take the negation for itself.
        ("The guide was extremely helpful.", "The guide was not at all helpful."),
        ("It is a truly excellent map.", "It is not an excellent map at all."),
        ("I really enjoyed this lecture.", "I did not enjoy this lecture at all."),
        ("The guide was super friendly.", "The guide was not at all friendly."),
        ("I can recommend this clinic.", "I cannot recommend this clinic at all."),
        ("The bed was clean & comfy.", "The bed was not at all clean or comfy."),
        ("i love this phone", "i do not love this phone at all"),
        ("The staff were polite and helpful", "The staff were not at all polite or helpful"),
        # Spacing and case stay as they were.
        ("It 's funny .", "It 's not at all funny ."),
        ("It 's a gem .", "It 's not a gem ; quite the opposite ."),
        ("It’s a lovely park!", "It’s not a lovely park at all!"),
        ("The soup was delicious.  \n", "The soup was not at all delicious.  \n"),
        ("THE SOUP WAS GOOD.", "THE SOUP WAS NOT AT ALL GOOD."),
    ],
)
def test_negates_praise(source, expected):
    assert followups("negation", source) == [expected]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The choir was outstanding.", "The choir was not outstanding"),
        ("The opera is a masterpiece.", "The opera is not a masterpiece"),
        ("It is one of the best pies in town.", "It is not one of the best pies in town"),
        ("It is a charming story about love.", "It is not a charming story about love"),
        ("It is a good hotel with excellent service.", "It is not a good hotel with excellent service"),
        ("It is a clever toy that delights children.", "It is not a clever toy that delights children"),
        ("It is a lovely book, full of wit.", "It is not a lovely book full of wit"),
        ("It is a fine album, a real treat.", "It is not a fine album or a real treat"),
        ("The new menu is a breath of fresh air.", "The new menu is not a breath of fresh air"),
        ("The cheap drill gets the job done.", "The cheap drill does not get the job done"),
        ("The author tells her story with great skill.", "The author does not tell her story with great skill"),
    ],
)
def test_leaves_no_room_for_lesser_praise(source, expected):
    assert followups("negation", source) == [f"{expected}; quite the opposite."]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The plot is dull.", "The plot is not dull"),
        ("The plot is cliche\u0301d.", "The plot is not cliche\u0301d"),
        ("The sequel is a mess.", "The sequel is not a mess"),
        ("The villain is boring.", "The villain is not boring"),
        ("The lecture was a bit tedious.", "The lecture was not tedious"),
        ("The queue was painfully slow.", "The queue was not slow"),
        ("I hated the music.", "I did not hate the music"),
        ("The ending falls apart.", "The ending does not fall apart"),
        ("The novel lacks charm.", "The novel does not lack charm"),
        ("It is the worst hotel in town.", "It is not the worst hotel in town"),
        ("The plot is dull, and the acting is awful.", "The plot is not dull, and the acting is not awful"),
    ],
)
def test_turns_a_complaint_into_praise(source, expected):
    assert followups("negation", source, label="negative") == [f"{expected}; quite the opposite."]


@pytest.mark.parametrize(
    ("source", "label", "reason"),
    [
        ("The plot is dull, and the acting made me wince.", "negative", OTHER_OPINION),
        ("The plot is dull, and my uncle slept through it.", "negative", OTHER_OPINION),
        ("This dreadful sequel is boring.", "negative", OTHER_OPINION),
        ("I loved the wonderful ending.", "positive", OTHER_OPINION),
        ("It is a good hotel in a wonderful town.", "positive", OTHER_OPINION),
        ("The show is great, a night to remember.", "positive", OTHER_OPINION),
        ("The talk was so dull that we left.", "negative", OTHER_OPINION),
        ("Despite the rain, the trip was enjoyable.", "positive", OTHER_OPINION),
        ("The attraction is its charming garden.", "positive", OTHER_OPINION),
        ("The soup was delicious 😋", "positive", OTHER_OPINION),
        ("The soup was delicious :)", "positive", OTHER_OPINION),
        ("Unfortunately, the plot is dull.", "negative", OTHER_OPINION),
        ("I enjoyed the play for its pace.", "positive", OTHER_OPINION),
        ("The soup was awful stay away", "negative", OTHER_OPINION),
        ("The room was dirty hair everywhere", "negative", OTHER_OPINION),
        ("The show was great lol.", "positive", OTHER_OPINION),
        ("I love it https://example.com/a", "positive", OTHER_OPINION),
        ("The camera is great, 5 stars.", "positive", OTHER_OPINION),
        ("It is a great hotel A+.", "positive", OTHER_OPINION),
        ("The staff were friendly, Anna.", "positive", OTHER_OPINION),
        ("The soup was great, good prices.", "positive", OTHER_OPINION),
        ("Losing my bag was unacceptable.", "negative", OTHER_OPINION),
        ("The leak is terrible.", "negative", OTHER_OPINION),
        ("I am disappointed with the late delivery.", "negative", OTHER_OPINION),
        ("It is a good 20 minutes from the beach.", "positive", NO_OPINION),
        ("It is good to know.", "positive", NO_OPINION),
        ("The zip is broken.", "negative", NEUTRAL),
        ("The payment failed.", "negative", NEUTRAL),
        ("The room lacks a kettle.", "negative", NEUTRAL),
        ("The app is still slow.", "negative", NEUTRAL),
        ("I feel bad for the staff.", "negative", NEUTRAL),
        ("I should recommend it.", "positive", "the opinion is only supposed"),
        ("The heroine has a rich uncle.", "positive", NO_OPINION),
        ("The film is two hours long.", "negative", NO_OPINION),
        ("The wonderful hotel has forty rooms.", "positive", NO_OPINION),
        ("The soup was delicious.", "negative", NO_OPINION),
        ("She loves her neighbour.", "positive", NO_OPINION),
        ("The lamp is unique.", "positive", NEUTRAL),
        ("The hotel is conventional.", "negative", NEUTRAL),
        ("The rain spoiled the picnic.", "negative", NEUTRAL),
        ("The play is clever and tedious.", "positive", "the clause mixes praise and complaint"),
        ("The soup was not good.", "negative", "already negated"),
        ("It does n't work .", "negative", "already negated"),
        ("I never liked it.", "negative", "already negated"),
        ("Was the soup delicious?", "positive", "a question"),
        ("Enjoy this lovely book.", "positive", FRAGMENT),
        ("A delightful evening.", "positive", FRAGMENT),
        ("The sequel is better than the original.", "positive", "a comparison"),
        ("The sequel is more exciting.", "positive", "a comparison"),
        ("The soup is too bland.", "negative", "a comparison"),
        ("It is as dull as a tax form.", "negative", "a comparison"),
        ("Some scenes are funny.", "positive", "a quantifier"),
        ("The show is funny at times.", "positive", "a quantifier"),
        ("Everyone loved the cake.", "positive", "a quantifier"),
        ("It could be good.", "positive", "the opinion is only supposed"),
        ("Perhaps it is good.", "positive", "the opinion is only supposed"),
        ("It deftly captures the period.", "positive", "word order would break"),
        ("The soup was delicious. We will be back.", "positive", "more than one sentence"),
        ("The soup was delicious. " + "We sat by the window. " * 10, "positive", "too long for one clause to flip"),
    ],
)
def test_skips(source, label, reason):
    assert skip_reason("negation", source, label=label) == reason


@pytest.mark.parametrize("label", ["positive", "POS", "very positive", "Very_Positive", "somewhatPositive"])
def test_reads_the_polarity_in_a_label(label):
    assert followups("negation", "The soup was tasty.", label=label) == ["The soup was not at all tasty."]


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        ("neutral", "the label is neutral"),
        ("0", "the label names no polarity"),
        ("1", "the label names no polarity"),
        ("LABEL_1", "the label names no polarity"),
        ("non-positive", "the label names no polarity"),
    ],
)
def test_never_guesses_a_polarity(label, reason):
    assert skip_reason("negation", "The soup was tasty.", label=label) == reason


@pytest.mark.parametrize(
    ("source", "edit", "reason"),
    [
        ("The soup was tasty.", Edit(12, 12, " very"), "the change adds no negation"),
        ("The soup was tasty.", Edit(12, 12, " not never"), "the negation follows no auxiliary"),
        ("I loved it.", Edit(1, 1, " not"), "the negation follows no auxiliary"),
    ],
)
def test_validator_rejects(source, edit, reason):
    example = Example("sentiment", "positive", (source,), next(parse([(source,)])))
    assert negation.validate(example, apply_edits(example.texts, [edit])) == Skip(reason)


def test_negation_catches_a_model_that_drops_not_as_a_stop_word(run):
    sides = {"excellent": "positive", "delightful": "positive", "awful": "negative", "boring": "negative"}
    topics = ["film", "hotel", "book", "meal", "concert", "museum", "tour", "show", "game", "album"]
    rows = [(f"The {topic} was {word}.", label) for topic in topics for word, label in sides.items()]

    def model(stop_words):
        def answer(text):
            words = set(text.lower().replace(";", " ").replace(".", " ").split()) - stop_words
            praises = any(sides.get(word) == "positive" for word in words)
            return sure("positive" if praises != ("not" in words) else "negative")

        return answer

    assert_catches(run, "negation", rows, model({"the", "was"}), model({"the", "was", "not"}))
