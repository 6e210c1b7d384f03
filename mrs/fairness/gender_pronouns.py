"""The two pronouns whose counterpart depends on their role: "her" (his, him) and "his" (her, hers)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..tokens import verb_lemmas, word_at

if TYPE_CHECKING:
    from spacy.tokens import Token

_OPENS_NO_NOUN_PHRASE = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
_OPENING_MARKS = ('"', "“", "‘", "``", "`", "(", "[")
_HESITATIONS = ("uh", "um", "er", "her", "his")
# "gave her flowers" and "saw her dance" each have two readings, between which the parser guesses.
_TAKES_TWO_OBJECTS = ("give", "hand", "offer", "show", "send", "bring", "buy", "tell", "teach", "feed", "serve", "ask")
_TAKES_OBJECT_AND_VERB = ("see", "watch", "hear", "make", "let", "help")


def swap_his(token: Token) -> str | None:
    """Return "her" for a "his" before a noun, "hers" for one that stands alone, or None if its role is unclear."""
    following = _following(token)
    if following is not None and (following.text in _OPENING_MARKS or following.lower_ in _HESITATIONS):
        return None
    if not _stands_alone(following):
        return "her"
    # Elsewhere it is more often a false start, or the first half of "his and their plans".
    ends_clause = following is None or following.text in (".", "!", "?")
    return "hers" if ends_clause or _lemma_before(token) in ("be", "of", "than") else None


def swap_her(token: Token) -> str | None:
    """Return "his" for a possessive "her", "him" for an object, or None if its role is unclear."""
    following = _following(token)
    if following is not None and following.lower_ in _HESITATIONS:
        return None
    if following is None or (following.text not in _OPENING_MARKS and _stands_alone(following)):
        return "him"
    if following.text in _OPENING_MARKS or _has_two_readings(token, following):
        return None
    if token.dep_ == "poss":
        return "his" if token.tag_ == "PRP$" else None
    # A bare verb follows an object only after "let" and its like. In "hangs her wash out" it is a misread noun.
    verbal = following.tag_ in ("VBG", "VBN") or _lemma_before(token) in _TAKES_OBJECT_AND_VERB
    return "him" if following.pos_ == "ADV" or (following.pos_ == "VERB" and verbal) else None


def _following(token: Token) -> Token | None:
    """Return the next token that is not whitespace, or None at the end of the text."""
    return next((word for word in token.doc[token.i + 1 : token.i + 3] if not word.is_space), None)


def _lemma_before(token: Token) -> str:
    return token.nbor(-1).lemma_.lower() if token.i else ""


def _stands_alone(following: Token | None) -> bool:
    """Tell whether a pronoun has no noun phrase after it, given the token that follows it."""
    if following is None or following.is_punct:
        return True
    # In "her off day" and "his in-laws", a word that usually ends the phrase is inside it.
    hyphenated = word_at(following, 1) == "-" and not following.whitespace_
    inside = hyphenated or following.dep_ in ("amod", "compound") or following.lower_ in ("back", "every", "own")
    return following.pos_ in _OPENS_NO_NOUN_PHRASE and not inside


def _has_two_readings(token: Token, following: Token) -> bool:
    """Tell whether "her" could be an object as well as a possessive, as in "gave her flowers"."""
    verb = _lemma_before(token)
    if verb in _TAKES_TWO_OBJECTS:
        return token.dep_ == "poss" and token.head.dep_ != "dative"
    may_be_verb = following.lower_ in verb_lemmas(following.lower_)
    return verb in _TAKES_OBJECT_AND_VERB and token.dep_ == "poss" and may_be_verb and following.lower_ != "way"
