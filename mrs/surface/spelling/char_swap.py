"""Two neighbouring letters change places."""

from collections.abc import Iterator
from random import Random

from alteron.corpus import Example, Outcome
from alteron.relations.spans import match_case

from .typos import one_typo


def _slips(word: str) -> Iterator[str]:
    """Yield the word with each pair of neighbouring letters swapped in turn."""
    for at in range(len(word) - 1):
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        yield match_case(swapped.lower(), word)


def transform(example: Example, rng: Random) -> Outcome:
    """Swap two neighbouring letters of one ordinary word, so that it is wrong but still clear."""
    return one_typo(example, rng, _slips)
