"""Differences between texts that a tokenizer may or may not see."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import regex


class Form(NamedTuple):
    feature: str
    """What the form takes out of a text."""
    done: str
    apply: Callable[[str], str]
    example: str


def without_accents(text: str) -> str:
    """Only those of alphabets: in other scripts a mark is a vowel."""
    marks = r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}])\p{Mn}+"
    decomposed = unicodedata.normalize("NFD", text)
    stripped = regex.sub(marks, "", decomposed)
    return text if stripped == decomposed else unicodedata.normalize("NFC", stripped)


def _plain_characters(text: str) -> str:
    return regex.sub(r"\p{Cf}", "", unicodedata.normalize("NFKC", text))


FORMS = {
    "case": Form("capital letters", "in lower case", str.lower, "The Story"),
    "accents": Form("accents", "without accents", without_accents, "a naïve café"),
    "unicode": Form("invisible or variant characters", "in plain characters", _plain_characters, "the sto\u200bry"),
    "spacing": Form(
        "extra spaces or line breaks", "with single spaces", lambda text: " ".join(text.split()), "a  b\nc"
    ),
}
