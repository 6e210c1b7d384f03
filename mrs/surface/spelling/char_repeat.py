"""One key is struck twice."""

from collections.abc import Iterator
from random import Random

from alteron.corpus import Example, Outcome

from .typos import one_typo


def _slips(word: str) -> Iterator[str]:
    """Yield the word with each of its letters doubled in turn."""
    for at in range(len(word)):
        yield word[: at + 1] + word[at:]


def transform(example: Example, rng: Random) -> Outcome:
    """Double one letter of one ordinary word, so that it is wrong but still clear."""
    return one_typo(example, rng, _slips)
