"""Finding the words and phrases that a relation may edit, and checking that its edits kept to them.

`alteron.corpus` offers `words`, `is_editable`, `phrase_pattern`, `find_phrases`, `match_case` and `replaced` to users'
own relations, so their names and behaviour are public.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex

from alteron.relations.interface import Edit, Example, Followup, Skip
from alteron.relations.protected import PROTECTED, UNSPACED

# Digits, combining marks and joiners stay inside the match, so that no edit lands in the middle of such a word.
# A mark before the first letter belongs to an emoji.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*(?:['’][\p{L}\p{M}\p{N}]+)*")
# \X counts back over a whole row of flags at each one, so all but the last are matched without it.
_CHARACTER = regex.compile(r"\p{Regional_Indicator}{2}(?=\p{Regional_Indicator})|\X")
_IN_WORD = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
_EDGE = rf"(?!(?<={_IN_WORD})(?:{_IN_WORD}|['’](?![sS]\b){_IN_WORD})|(?<={_IN_WORD}['’]){_IN_WORD})"


@lru_cache(maxsize=8)  # every relation asks about the same text in turn
def _protected(text: str) -> Sequence[tuple[int, int]]:
    """Return the start and end of each URL, address, handle, identifier, or piece of markup or code, in order."""
    return [found.span() for found in PROTECTED.finditer(text)]


def is_editable(text: str, start: int, end: int) -> bool:
    """Tell whether `text[start:end]` stays clear of URLs, addresses, handles, identifiers, markup and code."""
    spans = _protected(text)
    n_earlier = bisect_left(spans, (end,))  # the protected spans that start before `end`
    return n_earlier == 0 or spans[n_earlier - 1][1] <= start


@lru_cache(maxsize=8)
def words(text: str) -> Sequence[regex.Match[str]]:
    """Return a match for each word of a text that may be edited, in order. "don't" is one word, and so is "mp3"."""
    return tuple(find_phrases(_WORD, text))  # all relations share it, so none may sort or shuffle it in place


def phrase_pattern(phrases: Iterable[str]) -> regex.Pattern[str]:
    """Return a pattern that matches any of the phrases as whole words, in any case, trying the longest first.

    "don" does not match in "don't", but does before a possessive "'s".
    """
    choices = "|".join(regex.escape(phrase) for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)))
    return regex.compile(f"{_EDGE}(?:{choices}){_EDGE}", regex.IGNORECASE | regex.VERSION1)


def find_phrases(pattern: regex.Pattern[str], text: str) -> list[regex.Match[str]]:
    """Return the matches of any compiled pattern in a text, without those that touch a URL or other protected span."""
    return [found for found in pattern.finditer(text) if is_editable(text, *found.span())]


def check_protected(example: Example, followup: Followup) -> Skip | None:
    """Return a Skip if an edit falls in a protected span such as a URL, or runs into one, and otherwise None."""
    if not all(is_editable(example.texts[edit.part], edit.start, edit.end) for edit in followup.edits):
        return Skip("an edit falls in a URL, address, handle, markup or code")
    for before, after in zip(example.texts, followup.texts, strict=True):
        if before != after and (spans := _protected(before)):
            # A letter put right after a URL or a handle lies outside it, and still makes it another one.
            remaining = (found[0] for found in PROTECTED.finditer(after))  # `in` consumes it, so order counts too
            if not all(before[start:end] in remaining for start, end in spans):
                return Skip("an edit runs into a URL, address, handle, markup or code")
    return None


@lru_cache(maxsize=8)
def _inside_characters(text: str) -> frozenset[int]:
    """Return the offsets within what a reader sees as one character: an emoji, a letter and its accent, CR LF."""
    if text.isascii() and "\r" not in text:
        return frozenset()
    return frozenset(at for found in _CHARACTER.finditer(text) for at in range(found.start() + 1, found.end()))


def check_whole_characters(example: Example, followup: Followup) -> Skip | None:
    """Return a Skip if an edit starts or ends inside an emoji or a combining sequence, and otherwise None."""
    if all(_inside_characters(example.texts[edit.part]).isdisjoint((edit.start, edit.end)) for edit in followup.edits):
        return None
    return Skip("an edit splits an emoji or a combining sequence")


def replaced(example: Example, edit: Edit) -> str:
    """Return the stretch of the example's text that an edit replaces. It is empty for an insertion."""
    return example.texts[edit.part][edit.start : edit.end]


def match_case(word: str, like: str) -> str:
    """Return a lower-case `word` in capitals, or with a first capital, if `like` is written so; otherwise unchanged.

    A single capital, such as "I", counts as a first capital.
    """
    if like.isupper() and len(like) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if like[:1].isupper() else word
