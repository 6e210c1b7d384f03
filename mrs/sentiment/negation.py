"""Negate every clause that carries the opinion. The label must flip.

A bare "not" often gives a shrug ("not brilliant", "not awful"), so the negation always comes with words that rule the
middle of the scale out: "at all" where praise is short, and "quite the opposite" elsewhere. Neither takes a side.
"""

from random import Random

import regex

from alteron.corpus import Example, Followup, Outcome, Skip

from ..addition import is_tokenised
from ..wordlists import word_set
from .labels import POSITIVE, side_of
from .negating.claims import find_claims
from .negating.judgement import Judgement, judge
from .negating.reach import OTHER_OPINION, check_reach, loose_comma
from .negating.run_ons import runs_on
from .negating.surroundings import frame_judges, fronted_pair
from .negating.word_tests import QUANTIFIERS, quality, thing
from .negating.wording import OUTSIDE, append, breaks_order, degree_words, deny, neither
from .opinion import lemma

# A thing can be none of these at all and still be good.
_PEAKS = word_set("""
    absolute astonishing astounding classic complete cool decent exceed excel exceptional extraordinary faultless fine
    flawless immaculate impeccable incredible masterful masterly masterpiece masterwork miraculous outstanding perfect
    phenomenal priceless rare remarkable revelation sensational spectacular stellar sublime superior timeless total
    transcend transcendent
""")
_MAX_SHORT = 5  # tokens between the verb and a closing "at all"

_NEGATION = regex.compile(r"\b(?:not|never|no|cannot)\b|n['’]t\b", regex.IGNORECASE)
_AFTER_AUXILIARY = regex.compile(
    r"(?:\b(?:am|is|are|was|were|do|does|did|has|have|had|will|would|can|could|should)|['’](?:s|m|re|ve|ll|d))"
    r"\s+(?:(?:\L<outside>)\s+)?not\b|\bcannot\b",
    regex.IGNORECASE,
    outside=sorted(OUTSIDE),
)


def transform(example: Example, rng: Random) -> Outcome:
    side = side_of(example.label)
    if isinstance(side, Skip):
        return side
    judgements = _judgements(example, side)
    if isinstance(judgements, Skip):
        return judgements
    is_brief = len(judgements) == 1 or all(found.is_plain_adjective for found in judgements)
    at_all = side == POSITIVE and is_brief and all(map(_takes_at_all, judgements))
    edits = [edit for found in judgements for edit in deny(found, at_all)]
    if (conjunction := fronted_pair(judgements[0].claim, side)) is not None:
        edits += neither(conjunction)
    if not at_all:
        space = " " if is_tokenised(example.text) else ""
        edits.append(append(judgements[-1].last, f"{space}; quite the opposite"))
    return edits


def _judgements(example: Example, side: int) -> list[Judgement] | Skip:
    claims = find_claims(example.doc)
    if isinstance(claims, Skip):
        return claims
    judged = [judge(claim, side) for claim in claims]
    judgements = [found for found in judged if isinstance(found, Judgement)]
    if not judgements:
        return next(skip for skip in judged if isinstance(skip, Skip))
    if len(judgements) < len(claims) or frame_judges(claims, side) or runs_on(judgements[-1]):
        return OTHER_OPINION
    for found in judgements:
        if skip := check_reach(found, side):
            return skip
    return Skip("word order would break") if any(map(breaks_order, judgements)) else judgements


def _takes_at_all(found: Judgement) -> bool:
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


def validate(example: Example, followup: Followup) -> Skip | None:
    added = len(_NEGATION.findall(followup.text)) - len(_NEGATION.findall(example.text))
    if added < 1:
        return Skip("the change adds no negation")
    if len(_AFTER_AUXILIARY.findall(followup.text)) != added:
        return Skip("the negation follows no auxiliary")
    return None
