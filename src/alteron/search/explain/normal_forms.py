"""Differences between texts that a tokenizer may or may not see."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import regex

from alteron.task.inputs import Texts


class NormalForm(NamedTuple):
    """One way to normalise a text, such as lower-casing it, with the words that describe it."""

    feature: str
    """What the form takes out of a text."""
    description: str
    """What a text is once the form is applied: "in lower case"."""
    apply: Callable[[str], str]
    example: str
    """A text that the form changes."""


def without_accents(text: str) -> str:
    """Return a text without the accents on Latin, Greek and Cyrillic letters. In other scripts a mark is a vowel."""
    marks = r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}])\p{Mn}+"
    decomposed = unicodedata.normalize("NFD", text)
    stripped = regex.sub(marks, "", decomposed)
    return text if stripped == decomposed else unicodedata.normalize("NFC", stripped)


def _plain_characters(text: str) -> str:
    return regex.sub(r"\p{Cf}", "", unicodedata.normalize("NFKC", text))


NORMAL_FORMS = {
    "case": NormalForm("capital letters", "in lower case", str.lower, "The Story"),
    "accents": NormalForm("accents", "without accents", without_accents, "a naïve café"),
    "unicode": NormalForm(
        "invisible or variant characters", "in plain characters", _plain_characters, "the sto\u200bry"
    ),
    "spacing": NormalForm(
        "extra spaces or line breaks", "with single spaces", lambda text: " ".join(text.split()), "a  b\nc"
    ),
}


def normalised(texts: Texts, *forms: str) -> Texts:
    """Return an input with each of the named normal forms applied to its texts, in order."""
    for form in forms:
        texts = tuple(map(NORMAL_FORMS[form].apply, texts))
    return texts
