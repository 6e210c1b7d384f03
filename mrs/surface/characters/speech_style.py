"""The text as a speech recogniser writes it: in lower case, without punctuation, and with "&" as "and"."""

from random import Random

import regex

from alteron.corpus import Edit, Example, Outcome, Skip

from ...wordlists import read_rows
from ..sites import all_matches, rewrite_matches, rewrite_words
from .capitalization import has_wordlike_acronym

_SPOKEN = dict(read_rows(__file__, "spoken_forms"))
_SYMBOL = regex.compile(r" ?(?:(?<= )&(?= )|(?<=\d ?)%)")
_MARK = r"""(?:
      [.,;:!?…"“”`()\[\]–—-] (?<! (?<!\p{L}) [.,:-] (?=\d) )       # but not in "3.5", "7:30" or "-5"
    | ['‘’] (?! (?<=\w.)\w | (?i:s|m|d|re|ve|ll)\b )               # but not in "it's" or "it 's"
)"""
_MARKS = regex.compile(rf"\A{_MARK}++\ * | \ ?{_MARK}++", regex.VERBOSE)
_MEANINGFUL_MARK = regex.compile(
    r"""
      (?: \b(?:no|not|never|nothing) | n['’]t ) \ ?[,.;:!?…)–—] (?=\W*+\w)   # "No, good idea" is not "no good idea"
    | [:;=] ['-]? [()\[\]] | (?<!\S) [:;=] \S                                # a face
    | \( \ ?[!?]+\ ? \)                                                      # a raised eyebrow
    """,
    regex.VERBOSE | regex.IGNORECASE,
)


def transform(example: Example, rng: Random) -> Outcome:
    """Return edits that write each word as it is spoken, in lower case, and remove the punctuation.

    Apostrophes within words and marks within numbers stay. Skip a text whose sense rests on a mark or on an acronym.
    """
    if any(all_matches(example, _MEANINGFUL_MARK)):
        return Skip("a mark carries meaning")
    if has_wordlike_acronym(example):
        return Skip("an acronym would read as another word")
    edits = rewrite_words(example, lambda word: _SPOKEN.get(word.lower(), word.lower()))
    edits += rewrite_matches(example, _SYMBOL, lambda symbol: " " + _SPOKEN[symbol.strip()])
    edits += [_remove(marks, part) for part, marks in all_matches(example, _MARKS)]
    return edits or Skip("already written as it is spoken")


def _remove(marks: regex.Match[str], part: int) -> Edit:
    """Return the edit that removes a run of marks, leaving a space if they stood between two words."""
    following = marks.string[marks.end() : marks.end() + 1]
    parts_words = marks.start() > 0 and following.strip() != ""
    return Edit(*marks.span(), " " if parts_words else "", part)
