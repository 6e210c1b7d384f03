"""A scanner takes a letter, or two that touch, for something of the same shape."""

from collections.abc import Iterator
from random import Random

from alteron.corpus import Example, Outcome

from ...wordlists import read_rows
from .typos import one_typo

_MISREADINGS = read_rows(__file__, "ocr_misreadings")


def _slips(word: str) -> Iterator[str]:
    """Yield the word with each listed misreading in turn, at each place where it fits."""
    for at in range(len(word)):
        for printed, read in _MISREADINGS:
            if word.startswith(printed, at):
                yield word[:at] + read + word[at + len(printed) :]


def transform(example: Example, rng: Random) -> Outcome:
    """Make one scanner's misreading, such as "m" for "rn", in one ordinary word, leaving it wrong but clear."""
    return one_typo(example, rng, _slips)
