"""Finding the opinion that a negation denies."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ...tokens import word_at
from ...wordlists import word_set
from ..polarity import compound_range, is_set_phrase, is_unhyphenated, lemma, phrase_length, sure_side, whole_word
from ..vocabulary import ADJECTIVES, EFFECT_VERBS, PREDICATIVE, TWO_SIDED_DEGREES, read_sides

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

AMOUNTS = read_sides(__file__, "denied_opinions", "amount")

_INTRANSITIVE = read_sides(__file__, "denied_opinions", "intransitive")
_TRANSITIVE = read_sides(__file__, "denied_opinions", "transitive")
_PHRASES = read_sides(__file__, "denied_opinions", "phrase")
_DENIED_ADJECTIVES = read_sides(__file__, "denied_opinions", "adjective")

# The negation reaches an opinion through these: "does not seem a good film", "do not think it is good".
_BRIDGES = word_set("be feel find look make seem smell sound taste think a an it this")
_LINKS = word_set("or ,") | TWO_SIDED_DEGREES


def negated_opinion(start: Token, side: int) -> Span | None:
    """Return the verb phrase or list of opinion words on `side` that a negation just before `start` denies, or None.

    Only linking words and adverbs of degree may come first, as in "does not seem a very good film".
    """
    doc = start.doc
    for token in doc[start.i :]:
        if end := _verb_end(token, side) or _adjectives_end(token, side):
            return doc[token.i : end]
        if lemma(token) not in _BRIDGES and token.lower_ not in TWO_SIDED_DEGREES:
            break
    return None


def _verb_end(verb: Token, side: int) -> int:
    """Return the index after a verb phrase that starts here and takes the side, or 0."""
    if end := _phrase_end(verb, side, _PHRASES):
        return end
    doc = verb.doc
    if (lemma(verb), word_at(verb, 1)) == ("fail", "to"):
        return verb.i + 3 if EFFECT_VERBS.get(word_at(verb, 2)) == -side else 0
    end = _phrase_end(verb, side, _INTRANSITIVE)
    if end and not _starts_object(doc[end - 1]):
        return end
    end = _phrase_end(verb, side, _TRANSITIVE)
    is_verb = verb.pos_ == "VERB" or word_at(verb, -2) in ("do", "does", "did")  # "is not like it" compares
    return end if end and is_verb and _starts_object(doc[end - 1]) else 0


def _phrase_end(verb: Token, side: int, phrases: Mapping[str, int]) -> int:
    """Return the index after the longest of `phrases` that starts at this verb and takes the side, or 0."""
    length = phrase_length(verb, lemma(verb), phrases, side)
    return verb.i + length if length and is_unhyphenated(verb) else 0


def _starts_object(before: Token) -> bool:
    """Tell whether an object may start at the token after `before`."""
    return bool(word_at(before, 1)) and before.nbor().pos_ in ("DET", "PRON", "NOUN", "PROPN", "NUM", "ADJ")


def _adjectives_end(first: Token, side: int) -> int:
    """Return the index after a list on this side such as "warm or clean", or 0."""
    doc, end, at = first.doc, 0, first.i
    while at < len(doc):
        token = doc[at]
        at = compound_range(token)[1]
        if _side(token) == side:
            end = at
        elif not end or token.lower_ not in _LINKS:
            break
    return end


def _side(token: Token) -> int:
    """Return the side of an adjective or a noun that judges when it is denied, or 0."""
    word = whole_word(token)
    if is_set_phrase(token):
        return 0
    if word == "well":
        return ADJECTIVES.get(f"well-{word_at(token, 1)}", 0)
    if side := ADJECTIVES.get(word) or PREDICATIVE.get(word) or _DENIED_ADJECTIVES.get(word):
        return side
    return sure_side(token) if token.pos_ == "NOUN" else 0
