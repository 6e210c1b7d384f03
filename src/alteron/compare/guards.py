"""What the matched subset hides. It holds only sources that both versions get right, so lost accuracy is not in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from alteron.compare.comparison import Comparison, Indices
from alteron.compare.evidence import ALPHA, WHEN_FLAGGED, Question, answer, family_size
from alteron.compare.findings import Finding
from alteron.compare.matching import NOT_RUN, PairedAnswers
from alteron.compare.relations import SOURCES_PER_MATCH
from alteron.compare.statistics import Counts, Mask, binomial_tail, exact, tarone
from alteron.config.policy import MIN_MATCHED
from alteron.task.metrics import ACCURACY, CLASS_RECALL, NEGATIVE_FLIPS

# Where a fifth of the answers change, 1,000 sources cannot both catch a five-point drop and spare a harmless update.
_LOOKS = (1000, 2000, 4000)
_PER_CLASS = 50
_SHARES = 2  # half the risk of a wrong block goes to the classes, so that many of them do not weaken the rest


@dataclass(frozen=True)
class GuardSample:
    prefix: Indices
    """The first sources of the corpus: a random sample, for accuracy."""
    topped_up: Indices
    """The prefix with the first few of each class added, for recall."""
    looks: int


def cut_guards(paired: PairedAnswers, comparison: Comparison) -> GuardSample:
    """The sources that the guards need. If `paired` lacks some, that is a request: run those, and ask again."""
    total, policy = len(comparison.labelled), comparison.policy
    wanted = _LOOKS if comparison.looks else (max(_LOOKS[0], policy.sample_size),) if policy.sample_size else (total,)
    sizes = sorted({min(size, total) for size in wanted})
    firsts = [np.flatnonzero(comparison.gold == at)[:_PER_CLASS] for at in range(len(comparison.labels))]
    for size in sizes:
        prefix = comparison.labelled[:size]
        sample = GuardSample(prefix, np.unique(np.concatenate([prefix, *firsts])), len(sizes))
        if not has_run(paired, sample.topped_up):
            break
        accuracy, flips = ask_overall(paired, sample, comparison)
        if not accuracy.blocking or accuracy.settled(_SHARES * family_size(accuracy, [accuracy, flips])):
            break
    return sample


def has_run(paired: PairedAnswers, positions: Indices) -> bool:
    return bool((np.minimum(paired.old.classes[positions], paired.new.classes[positions]) != NOT_RUN).all())


def count_right(paired: PairedAnswers, positions: Indices) -> Counts:
    """Count the sources at these positions that the baseline gets right, and those the candidate loses or gains."""
    return Counts.of(paired.old.right[positions], paired.new.right[positions])


def expected_to_move(comparison: Comparison) -> Mask:
    """The sources of classes with an intended change. Their own bound judges them, and accuracy leaves them out."""
    return np.isin(
        comparison.gold, [at for label, at in comparison.classes.items() if comparison.intended_for_class(label)]
    )


def ask_overall(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> tuple[Question, Question]:
    """Accuracy, and negative flips."""
    guards = comparison.policy.guards
    moving = [label for label in comparison.labels if comparison.intended_for_class(label)]
    subset = f"without {', '.join(moving)}" if moving else ""
    overall = count_right(paired, sample.prefix[~expected_to_move(comparison)[sample.prefix]])
    return (
        Question(
            measure=ACCURACY,
            subset=subset,
            counts=overall,
            threshold=exact(guards.accuracy.threshold),
            severity=guards.accuracy.severity,
            looks=sample.looks,
        ),
        # The rate is the share of sources that have not flipped: all at first, and no gain offsets a flip.
        Question(
            measure=NEGATIVE_FLIPS,
            subset=subset,
            counts=Counts(overall.n, overall.n, overall.newly_failing, 0),
            threshold=exact(guards.negative_flips.threshold),
            severity=guards.negative_flips.severity,
            p_value=binomial_tail(overall.newly_failing, overall.n, guards.negative_flips.threshold),
        ),
    )


def has_collapsed(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> bool:
    """Whether accuracy blocks, and so few sources are matched that the relations would search long, to no purpose."""
    counts = count_right(paired, sample.prefix)
    if (counts.passing_old - counts.newly_failing) * SOURCES_PER_MATCH >= counts.n:
        return False
    accuracy, _ = answer(ask_overall(paired, sample, comparison), True, _SHARES)
    return accuracy.status == "blocked"


def _ask_classes(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> Iterator[Question]:
    accuracy, recall = comparison.policy.guards.accuracy, comparison.policy.guards.class_recall
    for label, at in comparison.classes.items():
        counts = count_right(paired, sample.topped_up[comparison.gold[sample.topped_up] == at])
        if not counts.n:
            continue
        threshold, severity = exact(recall.threshold) * counts.passing_old / counts.n, recall.severity
        if intended := comparison.intended_for_class(label):  # accuracy leaves this class out, so this stands in for it
            threshold, severity = (
                exact(accuracy.threshold),
                "hard-fail" if accuracy.severity == "hard-fail" else severity,
            )
        yield Question(
            measure=CLASS_RECALL,
            subset=label,
            counts=counts,
            threshold=threshold,
            severity=severity,
            intended=intended,
            applicable=counts.passing_old > 0,
        )


def judge_guards(paired: PairedAnswers, sample: GuardSample, comparison: Comparison) -> list[Finding]:
    def by_tarone(questions: Sequence[Question]) -> list[float]:
        return tarone([question.counts for question in questions], ALPHA / _SHARES)

    classes = answer(list(_ask_classes(paired, sample, comparison)), True, _SHARES, by_tarone)
    if len(sample.topped_up) >= MIN_MATCHED and len(np.unique(paired.new.classes[sample.topped_up])) == 1:
        # One answer for every source is no accident of sampling, however few sources the other classes have.
        classes = [
            replace(row, status=WHEN_FLAGGED[row.severity]) if row.flagged and row.status == "undecided" else row
            for row in classes
        ]
    return [*answer(ask_overall(paired, sample, comparison), True, _SHARES), *classes]
