"""Keeping "a" and "an" in step with the word that follows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import regex

from alteron.corpus import Edit

from ..spans import match_case

if TYPE_CHECKING:
    from spacy.tokens import Token

_VOWEL_SOUND = regex.compile(r"(?!eu|one\b|uni(?![mn])|us[aeu]|uti)[aeiou]|hon[eo]|hour|heir", regex.IGNORECASE)


def article_for(word: str) -> str:
    return "an" if _VOWEL_SOUND.match(word) else "a"


def fix_article(token: Token, word: str) -> list[Edit]:
    """The edit, if any, that the article before `token` needs once `word` follows it instead."""
    before = token.doc[token.i - 1]
    if token.i == 0 or before.lower_ not in ("a", "an") or before.lower_ == article_for(word):
        return []
    like = token.text if token.is_upper else before.text.capitalize() if before.text[0] == "A" else before.text
    return [Edit(before.idx, before.idx + len(before), match_case(article_for(word), like))]
