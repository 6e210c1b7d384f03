import pytest
from alteron.mrs.sentiment import negation

from alteron.corpus.parsing import parse
from alteron.corpus.relation import Edit, Example, Skip, apply_edits
from pairs import followups, skip_reason

OTHER_OPINION = "another clause or phrase keeps the opinion"
NO_OPINION = "the main clause states no opinion that agrees with the label"
NEUTRAL = "the result would be merely neutral"
FRAGMENT = "a fragment or an imperative"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The soup was delicious.", "The soup was not delicious."),
        ("I loved the ending.", "I did not love the ending."),
        ("My sister enjoys the puzzles.", "My sister does not enjoy the puzzles."),
        ("The garden looks lovely.", "The garden does not look lovely."),
        ("The tenor gives a splendid recital.", "The tenor does not give a splendid recital."),
        ("They have built a wonderful museum.", "They have not built a wonderful museum."),
        ("You will love this kettle.", "You will not love this kettle."),
        ("I would recommend this clinic.", "I would not recommend this clinic."),
        ("The duet is beautifully sung.", "The duet is not beautifully sung."),
        ("The tour is worth the fare.", "The tour is not worth the fare."),
        ("It is a charming story about love.", "It is not a charming story about love."),
        ("The staff were polite and helpful.", "The staff were not polite or helpful."),
        ("The sofa is also comfortable.", "The sofa is also not comfortable."),
        ("The set is visually stunning.", "The set is not visually stunning."),
        ("The choir was outstanding.", "The choir was not at all outstanding."),
        # An adverb of degree would take the negation for itself.
        ("The guide was extremely helpful.", "The guide was not helpful."),
        ("It is a truly excellent map.", "It is not an excellent map."),
        ("I really enjoyed the lecture.", "I did not enjoy the lecture."),
        # Spacing and case stay as they were.
        ("It 's fine .", "It 's not fine ."),
        ("It’s a lovely park!", "It’s not a lovely park!"),
        ("The soup was delicious.  \n", "The soup was not delicious.  \n"),
        ("THE SOUP WAS GOOD.", "THE SOUP WAS NOT GOOD."),
    ],
)
def test_negates_praise(source, expected):
    assert followups("negation", source) == [expected]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The plot is dull.", "The plot is not at all dull."),
        ("The sequel is a mess.", "The sequel is not at all a mess."),
        ("The villain is boring.", "The villain is not at all boring."),
        ("The lecture was a bit tedious.", "The lecture was not at all tedious."),
        ("The queue was painfully slow.", "The queue was not at all slow."),
        ("I hated the music.", "I did not hate the music at all."),
        ("The ending falls apart .", "The ending does not fall apart at all ."),
        ("The novel lacks charm.", "The novel does not lack charm."),
    ],
)
def test_turns_a_complaint_into_praise(source, expected):
    assert followups("negation", source, label="negative") == [expected]


@pytest.mark.parametrize(
    ("source", "label", "reason"),
    [
        ("The plot is dull, and the acting is awful.", "negative", OTHER_OPINION),
        ("The plot is dull, and my uncle slept through it.", "negative", OTHER_OPINION),
        ("This dreadful sequel is boring.", "negative", OTHER_OPINION),
        ("I loved the wonderful ending.", "positive", OTHER_OPINION),
        ("It is a good hotel with excellent service.", "positive", OTHER_OPINION),
        ("The show is great, a night to remember.", "positive", OTHER_OPINION),
        ("The talk was so dull that we left.", "negative", OTHER_OPINION),
        ("Despite the rain, the trip was enjoyable.", "positive", OTHER_OPINION),
        ("This is the charming inn of my childhood.", "positive", OTHER_OPINION),
        ("Unfortunately, the plot is dull.", "negative", OTHER_OPINION),
        ("I enjoyed the play for its pace.", "positive", OTHER_OPINION),
        ("The heroine has a rich uncle.", "positive", NO_OPINION),
        ("The film is two hours long.", "negative", NO_OPINION),
        ("The wonderful hotel has forty rooms.", "positive", NO_OPINION),
        ("The soup was delicious.", "negative", NO_OPINION),
        ("She loves her neighbour.", "positive", NO_OPINION),
        ("The fit is perfect.", "positive", NEUTRAL),
        ("The opera is a masterpiece.", "positive", NEUTRAL),
        ("I hated the music in the lobby of the hotel.", "negative", NEUTRAL),
        ("The play is clever and tedious.", "positive", "the clause mixes praise and complaint"),
        ("The soup was not good.", "negative", "already negated"),
        ("It does n't work .", "negative", "already negated"),
        ("I never liked it.", "negative", "already negated"),
        ("Was the soup delicious?", "positive", "a question"),
        ("Enjoy this lovely book.", "positive", FRAGMENT),
        ("A delightful evening.", "positive", FRAGMENT),
        ("The sequel is better than the original.", "positive", "a comparison"),
        ("It is the best pie in town.", "positive", "a comparison"),
        ("It is as dull as a tax form.", "negative", "a comparison"),
        ("Some scenes are funny.", "positive", "a quantifier"),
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
    assert followups("negation", "The soup was tasty.", label=label) == ["The soup was not tasty."]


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
        ("The soup was tasty.", Edit(12, 12, " very"), "the change is not one added negation"),
        ("The soup was tasty.", Edit(12, 12, " not never"), "the change is not one added negation"),
        ("I loved it.", Edit(1, 1, " not"), "the negation follows no auxiliary"),
        ("The lovely soup was hot.", Edit(19, 19, " not"), "an opinion word lies outside the negation"),
        ("It was good. It was tasty.", Edit(6, 6, " not"), "an opinion word lies outside the negation"),
    ],
)
def test_validator_rejects(source, edit, reason):
    example = Example("sentiment", "positive", (source,), next(parse([(source,)])))
    assert negation.validate(example, apply_edits(example.texts, [edit])) == Skip(reason)
