"""Unlabelled traffic: how often the versions disagree on it, and what a few labels then say of their accuracy.

Disagreement is not error. But a source on which both agree cannot change the difference in accuracy, so labels for a
random sample of the others give that difference for all the traffic.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.evidence import DropTest, plain_finding, run_tests
from alteron.compare.figures import Disagreement, Traffic, class_name
from alteron.compare.findings import Finding, Status
from alteron.compare.guards.accuracy import GROSS_LOSS
from alteron.compare.guards.classes import SHARES
from alteron.compare.guards.decisions import Decision, decisions
from alteron.compare.guards.sample import GuardSample, sample_sizes
from alteron.compare.guards.scores import has_halved_or_doubled, volume
from alteron.compare.matching import PairedAnswers
from alteron.compare.statistics import Counts, as_fraction, binomial_tail
from alteron.config.policy import MIN_MATCHED
from alteron.errors import AlteronError, unknown
from alteron.task.metrics import CLASS_SHARE, DISAGREEMENT, TRAFFIC_ACCURACY

_WANTED, _MOST_TO_LABEL = 200, 500
_HEAVY = 0.35  # a sound retrain may disagree on a quarter
_OF_CHANCE = 0.6  # of the disagreement of two independent versions: Cohen's kappa of 0.4
_FILLED = 0.9  # of the rows of to_label.csv, down to the last that is used
_SEEN = 1.4  # the factor by which labelled sources must show a change, or may fall short of it, to account for it


@dataclass(frozen=True, kw_only=True)
class _TrafficTest(DropTest):
    """The test of accuracy on the traffic. Its counts are those of all the sources that the labelled ones stand for."""

    n_skipped: int
    """Rows among them that were left without a label, and so may have gone either way."""

    @property
    def rates(self) -> tuple[None, None]:
        """Nothing: the sources on which both agree have no labels, so only the difference is known."""
        return None, None

    def interval(self, family: int) -> tuple[float, float]:
        """Return the usual limits, widened by the rows that were skipped."""
        (low, high), unknown_share = super().interval(family), self.n_skipped / self.counts.n
        return max(-1, low - unknown_share), min(1, high + unknown_share)


def choose_traffic(paired: PairedAnswers, comparison: Comparison) -> Indices:
    """Return the unlabelled sources to judge, grown until enough differ to be labelled, or too few to matter.

    If `paired` lacks some of them, that is a request: run those, and call again.
    """
    for size in sample_sizes(len(comparison.unlabelled), comparison):
        positions = comparison.unlabelled[:size]
        if not paired.covers(positions):
            break
        hardly_differ = 2 * paired.disagreement(positions) <= comparison.policy.guards.accuracy.threshold
        if hardly_differ or len(to_label(positions, paired, comparison)) >= _WANTED:
            break
    return positions


def _differing(positions: Indices, paired: PairedAnswers) -> list[int]:
    differing: list[int] = positions[paired.old.classes[positions] != paired.new.classes[positions]].tolist()
    return differing


def to_label(positions: Indices, paired: PairedAnswers, comparison: Comparison) -> list[Disagreement]:
    """Return the first of these sources that the versions answer differently, and that have no label yet."""
    done = comparison.traffic_labels
    wanted = [at for at in _differing(positions, paired) if comparison.sources[at].input_id not in done]
    return [
        Disagreement(
            comparison.sources[at], sorted(paired.labels[each.classes[at]] for each in (paired.old, paired.new))
        )
        for at in wanted[:_MOST_TO_LABEL]
    ]


def judge_traffic(
    positions: Indices, paired: PairedAnswers, guards: GuardSample, comparison: Comparison
) -> tuple[Traffic, list[Finding]]:
    """Return the traffic's figures, and findings on accuracy there, on disagreement, and on classes that moved far.

    Heavy disagreement allows no verdict, unless labels account for it.
    """
    differing = _differing(positions, paired)
    labels = _labels_of_first(differing, paired, comparison)
    n_labelled = sum(label is not None for label in labels)
    is_checked = n_labelled >= max(1, min(MIN_MATCHED, len(differing)))
    decided = list(decisions(positions, paired, comparison))
    findings = [
        *([_accuracy(len(positions), differing, labels, paired, guards, comparison)] if n_labelled else []),
        _disagreement(positions, paired, guards, is_checked),
        *_moved_classes(decided, paired, guards, comparison, is_checked),
    ]
    mix = [each for each in map(volume, decided) if each.n_old or each.n_new]
    traffic = Traffic(
        n=len(positions),
        n_differing=len(differing),
        mix=sorted(mix, key=lambda each: (-abs(each.n_new - each.n_old), each.n_old)),
        n_labelled=n_labelled,
        n_unused=len(comparison.traffic_labels) - n_labelled,
    )
    return traffic, findings


def _labels_of_first(differing: list[int], paired: PairedAnswers, comparison: Comparison) -> list[str | None]:
    """Return the labels of as many of the first differing sources as are nine tenths labelled: a random sample.

    Labels that were chosen for another candidate, or picked from the file, soon fall short of that.
    """
    for label in comparison.traffic_labels.values():
        if label not in paired.labels:
            problem = unknown("label", label, paired.labels[:-1])
            raise AlteronError(f"to_label.csv: {problem} If it is a class, declare it with --labels {label}={label}")
    labels = [comparison.traffic_labels.get(comparison.sources[at].input_id) for at in differing]
    ends = [at for at, label in enumerate(labels, 1) if label is not None]
    return labels[: max((end for filled, end in enumerate(ends, 1) if filled >= _FILLED * end), default=0)]


def _accuracy(
    n_run: int,
    differing: list[int],
    labels: list[str | None],
    paired: PairedAnswers,
    guards: GuardSample,
    comparison: Comparison,
) -> Finding:
    lost = gained = 0
    for at, label in zip(differing, labels, strict=False):
        if label is not None and label not in guards.new_classes and not comparison.intended_for_class(label):
            lost += paired.labels[paired.old.classes[at]] == label
            gained += paired.labels[paired.new.classes[at]] == label
    n, guard = round(len(labels) * n_run / len(differing)), comparison.policy.guards.accuracy
    test = _TrafficTest(
        measure=TRAFFIC_ACCURACY,
        counts=Counts(n, n - gained, lost, gained),
        threshold=as_fraction(guard.threshold),
        severity=guard.severity,
        gross=GROSS_LOSS,
        rows=len(labels),
        n_skipped=labels.count(None),
    )
    return run_tests([test], require_evidence=True, shares=SHARES)[0]


def _disagreement(positions: Indices, paired: PairedAnswers, guards: GuardSample, is_checked: bool) -> Finding:
    """Return the finding on disagreement. It is heavy over 35%, or where one class is so common that less is."""
    n, n_differing = len(positions), len(_differing(positions, paired))
    old, new = (np.bincount(each.classes[positions], minlength=len(paired.labels)) for each in (paired.old, paired.new))
    threshold = min(_HEAVY, _OF_CHANCE * (1 - float(old @ new) / n**2))
    status: Status = "passed"
    if n_differing > _HEAVY * n or (n_differing > threshold * n and binomial_tail(n_differing, n, threshold) <= 0.01):
        is_seen = _SEEN * paired.disagreement(guards.prefix) >= n_differing / n
        status = "warning" if is_checked or is_seen else "no-verdict"
    row = plain_finding(DISAGREEMENT, "", Counts(n, n, n_differing, 0), "hard-fail", status)
    return replace(row, threshold=round(threshold, 6))


def _moved_classes(
    decided: list[Decision], paired: PairedAnswers, guards: GuardSample, comparison: Comparison, is_checked: bool
) -> Iterator[Finding]:
    """Yield a finding on each old class that the candidate gives under half as often, or over twice."""
    on_labelled = map(volume, decisions(guards.topped_up, paired, comparison))
    for each, seen in zip(decided, on_labelled, strict=True):
        if each.label in guards.new_classes or not has_halved_or_doubled(each, len(decided)):
            continue
        counts = Counts.of(each.old, each.new)
        fewer, more = (seen.n_new, seen.n_old) if counts.net_loss > 0 else (seen.n_old, seen.n_new)
        is_labelled = (is_checked and each.above is None) or more > _SEEN * fewer
        status: Status = "warning" if is_labelled else "no-verdict"
        if comparison.intended_for_class(each.label):
            status = "intended"
        yield plain_finding(CLASS_SHARE, class_name(each.label, each.above), counts, "hard-fail", status)
