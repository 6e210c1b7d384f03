"""Reading the tokens around "'s" or "n't", and writing one in the text's style."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alteron.relations.spans import is_editable

from ...addition import is_tokenised
from ...tokens import neighbour
from ...wordlists import word_set
from ..case_clues import may_be_name

if TYPE_CHECKING:
    from spacy.tokens import Token

BE = word_set("is are was were")

_BETWEEN = word_set("not n't all both uh um")
_REACH = 4


def plain(token: Token | None) -> str:
    """Return a token in lower case with straight apostrophes, or "" for None."""
    return "" if token is None else token.lower_.replace("’", "'")


def after_adverbs(token: Token) -> Token | None:
    """Return the word that an auxiliary leads to, past adverbs and fillers: "seen" in "has not really seen".

    None if there is no such word within four tokens.
    """
    following = token.doc[token.i + 1 : token.i + 1 + _REACH]
    return next((word for word in following if word.tag_ != "RB" and plain(word) not in _BETWEEN), None)


def may_mean_its(clitic: Token) -> bool:
    """Tell whether the "it's" that ends in this token could be a misspelt "its".

    The parser trusts the apostrophe, so the words around it decide.
    """
    before, following = neighbour(clitic, -2), after_adverbs(clitic)
    if following is None or plain(following) == "own" or (before is not None and before.pos_ == "ADP"):
        return True
    if following.pos_ in ("NOUN", "PROPN", "NUM", "PUNCT") or following.dep_ in ("amod", "compound"):
        return True
    then = neighbour(following, 1)
    return following.tag_ in ("JJ", "JJR", "JJS", "VBG") and then is not None and then.pos_ in ("NOUN", "ADJ", "AUX")


def is_free(text: str, first: Token, last: Token) -> bool:
    """Tell whether the tokens `first` to `last` are whole words, outside any title, compound or markup."""
    start, end = first.idx, last.idx + len(last)
    return (
        text[start - 1 : start] in ("", " ", "\n", "\t", "(", '"', "“", ">")
        and text[end : end + 1] in ("", " ", "\n", "\t", ",", ".", "!", "?")
        and is_editable(text, start, end)
        and (first.text == "I" or not may_be_name(text, start, first.idx + len(first)))
        and (first == last or last.text.islower())
        and not (first.is_title and first.text != "I" and text[end + 1 : end + 2].isupper())
    )


def attach(text: str, host: str, clitic: str) -> str:
    """Return a word joined to a clitic such as "'s" in the text's style.

    That is with its kind of apostrophe, and with a space between them if it is tokenised.
    """
    gap = " " if is_tokenised(text) else ""
    apostrophe = "’" if "’" in text else "'"
    return host + gap + clitic.replace("'", apostrophe)
