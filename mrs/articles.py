"""Keeping "a" and "an" in step with the word that follows."""

import regex

from alteron.corpus import Edit
from alteron.relations.spans import match_case

_VOWEL_SOUND = regex.compile(
    r"(?!eu|one\b|uni(?![mn])|us[aeu]|uti|uganda|ukrain|urugua)[aeiou]|hon[eo](?!y)|hour|heir", regex.IGNORECASE
)
_ARTICLE_BEFORE = regex.compile(r"(?r)(?<![\w'’-])(an?)\s+", regex.IGNORECASE)


def article_for(word: str) -> str:
    """Return "an" if the word's spelling suggests that it starts with a vowel sound, and otherwise "a"."""
    return "an" if _VOWEL_SOUND.match(word) else "a"


def fix_article(text: str, start: int, word: str, part: int = 0) -> list[Edit]:
    """Return the edit that "a" or "an" just before `text[start]` needs once `word` follows it instead.

    The list is empty if there is no such article, or it is right already.
    """
    found = _ARTICLE_BEFORE.match(text, endpos=start)
    if not found or found[1].lower() == article_for(word):
        return []
    shouted = found[1].isupper() and text[start : start + 2].isupper()  # "A" alone does not tell
    return [Edit(*found.span(1), match_case(article_for(word), "AN" if shouted else found[1][0]), part)]
