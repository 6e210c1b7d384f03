"""Put a piece before or after a text, inside its outer whitespace and in its style.

Write the piece as ordinary prose. It is tokenised here if the text is.
"""

from functools import lru_cache
from random import Random

import regex

from alteron.corpus import Edit, Outcome
from alteron.relations.spans import is_editable

_SPLIT_OFF = regex.compile(r"(?<=\S) (?:n't|'(?:s|m|d|re|ve|ll)|[,.]|\.\.\.|[?!]++|``?|'')(?!\S)")
# Anyone may leave a space before a comma or a possessive. Hardly anyone but a tokeniser writes these.
_TELLING = regex.compile(r"(?i)\w (?:n't|'(?:m|d|re|ve|ll))\b|\b(?:it|that|he|she|there) 's\b|[^\s.] \.\s*+$")
_ATTACHED = regex.compile(
    r"\w(?:['’](?:s|m|d|re|ve|ll)|n['’]t)\b|\p{L}[,?!](?!\S)|\p{Ll}{4}\.(?!\S)|\p{Ll}{2}\.\s*+$|#39;"
)
_TOKEN_EDGE = regex.compile(r"(?<=\w)(?=[.,;:?!](?!\S)|n't\b|'(?:s|m|d|re|ve|ll)\b)")
_PADDING = regex.compile(r"[\s\ufeff]*+")
# These are matched backwards from the end of the text.
_CLOSERS = regex.compile(r"(?r)(?:[\s\"'\p{Pi}\p{Pf}\p{Pe}]|</?[a-z][^<>]*>|-R[RSC]B-|&?(?:quot|#3[49]);){0,20}+")
_STOP = regex.compile(r"(?r)[\p{Sentence_Terminal}…]")
_BREAK = regex.compile(r"(?ri)<(?:br|hr|/p|/div|/li|/h\d)\b[^<>]*>")
_TAKES_STOP = regex.compile(r"(?r)[\w%\"'\p{Pf}\p{Pe}](?<!\ufe0f)")


@lru_cache(maxsize=8)
def is_tokenised(text: str) -> bool:
    """Tell whether punctuation and clitics stand apart from their words, as in "it 's fine ."."""
    apart = len(_SPLIT_OFF.findall(text))
    if not apart or _ATTACHED.search(text):
        return False
    return apart > 1 or text.islower() or bool(_TELLING.search(text))


def is_finished(text: str) -> bool:
    """Tell whether a text ends in final punctuation, which quotes, brackets and tags may follow."""
    closers = _CLOSERS.match(text.rstrip())
    return bool(closers and _STOP.match(text, 0, closers.start()))


def prepend(text: str, piece: str, part: int = 0) -> Edit:
    """Return the edit that puts a piece and a space before the text, after any leading whitespace."""
    padding = _PADDING.match(text)
    start = padding.end() if padding else 0
    return Edit(start, start, _in_style(piece, text) + " ", part)


def append(text: str, sentence: str, part: int = 0) -> Edit:
    """Return the edit that puts a sentence after the text, before any trailing whitespace.

    A text with no final punctuation first gets a full stop, or a line break where a stop would be wrong.
    """
    end = len(text.rstrip())
    return Edit(end, end, _joint(text[:end]) + _in_style(sentence, text), part)


def before_or_after(text: str, opening: str, closing: str, rng: Random) -> Outcome:
    """Return one variant, at random: "before", which prepends `opening`, or "after", which appends `closing`.

    A text with no final punctuation always gets "before": it may have been cut off, and what follows it would be read
    as the missing end.
    """
    if is_finished(text) and rng.random() < 0.5:
        return {"after": [append(text, closing)]}
    return {"before": [prepend(text, opening)]}


def _in_style(piece: str, text: str) -> str:
    """Return the piece, tokenised if the text is."""
    return _TOKEN_EDGE.sub(" ", piece) if is_tokenised(text) else piece


def _joint(text: str) -> str:
    """Return what goes between a text and a sentence added after it: a space, a full stop or a line break."""
    if is_finished(text) or _BREAK.match(text):
        return " "
    if _TAKES_STOP.match(text) and is_editable(text, len(text) - 1, len(text)):
        return " . " if is_tokenised(text) else ". "
    return "\n"  # a full stop would become part of a URL or an emoticon, and looks wrong after a colon or an emoji
