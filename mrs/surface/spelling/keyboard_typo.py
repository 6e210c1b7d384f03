"""One finger lands on a neighbouring key."""

from collections.abc import Iterator
from random import Random

from alteron.corpus import Example, Outcome
from alteron.relations.spans import match_case

from .typos import one_typo

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, column) for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
# Each row sits a little to the right of the one above, so a key touches two keys above it and two below.
_STEPS = {(0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0)}
_NEIGHBOURS = {
    key: [other for other, (r, c) in _KEYS.items() if (r - row, c - column) in _STEPS]
    for key, (row, column) in _KEYS.items()
}


def _slips(word: str) -> Iterator[str]:
    """Yield the word with each letter in turn replaced by each key that touches it."""
    for at, letter in enumerate(word):
        for key in _NEIGHBOURS[letter.lower()]:
            yield word[:at] + match_case(key, letter) + word[at + 1 :]


def transform(example: Example, rng: Random) -> Outcome:
    """Replace one letter of one ordinary word by a neighbouring QWERTY key, so that it is wrong but still clear."""
    return one_typo(example, rng, _slips)
