"""The relations that change code points, spacing or markup, and no word."""

import html
import re
from unicodedata import category, normalize

import pytest

import toy
from pairs import possible, skip_reason, variants
from weakness import assert_catches, sure

ROWS = toy.REVIEWS[:60]
TEXTS = [
    'A fine café... it\'s "off" & on, for 10 000 people.',
    "It does n't work .",
    "Это очень хороший фильм.",
    "هذا فيلم جيد جدا",
    "यह फ़िल्म अच्छी है।",
    "这部电影很好。",
    "Fine 👩‍👩‍👧 film ❤️",
]


def visible(text):
    return "".join(char for char in text if category(char) != "Cf")


def rendered(text):
    return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r" ?<br[ /]*> ?", " ", text)))


@pytest.mark.parametrize(
    ("mr_id", "source", "variant", "expected"),
    [
        ("accents", "Zoë is naïve, not a rosé fan.", "stripped", {"Zoe is naive, not a rosé fan."}),
        ("accents", "A cafe\u0301 in Köln", "stripped", {"A cafe in Koln"}),
        ("accents", "Take an Uber to the cafe.", "loanwords", {"Take an Uber to the café."}),
        ("accents", "Maria is so quiet.", "stray", {"Maria is so qúiet.", "Maria is so quíet."}),
        ("unicode-form", "A café", "nfd", {"A cafe\u0301"}),
        ("unicode-form", "A cafe\u0301", "nfc", {"A café"}),
        ("unicode-form", "Fine", "full-width", {"Ｆｉｎｅ"}),
        ("unicode-form", "fine office", "ligatures", {"ﬁne oﬃce"}),
        ("unicode-form", "Well...", "ellipsis", {"Well…"}),
        ("unicode-form", "It works", "no-break-spaces", {"It\xa0works"}),
        ("unicode-form", "ﬁne… 10² or 1½", "folded", {"fine... 10² or 1½"}),
        ("whitespace", "Only 10 000", "tabs", {"Only\t10 000"}),
        ("whitespace", "It is n't", "newlines", {"It\nis n't", "It\r\nis n't"}),
        ("html-markup", "R&D's café &amp; bar", "entities", {"R&amp;D&#39;s caf&eacute; &amp; bar"}),
        ("html-markup", "It works", "span", {"<span>It</span> works", "It <span>works</span>"}),
        ("lookalike-characters", "a bud hat", "", {"a bud h\u0430t"}),
        ("lookalike-characters", "дым и дом", "", {"дым и д\x6fм"}),
        ("invisible-characters", "ok", "soft-hyphen", {"o\xadk"}),
        ("invisible-characters", "فيلم جيد", "zero-width-space", {"فيلم\u200b جيد"}),
    ],
)
def test_followups(mr_id, source, variant, expected):
    assert variants(mr_id, source)[variant] == expected


@pytest.mark.parametrize(
    ("mr_id", "source", "reason"),
    [
        ("accents", "The exposé will resume. Ёж й", "no accent that can be left out"),
        ("unicode-form", "10²", "no character has another form"),
        ("lookalike-characters", "so is 这部电影", "no word of three or more letters has one with a double"),
        ("invisible-characters", "@someone", "no word to put an invisible character in"),
    ],
)
def test_skips(mr_id, source, reason):
    assert skip_reason(mr_id, source) == reason


@pytest.mark.parametrize(
    ("mr_id", "undo"),
    [
        ("unicode-form", lambda text: normalize("NFKC", text)),
        ("whitespace", str.split),
        ("html-markup", rendered),
        ("invisible-characters", visible),
    ],
)
@pytest.mark.parametrize("source", TEXTS)
def test_a_reader_gets_the_same_text(mr_id, undo, source):
    assert all(undo(text) == undo(source) for text in possible(mr_id, source))


def test_no_invisible_character_joins_letters_or_turns_them_round():
    source = "Это fine फ़िल्म جيد today"
    added = set("".join(possible("invisible-characters", source)))
    assert added - set(source) == set("\u200b\u2060\xad\ufeff")


def reading(prepare=lambda text: text, split=lambda text: re.findall(r"\w+", text)):
    return lambda text: sure("positive" if set(split(prepare(text))) & set(toy.GOOD) else "negative")


def test_accents_catches_a_model_that_does_not_fold_them(run):
    folding = reading(lambda text: normalize("NFD", text).encode("ascii", "ignore").decode())
    assert_catches(run, "accents", ROWS, folding, reading())


def test_unicode_form_catches_deleting_what_is_not_ascii(run):
    deleting = reading(lambda text: text.encode("ascii", "ignore").decode())
    assert_catches(run, "unicode-form", toy.REVIEWS, reading(lambda text: normalize("NFKC", text)), deleting)


def test_whitespace_catches_splitting_on_spaces_alone(run):
    assert_catches(run, "whitespace", toy.REVIEWS, reading(), reading(split=lambda text: re.split("[ .]", text)))


def test_html_markup_catches_tags_that_stick_to_words(run):
    def split(text):
        return re.split("[ .]", text)

    rows = [(f"{word} {thing}", "positive") for word in toy.GOOD for thing in toy.THINGS] + ROWS[5:10]
    assert_catches(run, "html-markup", rows, reading(rendered, split), reading(split=split))


def test_lookalike_characters_catches_matching_words_by_code_point(run):
    def tolerant(text):
        # A letter of another script is a wildcard.
        patterns = [re.sub(r"[^a-z]", ".", word) for word in re.findall(r"\w+", text)]
        return [word for word in toy.GOOD if any(re.fullmatch(pattern, word) for pattern in patterns)]

    assert_catches(run, "lookalike-characters", toy.REVIEWS, reading(split=tolerant), reading())


def test_invisible_characters_catches_a_model_that_does_not_remove_them(run):
    assert_catches(run, "invisible-characters", toy.REVIEWS, reading(visible), reading())
