"""Whether a string is an English word, and how common a one."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache


@cache
def _counts() -> Mapping[str, int]:
    # pyspellchecker's list has inflections ("loved", "films", "has"). NLTK's lacks them, and needs a download.
    from spellchecker import SpellChecker

    return dict(SpellChecker(language="en").word_frequency.dictionary)


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    stem: Callable[[str], str] = PorterStemmer().stem
    return stem


def is_listed(word: str) -> bool:
    return word.lower() in _counts()


def listed_among(words: Iterable[str]) -> set[str]:
    """Of many strings in lower case, those that are listed."""
    return _counts().keys() & words


def frequency(word: str) -> int:
    """Uses in about 1.6 billion words of subtitles: at least 50 for a listed word, and 0 for any other."""
    return _counts().get(word.lower(), 0)


def reads_as_word(word: str) -> bool:
    """Whether it is listed, or is a listed word with a regular ending, which a reader would take for one."""
    return is_listed(word) or is_listed(_stemmer()(word))
