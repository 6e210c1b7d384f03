"""Accents stripped, as an English keyboard leaves them out, and accents added."""

from random import Random
from unicodedata import normalize

import regex

from alteron.config.schema import ENGLISH
from alteron.corpus import Edit, Example, Outcome, Skip

from ...dictionary import is_listed
from ...wordlists import read_words
from ..sites import all_words
from .dropped_accents import drop_accents

_ACCENTS = regex.compile(r"(?<=[A-Za-z])[\u0300-\u0333]+")
_NEEDED = frozenset(read_words(__file__, "needed_accents"))
_LOANWORDS = frozenset(read_words(__file__, "loanwords"))
_ACUTE = dict(zip("aeiou", "áéíóú", strict=True))
_LENGTHS = range(5, 31)


def _strip(word: str) -> str:
    """Return a word without the accents on its Latin letters."""
    bare, removed = _ACCENTS.subn("", normalize("NFD", word))
    return normalize("NFC", bare) if removed else word


_ACCENTED = {_strip(word): word for word in sorted(_LOANWORDS)}
_AMBIGUOUS = frozenset(map(_strip, _NEEDED))


def _stray(example: Example, rng: Random) -> list[Edit] | Skip:
    """Return an edit that puts an acute accent on one vowel of one ordinary word, or a `Skip` if none can take it."""
    # A name with an accent may be someone else's, and an accent near the end reads as French: "attaché", "exposés".
    slips = [
        Edit(*word.span(), word[0][:at] + _ACUTE[letter] + word[0][at + 1 :], part)
        for part, word in all_words(example)
        if len(word[0]) in _LENGTHS and word[0].isascii() and word[0].islower() and word[0].isalpha()
        if word[0] not in _AMBIGUOUS and is_listed(word[0])
        for at, letter in enumerate(word[0][:-2])
        if letter in _ACUTE
    ]
    return [rng.choice(slips)] if slips else Skip("no word of five or more plain letters can take an accent")


def transform(example: Example, rng: Random) -> Outcome:
    """Return the variant "stripped", without accents, and one that adds them: "loanwords", or else "stray".

    "loanwords" restores the accents of words such as "cafe". "stray" puts one on a random vowel. In other
    languages accents are part of the spelling, so none is added.
    """
    if example.language != ENGLISH:
        return drop_accents(example)
    stripped, loanwords = [], []
    for part, word in all_words(example):
        if accented := _ACCENTED.get(word[0]):  # with a capital it may be a name, as "Uber" is
            loanwords.append(Edit(*word.span(), accented, part))
        elif (bare := _strip(word[0])) != word[0] and bare.lower() not in _AMBIGUOUS:
            stripped.append(Edit(*word.span(), bare, part))
    added = {"loanwords": loanwords} if loanwords else {"stray": _stray(example, rng)}
    return {"stripped": stripped or Skip("no accent that can be left out"), **added}
