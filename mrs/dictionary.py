"""Whether a string is a word, and how common a one. The language is English unless another is given."""

from collections.abc import Callable, Iterable
from functools import cache

from alteron.config.schema import ENGLISH
from alteron.lean import import_lean
from alteron.relations.dictionaries import word_counts


@cache
def _stemmer() -> Callable[[str], str]:
    stem: Callable[[str], str] = import_lean("nltk").PorterStemmer().stem
    return stem


def has_dictionary(language: str) -> bool:
    """Tell whether there is a spelling dictionary for a language. In any other, no word is listed."""
    return bool(word_counts(language))


def is_listed(word: str, language: str = ENGLISH) -> bool:
    """Tell whether a word, in any case, is in the spelling dictionary. The English one is American, and has names."""
    return word.lower() in word_counts(language)


def listed_among(words: Iterable[str], language: str = ENGLISH) -> set[str]:
    """Return those of many lower-case strings that are in the spelling dictionary."""
    return word_counts(language).keys() & words


def frequency(word: str, language: str = ENGLISH) -> int:
    """Return a word's uses in subtitles, 1.6 billion words of them for English: at least 50 if listed, otherwise 0."""
    return word_counts(language).get(word.lower(), 0)


def reads_as_word(word: str) -> bool:
    """Tell whether a string or its stem is in the English dictionary, so a reader would take it for a word."""
    return is_listed(word) or is_listed(_stemmer()(word))
