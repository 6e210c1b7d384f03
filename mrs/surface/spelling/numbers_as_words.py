"""Counts from 2 to 99 written as words, and written as digits. The value never changes."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import find_phrases

from ...dictionary import is_listed
from ...wordlists import read_words, word_set
from ..case_clues import may_be_name, starts_sentence

if TYPE_CHECKING:
    from spacy.tokens import Span

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NAMES = [*_SMALL, *(f"{tens}-{unit}".removesuffix("-zero") for tens in _TENS for unit in _SMALL[:10])]
# "One" is left out: it is a pronoun and an article as often as a number.
_TO_WORDS = {str(value): name for value, name in enumerate(_NAMES) if value > 1}
_TO_DIGITS = {name: digits for digits, name in _TO_WORDS.items()}

# A space on each side rules out "3/10", "$5", "2.5", "7:30", "3-2" and "MP3". "90-minute" is a count all the same.
_CANDIDATE = regex.compile(
    rf"(?<!\S)(?:\d\d?|(?:{'|'.join(_TENS)})(?:-(?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})"
    r"(?= \w|-(?P<period>minute|hour|day|week|month|year)\b(?!-and))",
    regex.IGNORECASE,
)
_NOT_COUNTED = frozenset(read_words(__file__, "not_counted"))
_LABELS = word_set("no no. number numbers # top of part chapter section act page version age aged")


def _is_count(number: Span, of_period: bool) -> bool:
    """Tell whether a number counts a common noun, and is no label ("Apollo 13"), rating, price or number's part."""
    doc = number.doc
    around = [*doc[max(number.start - 3, 0) : number.start], *doc[number.end : number.end + 2]]
    if any(token.like_num or token.is_currency or any(map(str.isdigit, token.text)) for token in around):
        return False
    if number.start:
        before = doc[number.start - 1]
        if before.pos_ in ("NOUN", "PROPN", "SYM", "X") or before.lower_ in _LABELS:
            return False
    if of_period:
        return True
    noun = number[-1].head
    if number[-1].dep_ != "nummod" or not 0 <= noun.i - number.end <= 3:
        return False
    plural = noun.tag_ == "NNS" or noun.lower_ == "percent"
    ordinary = doc[number.end : noun.i + 1].text.islower() and len(noun) > 2 and is_listed(noun.text)
    return plural and ordinary and noun.lower_ not in _NOT_COUNTED


def _rewrite(example: Example, forms: Mapping[str, str], reason: str) -> list[Edit] | Skip:
    """Return an edit for each plain count that `forms` has another form for, or a `Skip` with `reason` if none."""
    edits = []
    for part, (text, doc) in enumerate(zip(example.texts, example.docs, strict=True)):
        for found in find_phrases(_CANDIDATE, text):
            written, number = forms.get(found[0].lower()), doc.char_span(*found.span())
            if written is None or number is None or not _is_count(number, found["period"] is not None):
                continue
            if found[0].isdigit() or not may_be_name(text, found.start(), found.start() + len(number[0])):
                capital = starts_sentence(text, found.start())
                edits.append(Edit(*found.span(), written.capitalize() if capital else written, part))
    return edits or Skip(reason)


def transform(example: Example, rng: Random) -> Outcome:
    """Return the variants "words" and "digits", which write every plain count from 2 to 99 in that way."""
    return {
        "words": _rewrite(example, _TO_WORDS, "no plain count in digits"),
        "digits": _rewrite(example, _TO_DIGITS, "no plain count in words"),
    }
