"""Unlabelled traffic: how often the versions disagree on it, and which sources are worth a label."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.evidence import plain_finding
from alteron.compare.figures import Disagreement, Traffic, class_name
from alteron.compare.findings import Finding, Status
from alteron.compare.guards.decisions import Decision, decisions
from alteron.compare.guards.sample import GuardSample, sample_sizes
from alteron.compare.guards.scores import has_halved_or_doubled, volume
from alteron.compare.guards.traffic_labels import (
    LabelledTraffic,
    judge_labelled_traffic,
    labelled_part,
    require_known_classes,
    worth_a_label,
)
from alteron.compare.matching import PairedAnswers
from alteron.compare.statistics import Counts, Mask, binomial_tail
from alteron.task.metrics import CLASS_SHARE, DISAGREEMENT

_WANTED, _MOST_TO_LABEL = 200, 500
HEAVY = 0.35  # a sound retrain may disagree on a quarter
_OF_CHANCE = 0.6  # of the disagreement of two independent versions: Cohen's kappa of 0.4
SEEN = 1.4  # the factor by which the labelled sources' disagreement may fall short of the traffic's
_TELLING, _DECISIVE = 5, 20  # labelled changes in a class: to show that they are for the better, and for its guards


def choose_traffic(paired: PairedAnswers, comparison: Comparison) -> Indices:
    """Return the unlabelled sources to judge, grown until enough differ to be labelled, or too few to matter.

    They also grow while a class is in doubt. If `paired` lacks some, that is a request: run those, and call again.
    """
    for size in sample_sizes(len(comparison.unlabelled), comparison):
        positions = comparison.unlabelled[:size]
        if not paired.covers(positions):
            break
        is_enough = has_enough_to_label(positions, paired, comparison)
        if is_enough and not has_class_in_doubt(list(decisions(positions, paired, comparison))):
            break
    return positions


def has_enough_to_label(positions: Indices, paired: PairedAnswers, comparison: Comparison) -> bool:
    """Tell whether enough of these sources differ to be labelled, or too few to matter."""
    hardly_differ = 2 * paired.disagreement(positions) <= comparison.policy.guards.accuracy.threshold
    return hardly_differ or len(to_label(positions, paired, comparison)) >= _WANTED


def has_class_in_doubt(decided: list[Decision]) -> bool:
    """Tell whether some class seems to have halved or doubled, on too few sources to be sure."""
    for each in decided:
        fewer, more = sorted((each.old.sum(), each.new.sum()))
        if more > 2 * fewer + 2 and not has_halved_or_doubled(each, len(decided)):
            return True
    return False


def to_label(positions: Indices, paired: PairedAnswers, comparison: Comparison) -> list[Disagreement]:
    """Return the first of these sources that the versions answer differently, and that have no label yet."""
    done, differing = comparison.traffic_labels, worth_a_label(positions, paired, comparison)
    wanted = [at for at in differing if comparison.sources[at].input_id not in done]
    return [Disagreement(comparison.sources[at], sorted(paired.answers_at(at))) for at in wanted[:_MOST_TO_LABEL]]


def judge_traffic(
    positions: Indices, paired: PairedAnswers, guards: GuardSample, comparison: Comparison
) -> tuple[Traffic, list[Finding]]:
    """Return the traffic's figures, and findings on its labels, on disagreement, and on classes that moved far.

    Heavy disagreement allows no verdict, unless labels account for it.
    """
    require_known_classes(paired.labels[:-1], comparison)
    n_differing, part = len(worth_a_label(positions, paired, comparison)), labelled_part(positions, paired, comparison)
    decided = list(decisions(positions, paired, comparison))
    findings = [
        *judge_labelled_traffic(part, paired, guards, comparison),
        _disagreement(positions, n_differing, paired, guards, part.is_enough),
        *_moved_classes(decided, part, paired, guards, comparison),
    ]
    mix = [each for each in map(volume, decided) if each.n_old or each.n_new]
    traffic = Traffic(
        n=len(positions),
        n_differing=n_differing,
        mix=sorted(mix, key=lambda each: (-abs(each.n_new - each.n_old), each.n_old)),
        n_labelled=part.n_labelled,
        n_unused=len(comparison.traffic_labels) - part.n_labelled,
    )
    return traffic, findings


def traffic_finding(measure: str, subset: str, counts: Counts, status: Status) -> Finding:
    """Return a finding on unlabelled sources, which rests on no test."""
    return plain_finding(measure, subset, counts, "hard-fail", status)


def _disagreement(
    positions: Indices, n_differing: int, paired: PairedAnswers, guards: GuardSample, is_checked: bool
) -> Finding:
    """Return the finding on disagreement. It is heavy over 35%, or where one class is so common that less is."""
    n = len(positions)
    old, new = (np.bincount(each.classes[positions], minlength=len(paired.labels)) for each in (paired.old, paired.new))
    threshold = min(HEAVY, _OF_CHANCE * (1 - float(old @ new) / n**2))
    status: Status = "passed"
    if n_differing > HEAVY * n or (n_differing > threshold * n and binomial_tail(n_differing, n, threshold) <= 0.01):
        is_seen = SEEN * paired.disagreement(guards.prefix) >= n_differing / n
        status = "warning" if is_checked or is_seen else "no-verdict"
    row = traffic_finding(DISAGREEMENT, "", Counts(n, n, n_differing, 0), status)
    return replace(row, threshold=round(threshold, 6))


def _moved_classes(
    decided: list[Decision], part: LabelledTraffic, paired: PairedAnswers, guards: GuardSample, comparison: Comparison
) -> Iterator[Finding]:
    """Yield a finding on each old class that the candidate gives under half as often, or over twice."""
    samples = (guards.topped_up, comparison.gold[guards.topped_up]), (part.positions, part.gold(paired))
    labelled = [zip(decisions(positions, paired, comparison), repeat(gold)) for positions, gold in samples]
    for each, *seen in zip(decided, *labelled, strict=True):
        if each.label in guards.new_classes or not has_halved_or_doubled(each, len(decided)):
            continue
        counts, number = Counts.of(each.old, each.new), paired.labels.index(each.label)
        is_known = any(accounts_for(counts, sample, gold == number) for sample, gold in seen)
        yield share_finding(each, counts, is_known, comparison)


def share_finding(moved: Decision, counts: Counts, is_known: bool, comparison: Comparison) -> Finding:
    """Return the finding on a class that has halved or doubled. `is_known` says that labels account for that."""
    status: Status = "warning" if is_known else "no-verdict"
    if comparison.intended_for_class(moved.label):
        status = "intended"
    return traffic_finding(CLASS_SHARE, class_name(moved.label, moved.above), counts, status)


def accounts_for(move: Counts, labelled: Decision, is_member: Mask) -> bool:
    """Tell whether labelled sources show a class's move: often enough to judge it, or mostly for the better."""
    has_moved = labelled.old & ~labelled.new if move.net_loss > 0 else labelled.new & ~labelled.old
    n_moved, n_better = int(has_moved.sum()), int((has_moved & (labelled.new == is_member)).sum())
    return n_moved >= min(_DECISIVE, abs(move.net_loss)) or (n_moved >= _TELLING and 2 * n_better > n_moved)
