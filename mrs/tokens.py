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
    """The editable words, split at hyphens and apostrophes so that "he's" and "man-made" show what they hold."""
    return [piece for word in words(text) for piece in _PIECE.finditer(text, *word.span())]


def lower_words(*texts: str) -> list[str]:
    return [piece[0].lower() for text in texts for piece in word_pieces(text)]


def find_tokens(example: Example, wanted: Container[str]) -> list[tuple[int, Token]]:
    """The editable tokens that are wanted in lower case, each with the index of its text."""
    return [
        (part, token)
        for part, doc in enumerate(example.docs)
        for token in doc
        if token.lower_ in wanted and is_editable(example.texts[part], token.idx, token.idx + len(token))
    ]


def neighbour(token: Token, step: int) -> Token | None:
    return token.nbor(step) if 0 <= token.i + step < len(token.doc) else None


def word_at(token: Token, step: int) -> str:
    """A neighbouring token in lower case, or "" beyond the text."""
    other = neighbour(token, step)
    return "" if other is None else other.lower_


def replace_token(token: Token, new: str, part: int = 0) -> Edit:
    """The edit that puts `new` in the token's place, with the token's capitals."""
    return Edit(token.idx, token.idx + len(token), match_case(new, token.text), part)


def verb_lemmas(word: str) -> tuple[str, ...]:
    """The verbs of which a lower-case word may be a form, whatever the tagger took it for."""
    from lemminflect import getAllLemmas

    return tuple(getAllLemmas(word, "VERB").get("VERB", ()))
