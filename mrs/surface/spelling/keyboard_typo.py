"""One finger lands on a neighbouring key."""

from collections.abc import Iterator
from functools import cache, partial
from random import Random

from alteron.config.schema import ENGLISH
from alteron.corpus import Example, Outcome
from alteron.relations.spans import match_case

from ...wordlists import read_by_language
from .typos import one_typo

_LAYOUTS = read_by_language(__file__, "keyboards")
# Each row sits a little to the right of the one above, so a key touches two keys above it and two below.
_STEPS = {(0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0)}


@cache
def _neighbours(language: str) -> dict[str, list[str]]:
    """Return the letters that touch each letter on a language's keyboard. One that has none listed gets QWERTY."""
    rows = _LAYOUTS.get(language, _LAYOUTS[ENGLISH])
    keys = {key: (row, column) for row, keys in enumerate(rows) for column, key in enumerate(keys) if key.isalpha()}
    return {
        key: [other for other, (r, c) in keys.items() if (r - row, c - column) in _STEPS]
        for key, (row, column) in keys.items()
    }


def _slips(word: str, language: str) -> Iterator[str]:
    """Yield the word with each letter in turn replaced by each key that touches it."""
    for at, letter in enumerate(word):
        for key in _neighbours(language).get(letter.lower(), ()):
            yield word[:at] + match_case(key, letter) + word[at + 1 :]


def transform(example: Example, rng: Random) -> Outcome:
    """Replace one letter of one ordinary word by a neighbouring key, so that it is wrong but still clear."""
    return one_typo(example, rng, partial(_slips, language=example.language))
