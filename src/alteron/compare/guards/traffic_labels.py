"""What the labels of to_label.csv say of accuracy and of each class, on all the traffic.

A source on which both versions agree cannot change the difference in accuracy, so labels for a random sample of the
others give that difference.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.evidence import DropTest, run_tests
from alteron.compare.findings import Finding
from alteron.compare.guards.accuracy import GROSS_LOSS
from alteron.compare.guards.classes import SHARES, MeasuredClass, class_tests, measure_class, run_class_tests
from alteron.compare.guards.decisions import decisions
from alteron.compare.guards.sample import GuardSample
from alteron.compare.matching import PairedAnswers
from alteron.compare.statistics import Counts, Mask, as_fraction
from alteron.config.policy import MIN_MATCHED
from alteron.errors import AlteronError, unknown
from alteron.task.metrics import ON_TRAFFIC, TRAFFIC_ACCURACY
from alteron.task.sets import NOTHING

_FILLED = 0.75  # of the rows of to_label.csv, down to the last that is used


@dataclass(frozen=True)
class LabelledTraffic:
    """A random sample of the traffic, in which the sources that the versions answer differently have labels."""

    positions: Indices
    labels: Mapping[int, str]
    """By position, the label that was filled in, or else the answer on which both versions agree."""
    filled: Indices
    """The positions whose label was filled in."""
    skipped: Indices
    """The sources whose rows were left without a label. They are not among the positions."""
    is_enough: bool
    """Whether so many were filled in that they account for a heavy disagreement."""

    @property
    def n_labelled(self) -> int:
        """How many labels were filled in."""
        return len(self.filled)

    def gold(self, paired: PairedAnswers) -> Indices:
        """Return the number of each source's class, in a task with one class."""
        numbers = {label: number for number, label in enumerate(paired.labels)}
        return np.array([numbers[self.labels[at]] for at in self.positions.tolist()], dtype=np.intp)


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


def worth_a_label(positions: Indices, paired: PairedAnswers, comparison: Comparison) -> list[int]:
    """Return the positions, among these, of the sources whose label could tell the versions apart."""
    unequal = positions[paired.old.classes[positions] != paired.new.classes[positions]]
    return [at for at in unequal.tolist() if comparison.task.is_worth_a_label(*paired.answers_at(at))]


def require_known_classes(known: Sequence[str], comparison: Comparison) -> None:
    """Fail if to_label.csv names a class that is not among these."""
    or_none = "" if comparison.task.gives_one_class else f", and write {NOTHING} where nothing applies"
    for label in comparison.traffic_labels.values():
        for name in sorted(comparison.task.classes_in(label)):
            if name not in known:
                raise AlteronError(
                    f"to_label.csv: {unknown('label', name, known)} Leave the cell empty where you are "
                    f"unsure{or_none}. If it is a class, declare it with --labels {name}={name}"
                )


def labelled_part(positions: Indices, paired: PairedAnswers, comparison: Comparison) -> LabelledTraffic:
    """Return the longest start of these sources in which three in four of the disagreements have a label.

    Labels that were chosen for another candidate, or picked from the file, soon fall short of that.
    """
    differing = np.array(worth_a_label(positions, paired, comparison), dtype=np.intp)
    ids = {at: comparison.sources[at].input_id for at in differing.tolist()}
    given = {at: comparison.traffic_labels[each] for at, each in ids.items() if each in comparison.traffic_labels}
    has_label = np.isin(differing, list(given))
    ends = (np.flatnonzero(has_label) + 1).tolist()
    n_rows = max((end for n_filled, end in enumerate(ends, 1) if n_filled >= _FILLED * end), default=0)
    filled, skipped = differing[:n_rows][has_label[:n_rows]], differing[:n_rows][~has_label[:n_rows]]
    start = positions[positions < differing[n_rows]] if n_rows < len(differing) else positions
    kept = np.setdiff1d(start, skipped) if n_rows else positions[:0]
    labels = {at: given.get(at, paired.answers_at(at)[0]) for at in kept.tolist()}
    return LabelledTraffic(kept, labels, filled, skipped, len(filled) >= max(1, min(MIN_MATCHED, len(differing))))


def judge_labelled_traffic(
    part: LabelledTraffic, paired: PairedAnswers, guards: GuardSample, comparison: Comparison
) -> Iterator[Finding]:
    """Yield the findings on accuracy there, and on each class whose recall or precision stands out."""
    if not part.n_labelled:
        return
    left_out = [*guards.new_classes, *filter(comparison.intended_for_class, paired.labels)]
    gold = part.gold(paired)
    is_compared = ~np.isin(gold, list(map(paired.labels.index, left_out)))
    yield _accuracy(part, is_compared, paired, comparison)
    classes = []
    for each in decisions(part.positions, paired, comparison):
        is_member = gold == paired.labels.index(each.label)
        if is_member.any() and each.label not in guards.new_classes:
            kept = is_member | is_compared
            decided = each._replace(old=each.old[kept], new=each.new[kept])
            classes.append(measure_class(decided, is_member[kept], np.ones(kept.sum()), is_new=False))
    yield from judge_classes_on_traffic(classes, part, comparison)


def judge_classes_on_traffic(
    classes: Sequence[MeasuredClass], part: LabelledTraffic, comparison: Comparison
) -> Iterator[Finding]:
    """Yield a finding on each of these classes whose recall or precision stands out in the labelled traffic."""
    for row in run_class_tests(class_tests(classes, part.n_labelled, comparison)):
        if row.stands_out:
            # The rates take every agreed answer for right, so only their difference means much.
            yield replace(row, measure=ON_TRAFFIC[row.measure], rate_old=None, rate_new=None)


def _accuracy(part: LabelledTraffic, is_compared: Mask, paired: PairedAnswers, comparison: Comparison) -> Finding:
    gold = part.gold(paired)
    old, new = ((each.classes[part.positions] == gold) & is_compared for each in (paired.old, paired.new))
    guard = comparison.policy.guards.accuracy
    test = _TrafficTest(
        measure=TRAFFIC_ACCURACY,
        counts=replace(Counts.of(old, new), n=len(part.positions) + len(part.skipped)),
        threshold=as_fraction(guard.threshold),
        severity=guard.severity,
        gross=GROSS_LOSS,
        rows=part.n_labelled,
        n_skipped=len(part.skipped),
    )
    return run_tests([test], require_evidence=True, shares=SHARES)[0]
