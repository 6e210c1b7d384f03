"""Negate every clause that carries the opinion. The label must flip.

A bare "not" often gives a shrug ("not brilliant", "not awful"), so the negation always comes with words that rule the
middle of the scale out: "at all" where praise is short, and "quite the opposite" elsewhere. Neither takes a side.
"""

from random import Random

import regex

from alteron.corpus import Example, Followup, Outcome, Skip

from ..addition import is_tokenised
from .labels import POSITIVE, side_of
from .negating.claims import find_claims
from .negating.judgement import Judgement, judge
from .negating.reach import OTHER_OPINION, check_reach
from .negating.run_ons import runs_on
from .negating.surroundings import frame_judges, fronted_pair
from .negating.wording import OUTSIDE, append, breaks_order, deny, neither, takes_at_all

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
    at_all = side == POSITIVE and is_brief and all(map(takes_at_all, judgements))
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


def validate(example: Example, followup: Followup) -> Skip | None:
    added = len(_NEGATION.findall(followup.text)) - len(_NEGATION.findall(example.text))
    if added < 1:
        return Skip("the change adds no negation")
    if len(_AFTER_AUXILIARY.findall(followup.text)) != added:
        return Skip("the negation follows no auxiliary")
    return None
