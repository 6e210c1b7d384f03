"""Wording the denial of a claim."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alteron.corpus import Edit
from alteron.relations.spans import match_case

from ...articles import fix_article
from ...tokens import DO_SUPPORT, replace_token, word_at
from ...wordlists import word_set
from ..opinion import is_alone, lemma
from ..vocabulary import SLANG_DEGREES, read_kinds
from .judgement import Judgement
from .reach import loose_comma
from .word_tests import QUANTIFIERS, is_hedge, is_noun, quality, thing

if TYPE_CHECKING:
    from spacy.tokens import Token

# These read well in front of a negation: "is still not", "also does not".
OUTSIDE = word_set("also basically essentially nevertheless nonetheless probably still ultimately")

_DROPPED = read_kinds(__file__, "adverbs")["dropped"]
_PEAKS = read_kinds(__file__, "weak_denials")["peak"]
# These name the respect in which a thing is judged, so they stay: "not visually striking".
_RESPECTS = word_set("dramatically emotionally intellectually psychologically technically visually")
_CLOSING_MARKS = word_set("'' ' \" ” ’ )")
_MAX_SHORT = 5  # tokens between the verb and a closing "at all"


def deny(found: Judgement, at_all: bool) -> list[Edit]:
    return [*_add_not(found, at_all), *_drop(degree_words(found)), *_rejoin(found)]


def takes_at_all(found: Judgement) -> bool:
    """Whether "at all" lands near enough to the praise to deny it outright."""
    dropped = degree_words(found)
    words = [word for word in found.claim.rest if word not in dropped]
    if any(lemma(word) in _PEAKS for word in (*found.phrase, *found.carriers)) or loose_comma(found) is not None:
        return False
    if all(thing(word) and not quality(word) for word in found.carriers):  # "not a gem at all"
        return False
    if len(found.tail) > _MAX_SHORT or any(word.lower_ in QUANTIFIERS for word in words):
        return False
    if found.is_plain_adjective:
        return True
    if any(
        word.lower_ in ("and", "one", "the", "that", "worth") or word.pos_ in ("ADP", "PART", "SCONJ") for word in words
    ):
        return False
    return (
        len(words) <= _MAX_SHORT and not found.is_ranked and (found.last.pos_ != "ADV" or found.last in found.carriers)
    )


def breaks_order(found: Judgement) -> bool:
    """Few words can stand between the subject and "not", or between "not" and the opinion."""
    claim, dropped = found.claim, degree_words(found)
    doc = claim.verb.doc
    before = [word for word in doc[claim.subject.end : claim.finite.i] if word not in dropped]
    if any(word.lower_ not in OUTSIDE | _CLOSING_MARKS for word in before):
        return True
    lead = [word for word in doc[_anchor(found).i + 1 : found.carriers[0].i] if word not in dropped]
    if any(word.nbor().is_punct for word in dropped) or (lead and lead[0].is_punct):
        return True
    opening = [word.lower_ for word in found.phrase[:2]]
    if opening[:1] == ["one"] and "of" not in opening and lemma(claim.verb) != "be":
        return True  # "does not have one saving grace"
    if not found.is_noun and lead and lead[-1] in found.phrase and lead[-1].lower_ not in (",", "and", "-", *_RESPECTS):
        return found.carriers[0].nbor(-1).pos_ != "VERB"  # "not sooo dull"
    rest = [word for word in lead if word != claim.verb and word.pos_ != "AUX" and word not in found.middle[:1]]
    return any(word.pos_ in ("ADV", "SCONJ") and word.lower_ not in _RESPECTS and is_alone(word) for word in rest[:1])


def degree_words(found: Judgement) -> list[Token]:
    lead = found.phrase.doc[found.claim.subject.end : found.phrase.start]
    dropped = [word for word in lead[:-1] if word.lower_ in _DROPPED and word.dep_ != "amod"]
    for word in found.phrase[:-1]:
        if is_hedge(word):
            dropped += word, word.nbor()
        elif _is_slang_degree(word) or (word not in found.carriers and _is_degree(word)):
            dropped.append(word)
    return dropped


def append(token: Token, words: str) -> Edit:
    end = token.idx + len(token)
    return Edit(end, end, _cased(words, token))


def neither(conjunction: Token) -> list[Edit]:
    """Denies the pair of words that opens the text."""
    first = conjunction.doc[0]
    opening = _cased(f"{match_case('neither', first.text)} {first.lower_}", first)
    return [Edit(first.idx, first.idx + len(first), opening), replace_token(conjunction, "nor")]


def _is_slang_degree(word: Token) -> bool:
    return word.lower_ in SLANG_DEGREES and bool(quality(word.nbor()))


def _is_degree(word: Token) -> bool:
    if not is_alone(word) or not word.whitespace_:
        return False
    if word.lower_ == "well":
        return word_at(word, 1).startswith("worth")
    if word.lower_ in _DROPPED:
        return word.lower_ not in ("pretty", "plain", "just") or word.nbor().pos_ != "NOUN" or word.pos_ == "ADV"
    is_manner = word.lower_.endswith("ly") and word.pos_ == "ADV" and word.lower_ not in _RESPECTS | OUTSIDE
    return is_manner and (bool(quality(word.nbor())) or word_at(word, 1) in ("a", "an", "one", "the"))


def _anchor(found: Judgement) -> Token:
    """The word that "not" follows."""
    finite = found.claim.finite
    return finite.nbor() if word_at(finite, 1) in OUTSIDE else finite


def _add_not(found: Judgement, at_all: bool) -> list[Edit]:
    finite = found.claim.finite
    if at_all and found.is_plain_adjective:
        return [append(_anchor(found), " not at all")]
    closing = [append(found.last, " at all")] if at_all else []
    if lemma(finite) == "be" or finite != found.claim.verb:
        anchor = _anchor(found)
        return [append(anchor, "not" if anchor.lower_ == "can" else " not"), *closing]
    return [replace_token(finite, f"{DO_SUPPORT[finite.tag_]} not {lemma(finite)}"), *closing]


def _drop(dropped: list[Token]) -> list[Edit]:
    edits = [Edit(word.idx, word.nbor().idx, "") for word in dropped]
    for word in dropped:
        if word.nbor(-1) not in dropped:
            edits += fix_article(word.doc.text, word.idx, next(t.text for t in word.doc[word.i :] if t not in dropped))
    return edits


def _rejoin(found: Judgement) -> list[Edit]:
    """Brings the whole predicate under the negation. A thing that is "not quick and tidy" may be one of the two."""
    ands = (word for word in found.phrase if word.lower_ == "and" or word.text_with_ws == "& ")
    edits = [replace_token(word, "or") for word in ands if _joins_predicates(word, found)]
    if (comma := loose_comma(found)) is not None:
        before = comma.nbor(-1)
        joiner = _cased(" or", comma) if word_at(comma, 1) in ("a", "an") else ""
        edits.append(Edit(before.idx + len(before), comma.idx + 1, joiner + ("" if comma.whitespace_ else " ")))
    return edits


def _joins_predicates(conjunction: Token, found: Judgement) -> bool:
    """The one in "a quick and tidy job" joins only modifiers."""
    if not is_alone(conjunction):
        return False
    if not found.is_noun or word_at(conjunction, 1) in ("a", "an", "worth") or word_at(found.claim.verb, 1) == "both":
        return True
    return bool(thing(conjunction.nbor(-1))) and is_noun(conjunction.nbor(-1))


def _cased(words: str, near: Token) -> str:
    return words.upper() if near.doc.text.isupper() else words
