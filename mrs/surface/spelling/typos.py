"""One typo in one word, which makes no other word and leaves no doubt about the word that was meant."""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from string import ascii_lowercase

import regex

from alteron.config.schema import ENGLISH
from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.dictionaries import alphabet

from ...dictionary import frequency, has_dictionary, is_listed, listed_among, reads_as_word
from ..case_clues import may_be_name
from ..sites import all_words
from .us_uk_words import TO_US

_LENGTHS = range(4, 31)  # a reader cannot recover a shorter word from its typo
_LEAD = 4  # how many times more common than any other reading the intended word has to be
_SHORTEST_UNCHECKED = 7  # letters, without a dictionary: a slip in so long a word seldom makes another
# Where one key writes one letter. Chinese and Korean are typed through an input method, and Indic vowels are marks.
_ALPHABETIC = regex.compile(
    r"[\p{L}&&[\p{Latin}\p{Cyrillic}\p{Greek}\p{Armenian}\p{Georgian}\p{Arabic}\p{Hebrew}]]+", regex.VERSION1
)


def _one_edit_away(word: str, letters: str) -> Iterator[str]:
    """Yield every string that one deletion, swap, insertion or replacement makes of a word."""
    for at in range(len(word) + 1):
        left, right = word[:at], word[at:]
        yield left + right[1:]
        yield left + right[1:2] + right[:1] + right[2:]
        for letter in letters:
            yield left + letter + right
            yield left + letter + right[1:]


def _reads_as_english(typo: str) -> bool:
    """Tell whether a reader would take a string for an English word, listed or not."""
    if reads_as_word(typo) or typo in TO_US:  # the dictionary is American, and lacks "centre"
        return True
    # Any verb makes a noun in -er.
    return typo.endswith(("er", "ers")) and is_listed(typo.removesuffix("s").removesuffix("er"))


def _is_recoverable(word: str, typo: str, language: str) -> bool:
    """Tell whether a typo is no word, and points back to the one meant. "hoter" could be "hotel" or "hotter".

    Without a dictionary, it only has to leave the first letter, by which a reader goes.
    """
    if not has_dictionary(language):
        return typo != word and typo[0] == word[0]
    if _reads_as_english(typo) if language == ENGLISH else is_listed(typo, language):
        return False
    letters = ascii_lowercase + "'" if language == ENGLISH else alphabet(language)
    limit = frequency(word, language) / _LEAD
    readings = listed_among(_one_edit_away(typo, letters), language)
    return all(frequency(other, language) <= limit or other == word for other in readings)


def _is_ordinary(found: regex.Match[str], language: str) -> bool:
    """Tell whether a word is a dictionary word of plain letters, long enough for a typo, and no name.

    A reader cannot correct a name, an acronym or jargon, since any spelling of one could be right.
    """
    word = found[0]
    if len(word) not in _LENGTHS or not _ALPHABETIC.fullmatch(word.lower()):
        return False
    if language == ENGLISH and not word.isascii():
        return False
    is_known = is_listed(word, language) if has_dictionary(language) else len(word) >= _SHORTEST_UNCHECKED
    return is_known and (word == word.lower() or not may_be_name(found.string, *found.span()))


def one_typo(example: Example, rng: Random, slips: Callable[[str], Iterable[str]]) -> Outcome:
    """Return one edit that replaces a random ordinary word by one of the typos that `slips` gives for it.

    The typo is no other word, and leaves no doubt about the word that was meant. Skips if there is no such typo.
    """
    sites = [(part, word) for part, word in all_words(example) if _is_ordinary(word, example.language)]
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
            if _is_recoverable(word.lower(), typo.lower(), example.language):
                return [Edit(*found.span(), typo, part)]
    return Skip("no slip leaves a word that is wrong and still clear")
