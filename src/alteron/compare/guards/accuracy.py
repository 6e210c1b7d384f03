"""The guards: accuracy, negative flips and each class's recall, on the unedited sources.

A relation's matched subset holds only sources that both versions get right, so lost accuracy does not show in it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.evidence import ALPHA, WHEN_FLAGGED, DropTest, family_size, run_tests
from alteron.compare.findings import Finding
from alteron.compare.matching import PairedAnswers
from alteron.compare.relations import SOURCES_PER_MATCH
from alteron.compare.statistics import Counts, Mask, as_fraction, binomial_tail, tarone
from alteron.config.policy import MIN_MATCHED
from alteron.task.metrics import ACCURACY, CLASS_RECALL, NEGATIVE_FLIPS

# Where a fifth of the answers change, 1,000 sources cannot both catch a five-point drop and spare a harmless update.
_LOOKS = (1000, 2000, 4000)
_PER_CLASS = 50
_SHARES = 2  # half the risk of a wrong block goes to the classes, so that many of them do not weaken the rest


@dataclass(frozen=True)
class GuardSample:
    """The labelled sources on which the guards are judged, by their positions in the corpus."""

    prefix: Indices
    """The first sources of the corpus: a random sample, for accuracy."""
    topped_up: Indices
    """The prefix with the first few of each class added, for recall."""
    looks: int
    """At how many sizes the sample could have stopped."""


def choose_guard_sample(paired: PairedAnswers, comparison: Comparison) -> GuardSample:
    """Return the guards' sample, grown look by look until accuracy is settled, or the first if it cannot block.

    If `paired` lacks some of its sources, that is a request: run those, and call again.
    """
    sizes = _prefix_sizes(comparison)
    firsts = [
        np.flatnonzero((comparison.gold == at) & comparison.counted)[:_PER_CLASS]
        for at in range(len(comparison.labels))
    ]
    for size in sizes:
        prefix = comparison.labelled[:size]
        sample = GuardSample(prefix, np.unique(np.concatenate([prefix, *firsts])), len(sizes))
        if not paired.covers(sample.topped_up):
            break
        accuracy, flips = overall_tests(paired, sample, comparison)
        if not accuracy.blocking or accuracy.is_settled(_SHARES * family_size(accuracy, [accuracy, flips])):
            break
    return sample


def _prefix_sizes(comparison: Comparison) -> list[int]:
    """Return the rising numbers of labelled sources at which the guards' sample may stop."""
    total, sample_size = len(comparison.labelled), comparison.policy.sample_size
    if comparison.looks:
        return sorted({min(size, total) for size in _LOOKS})
    if sample_size:
        return [min(max(_LOOKS[0], sample_size), total)]
    return [total]


def has_intended_change(comparison: Comparison) -> Mask:
    """Return which of the corpus's sources are of a class with an intended change, and so left out of accuracy."""
    classes = [at for label, at in comparison.classes.items() if comparison.intended_for_class(label)]
    return np.isin(comparison.gold, classes)


def overall_tests(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> tuple[DropTest, DropTest]:
    """Return the tests of accuracy and of negative flips, on the prefix without classes that are meant to change."""
    guards = comparison.policy.guards
    left_out = [label for label in comparison.labels if comparison.intended_for_class(label)]
    subset = f"without {', '.join(left_out)}" if left_out else ""
    overall = paired.count_right(sample.prefix[~has_intended_change(comparison)[sample.prefix]])
    return (
        DropTest(
            measure=ACCURACY,
            subset=subset,
            counts=overall,
            threshold=as_fraction(guards.accuracy.threshold),
            severity=guards.accuracy.severity,
            looks=sample.looks,
        ),
        # The rate is the share of sources that have not flipped: all at first, and no gain offsets a flip.
        DropTest(
            measure=NEGATIVE_FLIPS,
            subset=subset,
            counts=Counts(overall.n, overall.n, overall.newly_failing, 0),
            threshold=as_fraction(guards.negative_flips.threshold),
            severity=guards.negative_flips.severity,
            p_value=binomial_tail(overall.newly_failing, overall.n, guards.negative_flips.threshold),
        ),
    )


def has_collapsed(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> bool:
    """Tell whether accuracy blocks and both versions are right on under a fifth of the sources.

    The relations would then search long for matched sources, to no purpose.
    """
    counts = paired.count_right(sample.prefix)
    if (counts.passing_old - counts.newly_failing) * SOURCES_PER_MATCH >= counts.n:
        return False
    accuracy, _ = run_tests(overall_tests(paired, sample, comparison), require_evidence=True, shares=_SHARES)
    return accuracy.status == "blocked"


def _recall_tests(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> Iterator[DropTest]:
    """Yield the test of each class's recall. Its threshold is a share of the baseline's recall for that class."""
    accuracy, recall = comparison.policy.guards.accuracy, comparison.policy.guards.class_recall
    for label, at in comparison.classes.items():
        counts = paired.count_right(sample.topped_up[comparison.gold[sample.topped_up] == at])
        if not counts.n:
            continue
        threshold, severity = as_fraction(recall.threshold) * counts.passing_old / counts.n, recall.severity
        if intended := comparison.intended_for_class(label):  # accuracy leaves this class out, so this stands in for it
            threshold = as_fraction(accuracy.threshold)
            if accuracy.severity == "hard-fail":
                severity = "hard-fail"
        yield DropTest(
            measure=CLASS_RECALL,
            subset=label,
            counts=counts,
            threshold=threshold,
            severity=severity,
            intended=intended,
            applicable=counts.passing_old > 0,
        )


def _by_tarone(tests: Sequence[DropTest]) -> list[float]:
    return tarone([test.counts for test in tests], ALPHA / _SHARES)


def judge_guards(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> list[Finding]:
    """Return the findings on accuracy, on negative flips, and on the recall of each class in the sample, in order."""
    overall = run_tests(overall_tests(paired, sample, comparison), require_evidence=True, shares=_SHARES)
    recall_tests = list(_recall_tests(paired, sample, comparison))
    recalls = run_tests(recall_tests, require_evidence=True, shares=_SHARES, correct=_by_tarone)
    if len(sample.topped_up) >= MIN_MATCHED and len(np.unique(paired.new.classes[sample.topped_up])) == 1:
        # One answer for every source is no accident of sampling, however few sources the other classes have.
        recalls = [
            replace(row, status=WHEN_FLAGGED[row.severity]) if row.flagged and row.status == "undecided" else row
            for row in recalls
        ]
    return [*overall, *recalls]
