"""Whether a string is an English word."""

from collections.abc import Callable
from functools import cache


@cache
def _word_list() -> frozenset[str]:
    # pyspellchecker's list has inflections ("loved", "films", "has"). NLTK's lacks them, and needs a download.
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language="en"))


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    stem: Callable[[str], str] = PorterStemmer().stem
    return stem


def is_listed(word: str) -> bool:
    return word.lower() in _word_list()


def reads_as_word(word: str) -> bool:
    """Whether it is listed, or is a listed word with a regular ending, which a reader would take for one."""
    return is_listed(word) or is_listed(_stemmer()(word))
