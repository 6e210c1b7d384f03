"""The guards on each class's recall and precision."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from alteron.compare.comparison import Comparison
from alteron.compare.evidence import ALPHA, WHEN_FLAGGED, DropTest, run_tests
from alteron.compare.figures import ClassFigures, Confusion
from alteron.compare.findings import Finding, rate
from alteron.compare.guards.decisions import Decision, decisions
from alteron.compare.guards.sample import GuardSample
from alteron.compare.matching import PairedAnswers
from alteron.compare.statistics import Counts, Mask, as_fraction, tarone
from alteron.config.policy import MIN_MATCHED, ClassGuard
from alteron.task.metrics import CLASS_PRECISION, CLASS_RECALL

SHARES = 2
"""Half the risk of a wrong block goes to the classes, so that many of them do not weaken the rest."""

_USUAL_FALL = Fraction(1, 10)
_SUSPICIOUS = 0.065  # corrected p-value, from which a fall that may be gross allows no verdict: 4 lost, and none gained
_MOST_CONFUSIONS = 10
_MANY_TESTS = 20


@dataclass(frozen=True)
class MeasuredClass:
    """One class's figures, with the paired counts behind them."""

    figures: ClassFigures
    members: Counts
    """Its own sources, which pass if they get it."""
    others: Counts
    """The other classes' sources, which pass if they do not."""
    spread: float
    """The standard error of the change in precision."""


@dataclass(frozen=True, kw_only=True)
class PrecisionTest(DropTest):
    """The test of a class's precision. Its p-value is McNemar's on the other classes' sources.

    Precision also falls when the class's own sources are lost, but recall then falls further, and has its own test.
    """

    precisions: tuple[float | None, float | None]
    spread: float
    n_given: int
    """For how many sources the baseline gives the class."""
    n_changed: int
    """For how many only one version does."""

    @property
    def is_measured(self) -> bool:
        """Whether both versions ever give the class."""
        return self.counts.n > 0 and None not in self.precisions

    @property
    def rates(self) -> tuple[float | None, float | None]:
        """The baseline's precision and the candidate's."""
        return self.precisions

    @property
    def fall(self) -> Fraction:
        """By how much precision fell."""
        old, new = self.precisions
        return Fraction(0) if old is None or new is None else as_fraction(old) - as_fraction(new)

    @property
    def could_fall(self) -> bool:
        """Whether so many answers changed that precision could pass its bound: each moves it by about 1 in those."""
        return self.n_changed > self.bound * self.n_given or self.fall > self.bound

    def interval(self, family: int) -> tuple[float, float]:
        """Return normal confidence limits for the change in precision, corrected as those of any other test."""
        quantile, change = NormalDist().inv_cdf, float(-self.fall)
        low = change + quantile(ALPHA / self.looks) * self.spread
        return max(-1, low), min(1, change - quantile(ALPHA / self.looks / family) * self.spread)


