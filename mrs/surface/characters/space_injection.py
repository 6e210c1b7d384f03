"""Stray spaces inside words, as text extracted from a PDF or a scan has them."""

from functools import lru_cache
from itertools import accumulate
from random import Random

import regex

from alteron.config.schema import ENGLISH
from alteron.corpus import Edit, Example, Followup, Outcome, Skip

from ...dictionary import frequency, has_dictionary, is_listed
from ...wordlists import read_by_language, word_set
from ..sites import all_words, some

_LENGTHS = range(4, 31)
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")  # Indic scripts write most vowels as marks
_NEGATORS = {language: word_set(words) for language, [words] in read_by_language(__file__, "negators").items()}
_COMMON = 10_000


def _changes_meaning(left: str, right: str, language: str) -> bool:
    """Tell whether the two pieces of a word say something else, as "not able" and "a typical" do."""
    if not _NEGATORS.get(language, _NEGATORS[ENGLISH]).isdisjoint((left.lower(), right.lower())):
        return True
    if not has_dictionary(language):
        language = ENGLISH  # of which most languages have borrowed some words
    whole_words = all(is_listed(piece, language) and (len(piece) > 1 or piece in "aAiI") for piece in (left, right))
    # A reader may pass over a stray letter, and take "n ever" for "ever" or "man y" for "man".
    short, long = sorted((left, right), key=len)
    stray_letter = len(short) == 1 and frequency(long, language) >= _COMMON
    return whole_words or stray_letter


@lru_cache(maxsize=16_384)
def _cuts(word: str, language: str) -> tuple[int, ...]:
    """Return the offsets at which a space can split a word and leave its meaning."""
    if len(word) not in _LENGTHS or not _LETTERS.fullmatch(word):
        return ()
    boundaries = list(accumulate(map(len, regex.findall(r"\X", word))))[:-1]
    return tuple(at for at in boundaries if not _changes_meaning(word[:at], word[at:], language))


def transform(example: Example, rng: Random) -> Outcome:
    """Put a space inside about three in ten of the words that can be split without making other words."""
    language = example.language
    eligible = [(part, word.start(), cuts) for part, word in all_words(example) if (cuts := _cuts(word[0], language))]
    places = [(part, start + rng.choice(cuts)) for part, start, cuts in some(eligible, rng)]
    return [Edit(at, at, " ", part) for part, at in places] or Skip("no word of four or more letters can be split")


def validate(example: Example, followup: Followup) -> Skip | None:
    """Reject a follow-up if more than spaces changed, or if a new space is not between two letters."""
    if any(
        old.replace(" ", "") != new.replace(" ", "") for old, new in zip(example.texts, followup.texts, strict=True)
    ):
        return Skip("more than spaces changed")
    for edit in followup.edits:
        around = example.texts[edit.part][max(edit.start - 1, 0) : edit.start + 1]
        if len(around) < 2 or not _LETTERS.fullmatch(around):
            return Skip("a space is not inside a word")
    return None
