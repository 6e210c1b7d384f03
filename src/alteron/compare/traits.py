"""What a text may hold that sets it apart from others: a word, or a named trait such as a link."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import regex

from alteron.masking import mask
from alteron.relations.protected import UNSPACED
from alteron.task.inputs import Texts

NAMED = {
    "links": r"(?i)https?://|www\.|\w\.(?:com|org|net)\b",
    "e-mail addresses": r"\w@\w+\.\w",
    "handles": r"(?<!\w)@\w",
    "hashtags": r"(?<!\S)#\p{L}",
    "markup": r"(?i)</?[a-z][^<>]*>|&lt;",
    "amounts": r"\p{Sc} ?\d|\d ?\p{Sc}",
    "long numbers": r"\d(?:[ -]?\d){4}",
    "digits": r"\d",
    "emoji": r"\p{Emoji_Presentation}",
    "other scripts": r"(?!\p{Latin})\p{L}",
    "accents": r"(?![A-Za-z])\p{Latin}",
    "curly quotes": r"[‘’“”]",
    "words in capitals": r"\b\p{Lu}{3,}\b",
    "exclamation marks": r"(?<!<)!",
    "question marks": r"\?(?!\w)",
    "line breaks": r"\n",
}
_SPACED_WORD = regex.compile(rf"[\w--[{UNSPACED}ー]]+", regex.VERSION1)
_UNSPACED_RUN = regex.compile(rf"[{UNSPACED}ー]+")


def split_words(text: str) -> Iterator[str]:
    """Yield a text's words. In a script without spaces, each two neighbouring characters stand for one."""
    yield from _SPACED_WORD.findall(text)
    for run in _UNSPACED_RUN.findall(text):
        characters = regex.findall(r"\X", run)
        yield from map("".join, pairwise(characters)) if len(characters) > 1 else characters


@cache
def _pattern(trait: str) -> regex.Pattern[str]:
    word, letter = regex.escape(trait[1:-1]), rf"[\w--[{UNSPACED}ー]]"
    whole = word if _UNSPACED_RUN.match(word) else rf"(?iV1-f)(?<!{letter}){word}(?!{letter})"
    return regex.compile(NAMED.get(trait) or whole)


def has_trait(trait: str, texts: Texts) -> bool:
    """Tell whether an input has a trait that is named above, or a word that is given in quotes."""
    return any(map(_pattern(trait).search, texts))


def words_in(texts: Texts) -> set[str]:
    """Return an input's words as traits: in lower case, and each in quotes. Reports name them, so none is private."""
    return {f"'{word}'" for word in split_words(mask(" ".join(texts)).lower())}
