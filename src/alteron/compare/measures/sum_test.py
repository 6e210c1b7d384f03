"""The test of a metric whose change is a sum over the sources, as that of F1, a mean error or a correlation is."""

from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from alteron.compare.evidence import ALPHA, DropTest
from alteron.compare.guards.accuracy import GROSS_LOSS
from alteron.compare.statistics import Counts, as_fraction
from alteron.config.policy import MIN_MATCHED, AccuracyGuard

Numbers = NDArray[np.float64]

_NORMAL = NormalDist()
_ABOVE_CHANCE = 2.33  # standard deviations, for a p-value of 0.01


def margin_over_chance(deviation: float, n: int) -> float:
    """Return by how much a baseline must beat chance, given its standard deviation. 0 on too few sources."""
    return _ABOVE_CHANCE * deviation if n >= MIN_MATCHED else 0


@dataclass(frozen=True, kw_only=True)
class SumTest(DropTest):
    """A metric's test. `counts` tells how many sources made it worse, and how many better."""

    values: tuple[float, float]
    change: float
    """Negative if it got worse, whichever way the metric runs."""
    spread: float
    """The standard error of that."""
    unknown: float = 0
    """The most that sources without a label could add to the change, either way."""

    @property
    def rates(self) -> tuple[float, float]:
        """The baseline's metric and the candidate's."""
        return self.values

    @property
    def fall(self) -> Fraction:
        """By how much the metric got worse."""
        return as_fraction(round(-self.change, 9))

    def interval(self, family: int) -> tuple[float, float]:
        """Return normal confidence limits for the change, corrected as those of any other test."""
        low, high = (self.spread * _NORMAL.inv_cdf(ALPHA / self.looks / size) for size in (1, family))
        return self.change + low - self.unknown, self.change - high + self.unknown

    def is_settled(self, family: int) -> bool:
        """Tell whether the interval lies wholly on one side of the bound, and any fall is significant."""
        low, high = self.interval(family)
        return low >= -self.bound or (high < -self.bound and (self.p_value or 0) * family <= self.alpha)


def sum_test(
    measure: str,
    values: tuple[float, float],
    effects: Numbers,
    guard: AccuracyGuard,
    looks: int,
    scale: float = 1,
) -> SumTest:
    """Return the test of a metric, given what each source adds to its change. `scale` is the metric's whole range.

    The p-value is that of swapping the versions' answers source by source, in its normal form with a continuity
    correction. Where all effects are of one size, that is McNemar's test.
    """
    n, moved = len(effects), effects[np.abs(effects) > 1e-12]
    change, squares = float(moved.sum()), float(moved @ moved)
    p_value = _NORMAL.cdf((change + float(np.abs(moved).mean())) / sqrt(squares)) if len(moved) else 1.0
    unseen = 2 * (scale / n) ** 2  # a small sample may show no change at all
    return SumTest(
        measure=measure,
        counts=Counts(n, n, int((moved < 0).sum()), int((moved > 0).sum())),
        threshold=as_fraction(round(guard.threshold * scale, 9)),
        severity=guard.severity,
        looks=looks,
        gross=GROSS_LOSS * scale,
        p_value=p_value,
        values=(round(values[0], 6), round(values[1], 6)),
        change=change,
        spread=sqrt(max(squares - change**2 / n, 0) + unseen),
    )
