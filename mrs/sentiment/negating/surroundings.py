"""Whether an opinion lies around the predicates, where no negation reaches: in an introduction, a subject, an emoji."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tokens import word_at
from ...wordlists import word_set
from ..labels import NEGATIVE
from ..polarity import adverb_side, compound_range, is_trouble, is_word, sure_side
from ..scope import has_rating
from ..vocabulary import EFFECT_VERBS, read_kinds
from .claims import Claim
from .word_roles import QUANTIFIERS, adjective_side, is_finite, noun_side, possible_side, starts_clause

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_CONNECTIVES = read_kinds(__file__, "adverbs")["connective"]
_SETTINGS = word_set("as at between by for from in judging like on")
_NO_SETTING = QUANTIFIERS | word_set("addition best")  # "for all its length", "at times", "in addition to"
_MARKS = word_set("\" ' ` `` '' “ ” ‘ ’ . .. ... .... … ! !! !!! ,")
_MAX_INTRODUCTION = 10  # words
_MAX_SUBJECT = 14


def has_opinion_outside(claims: list[Claim], side: int) -> bool:
    """Tell whether an opinion may lie outside the claims' predicates, where negating them would leave it standing.

    It may lie in a rating, an introduction, a subject, a trouble that a complaint names, or anything but punctuation
    after the last claim.
    """
    doc = claims[0].verb.doc
    if has_rating(doc.text) or (side == NEGATIVE and _names_trouble(claims)):
        return True
    before = [token for token in doc[: claims[0].subject.start] if not _is_mark(token) and token.text not in "()"]
    if not _is_setting(before) and fronted_conjunction(claims[0], side) is None:
        return True
    if not all(map(_is_mark, doc[claims[-1].rest.end :])):
        return True
    return any(_holds_clause(claim.subject, side) or _subject_judges(claim.subject, side) for claim in claims)


def fronted_conjunction(claim: Claim, side: int) -> Token | None:
    """Return the "and" of an opening such as "Smart and warm, the film is ...", or None if the text has none.

    Both of its words take `side`, and can be denied with "neither" and "nor".
    """
    before = claim.verb.doc[: claim.subject.start]
    ands = [word for word in before if word.lower_ == "and"]
    if len(ands) != 1 or before[-1].text != ",":
        return None
    halves = before[: ands[0].i], before[ands[0].i + 1 : -1]
    return ands[0] if all(_describes(half, side) for half in halves) else None


def _names_trouble(claims: list[Claim]) -> bool:
    """Tell whether the claims name a trouble, or start with an activity, which a negation takes as given.

    They do in "the leak is awful", "waiting was awful" and "I hate the delays".
    """
    subjects = [word for claim in claims for word in claim.subject]
    named = [word for claim in claims for word in claim.rest if not noun_side(word)]
    is_activity = subjects[0].tag_ == "VBG" and subjects[0].dep_ not in ("amod", "compound")
    return is_activity or any(map(is_trouble, (*subjects, *named)))


def _describes(words: Span, side: int) -> bool:
    """Tell whether the words are one adjective, or an adverb and a participle, on this side."""
    if len(words) == 2:
        return adverb_side(words[0].lower_) == side and words[1].pos_ == "VERB"
    return len(words) > 0 and compound_range(words[0]) == (words.start, words.end) and adjective_side(words[0]) == side


def _is_mark(token: Token) -> bool:
    """Tell whether a token is white space, or punctuation that gives no opinion."""
    return token.is_space or token.text in _MARKS


def _is_setting(words: list[Token]) -> bool:
    """Tell whether the words before the subject only link, or set the scene: "But overall", "As a sequel"."""
    if all(word.lower_ in _CONNECTIVES for word in words):
        return True
    if len(words) > _MAX_INTRODUCTION or any(is_finite(word) or possible_side(word) for word in words):
        return False
    if len(words) > 1 and words[-1].text == ":" and not any(word.text[0].islower() for word in words):
        return True  # the first half of a title
    opening = words[1] if words[0].lower_ in ("and", "but", "yet") else words[0]
    sets_scene = opening.lower_ in _SETTINGS or words[-1].lower_ == "later"
    return sets_scene and word_at(opening, 1) not in _NO_SETTING and not any(map(starts_clause, words))


def _holds_clause(subject: Span, side: int) -> bool:
    """Tell whether the parser may have taken an introduction, an aside or a whole clause for a part of the subject."""
    words = [word for word in subject if is_word(word) or word.text in ("--", "—", ";")]
    if len(words) > _MAX_SUBJECT:
        return True
    if any(starts_clause(word) or is_finite(word) or word.tag_ in ("WP", "WP$", "EX") for word in words):
        return True
    if any(word.lower_.endswith("s") and EFFECT_VERBS.get(word.lower_[:-1]) == side for word in words):
        return True
    commas = [word.i for word in subject if word.text == ","]
    if not commas:
        return False
    if subject[-1].text == ",":  # "Ray, in his debut,"
        return any(word.pos_ in ("ADJ", "VERB") or possible_side(word) for word in words if word.i > commas[0])
    after = subject.doc[commas[-1] + 1 : subject.end]
    return after[0].pos_ not in ("ADJ", "NOUN", "CCONJ") and all(word.lower_ != "and" for word in after)


def _subject_judges(subject: Span, side: int) -> bool:
    """Tell whether the subject holds an opinion on this side, as "this fine film" does."""
    words = [word for word in subject if word.lower_ != "jokes"]
    if side == NEGATIVE and side in map(noun_side, words):
        return True
    # As the subject, a noun that does not surely judge names a topic: "the villain is dull", "the humor is sharp".
    return side in (sure_side(word) if word.pos_ in ("NOUN", "PROPN") else possible_side(word) for word in words)
