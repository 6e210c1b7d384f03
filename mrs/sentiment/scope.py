"""Which words of a text state the writer's own verdict, as against what is denied, conceded, supposed or quoted."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import regex

from ..tokens import word_at
from ..wordlists import word_set
from .vocabulary import read_kinds

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_CUES = read_kinds(__file__, "scope_cues")
NEGATORS = _CUES["negator"]
_DENIALS = NEGATORS | _CUES["denial"]
_SUPPOSITIONS = _CUES["supposition"]
_AIMS = _CUES["aim"]
_CONCESSIONS = _CUES["concession"]
_TURNS = word_set("but yet however")
_BREAKS = _TURNS | word_set("; : -- — –")
_QUOTES = word_set("\" “ ” `` ''")
_RATING = regex.compile(r"(?i:\b(?:\d|zero|one|two|three|four|five) stars?\b)|\d ?(?:/|out of) ?(?:5|10)\b|\b[A-F]\+")
_LONGEST_QUOTATION = 60  # tokens; a quote that stays open longer is a stray one, or inches

NEGATED = "the opinion word is negated"
CONCEDED = "the opinion word is in the opposing clause"
_UNASSERTED = "the opinion word is asked about, supposed or quoted"


def has_rating(text: str) -> bool:
    """Tell whether a text holds a rating such as "4 stars", "8/10" or "A+".

    A rating gives the verdict once more, and no change of words turns it.
    """
    return bool(_RATING.search(text))


def scopes(doc: Doc) -> Iterator[tuple[Token, str]]:
    """Yield each token with the reason why it is not the writer's own verdict, or with "" if it is.

    The reason is NEGATED, CONCEDED (after "although", or before "but"), or that the token is in a question, a
    supposition or a quotation.
    """
    quote_start = None
    for sentence in doc.sents:
        for token, reason in _sentence_scopes(sentence):
            if quote_start is not None and token.i - quote_start > _LONGEST_QUOTATION:
                quote_start = None
            if token.lower_ in _QUOTES:
                quote_start = token.i if quote_start is None else None
            if quote_start is not None and reason != NEGATED:
                reason = _UNASSERTED
            yield token, reason


def _sentence_scopes(sentence: Span) -> Iterator[tuple[Token, str]]:
    """Yield each token of a sentence with its reason, as `scopes` does, but without regard to quotations."""
    # Word order decides, because the parser misplaces the ends of clauses too often in reviews.
    last_turn = max((token.i for token in sentence if token.lower_ in _TURNS), default=-1)
    is_question = any("?" in token.text for token in sentence)
    reason = ""
    for token in sentence:
        word = token.lower_
        if word in _BREAKS or (word == "," and reason == CONCEDED and token.head.pos_ in ("VERB", "AUX")):
            reason = ""
        elif word in _DENIALS or (word, word_at(token, 1)) == ("far", "from"):
            reason = CONCEDED if reason == CONCEDED else NEGATED
        elif word in _SUPPOSITIONS or (word in _AIMS and word_at(token, 1) in ("to", "at", "for", "hard")):
            reason = reason or _UNASSERTED
        elif word in _CONCESSIONS:
            reason = reason or CONCEDED
        if reason:
            yield token, reason
        elif is_question:
            yield token, _UNASSERTED
        else:
            yield token, CONCEDED if token.i < last_turn else ""
