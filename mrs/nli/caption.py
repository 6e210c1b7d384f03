"""Telling the description of a scene from narrative, argument and talk, whose words are less literal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..tokens import word_at
from ..wordlists import word_set
from .kinds import is_creature
from .wording import lemma

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_SPEECH = word_set("i me my we us our you your uh um yeah")
_INTRODUCING = word_set("a an one two three four five six several")
_HOW = ("in", "with", "as", "by", "up", "on")
_OPENING = 6  # tokens in which a caption names who is there


def is_caption(doc: Doc) -> bool:
    """Tell whether a text describes what can be seen, so that "a man" and "women" are particular people."""
    if any(map(_tells_or_argues, doc)) or not doc[:1].text.isalnum() or doc[0].pos_ == "AUX":
        return False
    nouns = (token for token in doc[:_OPENING] if token.pos_ != "PRON")
    return doc[0].lower_ in _INTRODUCING or any(is_creature(lemma(noun)) for noun in nouns)


def _tells_or_argues(token: Token) -> bool:
    """Tell whether a token marks narrative or talk: a past tense, a modal, a negation, "I" or a question."""
    if token.tag_ == "VBD":  # the tagger's past tense in "A man dressed in red" is a participle
        following = word_at(token, 1)
        return token.pos_ == "AUX" or (token.dep_ == "ROOT" and not (token.lower_.endswith("ed") and following in _HOW))
    return token.lower_ in _SPEECH or token.tag_ == "MD" or token.dep_ == "neg" or token.text == "?"
