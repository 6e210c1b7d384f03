"""The rule that turns counts into findings. Relations, guards and slices all go through it."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from fractions import Fraction
from math import ceil

from alteron.compare.findings import Finding, Status, rate
from alteron.compare.statistics import (
    Counts,
    as_fraction,
    detectable_drop,
    holm,
    lower_limit,
    mcnemar,
    upper_limit,
    upper_limit_without_gains,
)
from alteron.config.policy import IntendedChange
from alteron.config.schema import Severity

ALPHA = 0.05
_ALPHA_AMID_NOISE = 0.01
_GROWTH = [1.1**step for step in range(1, 60)]  # by how much a sample might grow

WHEN_FLAGGED: dict[Severity, Status] = {
    "hard-fail": "blocked",
    "soft-warning": "warning",
    "fairness-alert": "fairness-alert",
}


@dataclass(frozen=True, kw_only=True)
class DropTest:
    """One statistical test, ready to run: did this pass rate fall by more than it may?"""

    measure: str
    subset: str = ""
    counts: Counts
    threshold: Fraction
    severity: Severity
    intended: IntendedChange | None = None
    looks: int = 1
    """How often the test may be run as its sample grows."""
    minimum: int = 1
    """Fewer sources are too few to pass, or to warn. They can block, since the test is exact."""
    gross: float | None = None
    """The fall that is gross harm. If a test that can block fell and cannot rule that out, there is no verdict."""
    rows: int = 0
    """How many rows of data it took to get these counts, if that is known."""
    applicable: bool = True
    p_value: float | None = None
    """Given for a rate that can only fall, where McNemar's test is not the one to use."""

    @property
    def blocking(self) -> bool:
        """Whether a drop can block the release: the severity is hard-fail."""
        return self.severity == "hard-fail"

    @property
    def bound(self) -> Fraction:
        """How far the rate may fall: an intended change's `max_drop` if there is one, and otherwise the threshold."""
        return as_fraction(self.intended.max_drop) if self.intended else self.threshold

    @property
    def testable(self) -> bool:
        """Whether the test is run: it is applicable, and has `minimum` sources or enough changes to block."""
        could_block = self.blocking and 0.5 ** (self.counts.newly_failing + self.counts.newly_passing) <= ALPHA
        return self.applicable and (self.counts.n >= self.minimum or could_block)

    @property
    def is_measured(self) -> bool:
        """Whether there is anything to compute the change from."""
        return self.counts.n > 0

    @property
    def rates(self) -> tuple[float | None, float | None]:
        """The baseline's rate and the candidate's."""
        return rate(self.counts.passing_old, self.counts.n), rate(self.counts.passing_new, self.counts.n)

    @property
    def fall(self) -> Fraction:
        """By how much the rate fell, exactly: 5 lost of 100 is not more than 0.05."""
        return Fraction(self.counts.net_loss, self.counts.n or 1)

    @property
    def could_fall(self) -> bool:
        """Whether so many outcomes changed that the rate would pass its bound if all were losses."""
        return self.counts.newly_failing + self.counts.newly_passing > self.bound * self.counts.n

    @property
    def alpha(self) -> float:
        """The largest corrected p-value with which a fall counts.

        Where outcomes changed both ways, noise alone carries a small sample past a threshold, and it has a try in
        each family of tests. So such a fall must be surer.
        """
        return _ALPHA_AMID_NOISE if self.counts.newly_passing else ALPHA

    def interval(self, family: int) -> tuple[float, float]:
        """Return the lower and upper confidence limits for the change in the rate, in a family of this many tests.

        A wrong pass is a risk at each look, so the lower limit is corrected for the looks. A wrong block is a risk at
        each look of each test, so the upper limit is corrected for both.
        """
        upper = upper_limit if self.p_value is None else upper_limit_without_gains
        return lower_limit(self.counts, ALPHA / self.looks), upper(self.counts, ALPHA / self.looks / family)

    def is_settled(self, family: int) -> bool:
        """Tell whether the sample can stop growing, because the interval lies wholly on one side of the bound.

        A drop must also be significant by McNemar's test, corrected for `family` tests. False if it is not testable.
        """
        if not self.applicable or self.counts.n < self.minimum:
            return False
        low, high = self.interval(family)
        return low >= -self.bound or (high < -self.bound and mcnemar(self.counts) * family <= self.alpha)


def family_size(test: DropTest, tests: Sequence[DropTest]) -> int:
    """Return how many of `tests` are corrected for together with `test`: those that block, or those that do not."""
    return sum(other.blocking == test.blocking for other in tests)


