"""Turning changes to tokens into edits that keep the spacing and the capitals of the text."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from alteron.corpus import Edit
from alteron.relations.spans import match_case

from ..polarity import is_word

if TYPE_CHECKING:
    from spacy.tokens import Doc

Changes = dict[int, str]
"""New words by token index. "" drops a token, and a token mapped to its own text is one whose sense is reversed."""


def to_edits(doc: Doc, changes: Changes) -> list[Edit]:
    """Return the edits that make these changes to a text's tokens, keeping its spacing and capitals.

    A dropped token takes a space with it, and passes its capital to the next word.
    """
    words = [changes.get(token.i, token.text) for token in doc]
    edits = []
    for dropped, group in groupby(doc, key=lambda token: not words[token.i]):
        run = list(group)
        first, last = run[0], run[-1]
        if not dropped:
            edits += [
                Edit(token.idx, token.idx + len(token), word)
                for token in run
                if (word := match_case(words[token.i], token.text)) != token.text
            ]
        elif last.i + 1 < len(doc) and (first.is_title or not any(map(is_word, doc[: first.i]))):
            edits.append(Edit(first.idx, last.nbor().idx, ""))
            if first.is_title:
                words[last.i + 1] = match_case(words[last.i + 1], first.text)
        else:
            # The space before the run goes with it, so that "isn't good" and "good at all." both close up.
            edits.append(Edit(first.nbor(-1).idx + len(first.nbor(-1)), last.idx + len(last), ""))
    return edits
