"""What each relation expects of a model's two answers."""

import re
from typing import Literal, NamedTuple, assert_never

from alteron.sources.source import NO_ANSWER

Expectation = Literal["same-label", "not-weaker", "not-stronger", "label-flips", "entailment-reversed"]

SCORE_PLACES = 4
DIRECTIONAL_TOLERANCE = 0.05

_NEUTRAL = frozenset(("neutral", "neu", "mixed"))


class Answer(NamedTuple):
    label: str
    score: float | None


def is_neutral(label: str) -> bool:
    return not _NEUTRAL.isdisjoint(re.findall(r"[^\W_]+", label.casefold()))


def holds(expectation: Expectation, source: Answer, followup: Answer, tolerance: float | None = None) -> bool:
    """Whether the answers meet the expectation. `tolerance` bounds how far confidence may move."""
    if NO_ANSWER in (source.label, followup.label):
        return False
    # Rounding makes the difference of two four-place scores the same float as a tolerance written in decimal.
    fall = 0 if source.score is None or followup.score is None else round(source.score - followup.score, SCORE_PLACES)
    allowed = DIRECTIONAL_TOLERANCE if tolerance is None else tolerance
    match expectation:
        case "same-label":
            return followup.label == source.label and (tolerance is None or abs(fall) <= tolerance)
        case "not-weaker":
            return followup.label == source.label and fall <= allowed
        case "not-stronger":
            # A softened opinion may fade to neutral. It never crosses to the other side.
            return -fall <= allowed if followup.label == source.label else is_neutral(followup.label)
        case "label-flips":
            return followup.label != source.label
        case "entailment-reversed":
            # A negated contradiction may be entailed or merely possible, so only "not a contradiction" is owed.
            return source.label != "neutral" and (followup.label == "contradiction") == (source.label == "entailment")
        case _:
            assert_never(expectation)
