"""One letter is left out."""

from collections.abc import Iterator
from random import Random

import regex

from alteron.corpus import Example, Outcome
from alteron.relations.spans import match_case

from .typos import one_typo

_SHORTEST = 5  # three letters are too little to go on
# These scripts leave out most vowels, so a word less a letter is often another, which no dictionary here lists.
_ABJAD = regex.compile(r"[\p{Arabic}\p{Hebrew}]")


def _slips(word: str) -> Iterator[str]:
    """Yield the word without each of its letters in turn, unless it is too short, or in Arabic or Hebrew letters."""
    if len(word) < _SHORTEST or _ABJAD.match(word):
        return
    for at in range(len(word)):
        yield match_case(word[:at] + word[at + 1 :], word)


def transform(example: Example, rng: Random) -> Outcome:
    """Leave one letter out of one ordinary word of five or more letters, so that it is wrong but still clear."""
    return one_typo(example, rng, _slips)
