"""Reading a parsed token: its word, its neighbours, and its side, which is POSITIVE, NEGATIVE or 0 for neither."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from ..tokens import word_at
from ..wordlists import read_words, word_set
from .vocabulary import ADJECTIVES, NOUNS, PREDICATIVE, VERBS

if TYPE_CHECKING:
    from spacy.tokens import Token

_FIXED_PHRASES = frozenset(read_words(__file__, "fixed_phrases"))
_TROUBLES = frozenset(read_words(__file__, "troubles"))

# VADER rates words from -4 to 4. Its faint adjectives often judge, but its faint nouns and verbs ("create") seldom do.
_FAINT, _CLEAR = 1.0, 1.8
_LONGEST_PHRASE = 5
_AWAITED = word_set("arrival bag bags delivery flight item items luggage order package parcel parts refund reply")
_CURLY = {"’s": "be", "’re": "be", "’m": "be", "’ve": "have"}


def lemma(token: Token) -> str:
    """spaCy leaves contractions with a curly apostrophe as they are."""
    return _CURLY.get(token.lower_) or token.lemma_.lower()


def is_word(token: Token) -> bool:
    return any(map(str.isalnum, token.text))


def is_name(token: Token) -> bool:
    """A capital inside a sentence marks a name or title, whatever the tagger thinks."""
    return token.is_title and not token.is_sent_start and _continues(word_at(token, -1))


def _continues(word: str) -> bool:
    return word == "," or any(map(str.isalnum, word))


def compound(token: Token) -> tuple[int, int]:
    """The token range of the hyphenated word that holds this token, which spaCy splits up."""
    doc, first, last = token.doc, token.i, token.i

    def joins(index: int) -> bool:
        return 0 < index < len(doc) - 1 and doc[index].text_with_ws == "-" and not doc[index - 1].whitespace_

    # No listed word is longer, and an endless chain of hyphens would cost quadratic time.
    while joins(first - 1) and token.i - first < 8:
        first -= 2
    while joins(last + 1) and last - token.i < 8:
        last += 2
    return first, last + 1


def head_of(token: Token) -> Token:
    """The token that carries a hyphenated word's role in the sentence."""
    return token.doc[compound(token)[1] - 1]


def is_alone(token: Token) -> bool:
    """Whether it is no part of a hyphenated word."""
    return compound(token) == (token.i, token.i + 1)


def spelling(token: Token) -> str:
    """The whole word in lower case, with the rest of its compound."""
    first, end = compound(token)
    return unicodedata.normalize("NFC", token.lower_ if end - first == 1 else token.doc[first:end].text.lower())


def phrase_length(first: Token, word: str, phrases: Mapping[str, int], side: int) -> int:
    """The length of the longest listed phrase on this side that starts at `first`, read as `word`. 0 if none does."""
    words = [word, *(word_at(first, offset) for offset in range(1, _LONGEST_PHRASE))]
    return next((n for n in range(len(words), 0, -1) if phrases.get("_".join(words[:n])) == side), 0)


def is_set_phrase(token: Token) -> bool:
    """Whether it belongs to a name, or starts a phrase such as "good luck", and so judges nothing."""
    if token.lower_ == "good" and word_at(token, 1) and token.nbor().like_num:  # "a good ten minutes"
        return True
    pair = f"{spelling(token)}_{word_at(token, 1)}"
    return is_name(token) or pair in _FIXED_PHRASES or f"{pair}_{word_at(token, 2)}" in _FIXED_PHRASES


def is_trouble(token: Token) -> bool:
    """Whether it names a thing that went wrong. One that modifies a noun names a kind: "a crash course"."""
    if token.lower_ in ("late", "missing", "lost"):
        return token.dep_ == "amod" and token.head.lower_ in _AWAITED
    return token.lower_ in _TROUBLES and token.pos_ == "NOUN" and token.dep_ != "compound"


def adverb_side(word: str) -> int:
    if word == "well":
        return ADJECTIVES["good"]
    if not word.endswith("ly"):
        return 0
    stems = (word[:-2], word[:-1] + "e", word[:-3] + "y", word[:-4])  # deft-ly, terrib-ly, lazi-ly, idiotic-ally
    return next((side for stem in stems if (side := ADJECTIVES.get(stem) or PREDICATIVE.get(stem))), 0)


def verdict(token: Token) -> int:
    """The side of a word that surely judges. Precise enough to choose what to edit."""
    word = spelling(token)
    if is_set_phrase(token):
        return 0
    if token.pos_ == "VERB" and token.dep_ not in ("amod", "acomp") and token.lemma_ in VERBS:
        return VERBS[token.lemma_]
    if token.pos_ == "NOUN" and (side := NOUNS.get(word) or NOUNS.get(token.lemma_)):
        return side
    return ADJECTIVES.get(word) or (adverb_side(word) if token.pos_ == "ADV" else 0)


def leaning(token: Token) -> int:
    """The side of a word that may judge. Broad enough to find what an edit would leave behind."""
    if is_name(token) or token.pos_ not in ("ADJ", "ADV", "NOUN", "VERB", "PROPN", "INTJ"):
        return 0
    valence = _vader().get(token.lower_) or _vader().get(token.lemma_, 0.0)
    floor = _FAINT if token.pos_ == "ADJ" else _CLEAR
    return verdict(token) or PREDICATIVE.get(token.lower_) or (valence >= floor) - (valence <= -floor)


@cache
def _vader() -> Mapping[str, float]:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return dict(SentimentIntensityAnalyzer().lexicon)
