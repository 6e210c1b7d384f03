"""Words spelt as people commonly misspell them."""

from random import Random

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import match_case

from .capitals import may_be_name
from .misspelling_lexicon import MISSPELLINGS
from .sites import all_words, at_most

_MOST = 3


def transform(example: Example, rng: Random) -> Outcome:
    edits = [
        Edit(*word.span(), match_case(MISSPELLINGS[word[0].lower()], word[0]), part)
        for part, word in all_words(example)
        if word[0].lower() in MISSPELLINGS and not may_be_name(word.string, *word.span())
    ]
    return at_most(_MOST, edits, rng) or Skip("no commonly misspelt word outside a name")
