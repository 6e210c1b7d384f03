"""Comparing the words of a hypothesis with those of its premise."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .kinds import broader, same_word

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_CONTENT = ("NOUN", "PROPN", "ADJ", "VERB", "NUM", "ADV")
_LIGHT = ("be", "have", "wear", "dress", "group", "color")
_CURLY_BE = ("’s", "’re", "’m")  # the lemmatiser knows these only with a straight apostrophe


def is_content(token: Token) -> bool:
    return token.pos_ in _CONTENT and lemma(token) not in _LIGHT


def lemma(token: Token) -> str:
    is_be = token.lower_ in _CURLY_BE and token.tag_ != "POS"
    return "be" if is_be else same_word(token.lemma_.lower())


def readings(doc: Doc) -> set[str]:
    """The text's words, their lemmas and the broader words for its people and animals."""
    return {word for token in doc for word in (same_word(token.lower_), *broader(lemma(token)))}
