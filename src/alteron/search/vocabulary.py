"""The words that the search tries. They follow the data's language, or come from the data."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise, product
from string import ascii_lowercase

import regex

from alteron.config.schema import ENGLISH
from alteron.masking import MASK, mask
from alteron.relations.dictionaries import word_counts
from alteron.relations.protected import UNSPACED
from alteron.search.probes import data_file
from alteron.sources.source import Source

_LONGEST = 40  # characters of a word
# Python's \w ends a word at a vowel that is written as a mark, as in Hindi.
_SPACED_WORD = regex.compile(rf"[\w--[{UNSPACED}ー]]+", regex.VERSION1)
_UNSPACED_RUN = regex.compile(rf"[{UNSPACED}ー]+")


@cache
def dictionary(language: str) -> list[str]:
    """Return a language's words, the commonest first. The list is empty if it has no spelling dictionary."""
    return [word for word, _ in Counter(word_counts(language)).most_common()]


def identity_terms(language: str) -> list[str]:
    """Return words for groups of people. There is a list for English only."""
    return data_file("identity.txt").split() if language == ENGLISH else []


def count_words(sources: Iterable[Source], language: str) -> Counter[str]:
    """Count the sources that hold each word. A run such as "&#39;" counts as a word too."""
    texts = (mask(" ".join(source.texts)) for source in sources)
    found = (dict.fromkeys([*_words(text, language), *re.findall(r"(?<!\S)[^\w\s]\S*", text)]) for text in texts)
    return Counter(word for word in chain.from_iterable(found) if len(word) <= _LONGEST and MASK not in word)


def _words(text: str, language: str) -> Iterator[str]:
    """Yield a text's words. In a script without spaces, each two neighbouring characters stand for one."""
    if language == ENGLISH:
        yield from re.findall(r"\w+", text)
        return
    yield from _SPACED_WORD.findall(text)
    for run in _UNSPACED_RUN.findall(text):
        characters = regex.findall(r"\X", run)
        yield from map("".join, pairwise(characters)) if len(characters) > 1 else characters


def short_strings(length: int, data_words: Iterable[str], language: str) -> Iterator[str]:
    """Yield every string of so many letters: from a to z for English, and otherwise of the data's 26 commonest."""
    letters = ascii_lowercase if language == ENGLISH else _letters(data_words)[: len(ascii_lowercase)]
    return map("".join, product(letters, repeat=length))


def own_script_first(words: Sequence[str], data_words: Iterable[str], language: str) -> Sequence[str]:
    """Return a model's words with those in the data's script first. For English, their order stays.

    A multilingual vocabulary has far more words than a budget reaches, and most are in other scripts.
    """
    if language == ENGLISH:
        return words
    scripts = Counter(_script(word) for word in data_words if word.isalpha())
    return sorted(words, key=lambda word: -scripts[_script(word)])


def _script(word: str) -> str:
    """Return a name for the script of a word's first letter, such as LATIN, ARABIC or CJK."""
    return unicodedata.name(word[0], "").partition(" ")[0]


def _letters(words: Iterable[str]) -> str:
    """Return the letters of some words in lower case, the commonest first."""
    counts = Counter(filter(str.isalpha, "".join(words).lower()))
    return "".join(letter for letter, _ in counts.most_common())
