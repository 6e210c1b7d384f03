"""What the matched subset hides. It holds only sources that both versions get right, so lost accuracy is not in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from alteron.compare.evidence import ALPHA, WHEN_FLAGGED, Question, answer, family_size
from alteron.compare.findings import ACCURACY, CLASS_RECALL, NEGATIVE_FLIPS, Finding
from alteron.compare.matching import NOT_RUN, Paired
from alteron.compare.relations import SOURCES_PER_MATCH
from alteron.compare.statistics import Counts, Mask, binomial_tail, exact, tarone
from alteron.compare.terms import Indices, Terms
from alteron.config.policy import MIN_MATCHED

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


def cut_guards(paired: Paired, terms: Terms) -> GuardSample:
    """The sources that the guards need. If `paired` lacks some, that is a request: run those, and ask again."""
    total, policy = len(terms.sources), terms.policy
    wanted = _LOOKS if terms.looks else (max(_LOOKS[0], policy.sample_size),) if policy.sample_size else (total,)
    sizes = sorted({min(size, total) for size in wanted})
    firsts = [np.flatnonzero(terms.gold == at)[:_PER_CLASS] for at in range(len(terms.labels))]
    for size in sizes:
        prefix = np.arange(size)
        sample = GuardSample(prefix, np.unique(np.concatenate([prefix, *firsts])), len(sizes))
        if not has_run(paired, sample.topped_up):
            break
        accuracy, flips = ask_overall(paired, sample, terms)
        if not accuracy.blocking or accuracy.settled(_SHARES * family_size(accuracy, [accuracy, flips])):
            break
    return sample


def has_run(paired: Paired, positions: Indices) -> bool:
    return bool((np.minimum(paired.old[positions], paired.new[positions]) != NOT_RUN).all())


def count_right(paired: Paired, positions: Indices, terms: Terms) -> Counts:
    gold = terms.gold[positions]
    return Counts.of(paired.old[positions] == gold, paired.new[positions] == gold)


def expected_to_move(terms: Terms) -> Mask:
    """The sources of classes with an intended change. Their own bound judges them, and accuracy leaves them out."""
    return np.isin(terms.gold, [at for label, at in terms.classes.items() if terms.intended_for_class(label)])


def ask_overall(paired: Paired, sample: GuardSample, terms: Terms) -> tuple[Question, Question]:
    """Accuracy, and negative flips."""
    guards = terms.policy.guards
    moving = [label for label in terms.labels if terms.intended_for_class(label)]
    subset = f"without {', '.join(moving)}" if moving else ""
    overall = count_right(paired, sample.prefix[~expected_to_move(terms)[sample.prefix]], terms)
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


def has_collapsed(paired: Paired, sample: GuardSample, terms: Terms) -> bool:
    """Whether accuracy blocks, and so few sources are matched that the relations would search long, to no purpose."""
    counts = count_right(paired, sample.prefix, terms)
    if (counts.passing_old - counts.newly_failing) * SOURCES_PER_MATCH >= counts.n:
        return False
    accuracy, _ = answer(ask_overall(paired, sample, terms), True, _SHARES)
    return accuracy.status == "blocked"


def _ask_classes(paired: Paired, sample: GuardSample, terms: Terms) -> Iterator[Question]:
    accuracy, recall = terms.policy.guards.accuracy, terms.policy.guards.class_recall
    for label, at in terms.classes.items():
        counts = count_right(paired, sample.topped_up[terms.gold[sample.topped_up] == at], terms)
        if not counts.n:
            continue
        threshold, severity = exact(recall.threshold) * counts.passing_old / counts.n, recall.severity
        if intended := terms.intended_for_class(label):  # accuracy leaves this class out, so this stands in for it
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


def judge_guards(paired: Paired, sample: GuardSample, terms: Terms) -> list[Finding]:
    def by_tarone(questions: Sequence[Question]) -> list[float]:
        return tarone([question.counts for question in questions], ALPHA / _SHARES)

    classes = answer(list(_ask_classes(paired, sample, terms)), True, _SHARES, by_tarone)
    if len(sample.topped_up) >= MIN_MATCHED and len(np.unique(paired.new[sample.topped_up])) == 1:
        # One answer for every source is no accident of sampling, however few sources the other classes have.
        classes = [
            replace(row, status=WHEN_FLAGGED[row.severity]) if row.flagged and row.status == "undecided" else row
            for row in classes
        ]
    return [*answer(ask_overall(paired, sample, terms), True, _SHARES), *classes]
