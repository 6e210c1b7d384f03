"""The spelling dictionaries, from which relations, the language check and the search take a language's words."""

from collections.abc import Mapping
from functools import cache


@cache
def word_counts(language: str) -> Mapping[str, int]:
    """Return how often each word of a language is used, by its lower-case form. Empty if it has no dictionary."""
    # pyspellchecker's lists have inflections ("loved", "films", "has"). NLTK's lacks them, and needs a download.
    from spellchecker import SpellChecker

    if language not in SpellChecker.languages():
        return {}
    return dict(SpellChecker(language=language).word_frequency.dictionary)


@cache
def alphabet(language: str) -> str:
    """Return the characters of which a dictionary's words are made, in order."""
    return "".join(sorted(set("".join(word_counts(language)))))
