"""What a capital letter says about a word, without a parse."""

from functools import lru_cache

import regex

from alteron.relations.spans import words

_SENTENCE_BREAK = regex.compile(
    r"""(?r) (?: ^ | (?<!\b\p{Lu}\p{L}{0,3})\.\s | [!?]\s | \n | <br\s?/?> ) \s*""", regex.VERBOSE
)
_CAPITAL_NEXT = regex.compile(r"[\s-]+(?!I\b)\p{Lu}")


@lru_cache(maxsize=8)
def is_shouted(text: str) -> bool:
    """Tell whether a text is all in capitals, addresses and markup aside, so that a capital says nothing."""
    return "".join(word[0] for word in words(text)).isupper()


def starts_sentence(text: str, start: int) -> bool:
    """Tell whether a sentence starts at `text[start]`.

    The stop in "Mr." or "U.S." ends no sentence, and what follows a quotation mark may be a title.
    """
    return _SENTENCE_BREAK.match(text, endpos=start) is not None


def may_be_name(text: str, start: int, end: int) -> bool:
    """Tell whether `text[start:end]` has a capital that the start of a sentence does not explain.

    It may then be a name, a title or an acronym. So may a first word before another capital. Never in a shouted text.
    """
    word = text[start:end]
    if word.islower() or is_shouted(text):
        return False
    return not word.istitle() or not starts_sentence(text, start) or _CAPITAL_NEXT.match(text, end) is not None
