"""One letter is left out."""

from collections.abc import Iterator
from random import Random

from alteron.corpus import Example, Outcome
from alteron.relations.spans import match_case

from .typos import one_typo

_SHORTEST = 5  # three letters are too little to go on


def _slips(word: str) -> Iterator[str]:
    """Yield the word without each of its letters in turn, unless it is too short."""
    if len(word) < _SHORTEST:
        return
    for at in range(len(word)):
        yield match_case(word[:at] + word[at + 1 :], word)


def transform(example: Example, rng: Random) -> Outcome:
    """Leave one letter out of one ordinary word of five or more letters, so that it is wrong but still clear."""
    return one_typo(example, rng, _slips)
