"""Labels, entities and numbers on unlabelled traffic: how far the versions are apart, and what to_label.csv says.

The change in a source's error is nothing where the answers are equal, and never more than the distance between them.
So labels for a random sample of the others give the change in the mean error on all the traffic.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.evidence import run_tests
from alteron.compare.figures import Traffic
from alteron.compare.findings import Finding, Status, Verdict
from alteron.compare.guards.classes import SHARES, MeasuredClass, measure_class
from alteron.compare.guards.decisions import Decision
from alteron.compare.guards.sample import GuardSample
from alteron.compare.guards.scores import has_halved_or_doubled, volume
from alteron.compare.guards.traffic import HEAVY, SEEN, accounts_for, share_finding, to_label, traffic_finding
from alteron.compare.guards.traffic_labels import (
    LabelledTraffic,
    judge_classes_on_traffic,
    labelled_part,
    require_known_classes,
)
from alteron.compare.matching import PairedAnswers
from alteron.compare.measures.numbers import Scores, judge_shift, range_of, rank_test
from alteron.compare.measures.parts import Parts, f1
from alteron.compare.measures.sum_test import SumTest, sum_test
from alteron.compare.statistics import Counts
from alteron.task.metrics import DISAGREEMENT, TRAFFIC_MEAN_ERROR, TRAFFIC_MISTAKES, TRAFFIC_RANK_CORRELATION
from alteron.task.output import Output

_NEAR = 0.1  # of the range of the baseline's numbers: a mean error that only labels on the same scale can give
_MOST = 0.75  # of the traffic, from which the sources that differ stand for all of it
_WRONG_FOR_ONE_FOUND = 3  # at which an F1 of 0.5 stays as it is
_OFF_SCALE = (
    "The labels in to_label.csv could not be used: the numbers do not seem to be on their scale, and show no ranking "
    "of the whole traffic. Check the labels' scale, or add labelled examples that are drawn from all the traffic."
)


def with_traffic(
    verdict: Verdict, paired: PairedAnswers, sample: GuardSample, traffic: Indices, comparison: Comparison
) -> Verdict:
    """Return the verdict with any shift in the numbers, and with the findings and figures on unlabelled sources."""
    guards = list(verdict.guards)
    if comparison.task.shape == "number":
        guards += judge_shift(Scores.of(np.concatenate([sample.prefix, traffic]), paired, comparison))
    if not len(traffic):
        return replace(verdict, guards=guards)
    parts = Parts.of(traffic, paired, comparison)
    decided = list(parts.decisions(np.unique(parts.classes).tolist()))
    known = {*comparison.labels, *paired.old.listed, *paired.new.listed, *(each.label for each in decided)}
    require_known_classes(sorted(known), comparison)

    part = labelled_part(traffic, paired, comparison)
    tests = _tests(part, traffic, paired, sample, comparison) if part.n_labelled else []
    for row in run_tests(tests, require_evidence=True, shares=SHARES):
        # The sources on which both agree have no labels, so only the change in an error is known.
        guards.append(row if row.measure == TRAFFIC_RANK_CORRELATION else replace(row, rate_old=None, rate_new=None))
    guards.append(_disagreement(traffic, paired, sample, bool(tests) and part.is_enough, comparison))
    guards += _judge_classes(decided, len(traffic), part, paired, sample, comparison)
    figures = Traffic(
        n=len(traffic),
        n_differing=round(paired.disagreement(traffic) * len(traffic)),
        mix=sorted(map(volume, decided), key=lambda each: -abs(each.n_new - each.n_old)),
        n_labelled=part.n_labelled,
        n_unused=len(comparison.traffic_labels) - part.n_labelled,
    )
    causes = [*verdict.causes, _OFF_SCALE] if part.n_labelled and not tests else verdict.causes
    wanted = to_label(traffic, paired, comparison)
    return replace(verdict, guards=guards, causes=causes, traffic=figures, to_label=wanted)


def _tests(
    part: LabelledTraffic, traffic: Indices, paired: PairedAnswers, sample: GuardSample, comparison: Comparison
) -> list[SumTest]:
    """Return the tests that the labels allow: of mistakes for sets, and of mean error or ranks for numbers."""
    if comparison.task.shape != "number":
        # F1 is one less the mistakes over the true and the given parts, so on this scale a threshold means the same.
        parts = Parts.of(traffic, paired, comparison)
        size = int(parts.old.sum() + parts.new.sum()) / len(traffic)
        return [_error_test(TRAFFIC_MISTAKES, size, part, paired, sample, comparison)]

    tests = []
    scores = Scores.of(np.concatenate([sample.prefix, part.filled]), paired, comparison, part.labels)
    scale = range_of(Scores.of(traffic, paired, comparison).old)
    if _estimates_labels(scores, scale):
        if len(sample.prefix):  # the labels that were filled in are of chosen sources, and too few for a range
            scale = max(scale, range_of(scores.gold[: len(sample.prefix)]))
        tests.append(_error_test(TRAFFIC_MEAN_ERROR, scale, part, paired, sample, comparison))
    scores = Scores.of(part.filled, paired, comparison, part.labels)
    if part.n_labelled >= _MOST * len(part.positions) and (scores.beats_chance or scores.swapped.beats_chance):
        tests.append(replace(rank_test(scores, 1, comparison), measure=TRAFFIC_RANK_CORRELATION))
    return tests


def _estimates_labels(scores: Scores, scale: float) -> bool:
    """Tell whether the numbers are on the labels' scale, given the range of the baseline's.

    Where the versions differ, the labels may be all alike, or the baseline may be the one that is far off.
    """
    is_near = np.abs(scores.old - scores.gold).mean() < _NEAR * scale
    return bool(scores.is_on_scale or is_near or (scores.swapped.is_on_scale and scores.swapped.beats_chance))


def _error_test(
    measure: str,
    scale: float,
    part: LabelledTraffic,
    paired: PairedAnswers,
    sample: GuardSample,
    comparison: Comparison,
) -> SumTest:
    """Return the test of the change in the task's error per source, without classes that are new or meant to change.

    A source that has no label widens the interval by the most that it could add, which is its answers' distance.
    """
    task, filled = comparison.task, set(part.filled.tolist())

    def if_compared(label: str) -> str:
        return "-" if label in sample.new_classes or comparison.intended_for_class(label) else label

    def error(answer: str, label: str) -> float:
        return task.error(Output(task.renamed(answer, if_compared), None), task.renamed(label, if_compared))

    positions = [*part.positions.tolist(), *part.skipped.tolist()]
    gains, unknown = np.zeros(len(positions)), 0.0
    for row, at in enumerate(positions):
        old, new = paired.answers_at(at)
        if at in filled:
            gains[row] = error(old, part.labels[at]) - error(new, part.labels[at])
        else:
            unknown += error(new, old)
    test = sum_test(measure, (0, 0), gains / len(positions), comparison.policy.guards.accuracy, 1, scale)
    return replace(test, unknown=unknown / len(positions))


def _disagreement(
    traffic: Indices, paired: PairedAnswers, sample: GuardSample, is_checked: bool, comparison: Comparison
) -> Finding:
    """Return the finding on disagreement. If that is heavy there is no verdict, unless labels account for it."""
    distance, seen = (_distance(positions, paired, comparison) for positions in (traffic, sample.prefix))
    status: Status = "passed"
    if distance > HEAVY:
        status = "warning" if is_checked or SEEN * seen >= distance else "no-verdict"
    n = len(traffic)
    return traffic_finding(DISAGREEMENT, "", Counts(n, n, round(paired.disagreement(traffic) * n), 0), status)


def _distance(positions: Indices, paired: PairedAnswers, comparison: Comparison) -> float:
    """Return how far apart the versions are, from 0 to 1: by the parts that they share, or the numbers that are far."""
    if not len(positions):
        return 0
    if comparison.task.shape == "number":
        return float(Scores.of(positions, paired, comparison).far_apart.mean())
    parts = Parts.of(positions, paired, comparison)
    return 1 - f1(parts.old, parts.new) if (parts.old | parts.new).any() else 0


def _judge_classes(
    decided: list[Decision],
    n: int,
    part: LabelledTraffic,
    paired: PairedAnswers,
    sample: GuardSample,
    comparison: Comparison,
) -> Iterator[Finding]:
    """Yield the findings on old classes that halved or doubled in `n` sources, and on their recall and precision."""
    in_data = Parts.of(sample.topped_up, paired, comparison)
    in_traffic = Parts.of(part.positions, paired, comparison, part.labels)
    measured = []
    for each in decided:
        if each.label in sample.new_classes:
            continue
        seen = [parts.of_classes([each.label]) for parts in (in_data, in_traffic)]
        if has_halved_or_doubled(each, len(decided)):
            counts = Counts.of(each.old, each.new)
            is_known = any(accounts_for(counts, next(own.decisions([each.label])), own.gold) for own in seen)
            yield share_finding(each, replace(counts, n=n), is_known, comparison)
        if seen[-1].gold.any():
            measured.append(_measure_class(each.label, seen[-1]))
    yield from judge_classes_on_traffic(measured, part, comparison)


def _measure_class(label: str, parts: Parts) -> MeasuredClass:
    """Return a class's figures in the labelled traffic. They have no F1 if it may have risen by finding more.

    Taking agreed answers for right overstates F1, and so would make a good trade of precision for recall look bad.
    """
    decision = Decision(label, None, parts.old, parts.new)
    measured = measure_class(decision, parts.gold, np.ones(len(parts.gold)), is_new=False)
    more_found, more_wrong = -measured.members.net_loss, measured.others.net_loss
    if 0 < more_wrong <= _WRONG_FOR_ONE_FOUND * more_found:
        return replace(measured, figures=replace(measured.figures, f1_old=None, f1_new=None))
    return measured
