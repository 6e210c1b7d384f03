"""Finding words in an example, looking at their neighbours, and replacing them."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING

import regex

from alteron.corpus import Edit, Example
from alteron.relations.spans import is_editable, match_case, words

if TYPE_CHECKING:
    from spacy.tokens import Token

FINITE = ("VBZ", "VBP", "VBD", "MD")
SUBJECTS = ("nsubj", "nsubjpass")
DO_SUPPORT = {"VBZ": "does", "VBP": "do", "VBD": "did"}

_PIECE = regex.compile(r"[^'’]+")


def word_pieces(text: str) -> list[regex.Match[str]]:
    """Return the editable words of a text, split at apostrophes as well as hyphens.

    That way "he's" and "man-made" show what they hold.
    """
    return [piece for word in words(text) for piece in _PIECE.finditer(text, *word.span())]


def lower_words(*texts: str) -> list[str]:
    """Return the `word_pieces` of all the texts in one list, as lower-case strings."""
    return [piece[0].lower() for text in texts for piece in word_pieces(text)]


def find_tokens(example: Example, wanted: Container[str]) -> list[tuple[int, Token]]:
    """Return each editable token whose lower-case form is in `wanted`, as (index of its text, token)."""
    return [
        (part, token)
        for part, doc in enumerate(example.docs)
        for token in doc
        if token.lower_ in wanted and is_editable(example.texts[part], token.idx, token.idx + len(token))
    ]


def neighbour(token: Token, step: int) -> Token | None:
    """Return the token `step` places after this one (before it, if negative), or None beyond the text."""
    return token.nbor(step) if 0 <= token.i + step < len(token.doc) else None


def word_at(token: Token, step: int) -> str:
    """Return the token `step` places after this one (before it, if negative) in lower case, or "" beyond the text."""
    other = neighbour(token, step)
    return "" if other is None else other.lower_


def replace_token(token: Token, new: str, part: int = 0) -> Edit:
    """Return the edit that puts `new` in the token's place, with the token's capitals."""
    return Edit(token.idx, token.idx + len(token), match_case(new, token.text), part)


def verb_lemmas(word: str) -> tuple[str, ...]:
    """Return the verbs of which a lower-case word may be a form, whatever the tagger took it for."""
    from lemminflect import getAllLemmas

    return tuple(getAllLemmas(word, "VERB").get("VERB", ()))
