"""Write nouns and adjectives in capitals. The opinion must not read as weaker."""

from __future__ import annotations

import unicodedata
from random import Random
from typing import TYPE_CHECKING

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.corpus.spans import words

from .labels import NEUTRAL_LABEL, is_neutral, side_of
from .opinion import compound, leaning, verdict

if TYPE_CHECKING:
    from spacy.tokens import Token


def transform(example: Example, rng: Random) -> Outcome:
    if is_neutral(example.label):
        return NEUTRAL_LABEL
    stressed = [token for token in example.doc if token.pos_ in ("NOUN", "ADJ") or token.dep_ == "amod"]
    # Half a compound in capitals ("well-MADE") looks like a slip.
    starts = {example.doc[index].idx for token in stressed for index in range(*compound(token))}
    edits = [
        Edit(*word.span(), word[0].upper())
        for word in words(example.text)
        if word.start() in starts and _has_capitals(word[0])
    ]
    if not edits:
        return Skip("no noun or adjective to write in capitals")
    side = side_of(example.label)
    edited = {edit.start for edit in edits}
    if isinstance(side, int) and _only_opposes([token for token in example.doc if token.idx in edited], side):
        return Skip("capitals would stress only the opposing side")
    return edits


def _has_capitals(word: str) -> bool:
    """Whether capitals change the word and keep its spelling, which they do not for "ß"."""
    return word.upper() != word and word.upper().lower() == word.lower()


def _only_opposes(stressed: list[Token], side: int) -> bool:
    # A noun such as "war" leans one way but names the subject, so only sure verdicts and adjectives count against.
    opposes = any((leaning(token) if token.pos_ == "ADJ" else verdict(token)) == -side for token in stressed)
    return opposes and all(leaning(token) != side for token in stressed)


def validate(example: Example, followup: Followup) -> Skip | None:
    if followup.text.upper() != example.text.upper() or not all(edit.replacement.isupper() for edit in followup.edits):
        return Skip("more changed than letters to capitals")
    for edit in followup.edits:
        neighbours = example.text[max(edit.start - 1, 0) : edit.start] + example.text[edit.end : edit.end + 1]
        if any(unicodedata.category(character)[0] in "LM" for character in neighbours.replace("\ufe0f", "")):
            return Skip("only part of a word is in capitals")
    return None
