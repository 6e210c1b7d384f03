"""Punctuation dropped, added and curled."""

import re

import pytest

import toy
from alteron.corpus import Example
from alteron.relations.applying import follow_up
from pairs import REGISTRY, possible, skip_reason
from weakness import assert_catches, sure

ROWS = toy.REVIEWS[:60]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It works.\n", {"It works\n"}),
        ("Slow , but fun .", {"Slow but fun .", "Slow , but fun"}),
        ("It doesn't work!", {"It doesnt work!"}),
        ("It does n't work !", {"It does nt work !"}),
        ("Lent, mais joli !", {"Lent mais joli !"}),
        ("यह अच्छा है।", {"यह अच्छा है"}),
        ("很好。", {"很好"}),
    ],
)
def test_punctuation_drop(source, expected):
    assert possible("punctuation-drop", source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "No, good idea!",
        "I expected nothing, but trouble came!",
        "Acme, a bakery, and its owner agreed!",
        "It cost 1,500.",
        "We'll see...",
        "Made in the U.S.",
        "Sold by Acme Inc.",
        "Pens, ink, etc.",
        "See www.example.com/a.",
    ],
)
def test_punctuation_that_means_something_stays(source):
    assert skip_reason("punctuation-drop", source) == "no final full stop that can go"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It works ", {"It works. "}),
        ("It 's fine", {"It 's fine ."}),
        ("It is slow but it works.", {"It is slow, but it works."}),
        ("It is slow but it works .", {"It is slow , but it works ."}),
        ("Slow, dull and 1,500 pages long.", {"Slow,, dull and 1,500 pages long."}),
        ("Это медленно но работает!", {"Это медленно, но работает!"}),
        ("很好", {"很好。"}),
        ("यह अच्छा है", {"यह अच्छा है।"}),
    ],
)
def test_punctuation_add(source, expected):
    assert possible("punctuation-add", source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "Nobody came but the cook.",
        "Le but de ce livre.",
        "Is it any good",
        "so do you like it",
        "They went to the",
        "It goes on " * 6 + "until many",
        "Made in the U.S",
        "Rated 7",
        "Fine :P",
        "Fine xD",
        "Ask @someone",
    ],
)
def test_punctuation_is_not_added_where_it_could_mislead(source):
    assert skip_reason("punctuation-add", source) == "no place for a full stop or a comma"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('It\'s "fine".', "It’s “fine”."),
        ("\"She said 'no'.\"", "“She said ‘no’.”"),
        ("The boys' rock 'n' roll of the '80s", "The boys’ rock ’n’ roll of the ’80s"),
        ("`` Up '' is n't ` art ' .", "“ Up ” is n’t ‘ art ’ ."),
        ('<a href="x">"Fine"</a>', '<a href="x">“Fine”</a>'),
        ("C'est l'été", "C’est l’été"),
        ("It’s “fine” and ‘new’.", "It's \"fine\" and 'new'."),
        ("Er sagte „ja“.", 'Er sagte "ja".'),
    ],
)
def test_curly_quotes(source, expected):
    assert possible("curly-quotes", source) == {expected}


@pytest.mark.parametrize("source", ["He is 5'10\" tall", 'A 12" record', 'It is "fine', 'It is " fine " now'])
def test_a_quote_with_no_clear_role_is_not_curled(source):
    assert skip_reason("curly-quotes", source) == "a quote is unpaired, or could face either way"


def test_both_texts_of_a_pair_change_alike():
    assert possible("punctuation-drop", "A dog runs.", "It moves.") == {("A dog runs", "It moves")}
    assert possible("curly-quotes", "A dog's toy", "It's a toy") == {("A dog’s toy", "It’s a toy")}


def judge(tokens):
    return sure("positive" if set(tokens) & set(toy.GOOD) else "negative")


def sound(text):
    return judge(re.findall(r"\w+", text))


def test_punctuation_drop_catches_losing_a_sentence_that_has_no_stop(run):
    assert_catches(run, "punctuation-drop", ROWS, sound, lambda text: sound(text.rpartition(".")[0]))


def test_punctuation_add_catches_marks_that_stick_to_words(run):
    rows = [(text.rstrip("."), label) for text, label in ROWS]
    assert_catches(run, "punctuation-add", rows, sound, lambda text: judge(text.split()))


def test_curly_quotes_catches_knowing_only_the_straight_apostrophe(run):
    def reading(negation):
        return lambda text: sure("negative") if re.search(negation, text) else sound(text)

    rows = [(text.replace("was", "wasn't"), "negative") for text, label in toy.REVIEWS[:80] if label == "positive"]
    assert_catches(run, "curly-quotes", rows + ROWS[:10], reading("n['’]t"), reading("n't"))


@pytest.mark.parametrize(
    ("language", "text", "gets_stop"),
    [
        ("de", "Das Paket ist da", True),
        ("de", "Wo bleibt das Paket", False),
        ("fr", "Pourquoi est-il en retard", False),
        ("ru", "Почему так долго", False),
        ("tr", "Kargo geldi mi", False),
        ("ar", "هل وصل الطلب", False),
        ("hi", "क्या यह अच्छा है", False),
        ("zh", "这个好用吗", False),
        ("ja", "これは使えますか", False),
        ("ko", "배송 언제 오나요", False),
        ("it", "Dove si trova", False),
        ("en", "It broke.\r\nAnna", False),
    ],
)
def test_no_full_stop_follows_a_signature_or_what_may_be_a_question(language, text, gets_stop):
    [result] = follow_up(REGISTRY.load("punctuation-add"), Example("topic", "any", (text,), language=language), seed=0)
    assert (result.variant == "final-stop") == gets_stop
