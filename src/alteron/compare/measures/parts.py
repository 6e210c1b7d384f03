"""Sets of labels or entities, taken apart: each part that the data or either version asserts is one row."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.guards.classes import MeasuredClass, measure_class
from alteron.compare.guards.decisions import Decision
from alteron.compare.guards.sample import GuardSample
from alteron.compare.matching import PairedAnswers
from alteron.compare.measures.sum_test import Numbers, SumTest, margin_over_chance, sum_test
from alteron.compare.statistics import Mask
from alteron.errors import listing
from alteron.task.metrics import F1, MACRO_F1
from alteron.task.output import NO_ANSWER

_LEAST_F1 = 0.05


@dataclass(frozen=True)
class Parts:
    """The parts of some sources. Each array has a value for each part."""

    positions: Indices
    """Of its source in the corpus."""
    classes: NDArray[np.str_]
    gold: Mask
    old: Mask
    new: Mask

    @classmethod
    def of(
        cls, positions: Indices, paired: PairedAnswers, comparison: Comparison, labels: Mapping[int, str] = {}
    ) -> "Parts":
        """Return the parts of the sources at these positions. `labels` has those of unlabelled ones, by position."""
        rows = []
        for at in positions.tolist():
            answers = comparison.sources[at].label or labels.get(at, NO_ANSWER), *paired.answers_at(at)
            gold, old, new = map(comparison.task.parts, answers)
            rows += [
                (at, name, part in gold, part in old, part in new) for part, name in {**gold, **old, **new}.items()
            ]
        at_, names, *masks = zip(*rows, strict=True) if rows else [()] * 5
        return cls(np.array(at_, np.intp), np.array(names, np.str_), *(np.array(each, bool) for each in masks))

    def __getitem__(self, rows: Mask) -> "Parts":
        return Parts(*(column[rows] for column in vars(self).values()))

    def of_classes(self, labels: Collection[str]) -> "Parts":
        """Return the parts that are of these classes."""
        return self[np.isin(self.classes, list(labels))]

    def decisions(self, labels: Sequence[str]) -> Iterator[Decision]:
        """Yield, for each class, which of its parts each version gives."""
        for label in labels:
            own = self[self.classes == label]
            yield Decision(label, None, own.old, own.new)


def f1(given: Mask, gold: Mask) -> float:
    """Return the F1 of the parts that are given, or 0 if there are none on either side."""
    return 2 * int((given & gold).sum()) / max(1, int(given.sum() + gold.sum()))


def _f1_effects(parts: Parts, positions: Indices) -> Numbers:
    """Return what each of these sources adds to the change in F1. The effects add up to it exactly."""
    mean_f1 = (f1(parts.old, parts.gold) + f1(parts.new, parts.gold)) / 2
    mean_size = (parts.old.sum() + parts.new.sum()) / 2 + parts.gold.sum()
    added = parts.new.astype(float) - parts.old
    effects = added * (2 * parts.gold - mean_f1) / max(1, mean_size)
    return np.bincount(np.searchsorted(positions, parts.positions), effects, len(positions)).astype(float)


def f1_tests(parts: Parts, sample: GuardSample, comparison: Comparison) -> list[SumTest]:
    """Return the tests of F1 and macro F1 on the prefix, over the data's classes but the new and the intended."""
    parts, guard = parts[np.isin(parts.positions, sample.prefix)], comparison.policy.guards.accuracy
    present = sorted(set(parts.classes[parts.gold].tolist()))
    left_out = [label for label in present if label in sample.new_classes or comparison.intended_for_class(label)]
    labels = [label for label in present if label not in left_out]
    subset = f"without {listing(left_out, most=2)}" if left_out else ""
    tests = []
    for measure, groups in (F1, [labels]), (MACRO_F1, [[label] for label in labels]):
        if labels:
            each = [parts.of_classes(group) for group in groups]
            old, new = np.mean([(f1(one.old, one.gold), f1(one.new, one.gold)) for one in each], axis=0).tolist()
            effects = np.mean([_f1_effects(one, sample.prefix) for one in each], axis=0)
            tests.append(replace(sum_test(measure, (old, new), effects, guard, sample.looks), subset=subset))
    return tests


def measure_parts(parts: Parts, sample: GuardSample, comparison: Comparison) -> list[MeasuredClass]:
    """Return the figures of each class that has examples. Precision is of the prefix, which is a random sample."""
    measured = []
    for label in comparison.labels:
        own = parts.of_classes([label])
        if own.gold.any():
            weights = np.isin(own.positions, sample.prefix).astype(float)
            decision = Decision(label, None, own.old, own.new)
            measured.append(measure_class(decision, own.gold, weights, label in sample.new_classes))
    return measured


def beats_chance(parts: Parts, n: int, comparison: Comparison) -> bool:
    """Tell whether the baseline finds more of these `n` sources' parts than the same answers would, shuffled."""
    parts = parts.of_classes(comparison.labels)
    if f1(parts.old, parts.gold) < _LEAST_F1:
        return False
    if comparison.task.shape == "spans":  # shuffled, a span hardly ever fits
        return True
    sizes = [(own.old.sum(), own.gold.sum()) for own in (parts.of_classes([label]) for label in comparison.labels)]
    expected = sum(given * true / n for given, true in sizes)
    variance = sum(given * true / n * (1 - given / n) * (1 - true / n) for given, true in sizes)
    margin = margin_over_chance(sqrt(variance), n)
    return bool((parts.old & parts.gold).sum() > expected + margin + 1e-9)
