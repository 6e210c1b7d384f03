"""Models that give a number: their mean error, their rank correlation with the labels, and any shift of scale."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.evidence import plain_finding
from alteron.compare.findings import Finding
from alteron.compare.guards.sample import GuardSample
from alteron.compare.matching import PairedAnswers
from alteron.compare.measures.sum_test import Numbers, SumTest, margin_over_chance, sum_test
from alteron.compare.statistics import Counts, Mask
from alteron.task.metrics import MEAN_ERROR, MEAN_SCORE, RANK_CORRELATION, SCORE_SPREAD
from alteron.task.output import NO_ANSWER
from alteron.task.score import value_of

_SHIFT, _FAR = 0.25, 0.75  # of the baseline's standard deviation


@dataclass(frozen=True)
class Scores:
    """The labels of some sources, or NaN, and both versions' numbers for them."""

    gold: Numbers
    old: Numbers
    new: Numbers

    @classmethod
    def of(
        cls, positions: Indices, paired: PairedAnswers, comparison: Comparison, labels: Mapping[int, str] = {}
    ) -> "Scores":
        """Return the numbers of the sources at these positions. `labels` has those of unlabelled ones, by position."""
        answers = (
            (comparison.sources[at].label or labels.get(at, NO_ANSWER), *paired.answers_at(at))
            for at in positions.tolist()
        )
        return cls(*np.array([list(map(value_of, row)) for row in answers]).reshape(-1, 3).T)

    @property
    def swapped(self) -> "Scores":
        """The same numbers, with the candidate's in the baseline's place."""
        return Scores(self.gold, self.new, self.old)

    @property
    def far_apart(self) -> Mask:
        """Where the versions differ by more than a sound retrain often does."""
        is_far: Mask = np.abs(self.new - self.old) > _FAR * self.old.std()
        return is_far

    @property
    def is_on_scale(self) -> bool:
        """Whether the baseline's numbers estimate the labels, and do not only rank the sources as a reranker's do."""
        return bool(np.abs(self.old - self.gold).mean() < 2 * np.abs(self.gold - self.gold.mean()).mean())

    @property
    def beats_chance(self) -> bool:
        """Whether the baseline's ranks follow the labels' by more than chance explains."""
        n = len(self.gold)
        return bool(_ranks(self.gold) @ _ranks(self.old) > margin_over_chance(1 / sqrt(n), n))


def _ranks(values: Numbers) -> Numbers:
    """Return ranks, the mean one for a tie, centred and scaled so that a product of two is Spearman's correlation."""
    _, which, sizes = np.unique(values, return_inverse=True, return_counts=True)
    centred = (np.cumsum(sizes) - (sizes - 1) / 2)[which] - (len(values) + 1) / 2
    scaled: Numbers = centred / (np.linalg.norm(centred) or 1)
    return scaled


def range_of(values: Numbers) -> float:
    """Return the range of some numbers without the outer hundredths, since one mistyped label must not widen it."""
    low, high = np.quantile(values, [0.01, 0.99])
    return float(high - low or np.ptp(values))


def rank_test(scores: Scores, looks: int, comparison: Comparison) -> SumTest:
    """Return the test of the rank correlation with the labels."""
    gold, old, new = map(_ranks, (scores.gold, scores.old, scores.new))
    values = float(gold @ old), float(gold @ new)
    # A rank that moves outward pushes the others inward. Allowing for that keeps the sum, and takes out much noise.
    stretch = new**2 - old**2
    effects = gold * (new - old) - sum(values) / 4 * (stretch - stretch.mean())
    return sum_test(RANK_CORRELATION, values, effects, comparison.policy.guards.accuracy, looks)


def score_tests(scores: Scores, sample: GuardSample, comparison: Comparison) -> list[SumTest]:
    """Return the test of rank correlation and, if the baseline is on the labels' scale, that of mean error."""
    tests = [rank_test(scores, sample.looks, comparison)]
    if scores.is_on_scale:
        old, new = (np.abs(each - scores.gold) / len(each) for each in (scores.old, scores.new))
        guard, scale = comparison.policy.guards.accuracy, range_of(scores.gold)
        tests.append(sum_test(MEAN_ERROR, (float(old.sum()), float(new.sum())), old - new, guard, sample.looks, scale))
    return tests


def judge_shift(scores: Scores) -> list[Finding]:
    """Return a warning if the numbers' mean has moved, or else if their spread has halved or doubled."""
    means, spreads = (scores.old.mean(), scores.new.mean()), (scores.old.std(), scores.new.std())
    if abs(means[1] - means[0]) > _SHIFT * spreads[0]:
        measure, (old, new) = MEAN_SCORE, means
    elif max(spreads) > 2 * min(spreads):
        measure, (old, new) = SCORE_SPREAD, spreads
    else:
        return []
    row = plain_finding(measure, "", Counts(len(scores.old), 0, 0, 0), "soft-warning", "warning")
    return [
        replace(row, rate_old=round(float(old), 6), rate_new=round(float(new), 6), delta=round(float(new - old), 6))
    ]
