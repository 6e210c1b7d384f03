import pytest

import toy
from pairs import followups, skip_reason
from weakness import assert_catches, sure


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Well, I loved it! Didn't you?", "well i loved it didn't you"),
        ('"Up" is well-made (and short)...', "up is well made and short"),
        ("She called it 'the boys' film' — twice.", "she called it the boys film twice"),
        ("Fine,thanks", "fine thanks"),
        ("`` It 's good , is n't it ? ''", "it 's good is n't it"),
        ("Mr. Li sold 20% of Smith & Sons.", "mister li sold 20 percent of smith and sons"),
        ("It was -5 at 7:30, and 1,200 people gave it 3.5.", "it was -5 at 7:30 and 1,200 people gave it 3.5"),
        ("Good? It is not.", "good it is not"),
        ("Thanks, @Ann! See https://a.example/X :)", "thanks @Ann see https://a.example/X :)"),
    ],
)
def test_followups(source, expected):
    assert followups("speech-style", source) == [expected]


def test_rewrites_both_texts_of_a_pair():
    assert followups("speech-style", "A dog runs.", "It moves.") == [("a dog runs", "it moves")]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("No, good idea.", "a mark carries meaning"),
        ("I thought it wouldn't. Works well.", "a mark carries meaning"),
        ("So scared (not) #brave", "a mark carries meaning"),
        ("It is over:(", "a mark carries meaning"),
        ("It is over :o)", "a mark carries meaning"),
        ("A fine (?) film.", "a mark carries meaning"),
        ("They joined US troops.", "an acronym would read as another word"),
        ("it's fine", "already written as it is spoken"),
    ],
)
def test_skips(source, reason):
    assert skip_reason("speech-style", source) == reason


def test_speech_style_catches_a_model_that_reads_only_finished_sentences(run):
    def model(prepare):
        return lambda text: sure("positive" if any(word in prepare(text) for word in toy.GOOD) else "negative")

    assert_catches(run, "speech-style", toy.REVIEWS[:60], model(str), model(lambda text: text.rpartition(".")[0]))