def _by_holm(tests: Sequence[DropTest]) -> list[float]:
    """Return the tests' p-values, adjusted by Holm's method. Each is McNemar's unless the test gives its own."""
    return holm([mcnemar(test.counts) if test.p_value is None else test.p_value for test in tests])


def run_tests(
    tests: Sequence[DropTest],
    require_evidence: bool,
    shares: int = 1,
    correct: Callable[[Sequence[DropTest]], list[float]] = _by_holm,
) -> list[Finding]:
    """Return a finding for each test, in order, with p-values and intervals corrected for the number of tests.

    The tests that block are one family for the correction, and the rest another. Each family gets ALPHA divided by
    `shares`. Without `require_evidence`, the observed drop alone decides the status, as in the paper.
    """
    findings = {}
    for blocking in True, False:
        family = {at: test for at, test in enumerate(tests) if test.blocking == blocking}
        testable = {at: test for at, test in family.items() if test.testable}
        corrected = correct(list(testable.values()))
        p_values = {at: min(1.0, shares * p) for at, p in zip(testable, corrected, strict=True)}
        n_family, n_testable = shares * len(family), shares * len(testable)
        for at, test in family.items():
            findings[at] = _finding(test, p_values.get(at), n_family, n_testable, require_evidence)
    return [findings[at] for at in range(len(tests))]


def _finding(test: DropTest, p_value: float | None, n_family: int, n_testable: int, require_evidence: bool) -> Finding:
    """Return a test's figures and status. `p_value` is already corrected, and None if the test could not be run."""
    counts = test.counts
    low, high = test.interval(n_family) if test.is_measured else (None, None)
    ran_mcnemar = p_value is not None and test.p_value is None
    detectable = detectable_drop(counts, float(test.bound), test.alpha / n_testable) if ran_mcnemar else None
    status, (rate_old, rate_new) = _status(test, low, p_value, require_evidence), test.rates
    return Finding(
        measure=test.measure,
        subset=test.subset,
        n=counts.n,
        rate_old=rate_old,
        rate_new=rate_new,
        delta=_rounded(float(-test.fall)) if low is not None else None,
        threshold=round(float(test.bound), 6),
        flagged=test.fall > test.threshold,
        severity=test.severity,
        status=status,
        newly_failing=counts.newly_failing,
        newly_passing=counts.newly_passing,
        delta_low=_rounded(low),
        delta_high=_rounded(high),
        p_value=None if p_value is None else float(f"{p_value:.6g}"),
        detectable_drop=_rounded(detectable),
        intended_reason=test.intended.reason if test.intended else "",
        more_examples=_more_examples(test, n_testable or 1) if status in ("undecided", "no-verdict") else None,
    )


def _status(test: DropTest, low: float | None, p_value: float | None, require_evidence: bool) -> Status:
    """Decide a test. With evidence required, a drop must be significant, and a pass must rule out too large a drop."""
    if not test.applicable:
        return "not-applicable"
    if low is None:
        return "insufficient"
    if test.fall > test.bound:
        if p_value is not None and (p_value <= test.alpha or not require_evidence):
            return WHEN_FLAGGED[test.severity]
        could_be_gross = test.gross is not None and low < -max(test.gross, 2 * float(test.bound))
        if require_evidence and test.blocking and could_be_gross and test.counts.net_loss > 1:
            return "no-verdict"
    if test.counts.n < test.minimum:
        return "insufficient"
    if test.fall > test.bound:
        return "undecided"
    if test.fall > test.threshold:
        return "intended"  # past the usual threshold, and within a declared bound
    return "undecided" if require_evidence and low < -test.bound else "passed"


def _more_examples(test: DropTest, family: int) -> int | None:
    """Return about how many more rows of data would decide a test, at the rates so far. None if no number would."""
    has_fallen = test.fall > test.bound
    if not (test.rows and test.blocking and (has_fallen or not test.subset)):
        return None
    for times in _GROWTH:
        counts = Counts(*(round(times * count) for count in astuple(test.counts)))
        if has_fallen:
            is_decided = mcnemar(counts) * family <= test.alpha
        else:
            is_decided = lower_limit(counts, ALPHA / test.looks) >= -test.bound
        if is_decided:
            return ceil(float(f"{(times - 1) * test.rows:.2g}"))
    return None


def plain_finding(measure: str, subset: str, counts: Counts, severity: Severity, status: Status) -> Finding:
    """Return a finding whose status follows from no test, and which so has no interval and no p-value."""
    test = DropTest(measure=measure, subset=subset, counts=counts, threshold=Fraction(0), severity=severity)
    row, flagged = _finding(test, None, 1, 1, require_evidence=False), status not in ("passed", "insufficient")
    return replace(row, status=status, flagged=flagged, delta_low=None, delta_high=None, more_examples=None)


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 6) + 0.0  # never -0.0
