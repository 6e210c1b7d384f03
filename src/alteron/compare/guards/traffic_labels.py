"""What the labels of to_label.csv say of accuracy and of each class, on all the traffic.

A source on which both versions agree cannot change the difference in accuracy, so labels for a random sample of the
others give that difference.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from alteron.compare.comparison import UNLABELLED, Comparison, Indices
from alteron.compare.evidence import DropTest, run_tests
from alteron.compare.findings import Finding
from alteron.compare.guards.accuracy import GROSS_LOSS
from alteron.compare.guards.classes import SHARES, class_tests, measure_class, run_class_tests
from alteron.compare.guards.decisions import decisions
from alteron.compare.guards.sample import GuardSample
from alteron.compare.matching import PairedAnswers
from alteron.compare.statistics import Counts, Mask, as_fraction
from alteron.errors import AlteronError, unknown
from alteron.task.metrics import ON_TRAFFIC, TRAFFIC_ACCURACY

_FILLED = 0.75  # of the rows of to_label.csv, down to the last that is used


@dataclass(frozen=True)
class LabelledTraffic:
    """A random sample of the traffic, in which the sources that the versions answer differently have labels."""

    positions: Indices
    gold: Indices
    """Each one's class: the label that was filled in, or else the answer on which both versions agree."""
    n_labelled: int
    n_skipped: int
    """Rows that were left without a label. They are not among the positions."""


@dataclass(frozen=True, kw_only=True)
class _TrafficTest(DropTest):
    """The test of accuracy on the traffic."""

    n_skipped: int
    """Rows that were left without a label, and so may have gone either way."""

    @property
    def rates(self) -> tuple[None, None]:
        """Nothing: the sources on which both agree have no labels, so only the difference is known."""
        return None, None

    def interval(self, family: int) -> tuple[float, float]:
        """Return the usual limits, widened by the rows that were skipped."""
        (low, high), unknown_share = super().interval(family), self.n_skipped / self.counts.n
        return max(-1, low - unknown_share), min(1, high + unknown_share)


def labelled_part(positions: Indices, paired: PairedAnswers, comparison: Comparison) -> LabelledTraffic:
    """Return the longest start of these sources in which three in four of the disagreements have a label.

    Labels that were chosen for another candidate, or picked from the file, soon fall short of that.
    """
    for label in comparison.traffic_labels.values():
        if label not in paired.labels:
            raise AlteronError(
                f"to_label.csv: {unknown('label', label, paired.labels[:-1])} Leave the cell empty where you are "
                f"unsure. If it is a class, declare it with --labels {label}={label}"
            )
    gold = paired.old.classes[positions].copy()
    differing = np.flatnonzero(gold != paired.new.classes[positions])
    labels = [comparison.traffic_labels.get(comparison.sources[at].input_id) for at in positions[differing]]
    gold[differing] = [UNLABELLED if label is None else paired.labels.index(label) for label in labels]
    ends = [at for at, label in enumerate(labels, 1) if label is not None]
    n_rows = max((end for filled, end in enumerate(ends, 1) if filled >= _FILLED * end), default=0)
    size = differing[n_rows] if n_rows < len(differing) else len(positions)
    kept = np.flatnonzero(gold[: size if n_rows else 0] != UNLABELLED)
    n_skipped = labels[:n_rows].count(None)
    return LabelledTraffic(positions[kept], gold[kept], n_rows - n_skipped, n_skipped)


def judge_labelled_traffic(
    part: LabelledTraffic, paired: PairedAnswers, guards: GuardSample, comparison: Comparison
) -> Iterator[Finding]:
    """Yield the findings on accuracy there, and on each class whose recall or precision stands out."""
    if not part.n_labelled:
        return
    left_out = [*guards.new_classes, *filter(comparison.intended_for_class, paired.labels)]
    is_compared = ~np.isin(part.gold, list(map(paired.labels.index, left_out)))
    yield _accuracy(part, is_compared, paired, comparison)
    classes = []
    for each in decisions(part.positions, paired, comparison):
        is_member = part.gold == paired.labels.index(each.label)
        if is_member.any() and each.label not in guards.new_classes:
            kept = is_member | is_compared
            decided = each._replace(old=each.old[kept], new=each.new[kept])
            classes.append(measure_class(decided, is_member[kept], np.ones(kept.sum()), is_new=False))
    for row in run_class_tests(class_tests(classes, part.n_labelled, comparison)):
        if row.stands_out:
            # The rates take every agreed answer for right, so only their difference means much.
            yield replace(row, measure=ON_TRAFFIC[row.measure], rate_old=None, rate_new=None)


def _accuracy(part: LabelledTraffic, is_compared: Mask, paired: PairedAnswers, comparison: Comparison) -> Finding:
    old, new = ((each.classes[part.positions] == part.gold) & is_compared for each in (paired.old, paired.new))
    guard = comparison.policy.guards.accuracy
    test = _TrafficTest(
        measure=TRAFFIC_ACCURACY,
        counts=replace(Counts.of(old, new), n=len(part.positions) + part.n_skipped),
        threshold=as_fraction(guard.threshold),
        severity=guard.severity,
        gross=GROSS_LOSS,
        rows=part.n_labelled,
        n_skipped=part.n_skipped,
    )
    return run_tests([test], require_evidence=True, shares=SHARES)[0]
