"""Judging one relation on its matched subset."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from alteron.compare.matching import Outcome
from alteron.config.schema import Severity

Status = Literal["passed", "blocked", "warning", "fairness-alert", "insufficient", "not-applicable"]

_WHEN_FLAGGED: dict[Severity, Status] = {
    "hard-fail": "blocked",
    "soft-warning": "warning",
    "fairness-alert": "fairness-alert",
}


@dataclass(frozen=True)
class RelationReport:
    """A row of the regression report. A rate is None where it would be out of nothing."""

    mr_id: str
    n_total: int
    source_accuracy_old: float | None
    source_accuracy_new: float | None
    source_accuracy_delta: float | None
    n_matched: int
    pass_rate_old: float | None
    pass_rate_new: float | None
    matched_pass_rate_delta: float | None
    behavioral_regression_flag: bool
    pipeline_severity: Severity
    release_blocked: bool
    status: Status
    n_not_applicable: int


def rate(count: int, total: int) -> float | None:
    return round(count / total, 6) if total else None


def exceeds(count: int, total: int, bound: float) -> bool:
    """Whether count / total > bound, exactly and for the bound as it was written: 5 of 100 does not exceed 0.05."""
    return count > Fraction(str(bound)) * total


def judge_relation(mr_id: str, sample: Sequence[Outcome], severity: Severity, threshold: float) -> RelationReport:
    matched = [outcome for outcome in sample if outcome.matched]
    right_old, right_new = sum(o.right_old for o in sample), sum(o.right_new for o in sample)
    pass_old, pass_new = sum(o.passes_old for o in matched), sum(o.passes_new for o in matched)
    not_applicable = sum(not outcome.applicable for outcome in sample)
    flagged = exceeds(pass_old - pass_new, len(matched), threshold)
    status: Status = _WHEN_FLAGGED[severity] if flagged else "passed"
    if not matched:
        status = "not-applicable" if sample and not_applicable == len(sample) else "insufficient"
    return RelationReport(
        mr_id=mr_id,
        n_total=len(sample),
        source_accuracy_old=rate(right_old, len(sample)),
        source_accuracy_new=rate(right_new, len(sample)),
        source_accuracy_delta=rate(right_new - right_old, len(sample)),
        n_matched=len(matched),
        pass_rate_old=rate(pass_old, len(matched)),
        pass_rate_new=rate(pass_new, len(matched)),
        matched_pass_rate_delta=rate(pass_new - pass_old, len(matched)),
        behavioral_regression_flag=flagged,
        pipeline_severity=severity,
        release_blocked=status == "blocked",
        status=status,
        n_not_applicable=not_applicable,
    )
