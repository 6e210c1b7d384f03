"""One typo in one word, which makes no other word and leaves no doubt about the word that was meant."""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from string import ascii_lowercase

import regex

from alteron.corpus import Edit, Example, Outcome, Skip

from ...dictionary import frequency, is_listed, listed_among, reads_as_word
from ..case_clues import may_be_name
from ..sites import all_words
from .us_uk_words import TO_US

_LENGTHS = range(4, 31)  # a reader cannot recover a shorter word from its typo
_LEAD = 4  # how many times more common than any other reading the intended word has to be


def _one_edit_away(word: str) -> Iterator[str]:
    """Yield every string that one deletion, swap, insertion or replacement makes of a word."""
    for at in range(len(word) + 1):
        left, right = word[:at], word[at:]
        yield left + right[1:]
        yield left + right[1:2] + right[:1] + right[2:]
        for letter in ascii_lowercase + "'":
            yield left + letter + right
            yield left + letter + right[1:]


def _is_recoverable(word: str, typo: str) -> bool:
    """Tell whether a typo is no word, and points back to the one meant. "hoter" could be "hotel" or "hotter"."""
    if reads_as_word(typo) or typo in TO_US:  # the dictionary is American, and lacks "centre"
        return False
    if typo.endswith(("er", "ers")) and is_listed(typo.removesuffix("s").removesuffix("er")):
        return False  # any verb makes a noun in -er, listed or not
    limit = frequency(word) / _LEAD
    return all(frequency(other) <= limit or other == word for other in listed_among(_one_edit_away(typo)))


def _is_ordinary(word: regex.Match[str]) -> bool:
    """Tell whether a word is a dictionary word of plain letters, long enough for a typo, and no name.

    A reader cannot correct a name, an acronym or jargon, since any spelling of one could be right.
    """
    plain = len(word[0]) in _LENGTHS and word[0].isascii() and word[0].isalpha()
    return plain and is_listed(word[0]) and not may_be_name(word.string, *word.span())


def one_typo(example: Example, rng: Random, slips: Callable[[str], Iterable[str]]) -> Outcome:
    """Return one edit that replaces a random ordinary word by one of the typos that `slips` gives for it.

    The typo is no other word, and leaves no doubt about the word that was meant. Skips if there is no such typo.
    """
    sites = [(part, word) for part, word in all_words(example) if _is_ordinary(word)]
    if not sites:
        return Skip("no ordinary word of four or more plain letters")
    rng.shuffle(sites)
    # The first word of a sentence may be a name that is also a word, such as "Apple", so it is the last resort.
    lower = [(part, found) for part, found in sites if not found[0][0].isupper()]
    capitalised = [(part, found) for part, found in sites if found[0][0].isupper()]
    tried = set()
    for part, found in lower + capitalised:
        word = found[0]
        if word in tried:
            continue
        tried.add(word)
        typos = list(slips(word))
        rng.shuffle(typos)
        for typo in typos:
            if _is_recoverable(word.lower(), typo.lower()):
                return [Edit(*found.span(), typo, part)]
    return Skip("no slip leaves a word that is wrong and still clear")