def measure_classes(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> list[MeasuredClass]:
    """Return the figures of each class that has examples or is new, by the top answer and at any operating points.

    An old class is measured without the sources of new ones, which only the baseline is bound to get wrong, and
    without those of classes that are meant to change.
    """
    gold, weights = comparison.gold[sample.topped_up], _weights(sample, comparison)
    is_compared, measured = sample.is_compared[sample.topped_up], []
    for each in decisions(sample.topped_up, paired, comparison):
        is_member, is_new = gold == paired.labels.index(each.label), each.label in sample.new_classes
        if is_new or is_member.any():
            kept = is_member | is_compared
            decided = each._replace(old=each.old[kept], new=each.new[kept])
            measured.append(measure_class(decided, is_member[kept], weights[kept], is_new))
    return measured


def _weights(sample: GuardSample, comparison: Comparison) -> NDArray[np.float64]:
    """Return a weight for each source that undoes the topping up of rare classes, which would flatter precision."""
    in_prefix, in_sample, in_all = (
        np.bincount(comparison.gold[positions], minlength=len(comparison.labels))
        for positions in (sample.prefix, sample.topped_up, comparison.labelled)
    )
    expected = in_all * len(sample.prefix) / len(comparison.labelled)
    weights: NDArray[np.float64] = np.where(in_sample > in_prefix, expected / np.maximum(in_sample, 1), 1)
    return weights[comparison.gold[sample.topped_up]]


def measure_class(decision: Decision, is_member: Mask, weights: NDArray[np.float64], is_new: bool) -> MeasuredClass:
    """Return one class's figures, given which sources each version gives it, and which belong to it."""
    members = Counts.of(decision.old[is_member], decision.new[is_member])
    others = Counts.of(~decision.old[~is_member], ~decision.new[~is_member])
    old, new = weights * decision.old, weights * decision.new
    precision_old, precision_new = (rate(given[is_member].sum(), given.sum()) for given in (old, new))
    f1_old, f1_new = (rate(2 * given[is_member].sum(), given.sum() + weights[is_member].sum()) for given in (old, new))
    spread = 0.0
    if precision_old is not None and precision_new is not None:
        # The delta method. Half a source is added to each kind of change, since a small sample may show none.
        effects = new * (is_member - precision_new) / new.sum() - old * (is_member - precision_old) / old.sum()
        unseen = (precision_old**2 + (1 - precision_old) ** 2) / (old.sum() * new.sum())
        spread = sqrt(effects @ effects + unseen)
    figures = ClassFigures(
        label=decision.label,
        above=decision.above,
        is_new=is_new,
        n=members.n,
        right_old=members.passing_old,
        right_new=members.passing_new,
        wrongly_given_old=others.n - others.passing_old,
        wrongly_given_new=others.n - others.passing_new,
        precision_old=precision_old,
        precision_new=precision_new,
        recall_old=rate(members.passing_old, members.n),
        recall_new=rate(members.passing_new, members.n),
        f1_old=f1_old,
        f1_new=f1_new,
    )
    return MeasuredClass(figures, members, others, spread)


def class_tests(classes: Sequence[MeasuredClass], rows: int, comparison: Comparison) -> list[DropTest]:
    """Return the tests of each old class's recall, and then those of its precision. They took `rows` labels."""
    guards, recalls, precisions = comparison.policy.guards, [], []
    for each in classes:
        row = each.figures
        if row.is_new:
            continue
        intended = comparison.intended_for_class(row.label)
        recall = DropTest(
            measure=CLASS_RECALL,
            subset=row.name,
            counts=each.members,
            threshold=_threshold(guards.class_recall, Fraction(row.right_old, row.n), row),
            severity=guards.class_recall.severity,
            intended=intended,
            applicable=row.right_old > 0,
            rows=rows,
        )
        if intended:  # accuracy leaves this class out, so its recall stands in for that
            recall = replace(recall, threshold=as_fraction(guards.accuracy.threshold))
            if guards.accuracy.severity == "hard-fail":
                recall = replace(recall, severity="hard-fail")
        recalls.append(recall)
        precisions.append(
            PrecisionTest(
                measure=CLASS_PRECISION,
                subset=row.name,
                counts=each.others,
                threshold=_threshold(guards.class_precision, as_fraction(row.precision_old or 0), row),
                severity=guards.class_precision.severity,
                intended=intended,
                applicable=bool(row.precision_old) and row.precision_new is not None and each.others.n > 0,
                rows=rows,
                precisions=(row.precision_old, row.precision_new),
                spread=each.spread,
                n_given=row.right_old + row.wrongly_given_old,
                n_changed=sum(side.newly_failing + side.newly_passing for side in (each.members, each.others)),
            )
        )
    return [*recalls, *precisions]


def _threshold(guard: ClassGuard, before: Fraction, row: ClassFigures) -> Fraction:
    """Return how far a recall or a precision may fall from `before`. One that is traded for the other may halve."""
    if (share := guard.threshold_for(row.label)) is not None:
        return as_fraction(share) * before
    return min(_USUAL_FALL, before / 2) if row.f1_change < 0 else before / 2


def needs_more_sources(tests: Sequence[DropTest]) -> bool:
    """Tell whether a class that can block fell by over half its bound, and a larger sample could change its status."""
    suspects = [test for test in tests if test.blocking and test.applicable and 2 * test.fall > test.bound]
    return not all(test.is_settled(SHARES * len(tests)) for test in suspects)


def run_class_tests(tests: Sequence[DropTest]) -> list[Finding]:
    """Return the findings of the classes' tests.

    Among many small classes some always fall, and none can rule out the loss of half. So only a fall that stands out
    among them all allows no verdict.
    """
    small = {test.subset for test in tests if test.measure == CLASS_RECALL and test.counts.n < MIN_MATCHED}
    tests = list(tests)
    for is_small in True, False:  # or the noise of the large classes would hide the loss of a rare one
        family = [at for at, test in enumerate(tests) if (test.subset in small) == is_small]
        for at, hint in zip(family, tarone([tests[at].counts for at in family], _SUSPICIOUS), strict=True):
            if hint <= _SUSPICIOUS:
                tests[at] = replace(tests[at], gross=(tests[at].rates[0] or 0) / 2)
    return run_tests(tests, require_evidence=True, shares=SHARES, correct=_by_tarone)


def judge_classes(tests: Sequence[DropTest], paired: PairedAnswers, sample: GuardSample) -> list[Finding]:
    """Return the findings of the classes' tests on the guards' sample. A constant answer blocks without a test."""
    rows = run_class_tests(tests)
    if len(sample.topped_up) < MIN_MATCHED or len(np.unique(paired.new.classes[sample.topped_up])) > 1:
        return rows
    # One answer for every source is no accident of sampling, however few sources the other classes have.
    return [
        replace(row, status=WHEN_FLAGGED[row.severity], more_examples=None)
        if row.measure == CLASS_RECALL and row.flagged and row.status in ("undecided", "no-verdict")
        else row
        for row in rows
    ]


def _by_tarone(tests: Sequence[DropTest]) -> list[float]:
    """Return the tests' corrected p-values. Few exact tests leave most of their risk unused, and many do not."""
    at_risk, caution = [test.counts for test in tests if test.could_fall], 2 if len(tests) > _MANY_TESTS else 1
    return [caution * p for p in tarone([test.counts for test in tests], ALPHA / SHARES, at_risk)]


def grown_confusions(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> list[Confusion]:
    """Return the wrong answers for a class that the candidate gives more often, those that grew most first."""
    positions, labels = sample.topped_up, paired.labels
    old, new = (
        Counter(zip(comparison.gold[positions].tolist(), each.classes[positions].tolist(), strict=True))
        for each in (paired.old, paired.new)
    )
    return [
        Confusion(labels[true], labels[given], old[true, given], new[true, given])
        for (true, given), _ in (new - old).most_common()
        if true != given and labels[true] not in sample.new_classes
    ][:_MOST_CONFUSIONS]
