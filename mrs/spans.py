"""Which stretches of a text a relation may edit."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

import regex

from alteron.corpus import Edit, Example, Followup, Skip

# Each branch starts at a fixed character or at the start of a run, which keeps the scan linear in the text.
_PROTECTED = regex.compile(
    r"""
      (?<![\w+.-]) (?: [a-z][a-z0-9+.-]*+:// | www\. | mailto: ) [^\s<>]+           # URL
    | (?<![\w.%+-]) [\w.%+-]++ @ [\w-]++ (?:\.[\w-]+)+                               # e-mail address
    | (?<![\w.-]) (?:[\w-]++\.)+ (?:com|org|net|edu|gov|io|co\.uk) \b (?:/[^\s<>]*)? # bare host name
    | (?<!\w) [@\#] \w++ (?!;)                                                       # handle, hashtag
    | <(code|pre|script|style)\b [^<>]*+ > .{0,5000}? </\1>                          # HTML that holds code
    | <!-- .{0,2000}? --> | </?[a-z] [^<>]*+ >                                       # HTML comment, tag
    | &lt; /?[a-z] .{0,500}? &gt;                                                    # escaped HTML tag
    | &[a-z][a-z0-9]*+; | &?\#x?[0-9a-f]++; | \b(?:quot|amp|nbsp);                   # entity, also without its &
    | ``` .{0,5000}? ``` | (?<!`) `[^`\s] [^`\n']*+ `(?!`)                           # code, but not ``quotes''
    | (?<!\w) (?=\w*_) \w++                                                          # snake_case name
    | -[lr][rsc]b-                                                                   # Treebank bracket
    """,
    regex.IGNORECASE | regex.VERBOSE | regex.DOTALL,
)
# Digits, combining marks and joiners stay inside the match, so that no edit lands in the middle of such a word.
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\u200c\u200d]+(?:['’][\p{L}\p{M}\p{N}]+)*")


@lru_cache(maxsize=8)  # every relation asks about the same text in turn
def _protected(text: str) -> Sequence[tuple[int, int]]:
    return [found.span() for found in _PROTECTED.finditer(text)]


def is_editable(text: str, start: int, end: int) -> bool:
    """Whether the span stays clear of URLs, addresses, handles, markup and code."""
    spans = _protected(text)
    before = bisect_left(spans, (end,))
    return before == 0 or spans[before - 1][1] <= start


@lru_cache(maxsize=8)
def words(text: str) -> Sequence[regex.Match[str]]:
    """The editable words of a text. "don't" is one word, and so is "mp3"."""
    return [word for word in _WORD.finditer(text) if is_editable(text, *word.span())]


def check_protected(example: Example, followup: Followup) -> Skip | None:
    """The part of validation that all relations share."""
    if all(is_editable(example.texts[edit.part], edit.start, edit.end) for edit in followup.edits):
        return None
    return Skip("an edit falls in a URL, address, handle, markup or code")


def replaced(example: Example, edit: Edit) -> str:
    return example.texts[edit.part][edit.start : edit.end]


def match_case(word: str, like: str) -> str:
    """Write a lower-case `word` in capitals, or with a capital, if `like` is written so."""
    if like.isupper() and len(like) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if like[:1].isupper() else word
