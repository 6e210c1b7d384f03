import pytest

from pairs import followups, skip_reason
from weakness import assert_catches, sure

BOUND = "every word with a synonym is bound to its context"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It 's a long movie .", "It 's a long film ."),
        ("The soup was tasty.", "The soup was delicious."),
        ("Movies bore me.", "Films bore me."),
        ("The kids slept.", "The children slept."),
        ("We purchased two lamps.", "We bought two lamps."),
        ("The talks have begun.", "The talks have started."),
        ("She is repairing the roof.", "She is fixing the roof."),
        ("It was a terrible day.", "It was an awful day."),
        ("An entire wall fell.", "A whole wall fell."),
        ("It rarely  rains.\n", "It seldom  rains.\n"),
    ],
)
def test_a_word_is_swapped_and_inflected(source, expected):
    assert followups("synonym", source) == [expected]


def test_the_seed_chooses_one_word():
    assert {followups("synonym", "The kids saw a movie.", seed=seed)[0] for seed in range(12)} == {
        "The children saw a movie.",
        "The kids saw a film.",
    }


def test_both_texts_of_a_pair_change_alike():
    assert followups("synonym", "Two kids run.", "A kid is moving.", label="entailment") == [
        ("Two children run.", "A child is moving.")
    ]


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (["The film of oil spread."], "no word with a safe synonym"),
        (["We need a larger tent."], "no word with a safe synonym"),
        (["We met Ivan the Terrible there."], BOUND),
        (["The thief is still at large."], BOUND),
        (["It costs an awful lot."], BOUND),
        (["Size large is too tight."], BOUND),
        (["I ordered a large."], BOUND),
        (["I ordered a large pizza."], BOUND),
        (["It is not nearly done."], BOUND),
        (["He is a movie star."], BOUND),
        (["It is a large-scale plan."], BOUND),
        (["A large, unknown number stayed."], BOUND),
        (['They call it a "movie" now.'], BOUND),
        (["It is a film and no mere movie."], BOUND),
        (["See https://example.com/a movie/clip now."], BOUND),
        (["A man is on a couch.", "A man is on a sofa."], BOUND),
        (["A man rides a bicycle.", "A man is in a bicycle shop."], BOUND),
    ],
)
def test_skips(texts, reason):
    assert skip_reason("synonym", *texts) == reason


def test_synonym_catches_a_model_that_knows_one_word_for_each_opinion(run):
    things = ["room", "bed", "hotel", "app", "menu", "pool", "lobby", "shop", "kitchen", "table"]
    frames = ["The {} was {}.", "This {} is {}."]
    verdicts = [("excellent", "positive"), ("terrible", "negative")]
    rows = [(frame.format(thing, word), label) for frame in frames for thing in things for word, label in verdicts]

    def knowing(*praise):
        return lambda text: sure("positive" if any(word in text for word in praise) else "negative")

    assert_catches(run, "synonym", rows, knowing("excellent", "superb"), knowing("excellent"))
