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
UNASSERTED = "the opinion word is asked about, supposed or quoted"


def has_rating(text: str) -> bool:
    """A rating gives the verdict once more, and no change of words turns it."""
    return bool(_RATING.search(text))


def scopes(doc: Doc) -> Iterator[tuple[Token, str]]:
    """Each token, with the reason why it is not the writer's verdict, or "" if it is."""
    opened = None
    for sentence in doc.sents:
        for token, reason in _scan(sentence):
            if opened is not None and token.i - opened > _LONGEST_QUOTATION:
                opened = None
            if token.lower_ in _QUOTES:
                opened = token.i if opened is None else None
            yield token, UNASSERTED if opened is not None and reason != NEGATED else reason


def _scan(sentence: Span) -> Iterator[tuple[Token, str]]:
    # Word order decides, because the parser misplaces the ends of clauses too often in reviews.
    last_turn = max((token.i for token in sentence if token.lower_ in _TURNS), default=-1)
    question = any("?" in token.text for token in sentence)
    reason = ""
    for token in sentence:
        word = token.lower_
        if word in _BREAKS or (word == "," and reason == CONCEDED and token.head.pos_ in ("VERB", "AUX")):
            reason = ""
        elif word in _DENIALS or (word, word_at(token, 1)) == ("far", "from"):
            reason = CONCEDED if reason == CONCEDED else NEGATED
        elif word in _SUPPOSITIONS or (word in _AIMS and word_at(token, 1) in ("to", "at", "for", "hard")):
            reason = reason or UNASSERTED
        elif word in _CONCESSIONS:
            reason = reason or CONCEDED
        yield token, reason or (UNASSERTED if question else CONCEDED if token.i < last_turn else "")
