"""Characters that do not show, as text copied from a web page or a word processor has them."""

from random import Random

import regex

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import is_editable

from ..sites import all_words, one_way, some

# No joiner or non-joiner, which changes how letters and emoji are drawn, and no mark that changes their direction.
_IN_WORDS = {"zero-width-space": "\u200b", "word-joiner": "\u2060", "soft-hyphen": "\xad"}
# In Arabic, Indic and other scripts whose letters join, anything between two of them can change their shapes.
_UNJOINED = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Hiragana}\p{Katakana}]{2,}+")


def _place(word: regex.Match[str], rng: Random) -> int | None:
    """Return an offset for an invisible character: within the word if that is safe, else at its end, else None."""
    if word[0].isalpha() and _UNJOINED.fullmatch(word[0]):
        return rng.randrange(word.start() + 1, word.end())
    before_space = word[0][0].isalpha() and word.string.startswith(" ", word.end())
    return word.end() if before_space else None


def transform(example: Example, rng: Random) -> Outcome:
    """Return one variant that puts one kind of invisible character in some words, or a byte order mark in front."""
    places = some([(part, at) for part, word in all_words(example) if (at := _place(word, rng))], rng)
    ways = {name: [Edit(at, at, mark, part) for part, at in places] for name, mark in _IN_WORDS.items()}
    ways["byte-order-mark"] = [Edit(0, 0, "\ufeff")] if is_editable(example.text, 0, 1) else []
    return one_way(ways, rng) or Skip("no word to put an invisible character in")
