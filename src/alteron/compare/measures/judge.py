"""Choosing the sample for labels, entities or numbers, and judging the unedited sources in it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.evidence import run_tests
from alteron.compare.findings import Finding, Status, Verdict
from alteron.compare.guards.classes import SHARES, MeasuredClass, class_tests, needs_more_sources, run_class_tests
from alteron.compare.guards.confusion import require_several_answers
from alteron.compare.guards.label_changes import label_finding, status_of_new_class
from alteron.compare.guards.sample import GuardSample, guard_sizes, sample_sizes, top_up
from alteron.compare.guards.scores import has_halved_or_doubled
from alteron.compare.guards.traffic import has_class_in_doubt, has_enough_to_label
from alteron.compare.matching import PairedAnswers
from alteron.compare.measures.numbers import Scores, score_tests
from alteron.compare.measures.parts import Parts, beats_chance, f1_tests, measure_parts
from alteron.compare.measures.sum_test import SumTest
from alteron.compare.statistics import Counts
from alteron.errors import AlteronError, listing
from alteron.task.metrics import MACRO_F1, MISSING_CLASS, NEW_CLASS, STRAY_CLASS, UNKNOWN_CLASS


def choose_samples(paired: PairedAnswers, comparison: Comparison, role: str) -> tuple[GuardSample, Indices]:
    """Return the labelled sample, grown until it is settled, and the traffic, grown as it is for one class.

    If `paired` lacks some of their sources, that is a request. Fail if the old version is no better than chance.
    """
    if comparison.policy.operating_points:
        raise AlteronError("operating_points: they are for one class. For labels, set `thresholds` in model.yaml.")
    if comparison.task.shape == "number" and comparison.policy.floors.macro_f1 is not None:
        raise AlteronError("floors: a score has no classes, and so no macro_f1. Remove it.")
    new = tuple(sorted(set(paired.new.listed) - set(paired.old.listed))) if paired.old.listed else ()
    sizes, everywhere = guard_sizes(comparison), np.ones(len(comparison.sources), dtype=bool)
    for size in sizes:
        prefix = comparison.labelled[:size]
        sample = GuardSample(prefix, top_up(prefix, comparison), len(sizes), new, everywhere)
        if not (size and paired.covers(sample.topped_up)):
            break
        _require_better_than_chance(role, paired, prefix, comparison)
        if size == sizes[-1] or _is_enough(paired, sample, comparison):
            break
    for size in sample_sizes(len(comparison.unlabelled), comparison):
        traffic = comparison.unlabelled[:size]
        if not paired.covers(traffic):
            break
        if not len(prefix):
            require_several_answers(role, paired, traffic, comparison)
        parts = Parts.of(traffic, paired, comparison)
        is_in_doubt = has_class_in_doubt(list(parts.decisions(np.unique(parts.classes).tolist())))
        if has_enough_to_label(traffic, paired, comparison) and not is_in_doubt:
            break
    return sample, traffic


def _require_better_than_chance(role: str, paired: PairedAnswers, prefix: Indices, comparison: Comparison) -> None:
    if comparison.task.shape == "number":
        is_better, advice = Scores.of(prefix, paired, comparison).beats_chance, "Higher must mean higher in both."
    else:
        parts = Parts.of(prefix, paired, comparison)
        is_better = beats_chance(parts, len(prefix), comparison)
        given = listing(paired.old.listed or np.unique(parts.classes[parts.old]).tolist()) or "nothing"
        advice = f"It gives {given}, and the data has {listing(comparison.labels)}. Map other names with `labels`."
    if not is_better:
        raise AlteronError(
            f"The {role} is no better than chance on {len(prefix):,} sources, so there is nothing to compare with. "
            f"Check the model and the labels. {advice}"
        )


def _measured(
    paired: PairedAnswers, sample: GuardSample, comparison: Comparison
) -> tuple[list[SumTest], list[MeasuredClass]]:
    """Return the tests of the task's own metrics, and the figures of any classes."""
    if comparison.task.shape == "number":
        return score_tests(Scores.of(sample.prefix, paired, comparison), sample, comparison), []
    parts = Parts.of(sample.topped_up, paired, comparison)
    return f1_tests(parts, sample, comparison), measure_parts(parts, sample, comparison)


def _is_enough(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> bool:
    tests, classes = _measured(paired, sample, comparison)
    are_settled = all(test.is_settled(SHARES * len(tests)) for test in tests if test.blocking)
    return are_settled and not needs_more_sources(class_tests(classes, len(sample.prefix), comparison))


def judge_labelled(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> Verdict:
    """Return a verdict without relations: on the task's metrics, on each class, and on classes that came or went."""
    tests, classes = _measured(paired, sample, comparison) if len(sample.prefix) else ([], [])
    changes = list(_label_changes(classes, paired, sample, comparison))
    strays = list(_stray_classes(paired, sample, comparison))
    guards = [
        *run_tests(tests, require_evidence=True, shares=SHARES),
        *strays,
        *run_class_tests(class_tests(classes, len(sample.prefix), comparison)),
        *changes,
    ]
    lacking = [row.subset for row in changes if row.measure != NEW_CLASS and row.status in ("blocked", "no-verdict")]
    advice = (
        f"If a version has another name for {listing(lacking)}, map it with `labels`. To retire a class, map it to -."
    )
    return Verdict((), guards, causes=[advice] if lacking else [], classes=[each.figures for each in classes])


def _stray_classes(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> Iterator[Finding]:
    """Yield a finding on each undeclared class that the data lacks, and that one version gives far more often."""
    parts = Parts.of(sample.prefix, paired, comparison)
    decided = list(parts.decisions(sorted(set(parts.classes.tolist()).difference(comparison.labels))))
    for each in decided:
        if has_halved_or_doubled(each, len(decided)):
            counts = replace(Counts.of(each.old, each.new), n=len(sample.prefix))
            yield label_finding(STRAY_CLASS, each.label, counts, "no-verdict", comparison)


def slice_tests(
    positions: Indices, paired: PairedAnswers, sample: GuardSample, comparison: Comparison
) -> list[SumTest]:
    """Return the tests of the task's own metrics, but for macro F1, on some of the sample's sources."""
    part = replace(sample, prefix=positions, topped_up=positions)
    tests = _measured(paired, part, comparison)[0] if len(positions) else []
    return [test for test in tests if test.measure != MACRO_F1]


def _label_changes(
    classes: Sequence[MeasuredClass], paired: PairedAnswers, sample: GuardSample, comparison: Comparison
) -> Iterator[Finding]:
    """Yield a finding on each class that is new, that the candidate's list has lost, or that only the data has."""
    by_label, old, new = {each.figures.label: each for each in classes}, paired.old.listed, paired.new.listed
    for label in sorted({*by_label, *old, *sample.new_classes}):
        each = by_label.get(label)
        counts = each.members if each else Counts(0, 0, 0, 0)
        if label in sample.new_classes:
            yield label_finding(NEW_CLASS, label, counts, status_of_new_class(counts, False, True), comparison)
        elif new and label not in new and (label in old or counts.passing_old):
            status: Status = "intended" if comparison.intended_for_class(label) else "blocked"
            yield label_finding(MISSING_CLASS, label, counts, status, comparison)
        elif each and label not in old and (each.figures.precision_old, each.figures.precision_new) == (None, None):
            yield label_finding(UNKNOWN_CLASS, label, counts, "no-verdict" if old else "warning", comparison)
