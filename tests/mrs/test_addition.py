"""The relations that put a piece before or after a text, and the mechanism that they share."""

import re
from urllib.parse import urlsplit

import pytest
from alteron.mrs import addition
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import toy
from alteron.relations.interface import apply_edits
from pairs import possible, variants
from weakness import assert_catches, sure

RELATIONS = ["neutral-sentence", "greeting", "url-added", "handle-added"]
ROWS = toy.REVIEWS[:60]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It works.", "It works. Well, that's it."),
        ("It works", "It works. Well, that's it."),
        (" It works!\n", " It works! Well, that's it.\n"),
        ('She said "no."', 'She said "no." Well, that\'s it.'),
        ('She said "no"', 'She said "no". Well, that\'s it.'),
        ("It works.<br />", "It works.<br /> Well, that's it."),
        ("<p>It works</p>", "<p>It works</p> Well, that's it."),
        ("It does n't work .", "It does n't work . Well , that 's it ."),
        ("It does n't work", "It does n't work . Well , that 's it ."),
        ("See https://example.com/a", "See https://example.com/a\nWell, that's it."),
        ("It works :)", "It works :)\nWell, that's it."),
        ("It works ❤️", "It works ❤️\nWell, that's it."),
    ],
)
def test_append(source, expected):
    assert apply_edits((source,), [addition.append(source, "Well, that's it.")]).text == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [("It works", "Hi, all. It works"), ("\n It works.", "\n Hi, all. It works."), ("Fine .", "Hi , all . Fine .")],
)
def test_prepend(source, expected):
    assert apply_edits((source,), [addition.prepend(source, "Hi, all.")]).text == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It 's fine", True),
        ("a slow , sad film", True),
        ("Ann 's dog , I think", True),
        ("Ann 's dog is here", False),
        ("Ann 's dog ate it.", False),
        ("Fine phone , I think", False),
        ("I love it !", False),
        ("it's fine .", False),
    ],
)
def test_one_stray_space_does_not_make_a_text_tokenised(text, expected):
    assert addition.is_tokenised(text) == expected


def pieces(mr_id):
    return {text.replace("Zzz.", "").strip() for text in possible(mr_id, "Zzz.", seeds=150)}


@pytest.mark.parametrize("mr_id", RELATIONS)
def test_a_piece_goes_at_either_end_but_never_after_a_text_that_was_cut_off(mr_id):
    assert set(variants(mr_id, "It works.")) == {"before", "after"}
    assert {text[-11:] for text in possible(mr_id, "It went to")} == {" It went to"}


@pytest.mark.parametrize("mr_id", ["neutral-sentence", "greeting"])
def test_added_sentences_hold_no_opinion_word(mr_id):
    assert not set(re.findall(r"\w+", " ".join(pieces(mr_id)).lower())) & set(SentimentIntensityAnalyzer().lexicon)


def test_urls_are_on_reserved_domains():
    hosts = {urlsplit(url if "//" in url else f"//{url}").hostname.removeprefix("www.") for url in pieces("url-added")}
    assert hosts == {"example.com", "example.org", "example.net"}


def test_handles_spell_nothing():
    assert all(re.fullmatch(r"@([^\Waeiouy]\d){3,5}", handle) for handle in pieces("handle-added"))


def sound(text):
    return sure("positive" if any(word in text for word in toy.GOOD) else "negative")


def test_neutral_sentence_catches_an_opinion_diluted_by_length(run):
    def averaging(text):
        return sound(text) if len(text.split()) < 8 else sure("negative")

    assert_catches(run, "neutral-sentence", ROWS, sound, averaging)


def test_greeting_catches_reading_only_the_first_sentence(run):
    assert_catches(run, "greeting", ROWS, sound, lambda text: sound(text.split(".")[0]))


def test_url_added_catches_taking_a_link_for_spam(run):
    assert_catches(run, "url-added", ROWS, sound, lambda text: sure("negative") if "/" in text else sound(text))


def test_handle_added_catches_taking_a_mention_for_a_complaint(run):
    assert_catches(run, "handle-added", ROWS, sound, lambda text: sure("negative") if "@" in text else sound(text))
