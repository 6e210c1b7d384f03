"""Typewriter quotes and apostrophes made typographic, as phones and word processors do, and the reverse."""

from random import Random

import regex

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.spans import find_phrases

from ..sites import rewrite_matches

_STRAIGHTENED = dict.fromkeys("“”„", '"') | dict.fromkeys("‘’‚", "'")
_CURLY = regex.compile(f"[{''.join(_STRAIGHTENED)}]")
_START = r"""(?<![^\s(\[{>"'`:–—-])"""
# The first branch that fits names the mark's role. `` and '' are the double quotes of tokenised text and of newswires.
_STRAIGHT = regex.compile(
    rf"""
      (?P<apostrophe> (?<=[\p{{L}}\p{{M}}]) ' (?=\p{{L}})
                    | ' (?= (?:s|d|m|re|ve|ll|em|til|till|tis|twas|cause|bout|n|\d0s) \b | \d\d (?![\w'/-]) ) )
    | (?P<opening> `` | (?<!\S) ` | {_START} (?:''|"|'(?!')) (?= [\w$(\["'¿¡] | \.\.\. ) )
    | (?P<closing> (?<=\S) (?:''|["']) (?!\w) )
    | (?P<loose> (?<!\S) (?:''|') (?!\S) )
    | ["'`]
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_ELIDED = regex.compile(r"(?ri)(?:[sz]|in|\b(?:n|o|ol)) ?")  # "the boys'", "goin'", "rock 'n' roll"


def _curl(text: str, part: int) -> list[Edit] | None:
    """Return the edits that curl a text's straight quotes and apostrophes.

    None unless every mark has a clear role, and every quotation both opens and closes.
    """
    edits = []
    awaited: list[str] = []
    for mark in find_phrases(_STRAIGHT, text):
        opening, closing = "‘’" if mark[0] in ("'", "`") else "“”"
        may_close = mark.lastgroup in ("closing", "loose")
        if mark.lastgroup == "opening" and closing not in awaited:
            awaited.append(closing)
        elif may_close and awaited[-1:] == [closing]:
            awaited.pop()
        elif not (
            mark.lastgroup == "apostrophe" or (may_close and mark[0] == "'" and _ELIDED.match(text, 0, mark.start()))
        ):
            return None
        edits.append(Edit(*mark.span(), opening if mark.lastgroup == "opening" else closing, part))
    return None if awaited else edits


def _curled(example: Example) -> list[Edit] | Skip:
    """Return the edits that curl the marks in all of an example's texts, or the reason why there are none."""
    edits = []
    for part, text in enumerate(example.texts):
        if (found := _curl(text, part)) is None:
            return Skip("a quote is unpaired, or could face either way")
        edits += found
    return edits or Skip("no straight quote or apostrophe")


def transform(example: Example, rng: Random) -> Outcome:
    """Return the variants "curled", with all quotes and apostrophes typographic, and "straightened", the reverse."""
    straightened = rewrite_matches(example, _CURLY, lambda mark: _STRAIGHTENED[mark])
    return {"curled": _curled(example), "straightened": straightened or Skip("no curly quote or apostrophe")}
