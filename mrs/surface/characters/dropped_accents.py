"""A language's accents left out, as on a keyboard that lacks them."""

from unicodedata import normalize

import regex

from alteron.config.schema import ANY_LANGUAGE
from alteron.corpus import Example, Outcome, Skip
from alteron.relations.spans import match_case

from ...dictionary import frequency
from ...wordlists import read_by_language, word_pairs
from ..sites import rewrite_words

# In other scripts a mark makes another letter, as in the Cyrillic й, or is a vowel.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])[\u0300-\u0333]+")
_PLAIN = {language: word_pairs(pairs) for language, [pairs] in read_by_language(__file__, "plain_letters").items()}
_LEAD = 20  # how many times more common a word must be than its bare form, which may be listed as a misspelling


def _with_plain_letters(word: str, language: str) -> str:
    """Return a word with each letter that plain_letters.txt lists for a language replaced, in the word's case."""
    plain, letters = _PLAIN.get(language, {}), []
    for letter in normalize("NFC", word):
        new = plain.get(letter.lower())
        letters.append(letter if new is None else match_case(new, word if word.isupper() else letter))
    return "".join(letters) if letters != list(normalize("NFC", word)) else word


def _stripped(word: str, language: str) -> str:
    """Return a word without its accents, or as it is if that would be another word, as "schon" is of "schön"."""
    plain = _with_plain_letters(word, ANY_LANGUAGE)
    unmarked, n_removed = _ACCENTS.subn("", normalize("NFD", plain))
    bare = normalize("NFC", unmarked) if n_removed else plain
    return word if _LEAD * frequency(bare, language) > frequency(normalize("NFC", word), language) else bare


def drop_accents(example: Example) -> Outcome:
    """Return the variant "stripped" and, where a language writes two letters for an accented one, "spelt-out"."""
    language = example.language
    stripped = rewrite_words(example, lambda word: _stripped(word, language))
    variants = {"stripped": stripped or Skip("no accent that can be left out")}
    if spelt_out := rewrite_words(example, lambda word: _with_plain_letters(word, language)):
        variants["spelt-out"] = spelt_out
    return variants
