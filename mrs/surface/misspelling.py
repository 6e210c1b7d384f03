"""Words spelt as people commonly misspell them."""

from random import Random

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.corpus.spans import match_case, words

from .capitals import may_be_name
from .misspelling_lexicon import MISSPELLINGS

_MOST = 3


def transform(example: Example, rng: Random) -> Outcome:
    edits = [
        Edit(*word.span(), match_case(MISSPELLINGS[word[0].lower()], word[0]), part)
        for part, text in enumerate(example.texts)
        for word in words(text)
        if word[0].lower() in MISSPELLINGS and not may_be_name(text, *word.span())
    ]
    return rng.sample(edits, min(_MOST, len(edits))) or Skip("no commonly misspelt word outside a name")
