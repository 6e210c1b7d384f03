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
    """Tell whether a token is a noun, verb, adjective, adverb or number, other than a light word such as "be"."""
    return token.pos_ in _CONTENT and lemma(token) not in _LIGHT


def lemma(token: Token) -> str:
    """Return a token's lemma in lower case, with near-synonyms made one: "guys" gives "man"."""
    is_be = token.lower_ in _CURLY_BE and token.tag_ != "POS"
    return "be" if is_be else same_word(token.lemma_.lower())


def readings(doc: Doc) -> set[str]:
    """Return a text's words, their lemmas and the broader words for its people and animals, near-synonyms made one."""
    return {word for token in doc for word in (same_word(token.lower_), *broader(lemma(token)))}
