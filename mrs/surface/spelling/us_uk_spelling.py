"""American spellings made British, and British ones made American."""

from collections.abc import Mapping
from random import Random

import regex

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import match_case, phrase_pattern

from ...wordlists import read_words, word_set
from ..case_clues import may_be_name
from ..sites import all_matches
from .us_uk_words import TO_UK, TO_US

_WORD = regex.compile(r"\w+")  # stops short of a possessive ending
# With a capital these may be a person or a party, even at the start of a sentence.
_NAMES = word_set("gray grey labor labour honor honour savior saviour specter spectre tyre sabre sabres")
_NAME_PHRASES = phrase_pattern(read_words(__file__, "us_uk_names"))


def _respell(example: Example, spellings: Mapping[str, str], country: str) -> list[Edit] | Skip:
    """Return an edit for each word in `spellings` that is no part of a name, or the reason why there is none."""
    found = [(part, word) for part, word in all_matches(example, _WORD) if word[0].lower() in spellings]
    if not found:
        return Skip(f"no word that the {country} spells differently")
    # A word of a name stays everywhere, since "the center" may be short for "the Lincoln Center".
    named = {
        word[0].lower()
        for _, word in found
        if may_be_name(word.string, *word.span()) or (word[0][0].isupper() and word[0].lower() in _NAMES)
    }
    named.update(word for _, name in all_matches(example, _NAME_PHRASES) for word in name[0].lower().split())
    edits = [
        Edit(*word.span(), match_case(spellings[word[0].lower()], word[0]), part)
        for part, word in found
        if word[0].lower() not in named
    ]
    return edits or Skip("the word may be part of a name")


def transform(example: Example, rng: Random) -> Outcome:
    """Return the variants "uk" and "us", which give every listed word outside a name that country's spelling."""
    return {"uk": _respell(example, TO_UK, "UK"), "us": _respell(example, TO_US, "US")}
