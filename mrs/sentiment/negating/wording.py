"""Wording the denial of a claim."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alteron.corpus import Edit
from alteron.relations.spans import match_case

from ...articles import fix_article
from ...tokens import DO_SUPPORT, replace_token, word_at
from ...wordlists import word_set
from ..polarity import is_unhyphenated, lemma
from ..vocabulary import SLANG_DEGREES, read_kinds
from .judgement import Judgement
from .reach import apposition_comma
from .word_roles import QUANTIFIERS, adjective_side, is_hedge, is_noun, noun_side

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


def deny(judgement: Judgement, at_all: bool) -> list[Edit]:
    """Return the edits that negate a judgement: add "not", drop adverbs of degree, and join predicates with "or".

    With `at_all`, they also add "at all".
    """
    return [*_add_not(judgement, at_all), *_drop(_degree_words(judgement)), *_rejoin(judgement)]


def takes_at_all(judgement: Judgement) -> bool:
    """Tell whether "at all" would land near enough to the praise to deny it outright.

    It would not in a long or quantified predicate, where only nouns judge ("not a gem at all"), or with praise such as
    "perfect", which a good thing can wholly lack.
    """
    dropped = _degree_words(judgement)
    words = [word for word in judgement.claim.rest if word not in dropped]
    if any(lemma(word) in _PEAKS for word in (*judgement.phrase, *judgement.carriers)):
        return False
    if apposition_comma(judgement) is not None:
        return False
    if all(noun_side(word) and not adjective_side(word) for word in judgement.carriers):  # "not a gem at all"
        return False
    if len(judgement.tail) > _MAX_SHORT or any(word.lower_ in QUANTIFIERS for word in words):
        return False
    if judgement.is_plain_adjective:
        return True
    for word in words:
        if word.lower_ in ("and", "one", "the", "that", "worth") or word.pos_ in ("ADP", "PART", "SCONJ"):
            return False
    ends_in_other_adverb = judgement.last_word.pos_ == "ADV" and judgement.last_word not in judgement.carriers
    return len(words) <= _MAX_SHORT and not judgement.is_ranked and not ends_in_other_adverb


def breaks_word_order(judgement: Judgement) -> bool:
    """Tell whether adding "not" would leave the words of a judgement in an order that is not English.

    Few words can stand between the subject and "not", or between "not" and the opinion.
    """
    claim, dropped = judgement.claim, _degree_words(judgement)
    doc = claim.verb.doc
    before = [word for word in doc[claim.subject.end : claim.finite.i] if word not in dropped]
    if any(word.lower_ not in OUTSIDE | _CLOSING_MARKS for word in before):
        return True
    lead = [word for word in doc[_anchor(judgement).i + 1 : judgement.carriers[0].i] if word not in dropped]
    if any(word.nbor().is_punct for word in dropped) or (lead and lead[0].is_punct):
        return True
    opening = [word.lower_ for word in judgement.phrase[:2]]
    if opening[:1] == ["one"] and "of" not in opening and lemma(claim.verb) != "be":
        return True  # "does not have one saving grace"
    leads_adjective = len(lead) > 0 and not judgement.is_noun_phrase and lead[-1] in judgement.phrase
    if leads_adjective and lead[-1].lower_ not in (",", "and", "-", *_RESPECTS):
        return judgement.carriers[0].nbor(-1).pos_ != "VERB"  # "not sooo dull"
    rest = [word for word in lead if word != claim.verb and word.pos_ != "AUX" and word not in judgement.middle[:1]]
    if not rest:
        return False
    return rest[0].pos_ in ("ADV", "SCONJ") and rest[0].lower_ not in _RESPECTS and is_unhyphenated(rest[0])


def _degree_words(judgement: Judgement) -> list[Token]:
    """Return the adverbs of degree and hedges ("very", "a bit") that must go when a judgement is negated.

    "Not extremely dull" would deny the degree and leave the opinion.
    """
    lead = judgement.phrase.doc[judgement.claim.subject.end : judgement.phrase.start]
    dropped = [word for word in lead[:-1] if word.lower_ in _DROPPED and word.dep_ != "amod"]
    for word in judgement.phrase[:-1]:
        if is_hedge(word):
            dropped += word, word.nbor()
        elif _is_slang_degree(word) or (word not in judgement.carriers and _is_degree(word)):
            dropped.append(word)
    return dropped


def insert_after(token: Token, words: str) -> Edit:
    """Return the edit that puts `words` straight after a token, in capitals if the whole text is in capitals."""
    end = token.idx + len(token)
    return Edit(end, end, _cased(words, token))


def deny_fronted_pair(conjunction: Token) -> list[Edit]:
    """Return the edits that turn an opening "Smart and warm" into "Neither smart nor warm", given its "and"."""
    first = conjunction.doc[0]
    opening = _cased(f"{match_case('neither', first.text)} {first.lower_}", first)
    return [Edit(first.idx, first.idx + len(first), opening), replace_token(conjunction, "nor")]


def _is_slang_degree(word: Token) -> bool:
    return word.lower_ in SLANG_DEGREES and bool(adjective_side(word.nbor()))


def _is_degree(word: Token) -> bool:
    """Tell whether a word only gives the degree of what follows it."""
    if not is_unhyphenated(word) or not word.whitespace_:
        return False
    if word.lower_ == "well":
        return word_at(word, 1).startswith("worth")
    if word.lower_ in _DROPPED:
        return word.lower_ not in ("pretty", "plain", "just") or word.nbor().pos_ != "NOUN" or word.pos_ == "ADV"
    is_manner = word.lower_.endswith("ly") and word.pos_ == "ADV" and word.lower_ not in _RESPECTS | OUTSIDE
    return is_manner and (bool(adjective_side(word.nbor())) or word_at(word, 1) in ("a", "an", "one", "the"))


def _anchor(judgement: Judgement) -> Token:
    """Return the word that "not" follows."""
    finite = judgement.claim.finite
    return finite.nbor() if word_at(finite, 1) in OUTSIDE else finite


def _add_not(judgement: Judgement, at_all: bool) -> list[Edit]:
    """Return the edits that add "not", with a form of "do" if the verb needs one, and "at all" if asked."""
    finite = judgement.claim.finite
    if at_all and judgement.is_plain_adjective:
        return [insert_after(_anchor(judgement), " not at all")]
    closing = [insert_after(judgement.last_word, " at all")] if at_all else []
    if lemma(finite) == "be" or finite != judgement.claim.verb:
        anchor = _anchor(judgement)
        return [insert_after(anchor, "not" if anchor.lower_ == "can" else " not"), *closing]
    return [replace_token(finite, f"{DO_SUPPORT[finite.tag_]} not {lemma(finite)}"), *closing]


def _drop(dropped: list[Token]) -> list[Edit]:
    """Return the edits that delete these words, and correct an "a" or "an" before them."""
    edits = [Edit(word.idx, word.nbor().idx, "") for word in dropped]
    for word in dropped:
        if word.nbor(-1) not in dropped:
            following = next(token for token in word.doc[word.i :] if token not in dropped)
            edits += fix_article(word.doc.text, word.idx, following.text)
    return edits


def _rejoin(judgement: Judgement) -> list[Edit]:
    """Return the edits that bring the whole predicate under the negation, mostly by "or" for "and" or a comma.

    A thing that is "not quick and tidy" may be one of the two.
    """
    ands = (word for word in judgement.phrase if word.lower_ == "and" or word.text_with_ws == "& ")
    edits = [replace_token(word, "or") for word in ands if _joins_predicates(word, judgement)]
    if (comma := apposition_comma(judgement)) is not None:
        before = comma.nbor(-1)
        joiner = _cased(" or", comma) if word_at(comma, 1) in ("a", "an") else ""
        space = "" if comma.whitespace_ else " "
        edits.append(Edit(before.idx + len(before), comma.idx + 1, joiner + space))
    return edits


def _joins_predicates(conjunction: Token, judgement: Judgement) -> bool:
    """Tell whether an "and" joins two predicates. The one in "a quick and tidy job" joins only modifiers."""
    if not is_unhyphenated(conjunction):
        return False
    follows_both = word_at(judgement.claim.verb, 1) == "both"
    if not judgement.is_noun_phrase or follows_both or word_at(conjunction, 1) in ("a", "an", "worth"):
        return True
    return bool(noun_side(conjunction.nbor(-1))) and is_noun(conjunction.nbor(-1))


def _cased(words: str, near: Token) -> str:
    """Return the words in capitals if the text of `near` is all in capitals, and otherwise as they are."""
    return words.upper() if near.doc.text.isupper() else words
