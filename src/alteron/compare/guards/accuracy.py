"""The guards on accuracy and on negative flips, and how many labelled sources they and the classes need.

A relation's matched subset holds only sources that both versions get right, so lost accuracy does not show in it.
"""

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.evidence import DropTest, family_size, run_tests
from alteron.compare.findings import Finding
from alteron.compare.guards.classes import SHARES, class_tests, measure_classes, needs_more_sources
from alteron.compare.guards.sample import GuardSample, guard_sample, guard_sizes
from alteron.compare.matching import PairedAnswers
from alteron.compare.relations import SOURCES_PER_MATCH
from alteron.compare.statistics import Counts, as_fraction, binomial_tail
from alteron.config.policy import Floors
from alteron.errors import listing
from alteron.task.metrics import ACCURACY, NEGATIVE_FLIPS

GROSS_LOSS = 0.1

# Of the subgroups that the first look would find, at most one in thirty has lost no source in its first half.
_IF_ALIKE = 500  # sources
_NEAR_TIE = 0.1  # how far a score may lie from one half


def choose_guard_sample(paired: PairedAnswers, comparison: Comparison) -> GuardSample:
    """Return the guards' sample, grown look by look until accuracy is settled and no class is in doubt.

    Versions that give the same answers may stop before the first look. If `paired` lacks some of the
    sample's sources, that is a request: run those, and call again.
    """
    *early, last = sizes = guard_sizes(comparison)
    only_labels_matter = comparison.policy.floors == Floors() and not comparison.policy.operating_points
    may_stop_if_alike = comparison.looks and sizes[0] > _IF_ALIKE and only_labels_matter
    for size in [_IF_ALIKE, *early] if may_stop_if_alike else early:
        sample = guard_sample(size, paired, comparison)
        if not paired.covers(sample.topped_up):
            return sample
        may_stop = size in early or _answer_alike(paired, sample.topped_up, comparison)
        if may_stop and _is_enough(sample, paired, comparison):
            return sample
    return guard_sample(last, paired, comparison)


def _answer_alike(paired: PairedAnswers, positions: Indices, comparison: Comparison) -> bool:
    """Tell whether the versions give these sources the same labels, but for one near a tie, and give every class."""
    changed = positions[paired.old.classes[positions] != paired.new.classes[positions]]
    scores = np.concatenate([paired.old.scores[changed], paired.new.scores[changed]])
    is_near_tie = (abs(scores - 0.5) <= _NEAR_TIE).all()  # a missing score is NaN, and not near
    gives_every_class = np.isin(comparison.gold[positions], paired.new.classes[positions]).all()
    return len(changed) <= 1 and bool(is_near_tie and gives_every_class)


def _is_enough(sample: GuardSample, paired: PairedAnswers, comparison: Comparison) -> bool:
    accuracy, flips = overall_tests(paired, sample, comparison)
    if accuracy.blocking and not accuracy.is_settled(SHARES * family_size(accuracy, [accuracy, flips])):
        return False
    if accuracy.blocking and accuracy.fall > accuracy.bound:
        return True
    classes = measure_classes(paired, sample, comparison)
    return not needs_more_sources(class_tests(classes, len(sample.prefix), comparison))


def overall_tests(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> tuple[DropTest, DropTest]:
    """Return the tests of accuracy and of negative flips, on the prefix without classes that are new or may change."""
    guards = comparison.policy.guards
    is_compared = sample.is_compared[sample.prefix]
    left_out = [comparison.labels[at] for at in sorted(set(comparison.gold[sample.prefix[~is_compared]].tolist()))]
    subset = f"without {listing(left_out, most=2)}" if left_out else ""
    if left_out and set(left_out) <= set(sample.new_classes):
        subset = f"without the new class{'es' * (len(left_out) > 1)}"
    overall = paired.count_right(sample.prefix[is_compared])
    return (
        DropTest(
            measure=ACCURACY,
            subset=subset,
            counts=overall,
            threshold=as_fraction(guards.accuracy.threshold),
            severity=guards.accuracy.severity,
            looks=sample.looks,
            gross=GROSS_LOSS,
            rows=len(sample.prefix),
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
    return judge_accuracy(paired, sample, comparison)[0].status == "blocked"


def judge_accuracy(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> list[Finding]:
    """Return the findings on accuracy and on negative flips."""
    return run_tests(overall_tests(paired, sample, comparison), require_evidence=True, shares=SHARES)
