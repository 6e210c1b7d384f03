"""Reading a parsed token: its word, its neighbours, and its side, which is POSITIVE, NEGATIVE or 0 for neither."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from ..tokens import word_at
from ..wordlists import read_words, word_set
from .labels import NEGATIVE, POSITIVE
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
    """Return a token's lemma in lower case, also for the curly contractions that spaCy leaves as they are."""
    return _CURLY.get(token.lower_) or token.lemma_.lower()


def is_word(token: Token) -> bool:
    """Tell whether a token holds a letter or a digit."""
    return any(map(str.isalnum, token.text))


def is_name(token: Token) -> bool:
    """Tell whether a token is capitalised inside a sentence, after a word or a comma.

    Such a capital marks a name or a title, whatever the tagger thinks.
    """
    return token.is_title and not token.is_sent_start and _continues(word_at(token, -1))


def _continues(word: str) -> bool:
    """Tell whether a sentence goes on after this token, as it does after a word or a comma."""
    return word == "," or any(map(str.isalnum, word))


def compound_range(token: Token) -> tuple[int, int]:
    """Return the start and end indexes of the hyphenated word that holds a token, or of the token alone.

    spaCy splits such a word up. The end is exclusive.
    """
    doc, first, last = token.doc, token.i, token.i

    def joins(index: int) -> bool:
        """Tell whether the token at this index is a hyphen with no space on either side."""
        return 0 < index < len(doc) - 1 and doc[index].text_with_ws == "-" and not doc[index - 1].whitespace_

    # No listed word is longer, and an endless chain of hyphens would cost quadratic time.
    while joins(first - 1) and token.i - first < 8:
        first -= 2
    while joins(last + 1) and last - token.i < 8:
        last += 2
    return first, last + 1


def compound_head(token: Token) -> Token:
    """Return the last token of a hyphenated word, which carries its role in the sentence, or the token itself."""
    return token.doc[compound_range(token)[1] - 1]


def is_unhyphenated(token: Token) -> bool:
    """Tell whether a token is no part of a hyphenated word."""
    return compound_range(token) == (token.i, token.i + 1)


def whole_word(token: Token) -> str:
    """Return a token's word in lower case and NFC form, with the rest of its hyphenated compound if it has one."""
    first, end = compound_range(token)
    return unicodedata.normalize("NFC", token.lower_ if end - first == 1 else token.doc[first:end].text.lower())


def phrase_length(first: Token, word: str, phrases: Mapping[str, int], side: int) -> int:
    """Return how many words the longest of `phrases` on `side` has that starts at `first`, or 0 if none does.

    `first` is read as `word`, which may be its lemma. `phrases` gives sides by phrase, with "_" between the words.
    """
    words = [word, *(word_at(first, offset) for offset in range(1, _LONGEST_PHRASE))]
    for length in range(len(words), 0, -1):
        if phrases.get("_".join(words[:length])) == side:
            return length
    return 0


def is_set_phrase(token: Token) -> bool:
    """Tell whether a token belongs to a name, or starts a phrase such as "good luck", and so judges nothing."""
    if token.lower_ == "good" and word_at(token, 1) and token.nbor().like_num:  # "a good ten minutes"
        return True
    pair = f"{whole_word(token)}_{word_at(token, 1)}"
    return is_name(token) or pair in _FIXED_PHRASES or f"{pair}_{word_at(token, 2)}" in _FIXED_PHRASES


def is_trouble(token: Token) -> bool:
    """Tell whether a token names a thing that went wrong, as "leak" does, or "late" in "a late delivery".

    A noun that modifies another names only a kind: "a crash course".
    """
    if token.lower_ in ("late", "missing", "lost"):
        return token.dep_ == "amod" and token.head.lower_ in _AWAITED
    return token.lower_ in _TROUBLES and token.pos_ == "NOUN" and token.dep_ != "compound"


def adverb_side(word: str) -> int:
    """Return the side of the adjective from which a lower-case "-ly" adverb comes, or 0. "Well" is POSITIVE."""
    if word == "well":
        return POSITIVE
    if not word.endswith("ly"):
        return 0
    for stem in (word[:-2], word[:-1] + "e", word[:-3] + "y", word[:-4]):  # deft-ly, terrib-ly, lazi-ly, idiotic-ally
        if side := ADJECTIVES.get(stem) or PREDICATIVE.get(stem):
            return side
    return 0


def sure_side(token: Token) -> int:
    """Return the side of a token that surely judges, being a listed opinion verb, noun, adjective or adverb, or 0.

    Names and fixed phrases give 0. This is precise enough to choose what to edit.
    """
    word = whole_word(token)
    if is_set_phrase(token):
        return 0
    if token.pos_ == "VERB" and token.dep_ not in ("amod", "acomp") and token.lemma_ in VERBS:
        return VERBS[token.lemma_]
    if token.pos_ == "NOUN" and (side := NOUNS.get(word) or NOUNS.get(token.lemma_)):
        return side
    if word in ADJECTIVES:
        return ADJECTIVES[word]
    return adverb_side(word) if token.pos_ == "ADV" else 0


def likely_side(token: Token) -> int:
    """Return the side of a token that may judge, or 0: by `sure_side`, the predicative adjectives, or else VADER.

    Names and function words give 0. This is broad enough to find what an edit would leave behind.
    """
    if is_name(token) or token.pos_ not in ("ADJ", "ADV", "NOUN", "VERB", "PROPN", "INTJ"):
        return 0
    if side := sure_side(token) or PREDICATIVE.get(token.lower_):
        return side
    valence = _vader().get(token.lower_) or _vader().get(token.lemma_, 0.0)
    if abs(valence) < (_FAINT if token.pos_ == "ADJ" else _CLEAR):
        return 0
    return POSITIVE if valence > 0 else NEGATIVE


@cache
def _vader() -> Mapping[str, float]:
    """Return VADER's rating of each word that it knows."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return dict(SentimentIntensityAnalyzer().lexicon)
