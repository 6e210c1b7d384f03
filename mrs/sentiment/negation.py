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
from .negating.judgement import Judgement, find_judgement
from .negating.reach import OTHER_OPINION, check_reach
from .negating.run_ons import runs_on
from .negating.surroundings import fronted_conjunction, has_opinion_outside
from .negating.wording import OUTSIDE, breaks_word_order, deny, deny_fronted_pair, insert_after, takes_at_all

_NEGATION = regex.compile(r"\b(?:not|never|no|cannot)\b|n['’]t\b", regex.IGNORECASE)
_AFTER_AUXILIARY = regex.compile(
    r"(?:\b(?:am|is|are|was|were|do|does|did|has|have|had|will|would|can|could|should)|['’](?:s|m|re|ve|ll|d))"
    r"\s+(?:(?:\L<outside>)\s+)?not\b|\bcannot\b",
    regex.IGNORECASE,
    outside=sorted(OUTSIDE),
)


def transform(example: Example, rng: Random) -> Outcome:
    """Return edits that negate each clause of a one-sentence text, adding "at all" or "quite the opposite".

    Return a `Skip` unless every clause states an opinion that agrees with the label, and none of it would outlive the
    negation.
    """
    side = side_of(example.label)
    if isinstance(side, Skip):
        return side
    judgements = _judgements(example, side)
    if isinstance(judgements, Skip):
        return judgements
    is_brief = len(judgements) == 1 or all(judgement.is_plain_adjective for judgement in judgements)
    at_all = side == POSITIVE and is_brief and all(map(takes_at_all, judgements))
    edits = [edit for judgement in judgements for edit in deny(judgement, at_all)]
    conjunction = fronted_conjunction(judgements[0].claim, side)
    if conjunction is not None:
        edits += deny_fronted_pair(conjunction)
    if not at_all:
        space = " " if is_tokenised(example.text) else ""
        edits.append(insert_after(judgements[-1].last_word, f"{space}; quite the opposite"))
    return edits


def _judgements(example: Example, side: int) -> list[Judgement] | Skip:
    """Return the judgement in each of the text's claims, or a `Skip` if negating them all would not flip it."""
    claims = find_claims(example.doc)
    if isinstance(claims, Skip):
        return claims
    outcomes = [find_judgement(claim, side) for claim in claims]
    judgements = [outcome for outcome in outcomes if isinstance(outcome, Judgement)]
    if not judgements:
        return next(skip for skip in outcomes if isinstance(skip, Skip))
    if len(judgements) < len(claims) or has_opinion_outside(claims, side) or runs_on(judgements[-1]):
        return OTHER_OPINION
    for judgement in judgements:
        if skip := check_reach(judgement, side):
            return skip
    return Skip("word order would break") if any(map(breaks_word_order, judgements)) else judgements


def validate(example: Example, followup: Followup) -> Skip | None:
    """Return a `Skip` unless the follow-up has more negations than its source, each after an auxiliary verb.

    None accepts the follow-up.
    """
    added = len(_NEGATION.findall(followup.text)) - len(_NEGATION.findall(example.text))
    if added < 1:
        return Skip("the change adds no negation")
    if len(_AFTER_AUXILIARY.findall(followup.text)) != added:
        return Skip("the negation follows no auxiliary")
    return None
