"""Finding a second remark that runs on without a stop, as in "it was awful stay away".

Casual writing does this, and the parser reads one clause.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import regex

from alteron.relations.spans import is_editable

from ...addition import is_finished
from ...wordlists import word_set
from ..polarity import is_unhyphenated
from .judgement import Judgement
from .word_roles import adjective_side

if TYPE_CHECKING:
    from spacy.tokens import Token

_CHAT = word_set("btw fyi haha hahaha imho imo lmao lol meh omg please pls smh tbh thx ugh wow wtf yay yuck yum")

# What may follow the first opinion word of a text that has no final stop, in the letters of `_kind`.
_KINDS = {"CCONJ": "&", "DET": "d", "NOUN": "n", "PROPN": "n", "PRON": "p", "ADP": "i"}
_THING = "(?:p|d?n)"
_AFTER_VERB = regex.compile(f"{_THING}?(?:i{_THING})?")  # "love this phone"
_AFTER_ARTICLE = regex.compile(f"(?:&+q)*n?(?:i{_THING})?")  # "a great phone for kids"
_AFTER_ADJECTIVE = regex.compile(f"(?:&+q)*(?:i{_THING})?")  # "slow and rude to us"


def runs_on(judgement: Judgement) -> bool:
    """Tell whether the last claim of a text ends in words that are no part of it.

    Those are chat words ("lol"), a URL or the like, or, in a text with no final stop, any words that do not fit a
    simple phrase.
    """
    first, last = judgement.carriers[0], judgement.last_word
    doc = last.doc
    after = doc[first.i + 1 : last.i + 1]
    if any(word.lower_ in _CHAT for word in after) or not is_editable(doc.text, last.idx, last.idx + len(last)):
        return True
    if is_finished(doc.text):
        return False
    if first == judgement.claim.verb:
        shape = _AFTER_VERB
    elif any(word.pos_ == "DET" for word in judgement.phrase):
        shape = _AFTER_ARTICLE
    else:
        shape = _AFTER_ADJECTIVE
    kinds = "".join(_kind(word) for word in after if is_unhyphenated(word) and word.lower_ != "ever")
    return not shape.fullmatch(kinds)


def _kind(word: Token) -> str:
    """Return the letter for a word's part of speech: one of `_KINDS`, "q" for an opinion adjective, or else "?"."""
    if word.text == ",":
        return "&"
    if word.tag_ == "PRP$":
        return "d"
    return "q" if adjective_side(word) else _KINDS.get(word.pos_, "?")
