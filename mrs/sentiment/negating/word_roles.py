"""What single words tell a negation: which side they may take, and where a clause starts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tokens import FINITE, word_at
from ...wordlists import read_words, word_set
from ..labels import NEGATIVE, POSITIVE
from ..polarity import is_name, is_set_phrase, is_unhyphenated, is_word, likely_side, whole_word
from ..vocabulary import ADJECTIVES, HEDGES, NOUNS, PREDICATIVE, read_kinds, read_sides

if TYPE_CHECKING:
    from spacy.tokens import Token

QUANTIFIERS = frozenset(read_words(__file__, "quantifiers"))

_AMBIGUOUS_ADJECTIVES = read_sides(__file__, "ambiguous_adjectives")
_AMBIGUOUS_NOUNS = read_sides(__file__, "ambiguous_nouns")
_CLAUSE_STARTS = read_kinds(__file__, "boundaries")["clause"]
_INNER_MARKS = word_set(", ' ’ & / $ £ € -")
_NO_PRAISE = word_set("well-intentioned well-known well-meaning well-trodden well-worn")


def adjective_side(token: Token) -> int:
    """Return the side of a word as an adjective, whatever the tagger calls it, or 0 if it has none.

    Adjectives that judge only in some uses count, and so do most words that start with "well-" or "ill-". Names and
    fixed phrases give 0.
    """
    word = whole_word(token)
    if is_set_phrase(token) or word in _NO_PRAISE:
        return 0
    if word.startswith(("well-", "ill-")):
        return POSITIVE if word.startswith("well-") else NEGATIVE
    return ADJECTIVES.get(word) or PREDICATIVE.get(word) or _AMBIGUOUS_ADJECTIVES.get(word, 0)


def noun_side(token: Token) -> int:
    """Return the side of a word as a noun, even one that judges only in some uses. Names, verbs and others give 0."""
    word = whole_word(token)
    if is_name(token) or token.pos_ == "VERB":
        return 0
    return NOUNS.get(word) or _AMBIGUOUS_NOUNS.get(word, 0)


def possible_side(token: Token) -> int:
    """Return the side that any list gives a word, or 0: `likely_side`, then as a noun, then as an adjective.

    A word that is tagged as a noun is not read as an adjective.
    """
    if side := likely_side(token) or noun_side(token):
        return side
    return 0 if token.pos_ == "NOUN" else adjective_side(token)


def is_noun(token: Token) -> bool:
    """Tell whether a token is tagged as a noun or a proper noun, and is not an opinion adjective."""
    return token.pos_ in ("NOUN", "PROPN") and not adjective_side(token)


def is_finite(token: Token) -> bool:
    """Tell whether a token is tagged as a finite verb, and is no name, hyphenated word or opinion adjective."""
    return token.tag_ in FINITE and not is_name(token) and is_unhyphenated(token) and not adjective_side(token)


def is_hedge(token: Token) -> bool:
    """Tell whether a token starts "a bit", "kind of" or the like, before an adjective or verb that modifies no noun."""
    if f"{token.lower_} {word_at(token, 1)}" not in HEDGES or not word_at(token, 2):
        return False
    return token.nbor(2).pos_ in ("ADJ", "VERB") and token.nbor(2).dep_ != "amod"


def starts_clause(token: Token) -> bool:
    """Tell whether a token starts another clause or an aside: "but", "because" and the like, a dash or a bracket.

    Any mark counts but a comma and those that stand inside a phrase, such as an apostrophe or a hyphen.
    """
    if not is_word(token):
        return (token.text not in _INNER_MARKS and not token.is_space) or token.text_with_ws == "- "
    return token.lower_ in _CLAUSE_STARTS and not is_name(token) and is_unhyphenated(token)
