"""Words shortened as people do in text messages: "u" for "you", "ppl" for "people"."""

from random import Random

import regex

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import match_case

from ...wordlists import read_rows
from ..case_clues import may_be_name
from ..sites import all_words

SHORT_FORMS = dict(read_rows(__file__, "text_speak"))
_JOINED_AFTER = regex.compile(r"[-/]\w| (?:n['’]t|['’]\w)")


def _stands_alone(word: regex.Match[str]) -> bool:
    """Tell whether a word is no part of a compound such as "see-through", or of a tokenised "are n't"."""
    text = word.string
    return not text.endswith(("-", "/"), 0, word.start()) and not _JOINED_AFTER.match(text, word.end())


def transform(example: Example, rng: Random) -> Outcome:
    """Replace every listed word, outside names and compounds, by its short form."""
    edits = [
        Edit(*word.span(), match_case(SHORT_FORMS[word[0].lower()], word[0]), part)
        for part, word in all_words(example)
        if word[0].lower() in SHORT_FORMS and _stands_alone(word) and not may_be_name(word.string, *word.span())
    ]
    return edits or Skip("no word with a short form outside a name or compound")
