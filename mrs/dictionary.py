"""Whether a string is an English word, and how common a one."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache


@cache
def _counts() -> Mapping[str, int]:
    """Return how often each word of the spelling dictionary is used."""
    # pyspellchecker's list has inflections ("loved", "films", "has"). NLTK's lacks them, and needs a download.
    from spellchecker import SpellChecker

    return dict(SpellChecker(language="en").word_frequency.dictionary)


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    stem: Callable[[str], str] = PorterStemmer().stem
    return stem


def is_listed(word: str) -> bool:
    """Tell whether a word, in any case, is in the American English spelling dictionary, which has names too."""
    return word.lower() in _counts()


def listed_among(words: Iterable[str]) -> set[str]:
    """Return those of many lower-case strings that are in the spelling dictionary."""
    return _counts().keys() & words


def frequency(word: str) -> int:
    """Return a word's uses in about 1.6 billion words of subtitles: at least 50 if it is listed, and otherwise 0."""
    return _counts().get(word.lower(), 0)


def reads_as_word(word: str) -> bool:
    """Tell whether a string or its stem is in the spelling dictionary, so a reader would take it for a word."""
    return is_listed(word) or is_listed(_stemmer()(word))
