"""Relations that only warn of a small fall, and block on a collapse: a fall in labels that is large and certain."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from alteron.compare.comparison import Comparison
from alteron.compare.evidence import ALPHA, DropTest, run_tests
from alteron.compare.findings import RelationFinding
from alteron.compare.matching import heeds_confidence, relation_outcomes
from alteron.compare.statistics import Counts, as_fraction, upper_limit
from alteron.config.policy import MIN_MATCHED
from alteron.snapshot.results import Results, first_sources

_CHANGES_LABEL = ("label-flips", "entailment-reversed")


def judge_collapses(
    rows: Sequence[RelationFinding], old: Results, new: Results, comparison: Comparison
) -> tuple[list[RelationFinding], list[str]]:
    """Return the findings with each collapse blocked, and a sentence on each that the data excuses.

    A collapse's figures are those of the labels alone, and its threshold is that of a collapse.
    """
    judged, sentences = [], []
    for row in rows:
        counts, tie = _on_labels(row, old, new, comparison)
        if counts and _is_collapse(counts, row, comparison):
            test = DropTest(measure=row.measure, counts=counts, threshold=_bound(row, comparison), severity="hard-fail")
            [collapse] = run_tests([test], require_evidence=False, shares=len(comparison.relations))
            row = replace(row, **vars(replace(collapse, severity=row.severity, intended_reason=row.intended_reason)))
        elif tie:
            sentences.append(f"{row.measure} only warns, since the data ties {tie}.")
        judged.append(row)
    return judged, sentences


def _bound(row: RelationFinding, comparison: Comparison) -> Fraction:
    """Return how far a relation may fall before it has collapsed. An intended change may allow more."""
    return as_fraction(max(comparison.policy.collapse_threshold, row.threshold))


def _is_collapse(counts: Counts, row: RelationFinding, comparison: Comparison) -> bool:
    """Tell whether the rate fell by more than a collapse's bound, and certainly by more than half of it."""
    bound = _bound(row, comparison)
    if counts.n < MIN_MATCHED or not counts.fell_by_more_than(bound):
        return False
    return upper_limit(counts, ALPHA / len(comparison.relations) / max(1, len(comparison.looks))) < -bound / 2


def _on_labels(row: RelationFinding, old: Results, new: Results, comparison: Comparison) -> tuple[Counts | None, str]:
    """Return a relation's counts on labels alone, without the failures that the data explains, and the commonest tie.

    There are none for a relation that cannot collapse, or has not.
    """
    mr_id, usual = row.measure, comparison.pass_rule(row.measure)
    if not (comparison.can_collapse(mr_id) and (row.flagged or heeds_confidence(usual))):
        return None, ""
    before, after = (first_sources(each.pairs.get(mr_id, ()), row.n_total) for each in (old, new))
    counts = relation_outcomes(mr_id, before, after, comparison).label_counts
    if not _is_collapse(counts, row, comparison):
        return None, ""
    if usual.expectation in _CHANGES_LABEL:
        return counts, ""
    ties: Counter[str] = Counter()
    for at, (pair, result) in enumerate(zip(comparison.pairs(mr_id), after, strict=False)):
        answer = result.followup_prediction
        if answer != result.source_prediction and (
            tie := comparison.ties.reason_for(pair.source, pair.followup, answer)
        ):
            ties[tie] += 1
            after[at] = replace(result, followup_prediction=before[at].followup_prediction)
    return relation_outcomes(mr_id, before, after, comparison).label_counts, max(ties, key=ties.__getitem__, default="")
