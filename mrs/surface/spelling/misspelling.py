"""Words spelt as people commonly misspell them."""

from random import Random

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import match_case

from ...wordlists import read_rows
from ..case_clues import may_be_name
from ..sites import all_words, at_most

MISSPELLINGS = dict(read_rows(__file__, "misspellings"))
_MOST = 3


def transform(example: Example, rng: Random) -> Outcome:
    """Replace up to three words, outside names, by their listed common misspellings."""
    edits = [
        Edit(*word.span(), match_case(MISSPELLINGS[word[0].lower()], word[0]), part)
        for part, word in all_words(example)
        if word[0].lower() in MISSPELLINGS and not may_be_name(word.string, *word.span())
    ]
    return at_most(_MOST, edits, rng) or Skip("no commonly misspelt word outside a name")
