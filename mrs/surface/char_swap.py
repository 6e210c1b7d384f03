"""Two neighbouring letters change places."""

from collections.abc import Iterator
from random import Random

from alteron.corpus import Example, Outcome
from alteron.relations.spans import match_case

from .typos import one_typo


def _slips(word: str) -> Iterator[str]:
    for at in range(len(word) - 1):
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        yield match_case(swapped.lower(), word)


def transform(example: Example, rng: Random) -> Outcome:
    return one_typo(example, rng, _slips)
