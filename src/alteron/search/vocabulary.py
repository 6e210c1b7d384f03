"""The words that the search tries. They follow the data's language, or come from the data."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, product
from string import ascii_lowercase

from alteron.compare.traits import split_words
from alteron.config.schema import ENGLISH
from alteron.masking import MASK, mask
from alteron.relations.dictionaries import word_counts
from alteron.search.probes import data_file
from alteron.sources.source import Source

_ENGLISH_WORD = re.compile(r"\w+")
_LONGEST = 40  # characters of a word
# Python's \w ends a word at a vowel that is written as a mark, as in Hindi.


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
    split = _ENGLISH_WORD.findall if language == ENGLISH else split_words
    found = (dict.fromkeys([*split(text), *re.findall(r"(?<!\S)[^\w\s]\S*", text)]) for text in texts)
    return Counter(word for word in chain.from_iterable(found) if len(word) <= _LONGEST and MASK not in word)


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
