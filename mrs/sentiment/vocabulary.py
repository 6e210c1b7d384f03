"""The word lists that several sentiment modules share, and the readers for their two kinds of table.

Each file in words/ starts by saying what its entries mean. A list with sides maps a word to POSITIVE or NEGATIVE.
"""

from ..wordlists import read_rows
from .labels import NEGATIVE, POSITIVE

_SIDES = {"praise": POSITIVE, "complaint": NEGATIVE}


def read_sides(beside: str, name: str, kind: str | None = None) -> dict[str, int]:
    """Return the side of each entry of words/NAME.txt, in order, where a row is `entry | praise or complaint`.

    Given `kind`, return only the entries that have it as their third cell. `beside` is the caller's `__file__`.
    """
    return {row[0]: _SIDES[row[1]] for row in read_rows(beside, name) if kind is None or row[2] == kind}


def read_kinds(beside: str, name: str) -> dict[str, frozenset[str]]:
    """Return the words of each kind in words/NAME.txt, where a row is `word | kind`.

    `beside` is the caller's `__file__`.
    """
    kinds: dict[str, list[str]] = {}
    for word, kind in read_rows(beside, name):
        kinds.setdefault(kind, []).append(word)
    return {kind: frozenset(words) for kind, words in kinds.items()}


GRADABLE = read_sides(__file__, "gradable_adjectives")
EXTREME = read_sides(__file__, "extreme_adjectives")
ADJECTIVES = GRADABLE | EXTREME
PREDICATIVE = read_sides(__file__, "predicative_adjectives")

NOUNS = read_sides(__file__, "opinion_nouns")

ATTITUDE_VERBS = read_sides(__file__, "opinion_verbs", "attitude")
EFFECT_VERBS = read_sides(__file__, "opinion_verbs", "effect")
VERBS = ATTITUDE_VERBS | EFFECT_VERBS

DEGREE_WORDS = read_kinds(__file__, "degree_words")
SLANG_DEGREES = DEGREE_WORDS["slang"]
TWO_SIDED_DEGREES = DEGREE_WORDS["two-sided"]
HEDGES = ("a bit", "a little", "a tad", "kind of", "sort of")
