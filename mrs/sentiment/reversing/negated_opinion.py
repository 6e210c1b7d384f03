"""Finding the opinion that a negation denies."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ...tokens import word_at
from ...wordlists import word_set
from ..opinion import compound, is_alone, is_set_phrase, lemma, phrase_length, spelling, verdict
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
    """The words from `start` on that take this side, if nothing comes between them and the negation."""
    doc = start.doc
    for token in doc[start.i :]:
        if end := _verb_end(token, side) or _adjectives_end(token, side):
            return doc[token.i : end]
        if lemma(token) not in _BRIDGES and token.lower_ not in TWO_SIDED_DEGREES:
            break
    return None


def _verb_end(verb: Token, side: int) -> int:
    """The index after a verb phrase that takes the side, or 0."""
    if end := _phrase_end(verb, side, _PHRASES):
        return end
    doc = verb.doc
    if (lemma(verb), word_at(verb, 1)) == ("fail", "to"):
        return verb.i + 3 if EFFECT_VERBS.get(word_at(verb, 2)) == -side else 0
    if (end := _phrase_end(verb, side, _INTRANSITIVE)) and not _starts_object(doc[end - 1]):
        return end
    end = _phrase_end(verb, side, _TRANSITIVE)
    is_verb = verb.pos_ == "VERB" or word_at(verb, -2) in ("do", "does", "did")  # "is not like it" compares
    return end if end and is_verb and _starts_object(doc[end - 1]) else 0


def _phrase_end(verb: Token, side: int, phrases: Mapping[str, int]) -> int:
    length = phrase_length(verb, lemma(verb), phrases, side)
    return verb.i + length if length and is_alone(verb) else 0


def _starts_object(before: Token) -> bool:
    return bool(word_at(before, 1)) and before.nbor().pos_ in ("DET", "PRON", "NOUN", "PROPN", "NUM", "ADJ")


def _adjectives_end(first: Token, side: int) -> int:
    """The index after a list such as "warm or clean", or 0."""
    doc, end, at = first.doc, 0, first.i
    while at < len(doc):
        token = doc[at]
        at = compound(token)[1]
        if _side(token) == side:
            end = at
        elif not end or token.lower_ not in _LINKS:
            break
    return end


def _side(token: Token) -> int:
    word = spelling(token)
    if is_set_phrase(token):
        return 0
    if word == "well":
        return ADJECTIVES.get(f"well-{word_at(token, 1)}", 0)
    found = ADJECTIVES.get(word) or PREDICATIVE.get(word) or _DENIED_ADJECTIVES.get(word)
    return found or (verdict(token) if token.pos_ == "NOUN" else 0)
