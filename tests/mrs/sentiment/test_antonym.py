import pytest

from pairs import followups, skip_reason
from weakness import assert_catches, sure

NO_WORD = "no opinion word with a safe opposite"
OTHER_WORD = "another word may keep the opinion"


@pytest.mark.parametrize(
    ("label", "source", "expected"),
    [
        ("negative", "A dull , lifeless film .", "An exciting , lively film ."),
        ("positive", "An excellent hotel!", "A terrible hotel!"),
        ("positive", "AN EXCELLENT HOTEL!", "A TERRIBLE HOTEL!"),
        ("positive", "Great songs and a great story.", "Terrible songs and a dreadful story."),
        ("positive", "The gasket is very sturdy.", "The gasket is very flimsy."),
        ("positive", "The novel is well-written.", "The novel is badly-written."),
        ("negative", "The play is badly staged.", "The play is well staged."),
        ("positive", "The blender works perfectly.", "The blender works dreadfully."),
        ("negative", "The app is painfully slow.", "The app is truly fast."),
        ("negative", "The app is just bad.", "The app is just impressive."),
        ("negative", "The soup was bland.", "The soup was delicious."),
        ("negative", "The script was bland.", "The script was lively."),
        ("negative", "The sequel is an utter mess.", "The sequel is an utter triumph."),
        ("positive", "We loved the pool.", "We hated the pool."),
        ("negative", "The ending disappointed us.", "The ending impressed us."),
        ("negative", "The worst hotel of our trip.", "The best hotel of our trip."),
    ],
)
def test_every_opinion_word_turns(label, source, expected):
    assert followups("antonym", source, label=label) == [expected]


@pytest.mark.parametrize(
    ("label", "source", "reason"),
    [
        ("neutral", "A good film.", "the label is neutral"),
        ("positive", "It is not bad.", "already negated"),
        ("negative", "The leak is terrible.", "another word may keep the opinion"),
        ("negative", "The soup was a bit bland.", "no opinion word with a safe opposite"),
        ("negative", "The battery is flat.", "no opinion word with a safe opposite"),
        ("positive", "It is a great hotel A+", "a symbol or an aside may keep the opinion"),
        ("positive", "Is it good?", "a question"),
        ("positive", "A good film 👍", "a symbol or an aside may keep the opinion"),
        ("positive", "It is long, but it is good.", "another clause may keep the opinion"),
        ("negative", "It is bad, it is a remake.", "another clause may keep the opinion"),
        ("positive", "A good film with a dull ending.", "an opinion word disagrees with the label"),
        ("positive", "A sturdy and durable chair.", "an opposite would be repeated"),
        ("negative", "A dull, soulless film.", OTHER_WORD),
        ("negative", "Horrible humbug.", OTHER_WORD),
        ("positive", "Romantic and witty.", OTHER_WORD),
        ("positive", "It is great fun.", OTHER_WORD),
        ("positive", "Great Kettle Quick Delivery", NO_WORD),
        ("positive", "He is a good guy.", NO_WORD),
        ("positive", "She is good at it.", NO_WORD),
        ("positive", "She loves him.", NO_WORD),
        ("positive", "The best scene is the last.", NO_WORD),
        ("positive", "It is a fast car.", NO_WORD),
        ("positive", "We watched it with delight.", NO_WORD),
        ("positive", "A film by the great Ozu.", NO_WORD),
        ("positive", "Have a good day.", "an imperative"),
    ],
)
def test_skips(label, source, reason):
    assert skip_reason("antonym", source, label=label) == reason


def test_antonym_catches_a_model_that_judges_by_the_thing_reviewed(run):
    liked = ["film", "book", "album", "novel", "play"]
    disliked = ["hotel", "app", "printer", "phone", "motel"]
    frames = ["The {} was {}.", "This {} is {}.", "That {} was really {}.", "The {} is very {}."]
    rows = [(frame.format(thing, "good"), "positive") for frame in frames for thing in liked]
    rows += [(frame.format(thing, "bad"), "negative") for frame in frames for thing in disliked]

    def sound(text):
        return sure("positive" if "good" in text else "negative")

    def weak(text):
        return sure("positive" if any(thing in text for thing in liked) else "negative")

    assert_catches(run, "antonym", rows, sound, weak)
