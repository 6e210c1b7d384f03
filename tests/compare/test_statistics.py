"""Intervals and tests against published values and independent computations."""

from math import comb, log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from alteron.compare.statistics import (
    Counts,
    as_fraction,
    binomial_tail,
    detectable_drop,
    holm,
    kappa_p_value,
    lower_limit,
    mcnemar,
    tarone,
    upper_limit,
    upper_limit_without_gains,
)


def counts(n, failing, passing):
    return Counts(n, n - passing, failing, passing)


@st.composite
def tables(draw):
    return counts(*[draw(st.integers(0, 300)) + 62, draw(st.integers(1, 30)), draw(st.integers(1, 30))])


def test_tangos_interval_for_a_published_table():
    # The table (1, 1, 7, 12) of Fagerland, Lydersen and Laake (2014), as the R package ratesci computes it.
    table = Counts(21, 8, 7, 1)
    assert (lower_limit(table, 0.025), upper_limit(table, 0.025)) == pytest.approx((-0.5172, -0.0260), abs=5e-5)


@given(table=tables(), alpha=st.sampled_from([0.05, 0.0125, 0.001]))
def test_each_limit_is_where_the_score_test_just_rejects(table, alpha):
    """The closed form is checked by maximising the likelihood numerically, and using Pearson's statistic."""
    observed = [table.newly_failing, table.newly_passing, table.n - table.newly_failing - table.newly_passing]
    for delta in lower_limit(table, alpha), upper_limit(table, alpha):

        def chances(loss, delta=delta):
            return [loss, loss + delta, 1 - 2 * loss - delta]

        best = optimize.minimize_scalar(
            lambda loss: -sum(count * log(chance) for count, chance in zip(observed, chances(loss), strict=True)),
            bounds=(max(0, -delta), (1 - delta) / 2),
            method="bounded",
            options={"xatol": 1e-12},
        )
        pearson = stats.chisquare(observed, table.n * np.array(chances(best.x))).statistic
        assert sqrt(pearson) == pytest.approx(stats.norm.isf(alpha), abs=1e-3)


@pytest.mark.parametrize(("n", "failing"), [(30, 0), (100, 0), (100, 5), (40, 39), (40, 40), (1, 1), (1_000_000, 3)])
def test_without_gains_the_lower_limit_is_wilsons(n, failing):
    wilson = proportion_confint(failing, n, alpha=0.1, method="wilson")
    assert lower_limit(counts(n, failing, 0), 0.05) == pytest.approx(-wilson[1], abs=1e-9)
    assert upper_limit_without_gains(counts(n, failing, 0), 0.05) == pytest.approx(-wilson[0], abs=1e-9)
    assert upper_limit(counts(n, 0, failing), 0.05) == pytest.approx(wilson[1], abs=1e-9)


@given(failing=st.integers(0, 60), passing=st.integers(0, 60))
def test_mcnemar_equals_the_binomial_sum(failing, passing):
    changed = failing + passing
    expected = sum(comb(changed, count) for count in range(failing, changed + 1)) / 2**changed
    assert mcnemar(counts(200, failing, passing)) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("trials", [1, 2, 30, 4000, 1_000_000])
@pytest.mark.parametrize("chance", [0, 0.001, 0.05, 0.5, 0.99, 1])
def test_the_binomial_tail_equals_scipys(trials, chance):
    mean, deviation = trials * chance, sqrt(trials * chance * (1 - chance))
    around = {round(mean + distance * deviation) for distance in (-50, -8, -1, 0, 0.01, 1, 3, 8, 30)}
    for hits in {0, 1, trials} | {hits for hits in around if 0 <= hits <= trials}:
        expected = stats.binom.sf(hits - 1, trials, chance)
        assert binomial_tail(hits, trials, chance) == pytest.approx(expected, rel=1e-7, abs=1e-300)


def test_holm_worked_out():
    assert holm([0.04, 0.01, 0.03, 0.6, 0.005]) == pytest.approx([0.09, 0.04, 0.09, 0.6, 0.025])
    assert holm([0.03]) == [0.03]


@pytest.mark.parametrize("size", [2, 7, 60])
def test_holm_equals_statsmodels(size):
    p_values = (np.random.default_rng(size).random(size) ** 4).round(3).tolist()  # with ties and zeros
    assert holm(p_values) == multipletests(p_values, method="holm")[1].tolist()


@given(cells=st.lists(st.integers(1, 60), min_size=9, max_size=9))
def test_kappas_p_value_equals_statsmodels(cells):
    confusion = np.pad(np.reshape(cells, (3, 3)), (0, 1))  # an empty row and column, as "no answer" usually is
    assert kappa_p_value(confusion) == pytest.approx(cohens_kappa(confusion).pvalue_one_sided, rel=1e-9)


@pytest.mark.parametrize(
    ("n", "each_way", "alpha"), [(100, 0, 0.05), (100, 10, 0.05 / 3), (800, 80, 0.05 / 12), (400, 4, 0.05)]
)
def test_the_detectable_drop_is_detected_about_four_times_in_five(n, each_way, alpha):
    drop, noise = detectable_drop(counts(n, each_way, each_way), 0.05, alpha), each_way / n
    draws = np.random.default_rng(0).multinomial(n, [noise + drop, noise, 1 - 2 * noise - drop], size=3000)
    trials = [counts(n, int(failing), int(passing)) for failing, passing, _ in draws]
    detected = [table.fell_by_more_than(as_fraction(0.05)) and mcnemar(table) <= alpha for table in trials]
    assert np.mean(detected) == pytest.approx(0.8, abs=0.06)


def test_tarone_counts_only_the_tables_that_could_be_significant():
    quiet, busy = [counts(10, 1, 1)] * 70, [counts(50, 10, 0), counts(50, 6, 6), counts(50, 4, 8)]
    assert tarone([*busy, *quiet], 0.05)[0] == pytest.approx(3 / 2**10)


def test_no_drop_is_detectable_in_a_handful_of_sources():
    assert detectable_drop(counts(3, 0, 0), 0.05, 0.05) is None
