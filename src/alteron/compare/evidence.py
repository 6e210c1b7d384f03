"""The rule that turns counts into findings. Relations, guards and slices all go through it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from alteron.compare.findings import Finding, Status, rate
from alteron.compare.statistics import (
    Counts,
    detectable_drop,
    exact,
    holm,
    lower_limit,
    mcnemar,
    upper_limit,
    upper_limit_without_gains,
)
from alteron.config.policy import IntendedChange
from alteron.config.schema import Severity

ALPHA = 0.05

WHEN_FLAGGED: dict[Severity, Status] = {
    "hard-fail": "blocked",
    "soft-warning": "warning",
    "fairness-alert": "fairness-alert",
}


@dataclass(frozen=True, kw_only=True)
class Question:
    """Did this rate fall by more than it may?"""

    measure: str
    subset: str = ""
    counts: Counts
    threshold: Fraction
    severity: Severity
    intended: IntendedChange | None = None
    looks: int = 1
    """How often it may be asked as its sample grows."""
    minimum: int = 1
    """Fewer sources are insufficient."""
    applicable: bool = True
    p_value: float | None = None
    """Given for a rate that can only fall, where McNemar's test is not the one to use."""

    @property
    def blocking(self) -> bool:
        return self.severity == "hard-fail"

    @property
    def bound(self) -> Fraction:
        return exact(self.intended.max_drop) if self.intended else self.threshold

    @property
    def answerable(self) -> bool:
        return self.applicable and self.counts.n >= self.minimum

    def interval(self, family: int) -> tuple[float, float]:
        """A wrong pass is a risk at each look. A wrong block is one at each look of each of `family` questions."""
        upper = upper_limit if self.p_value is None else upper_limit_without_gains
        return lower_limit(self.counts, ALPHA / self.looks), upper(self.counts, ALPHA / self.looks / family)

    def settled(self, family: int) -> bool:
        """Whether the interval lies wholly on one side of the bound, and a drop would pass the exact test too."""
        if not self.answerable:
            return False
        low, high = self.interval(family)
        return low >= -self.bound or (high < -self.bound and mcnemar(self.counts) * family <= ALPHA)


def family_size(question: Question, questions: Sequence[Question]) -> int:
    return sum(other.blocking == question.blocking for other in questions)


def by_holm(questions: Sequence[Question]) -> list[float]:
    return holm([mcnemar(question.counts) if question.p_value is None else question.p_value for question in questions])


def answer(
    questions: Sequence[Question],
    require_evidence: bool,
    shares: int = 1,
    corrected: Callable[[Sequence[Question]], list[float]] = by_holm,
) -> list[Finding]:
    """Those that block are one family for the correction, and the rest another. Each gets one of `shares` of ALPHA."""
    findings = {}
    for blocking in True, False:
        family = {at: question for at, question in enumerate(questions) if question.blocking == blocking}
        asked = {at: question for at, question in family.items() if question.answerable}
        p_values = {at: min(1.0, shares * p) for at, p in zip(asked, corrected(list(asked.values())), strict=True)}
        sizes = shares * len(family), shares * len(asked)
        for at, question in family.items():
            findings[at] = _finding(question, p_values.get(at), *sizes, require_evidence)
    return [findings[at] for at in range(len(questions))]


def _finding(question: Question, p_value: float | None, family: int, asked: int, require_evidence: bool) -> Finding:
    counts = question.counts
    low, high = question.interval(family) if counts.n else (None, None)
    if not question.applicable:
        status: Status = "not-applicable"
    elif p_value is None or low is None:
        status = "insufficient"
    elif require_evidence:
        status = _on_evidence(question, low, p_value)
    else:
        status = _on_threshold_alone(question)
    has_power = p_value is not None and question.p_value is None
    detectable = detectable_drop(counts, float(question.bound), ALPHA / asked) if has_power else None
    return Finding(
        measure=question.measure,
        subset=question.subset,
        n=counts.n,
        rate_old=rate(counts.passing_old, counts.n),
        rate_new=rate(counts.passing_old - counts.lost, counts.n),
        delta=rate(-counts.lost, counts.n),
        threshold=round(float(question.bound), 6),
        flagged=counts.fell_by_more_than(question.threshold),
        severity=question.severity,
        status=status,
        newly_failing=counts.newly_failing,
        newly_passing=counts.newly_passing,
        delta_low=_rounded(low),
        delta_high=_rounded(high),
        p_value=None if p_value is None else float(f"{p_value:.6g}"),
        detectable_drop=_rounded(detectable),
        intended_reason=question.intended.reason if question.intended else "",
    )


def _on_evidence(question: Question, low: float, p_value: float) -> Status:
    if question.counts.fell_by_more_than(question.bound):
        return WHEN_FLAGGED[question.severity] if p_value <= ALPHA else "undecided"
    if question.counts.fell_by_more_than(question.threshold):
        return "intended"  # past the usual threshold, and within a declared bound
    return "passed" if low >= -question.bound else "undecided"


def _on_threshold_alone(question: Question) -> Status:
    if question.counts.fell_by_more_than(question.bound):
        return WHEN_FLAGGED[question.severity]
    return "intended" if question.counts.fell_by_more_than(question.threshold) else "passed"


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 6) + 0.0  # never -0.0
