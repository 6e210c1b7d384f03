"""Inference on paired outcomes: the same sources under two versions.

Importing scipy would take longer than all the statistics of a verdict, so it serves only to test them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import erfc, exp, lgamma, log, log1p, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

POWER = 0.8

_quantile = NormalDist().inv_cdf


@dataclass(frozen=True, slots=True)
class Counts:
    """Paired outcomes of `n` sources: how many pass under the baseline, and how many the candidate changes each way."""

    n: int
    passing_old: int
    newly_failing: int
    newly_passing: int

    @classmethod
    def of(cls, old: Mask, new: Mask) -> "Counts":
        """Return the counts for two masks, which say for the same sources whether each version passes."""
        return cls(len(old), int(old.sum()), int((old & ~new).sum()), int((new & ~old).sum()))

    @property
    def passing_new(self) -> int:
        """How many sources pass under the candidate."""
        return self.passing_old - self.net_loss

    @property
    def net_loss(self) -> int:
        """How many more sources newly fail than newly pass. Negative if the candidate is better."""
        return self.newly_failing - self.newly_passing

    def fell_by_more_than(self, bound: Fraction) -> bool:
        """Tell whether the pass rate fell by more than `bound`, exactly: 5 lost of 100 is not more than 0.05."""
        return self.net_loss > bound * self.n


def as_fraction(share: float) -> Fraction:
    """Return a share as the exact fraction that was written in decimal: 0.05 gives 1/20."""
    return Fraction(str(share))


def _root(rising: Callable[[float], float], low: float, high: float) -> float:
    """Return the point between `low` and `high` at which a rising function crosses zero, by bisection."""
    while high - low > 1e-13:
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < 0 else (low, middle)
    return (low + high) / 2


def _score(counts: Counts, delta: float) -> float:
    """Return Tango's (1998) score statistic for a true change of `delta`. It falls as `delta` rises."""
    n, lost, gained = counts.n, counts.newly_failing, counts.newly_passing
    # The most likely chance of a loss, given delta, is the larger root of 2n q² + linear q + constant.
    linear = delta * (2 * n - gained + lost) - gained - lost
    constant = -lost * delta * (1 - delta)
    loss = (sqrt(max(linear**2 - 8 * n * constant, 0)) - linear) / (4 * n)
    variance = n * (2 * loss + delta * (1 - delta))
    return (gained - lost - n * delta) / sqrt(max(variance, 1e-300))


def lower_limit(counts: Counts, alpha: float) -> float:
    """Return Tango's lower confidence limit for the change in the rate. The truth is below it with chance `alpha`."""
    observed, z = -counts.net_loss / counts.n, _quantile(1 - alpha)
    if observed == -1:
        return -1.0
    return _root(lambda delta: z - _score(counts, delta), -1, observed)


def upper_limit(counts: Counts, alpha: float) -> float:
    """Return Tango's upper confidence limit for the change in the rate. The truth is above it with chance `alpha`."""
    mirrored = Counts(counts.n, counts.passing_new, counts.newly_passing, counts.newly_failing)
    return -lower_limit(mirrored, alpha)


def upper_limit_without_gains(counts: Counts, alpha: float) -> float:
    """Return the upper confidence limit for the change in a rate that can only fall, such as that of negative flips.

    This is Wilson's limit, which Tango's lower one equals when nothing is gained.
    """
    return -1 - lower_limit(Counts(counts.n, counts.n, counts.n - counts.newly_failing, 0), alpha)


def binomial_tail(hits: int, trials: int, chance: float) -> float:
    """Return the probability of `hits` or more successes in `trials`, if each succeeds with this `chance`."""
    if hits == 0 or chance == 1:
        return 1.0
    if chance == 0:
        return 0.0
    log_ways = lgamma(trials + 1) - lgamma(hits + 1) - lgamma(trials - hits + 1)
    exactly = exp(log_ways + hits * log(chance) + (trials - hits) * log1p(-chance))
    odds = chance / (1 - chance)
    # Terms fall away from the mean, so sum the side that does not hold it.
    if hits > trials * chance:
        return exactly + _sum_terms(exactly, ((trials - at) / (at + 1) * odds for at in range(hits, trials)))
    return 1 - _sum_terms(exactly, (at / (trials - at + 1) / odds for at in range(hits, 0, -1)))


def _sum_terms(term: float, ratios: Iterable[float]) -> float:
    """Sum the falling terms that follow `term`, each the last times its ratio, until they are too small to count."""
    total = 0.0
    for ratio in ratios:
        term *= ratio
        if total + term == total:
            break
        total += term
    return total


def mcnemar(counts: Counts) -> float:
    """Return McNemar's exact one-sided p-value for a drop: of the outcomes that changed, did over half get worse?"""
    return binomial_tail(counts.newly_failing, counts.newly_failing + counts.newly_passing, 0.5)


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values adjusted for their number by Holm's step-down method, in the order given."""
    adjusted, largest = list(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = largest = min(1.0, max(largest, (len(p_values) - rank) * p_values[at]))
    return adjusted


def kappa_p_value(confusion: NDArray[np.int64]) -> float:
    """Return the one-sided p-value for Cohen's kappa being above zero: do the answers beat chance?

    The confusion matrix has true classes for rows and answers for columns, and must hold at least two of each.
    """
    n = confusion.sum()
    truths, answers = confusion.sum(1) / n, confusion.sum(0) / n
    chance = truths @ answers
    variance = (chance + chance**2 - truths * answers @ (truths + answers)) / n
    return erfc((confusion.trace() / n - chance) / sqrt(2 * variance)) / 2


def tarone(tables: Sequence[Counts], alpha: float, at_risk: Sequence[Counts] | None = None) -> list[float]:
    """Return McNemar's p-value for each table, adjusted for their number by Tarone's (1990) method.

    That is Bonferroni's correction, not counting tables with too few changes to ever be significant at `alpha`. Without
    it, 76 quiet classes would hide the collapse of a small one. If only the tables `at_risk` could be acted on, no
    other counts either.
    """
    least = [0.5 ** (table.newly_failing + table.newly_passing) for table in (tables if at_risk is None else at_risk)]
    family = next(size for size in count(1) if sum(p <= alpha / size for p in least) <= size)
    return [min(1.0, family * mcnemar(table)) for table in tables]


def detectable_drop(counts: Counts, threshold: float, alpha: float) -> float | None:
    """Return the smallest true drop that is flagged with evidence 4 times in 5, given the noise in these counts.

    This is a normal approximation with a continuity correction. None if no drop would be flagged so often.
    """
    n, noise = counts.n, 2 * min(counts.newly_failing, counts.newly_passing) / counts.n
    z_alpha, z_power = _quantile(1 - alpha), _quantile(POWER)

    def margin(drop: float) -> float:
        needed = max(threshold + 0.5 / n, z_alpha * sqrt((noise + drop) / n) + 1 / n)
        return drop - z_power * sqrt(max(noise + drop - drop**2, 0) / n) - needed

    return _root(margin, 0, 1 - noise) if margin(1 - noise) > 0 else None
