from random import Random

import pytest
from alteron.mrs.sentiment import intensifier

from alteron.relations.interface import Edit, Example, Skip, apply_edits
from alteron.relations.parsing import parse
from pairs import followups, skip_reason
from toy import GOOD, REVIEWS
from weakness import assert_catches, sure

GRADABLE = ["very", "really", "extremely", "incredibly"]
EXTREME = ["absolutely", "truly"]
NO_WORD = "no gradable opinion word agrees with the label"
MODIFIED = "the opinion word is already modified"
FIXED = "the opinion word is in a fixed phrase"
STORY = "the opinion word may describe the story"
UNASSERTED = "the opinion word is asked about, supposed or quoted"


def over_seeds(source, label="positive"):
    assert followups("intensifier", source, label=label)
    example = Example("sentiment", label, (source,), next(parse([(source,)])))
    return {apply_edits(example.texts, intensifier.transform(example, Random(seed))).text for seed in range(30)}


@pytest.mark.parametrize(
    ("template", "label", "adverbs"),
    [
        ("The soup was {}tasty.", "positive", GRADABLE),
        ("The soup was {}superb.", "positive", EXTREME),
        ("The plot is {}dull.", "very negative", GRADABLE),
        ("It 's {}dull .", "neg", GRADABLE),
        ("The soup was {}mediocre.", "negative", ["really", "truly"]),
        ("A rude guard stops her. The acting is {}weak.", "negative", GRADABLE),
        ("I {}loved the ending.", "positive", ["really", "truly"]),
        ("The essay is {}well-written.", "positive", GRADABLE),
        ("Despite a good cast, it is {}boring.", "negative", GRADABLE),
        ("It is not long, but it is {}tedious.", "negative", GRADABLE),
        ("We stayed a week.  The beds were {}comfortable.\n", "positive", GRADABLE),
    ],
)
def test_adds_an_adverb_that_suits_the_word(template, label, adverbs):
    assert over_seeds(template.format(""), label) == {template.format(f"{adverb} ") for adverb in adverbs}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It is a superb map.", {"It is an absolutely superb map.", "It is a truly superb map."}),
        ("An excellent map.", {"An absolutely excellent map.", "A truly excellent map."}),
        ("Wonderful food.", {"Absolutely wonderful food.", "Truly wonderful food."}),
        ("THE FOOD IS EXCELLENT.", {"THE FOOD IS ABSOLUTELY EXCELLENT.", "THE FOOD IS TRULY EXCELLENT."}),
    ],
)
def test_keeps_articles_and_capitals_right(source, expected):
    assert over_seeds(source) == expected


@pytest.mark.parametrize(
    ("source", "label", "reason"),
    [
        ("It is his third Scottish novel.", "positive", NO_WORD),
        ("It is set in a high school.", "positive", NO_WORD),
        ("The bad guy gets away.", "negative", NO_WORD),
        ("We waited a good while.", "positive", NO_WORD),
        ("We saw The Great Race on Sunday.", "positive", NO_WORD),
        ("Despite a good cast, it fails.", "negative", NO_WORD),
        ("Despite a good cast, it is long.", "positive", "the opinion word is in the opposing clause"),
        ("The cast is good, but it runs long.", "positive", "the opinion word is in the opposing clause"),
        ("Despite an excellent cast, it fails.", "positive", "the opinion word is in the opposing clause"),
        ("Good to go.", "positive", NO_WORD),
        ("The box was empty.", "negative", NO_WORD),
        ("The milk went bad.", "negative", FIXED),
        ("The app is freaking awesome.", "positive", MODIFIED),
        ("It gives soup a bad name.", "negative", FIXED),
        ("It uses a moving camera.", "positive", FIXED),
        ("It follows the original series.", "positive", FIXED),
        ("The plot is dull at best.", "negative", FIXED),
        ("I hate to leave early.", "negative", FIXED),
        ("It is about a rude man.", "negative", STORY),
        ("She moves to town. Her landlord is rude.", "negative", STORY),
        ("It tries to be funny.", "positive", UNASSERTED),
        ('She says "Stay a while. The soup is tasty. Sit down."', "positive", UNASSERTED),
        ("I liked it a lot.", "positive", MODIFIED),
        ("It is truly a good film.", "positive", MODIFIED),
        ("It is not a dull book.", "negative", "the opinion word is negated"),
        ("It does n't have a dull page .", "negative", "the opinion word is negated"),
        ("Is it a good book?", "positive", UNASSERTED),
        ("It would be a good book.", "positive", UNASSERTED),
        ("The soup was very tasty.", "positive", MODIFIED),
        ("The soup was surprisingly tasty.", "positive", MODIFIED),
        ("The soup was good enough.", "positive", MODIFIED),
        ("The talk was too long and dull.", "negative", MODIFIED),
        ("It is a big ugly lamp.", "negative", "an adverb would not fit before the opinion word"),
        ("The soup was tasty.", "neutral", "the label is neutral"),
        ("The soup was tasty.", "1", "the label names no polarity"),
    ],
)
def test_skips(source, label, reason):
    assert skip_reason("intensifier", source, label=label) == reason


def test_leaves_code_alone():
    reason = skip_reason("intensifier", "It prints `the soup is tasty now` twice.")
    assert reason == "the opinion word is in a URL, handle, markup or code"


@pytest.mark.parametrize(
    ("source", "edit", "reason"),
    [
        ("It is good.", Edit(6, 6, "hardly "), "the change is not one added adverb"),
        ("It is good.", Edit(6, 6, "very very "), "the change is not one added adverb"),
        ("It is a good map.", Edit(8, 8, "extremely "), "the article does not suit the adverb"),
        ("It isn't good.", Edit(9, 9, "very "), "the adverb follows a negation or another adverb of degree"),
        ("It is dull.", Edit(6, 6, "very "), "the adverb strengthens no word that agrees with the label"),
    ],
)
def test_validator_rejects(source, edit, reason):
    example = Example("sentiment", "positive", (source,), next(parse([(source,)])))
    assert intensifier.validate(example, apply_edits(example.texts, [edit])) == Skip(reason)


def test_the_article_follows_the_adverb_both_ways():
    assert over_seeds("It is a good film.") == {
        "It is a very good film.",
        "It is a really good film.",
        "It is an extremely good film.",
        "It is an incredibly good film.",
    }


def test_intensifier_catches_confidence_diluted_by_every_other_word(run):
    def sound(text):
        return sure("positive" if any(word in text for word in GOOD) else "negative")

    def averages(text):
        return sure(sound(text)["label"], 0.5 + 1.6 / len(text.split()))

    assert_catches(run, "intensifier", REVIEWS, sound, averages)
