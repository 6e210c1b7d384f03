"""What single words tell a negation: which side they may take, and where a clause starts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tokens import FINITE, word_at
from ...wordlists import read_words, word_set
from ..labels import NEGATIVE, POSITIVE
from ..opinion import is_alone, is_name, is_set_phrase, is_word, leaning, spelling
from ..vocabulary import ADJECTIVES, HEDGES, NOUNS, PREDICATIVE, read_kinds, read_sides

if TYPE_CHECKING:
    from spacy.tokens import Token

QUANTIFIERS = frozenset(read_words(__file__, "quantifiers"))

_AMBIGUOUS_ADJECTIVES = read_sides(__file__, "ambiguous_adjectives")
_AMBIGUOUS_NOUNS = read_sides(__file__, "ambiguous_nouns")
_CLAUSE_STARTS = read_kinds(__file__, "boundaries")["clause"]
_INNER_MARKS = word_set(", ' ’ & / $ £ € -")
_NO_PRAISE = word_set("well-intentioned well-known well-meaning well-trodden well-worn")


def quality(token: Token) -> int:
    """The side of a word as an adjective, whatever the tagger calls it."""
    word = spelling(token)
    if is_set_phrase(token) or word in _NO_PRAISE:
        return 0
    if word.startswith(("well-", "ill-")):
        return POSITIVE if word.startswith("well-") else NEGATIVE
    return ADJECTIVES.get(word) or PREDICATIVE.get(word) or _AMBIGUOUS_ADJECTIVES.get(word, 0)


def thing(token: Token) -> int:
    """The side of a word as a noun."""
    word = spelling(token)
    return 0 if is_name(token) or token.pos_ == "VERB" else NOUNS.get(word) or _AMBIGUOUS_NOUNS.get(word, 0)


def leans(token: Token) -> int:
    """The side of a word by any list."""
    return leaning(token) or thing(token) or (quality(token) if token.pos_ != "NOUN" else 0)


def is_noun(token: Token) -> bool:
    return token.pos_ in ("NOUN", "PROPN") and not quality(token)


def is_finite(token: Token) -> bool:
    return token.tag_ in FINITE and not is_name(token) and is_alone(token) and not quality(token)


def is_hedge(token: Token) -> bool:
    """Whether it starts "a bit" or the like, before an adjective."""
    if f"{token.lower_} {word_at(token, 1)}" not in HEDGES or not word_at(token, 2):
        return False
    return token.nbor(2).pos_ in ("ADJ", "VERB") and token.nbor(2).dep_ != "amod"


def breaks(token: Token) -> bool:
    """Whether it starts another clause or an aside."""
    if not is_word(token):
        return (token.text not in _INNER_MARKS and not token.is_space) or token.text_with_ws == "- "
    return token.lower_ in _CLAUSE_STARTS and not is_name(token) and is_alone(token)
