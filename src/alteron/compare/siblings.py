"""Widening thresholds to the spread among the baseline and its siblings: the same recipe under other seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from alteron.compare.findings import Finding, Verdict
from alteron.config.policy import ASKED_AGAIN
from alteron.task.metrics import BATCHING, ON_TRAFFIC, SUBGROUP, TRAFFIC_ACCURACY

F = TypeVar("F", bound=Finding)


def could_be_seed(row: Finding) -> bool:
    """Tell whether a finding is of a kind that another seed could cause: a fall in a rate that was put to a test."""
    unmeasured = (BATCHING, SUBGROUP, ASKED_AGAIN, TRAFFIC_ACCURACY, *ON_TRAFFIC.values())
    return row.delta_low is not None and row.measure not in unmeasured


def spread(deltas: Sequence[float]) -> float:
    """Return the distance from the best to the worst of a baseline and its siblings, given how far each is from it."""
    return round(max(0, *deltas) - min(0, *deltas), 6) if deltas else 0


def within_spread(verdict: Verdict, spreads: Mapping[str, float]) -> Verdict:
    """Return the verdict with each spread added to its finding's threshold. A block within that only warns."""

    def widened(row: F) -> F:
        if row.status not in ("blocked", "no-verdict") or not spreads.get(row.name):
            return row
        threshold = round(row.threshold + spreads[row.name], 6)
        return replace(row, threshold=threshold, status=row.status if -(row.delta or 0) > threshold else "warning")

    return replace(
        verdict,
        relations=list(map(widened, verdict.relations)),
        guards=list(map(widened, verdict.guards)),
        drift=list(map(widened, verdict.drift)),
        search=list(map(widened, verdict.search)),
    )
